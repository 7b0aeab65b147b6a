// The page across second tabs, reloads, renames and breaks in the network.
import assert from "node:assert/strict";
import { button, hand, named, resign, runTests, sees, seesMatch, takeFirst, talker, test } from "./harness.mjs";
import { challenged } from "./matches.mjs";

const usual = { deal: { spec: { seed: 7 } }, time_control: { base_ms: 600_000 } };
const titled = (page, title) => page.waitForFunction((title) => document.title === title, title);

async function rename(page, name) {
  await button(page, "Your name:").click();
  await page.getByLabel("Name", { exact: true }).fill(name);
  await button(page, "Use this name").click();
  await page.locator("dialog").waitFor({ state: "detached" });
}

test("one's own match opens while another connection holds the name, and the old tab follows it", async (world) => {
  const { page, reply } = await challenged(world, usual);
  const tab = await page.context().newPage();
  await tab.goto("/match/1");
  await tab.locator(".tile.ready").first().waitFor();
  await sees(page, "in another tab");
  await sees(page, "north to move");
  const letter = await takeFirst(tab);
  await sees(page, "south to move");
  assert.deepEqual(await hand(page, "near"), [letter]);
  await reply();
  await resign(tab);
  await sees(page, "You resigned.");
  assert.equal(await page.locator(".clock.ticking").count(), 0);
});

test("an action is refused without a connection, and shown as waiting without an answer", async (world) => {
  await world.serve();
  const cable = await world.cable();
  const page = await named(world, "north", { cable });
  const south = await talker(world, "south");
  await south({ challenge: { opponent: "north", ...usual } }, "offer");
  await button(page, "Accept").click();
  await seesMatch(page, 1);
  cable.cut();
  await sees(page, "Trying again");
  await resign(page);
  await sees(page, "so nothing was done");
  await page.getByRole("link", { name: "Letterpile" }).click();
  await button(page, "Play now").click();
  await sees(page, "so nothing was done");
  cable.mend();
  await sees(page, "Connected");
  await page.getByRole("link", { name: "Return" }).click();
  await button(page, "Resign").waitFor();
  const { matches } = await south({ get_lobby: {} }, "lobby");
  assert.deepEqual(
    matches.map(({ match_id }) => match_id),
    [1],
  );

  world.server.kill("SIGSTOP");
  await resign(page);
  await sees(page, "Resigning…");
  world.server.kill("SIGCONT");
  await sees(page, "You resigned.");
  await page.getByText("Resigning…").waitFor({ state: "detached" });
});

test("a challenge shows in the title, outlasts its maker's reload, and outdates a refusal", async (world) => {
  await world.serve();
  const [north, south] = [await named(world, "north"), await named(world, "south")];
  await button(north, "Challenge south").click();
  await titled(south, "● north challenges you · Letterpile");
  await button(south, "Decline").click();
  await titled(south, "Letterpile");
  await sees(north, "south declined.");
  await button(north, "Challenge south").click();
  await sees(north, "Waiting for south");
  assert.equal(await north.getByText("declined").count(), 0);
  await north.reload();
  await sees(north, "Waiting for south");
  await button(south, "Accept").click();
  for (const page of [north, south]) await seesMatch(page, 1);
});

test("one's own invitation stays one's own after a rename", async (world) => {
  await world.serve();
  const page = await named(world, "north");
  await button(page, "Invite a friend").click();
  const link = await page.getByLabel("Invitation link").inputValue();
  await rename(page, "nord");
  await sees(await world.person(link), "nord invites you");
  assert.equal(await page.getByLabel("Invitation link").inputValue(), link);
});

await runTests();
