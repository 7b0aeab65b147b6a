// The page across second tabs, reloads, renames and breaks in the network.
import assert from "node:assert/strict";
import {
  askOnce,
  button,
  hand,
  keepCode,
  named,
  rename,
  resign,
  runTests,
  sees,
  seesMatch,
  takeFirst,
  talker,
  test,
} from "./harness.mjs";
import { challenged } from "./matches.mjs";

const usual = { deal: { spec: { seed: 7 } }, time_control: { base_ms: 600_000 } };
const titled = (page, title) => page.waitForFunction((title) => document.title === title, title);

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

test("a challenge shows in the title, outlasts a reload of either page, and outdates a refusal", async (world) => {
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
  await south.reload();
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

test("a rename reaches the opponent and a watcher, and both can still agree on a rematch", async (world) => {
  await world.serve();
  const [north, south] = [await named(world, "north"), await named(world, "south")];
  await button(north, "Challenge south").click();
  await button(south, "Accept").click();
  await seesMatch(north, 1);
  const watcher = await world.person("/match/1");
  await seesMatch(watcher, 1);
  const shown = async (name) => {
    for (const page of [south, watcher]) await page.locator(".side").getByRole("link", { name }).waitFor();
  };
  await rename(north, "during");
  await shown("during");
  await resign(north);
  await sees(south, "during resigned.");
  await rename(north, "after");
  await shown("after");
  await button(north, "Rematch").click();
  await button(south, "Rematch").click();
  for (const page of [north, south]) await seesMatch(page, 2);
});

test("an invitation follows its maker to another device, and is cancelled only by the server", async (world) => {
  await world.serve();
  const laptop = await named(world, "north");
  const code = await keepCode(laptop);
  await button(laptop, "Invite a friend").click();
  await sees(laptop, "The link is good for 7 days.");
  const link = await laptop.getByLabel("Invitation link").inputValue();
  await laptop.close();
  await world.crash();
  await world.serve();
  const guest = await world.person(link);
  await sees(guest, "north invites you");

  const cable = await world.cable();
  const phone = await world.person(`/signin#${code}`, { cable });
  await sees(phone, "Your open invitations");
  cable.cut();
  await sees(phone, "Trying again");
  await button(phone, "Cancel the invitation").click();
  await sees(phone, "so nothing was done");
  cable.mend();
  await sees(phone, "Connected");
  await button(phone, "Cancel the invitation").click();
  await phone.getByText("Your open invitations").waitFor({ state: "detached" });
  await sees(guest, "no longer open");
});

test("a guest waits while nobody is at the inviter's page, which calls them", async (world) => {
  await world.serve();
  const host = await named(world, "north");
  const guest = await named(world, "south");
  await button(host, "Invite a friend").click();
  const link = await host.getByLabel("Invitation link").inputValue();
  const setHidden = (value) =>
    host.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  await setHidden(true);
  const question = { get_invitation: { code: link.split("/").at(-1) } };
  while (!(await askOnce(world, {}, question)).offer.maker_away) continue;
  await guest.goto(link);
  await button(guest, "Accept and play").click();
  await sees(guest, "Waiting for north");
  await titled(host, "● south is waiting for you · Invite a friend · Letterpile");
  await setHidden(false);
  for (const page of [host, guest]) await seesMatch(page, 1);
});

await runTests();
