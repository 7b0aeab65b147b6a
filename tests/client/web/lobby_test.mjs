// Around the match: invitations, rematches, the settings, the Online list and the daily deal.
import assert from "node:assert/strict";
import {
  avoidMidnight,
  button,
  check,
  choose,
  named,
  resign,
  runTests,
  sees,
  seesMatch,
  shoot,
  takeFirst,
  talker,
  test,
} from "./harness.mjs";

const link = (page, name) => page.getByRole("link", { name }).first();

async function invite(page) {
  await button(page, "Invite a friend").click();
  return page.getByLabel("Invitation link").inputValue();
}

test("a second invitation leaves the first open, and a third person is told that a link is used", async (world) => {
  await world.serve();
  const host = await named(world, "north");
  const first = await invite(host);
  await link(host, "Wait in the lobby").click();
  const second = await invite(host);
  assert.notEqual(second, first);
  await link(host, "Wait in the lobby").click();
  await world.crash();
  await world.serve();
  await host.reload();
  await host.getByRole("link", { name: "Show link" }).nth(1).waitFor();
  await check(host, "invitations");

  const guest = await world.person(first);
  await button(guest, "Accept and play").click();
  await seesMatch(host, 1);
  const late = await world.person(first);
  await sees(late, "This invitation has been used");
  await check(late, "invitation-used");
  await guest.goto(first);
  await seesMatch(guest, 1);
  await late.goto(second);
  await sees(late, "north invites you");
});

test("a link that is opened while its maker is away waits for them", async (world) => {
  await world.serve();
  const host = await named(world, "north");
  const address = await invite(host);
  await host.goto("about:blank");
  const guest = await world.person(address, { touch: true });
  await button(guest, "Accept and play").tap();
  await sees(guest, "Waiting for north");
  await check(guest, "invitation-waiting");
  const ask = await talker(world, "west");
  assert.equal((await ask({ get_lobby: {} }, "lobby")).match_count, 0);
  await host.goto("/history");
  for (const page of [host, guest]) await seesMatch(page, 1);
});

test("a rematch is called one, also after a reload, and says who gets a forced win", async (world) => {
  await world.serve();
  const [north, south] = [await named(world, "north"), await named(world, "south")];
  await choose(north, { Deal: "winnable" });
  await button(north, "Challenge south").click();
  await button(south, "Accept").click();
  await resign(south);
  await sees(north, "so south gets the forced win");
  await sees(south, "so you get the forced win");
  await south.reload();
  await sees(south, "so you get the forced win");
  await button(north, "Rematch").click();
  await sees(north, "your opponent has a forced win");
  await sees(south, "north wants a rematch");
  await sees(south, "you have a forced win");
  await check(south, "rematch");
});

test("a missed win against the house can be tried again from the same seat", async (world) => {
  await world.serve();
  const page = await named(world, "north");
  await choose(page, { "Your seat": "first" });
  await button(page, "Play now").click();
  const letter = await takeFirst(page);
  await resign(page);
  await sees(page, "so house-easy gets the forced win");
  await button(page, "Retry").click();
  await seesMatch(page, 2);
  assert.equal(await takeFirst(page), letter);
});

test("the settings offer only what the server can deal, and say what will not count", async (world) => {
  await world.serve("--dictionary", `long=${world.file("long.txt", "cat\ndog\ntoad\ngoat\ncoat\n")}`);
  const page = await named(world, "north");
  const field = (label) => page.getByLabel(label, { exact: true });
  const offers = (label, values) =>
    page.waitForFunction(
      ([id, wanted]) => [...document.getElementById(id).options].map(({ value }) => value).join(" ") === wanted,
      [`setting-${label}`, ["", ...values].join(" ")],
    );
  await choose(page, { Letters: "20", Words: "1000" });
  await offers("letters", [6, 8, 10, 12, 14, 16, 20, 26]);
  await field("Deal").selectOption("fair");
  await offers("letters", [8, 10, 12, 14, 16, 20, 26]);
  await offers("words", [10, 20, 40, 60, 100]);
  await sees(page, "Perfect play on both sides ends level.");
  await page.waitForFunction(() => !localStorage["letterpile.setting.words"]);

  await field("Deal").selectOption("winnable");
  await sees(page, "You have a forced win");
  await page.getByLabel("Rated").check();
  await sees(page, "Perfect play on both sides ends level.");
  await field("Deal").selectOption("random");
  await field("Word list").selectOption("long");
  await offers("letters", [6]);
  await sees(page, "will not count for a rating: only fair deals");
  await sees(page, "Unrated, against anyone");
  await check(page, "settings");

  await field("Deal").selectOption("contest");
  await field("Letters").selectOption("62");
  assert.equal(await field("Word list").innerText(), "Invented words");
  await sees(page, "contest · 62 letters · rated");
  await field("Deal").selectOption("");
  await page.waitForFunction(() => !localStorage["letterpile.setting.letters"]);
  await field("Word list").selectOption("");
  await field("Letters").selectOption("6");
  await button(page, "Play now").click();
  await seesMatch(page, 1);
  await sees(page, "This match does not count for a rating");
});

test("the Online list shows who is playing, and a notice of absence goes when the player is back", async (world) => {
  await world.serve();
  const [north, south] = [await named(world, "north"), await named(world, "south")];
  const west = await talker(world, "west");
  await west({ challenge: { opponent: "north" } }, "offer");
  await button(north, "Accept").click();
  await link(south, "north is playing").waitFor();
  await check(south, "online");
  await west({ resign: { match_id: 1 } }, "ok");
  await link(south, "north is playing").waitFor({ state: "detached" });

  await button(south, "Challenge north").click();
  await button(north, "Accept").click();
  await resign(south);
  await south.goto("about:blank");
  while ((await west({ get_lobby: {} }, "lobby")).player_count > 2) continue;
  await button(north, "Rematch").click();
  await sees(north, "south is not online.");
  await south.goto("/match/2");
  await button(south, "Rematch").click();
  await sees(north, "south wants a rematch");
  assert.equal(await north.getByText("not online").count(), 0);
});

test("the daily deal is the same for all, has one try and no hints, and is not spoiled", async (world) => {
  await world.serve();
  await avoidMidnight();
  const [north, south] = [await named(world, "north", { touch: true }), await named(world, "south")];
  await button(north, "Play the daily deal").dblclick();
  const letter = await takeFirst(north);
  assert.equal(await north.getByRole("button", { name: "Hint" }).count(), 0);
  await north
    .locator(".side")
    .getByText(/^Daily deal, \d+ \w+ \d{4}$/)
    .waitFor();
  await link(south, "north is playing").click();
  await sees(south, "No spoilers");
  await check(south, "spoiler");
  await resign(north);
  await sees(north, "Streak: 1 day");
  await check(north, "daily-result");
  await north.evaluate(() => addEventListener("copy", ({ target }) => (window.shared = target.value)));
  await button(north, "Share").click();
  const shared = await (await north.waitForFunction(() => window.shared)).jsonValue();
  assert.match(shared, /^Letterpile daily \d{4}-\d\d-\d\d\n[🟩⬛] Not this time\.\nStreak: 1 day\nhttp:\S+$/u);
  await north.goto("/");
  await link(north, "Review the daily deal").waitFor();
  await button(north, "Share").waitFor();
  await check(north, "daily-done");

  await link(north, "Review the daily deal").click();
  await button(north, "Try again from here").click();
  await seesMatch(north, 2);
  await south.goto("/");
  await link(south, "north is playing").waitFor();
  await sees(south, "No match is being played.");
  await resign(north);
  await sees(north, "You resigned.");
  for (const path of ["/match/2?replay", "/review/1"]) {
    await south.goto(path);
    await sees(south, "No spoilers");
  }
  await link(south, "History").click();
  await south.locator(".rows").waitFor({ state: "attached" });
  assert.equal(await south.locator(".rows li").count(), 0);
  await link(south, /^Play$/).click();
  await button(south, "Play the daily deal").click();
  assert.equal(await takeFirst(south), letter);
  await resign(south);
  await link(south, "History").click();
  await south.getByRole("link", { name: "north v house-perfect" }).last().click();
  await sees(south, "north took");
});

test("a try that ends after midnight is shared under its own day, with the streak", async (world) => {
  await world.serve();
  await avoidMidnight();
  const page = await named(world, "north", { touch: true });
  await button(page, "Play the daily deal").tap();
  await takeFirst(page);
  await sees(page, "house-perfect took");
  await world.crash();
  await world.sql(`UPDATE matches SET started_at = started_at - 86400;
    UPDATE daily_deal SET day = day - 1; UPDATE daily_tries SET day = day - 1, streak = 3, wins_before = 2`);
  await world.serve();
  await page.locator(".connection.online").waitFor();
  await resign(page);
  const yesterday = new Date(Date.now() - 86_400_000);
  const result = page.locator(".result");
  await result.getByText(new RegExp(`^Daily deal, ${yesterday.getUTCDate()} `)).waitFor();
  await result.getByText("Streak: 3 days", { exact: true }).waitFor();
  await result.getByText("Today’s deal is waiting.").waitFor();
  await shoot(page, "daily-after-midnight");
  await page.evaluate(() => addEventListener("copy", ({ target }) => (window.shared = target.value)));
  await button(page, "Share").click();
  const shared = await (await page.waitForFunction(() => window.shared)).jsonValue();
  assert.ok(shared.startsWith(`Letterpile daily ${yesterday.toISOString().slice(0, 10)}\n`), shared);
});

await runTests();
