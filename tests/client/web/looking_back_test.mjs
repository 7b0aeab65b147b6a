// Watching, playing back, the review and the history. Usage: node looking_back_test.mjs LETTERPILE [PATTERN]
import assert from "node:assert/strict";
import { button, check, runTests, sees, shoot, talker, test } from "./harness.mjs";
import { between, example } from "./matches.mjs";

async function players(world, ...flags) {
  await world.serve(...flags);
  return [await talker(world, "north"), await talker(world, "south")];
}

/** A page on which time passes only when the test says so. */
async function stillPage(world, path) {
  const page = await world.person("about:blank");
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await page.goto(path);
  return page;
}

const taken = (page) => page.locator(".hand .tile").count();

/** Lets time pass in small steps until so many letters are taken. Returns how long that took the page. */
async function timeUntil(page, letters) {
  let ms = 0;
  for (; (await taken(page)) < letters && ms < 5000; ms += 100) await page.clock.runFor(100);
  assert.equal(await taken(page), letters);
  return ms;
}

test("a match that is over in a moment is watched, and played back, a move a second", async (world) => {
  const pair = await players(world);
  const play = await between(pair, "south", { deal: example, time_control: { base_ms: 600_000 } });
  const page = await stillPage(world, "/match/1");
  await sees(page, "north to move");
  await play("ASRE");
  await button(page, "Skip to the result").waitFor();
  assert.equal(await taken(page), 0);
  await timeUntil(page, 1);
  for (const letters of [2, 3]) assert.ok((await timeUntil(page, letters)) >= 900);
  await button(page, "Skip to the result").click();
  await sees(page, "south won, 4–1");

  await button(page, "Play back").click();
  await timeUntil(page, 1);
  await button(page, "Pause").click();
  await page.clock.runFor(3000);
  assert.equal(await taken(page), 1);
  await button(page, "Next move").click();
  await sees(page, "south took S.");
  await page.keyboard.press("ArrowLeft");
  await sees(page, "north took A and made A (+1).");
  await button(page, "Go on").click();
  assert.ok((await timeUntil(page, 2)) >= 900);
  await page.clock.resume();
  await sees(page, "south won, 4–1");
});

test("the lobby and the review play a match back from its start", async (world) => {
  const pair = await players(world);
  await (
    await between(pair, "south", { deal: example })
  )("ASRE");
  const page = await world.person("/", { touch: true });
  await page
    .getByRole("region", { name: /latest matches/i })
    .getByRole("link", { name: "north v south" })
    .tap();
  await button(page, "Pause").waitFor();
  await page.goto("/review/1");
  const link = await page.getByRole("link", { name: "Play back" }).getAttribute("href");
  const still = await stillPage(world, link);
  await button(still, "Pause").click();
  assert.equal(await taken(still), 0);
  await still.clock.resume();
  await check(still, "playback");
});

test("the review's step buttons stay where they are", async (world) => {
  const pair = await players(world);
  await (
    await between(pair, "south", { deal: example })
  )("ASRE");
  const page = await world.person("/review/1#1", { touch: true });
  await sees(page, "A mistake");
  for (const [width, height] of [
    [375, 553],
    [740, 360],
    [1024, 768],
  ]) {
    await page.setViewportSize({ width, height });
    await button(page, "First move").tap({ force: true });
    const next = button(page, "Next move");
    const place = await next.boundingBox();
    assert.ok(place.y + place.height <= height);
    for (const text of ["2. south took", "3. north took", "4. south took", "south won"]) {
      await page.touchscreen.tap(place.x + place.width / 2, place.y + place.height / 2);
      await sees(page, text);
      assert.deepEqual(await next.boundingBox(), place);
    }
    await shoot(page, `review-steps-${width}`);
  }
});

test("a review does not blame a letter for a loss on time", async (world) => {
  const pair = await players(world);
  // North's second move is the first that its clock pays for, and it never comes.
  const deal = { own: { pile: "ABCDEF", words: [{ letters: "A", score: 2 }] } };
  const play = await between(pair, "south", { deal, time_control: { base_ms: 1000 } });
  await play("BA");
  await pair[0](undefined, "match_ended");
  const page = await world.person("/review/1");
  await sees(page, "north ran out of time.");
  await sees(page, "south would have won by 2 points, with perfect play from here.");
  await page.keyboard.press("Home");
  await sees(page, "A mistake: taking A was better by 4 points.");
  assert.doesNotMatch(await page.innerText("main"), /lost the match|\?\?/);
});

test("a review says when the better letter only draws, and points to the last chance to win", async (world) => {
  const pair = await players(world);
  const words = Object.entries({ A: 1, C: 1, AB: 1 }).map(([letters, score]) => ({ letters, score }));
  await (
    await between(pair, "south", { deal: { own: { pile: "ABCD", words } } })
  )("BADC");
  const page = await world.person("/review/1", { touch: true });
  await sees(page, "This lost the match: taking C was better by 2 points, but only draws.");
  await check(page, "last-chance");
  await button(page, "The last chance to win was move 1.").tap();
  await sees(page, "1. north took B");
});

test("Back from a match returns to the same place in the history", async (world) => {
  const pair = await players(world);
  const playOne = async () => (await between(pair, "south", { deal: example }))("ASRE");
  for (let match = 0; match < 45; match++) await playOne();
  const page = await world.person("/history", { touch: true });
  await button(page, "Older matches").dblclick();
  const row = page.locator("a[href$='/review/9']");
  await row.scrollIntoViewIfNeeded();
  const { y } = await row.boundingBox();
  const comeBack = async () => {
    await page.goBack();
    await row.waitFor();
    assert.equal(await page.locator("a.row").count(), 45);
    assert.ok(Math.abs((await row.boundingBox()).y - y) < 2);
  };
  await row.tap();
  await sees(page, "With perfect play");
  await playOne();
  await comeBack();
  await page.goForward();
  await page.reload();
  await sees(page, "With perfect play");
  await comeBack();
  await page.reload();
  await page.locator("a[href$='/review/46']").waitFor();
});

await runTests();
