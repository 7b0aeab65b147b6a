// Playing at the board, mostly on a phone. Usage: node board_test.mjs LETTERPILE [PATTERN_OF_TEST_NAMES]
import assert from "node:assert/strict";
import { button, check, hand, named, runTests, sees, seesMatch, shoot, takeFirst, talker, test } from "./harness.mjs";
import { challenged, example, tapTile, tapTwice } from "./matches.mjs";

const usual = { spec: { seed: 7 } };
const shortPhone = { width: 375, height: 553 };
const tenMinutes = { base_ms: 600_000 };

/** The elements that are not wholly on the screen, or are cut off by the list of words. */
const hidden = (page, selector) =>
  page.locator(selector).evaluateAll((all) => {
    document.getAnimations().forEach((animation) => animation.finish());
    const isSeen = (element) => {
      const box = element.getBoundingClientRect();
      const bottom = Math.min(innerHeight, element.closest(".words")?.getBoundingClientRect().bottom ?? Infinity);
      return box.width > 0 && box.top >= 0 && box.left >= 0 && box.right <= innerWidth && box.bottom <= bottom;
    };
    return all.length > 0 ? all.filter((one) => !isSeen(one)).map((one) => one.outerHTML) : ["nothing matches"];
  });

test("a guided game teaches the rules in four moves, and can be skipped", async (world) => {
  await world.serve();
  const page = await world.person("/", { touch: true });
  await sees(page, "New here?");
  assert.deepEqual(await hidden(page, ".learn"), []);
  await page.getByRole("link", { name: "Learn", exact: true }).tap();
  await page.setViewportSize(shortPhone);
  const lesson = async (words, letter) => {
    await sees(page, words);
    await shoot(page, `guide-${letter}`);
    assert.deepEqual(await hidden(page, ".coach, .offer .tile, .words .word:not(.dead), .tools > button"), [], words);
    await tapTwice(page, letter);
  };
  await lesson("Take T", "T");
  await lesson("Take A to make", "O");
  await sees(page, "that is not listed, so it would score nothing");
  assert.deepEqual(await hand(page, "near"), ["T"]);
  await check(page, "guide");
  await lesson("Take A.", "A");
  await lesson("Take G to block", "G");
  await lesson("Letters are never used up", "C");
  await sees(page, "You won, 9–4");
  await check(page, "guide-end");
  await button(page, "Play the easy bot").tap();
  await page.waitForURL("**/match/1");
  await page.getByRole("link", { name: "Letterpile" }).tap();
  await button(page, "Play now").waitFor();
  assert.equal(await page.getByText("New here?").count(), 0);

  const hasty = await world.person("/learn");
  await button(hasty, "Skip the guide").click();
  await button(hasty, "Play now").waitFor();
  assert.equal(await hasty.getByText("New here?").count(), 0);
});

test("a phone shows the whole of a usual match at once, with the rules a tap away", async (world) => {
  const { page, reply } = await challenged(world, { deal: usual, time_control: tenMinutes }, { touch: true });
  const board = ".pile .tile, .hand li, .clock, .score, .tools > button";
  for (const [width, height] of [
    [740, 360],
    [320, 568],
    [390, 720],
  ]) {
    await page.setViewportSize({ width, height });
    assert.deepEqual(await hidden(page, board), [], `${width} by ${height}`);
    assert.deepEqual(await hidden(page, ".words ul:first-of-type > .word:first-child:visible"), []);
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
  }
  await sees(page, "Only these 24 words score. Letters are not used up.");
  await button(page, "Rules").tap();
  assert.match(await page.innerText("dialog"), /No other word counts.*underlined letter is on offer.*Gives up/s);
  await check(page, "help");
  await button(page, "Back to the board").tap();

  assert.equal(await page.locator(".words .word").count(), 24);
  for (let turn = 0; turn < 5; turn++) {
    await tapTile(page.locator(".tile.ready").first());
    await sees(page, "Tap again");
    assert.deepEqual(await hidden(page, `${board}, .words .word:not(.dead), #preview`), [], `turn ${turn}`);
    const named = (await page.locator("#preview b + span").allTextContents()).flatMap((line) => line.split(", "));
    assert.deepEqual(named, [...new Set(named)]);
    for (const label of await page.locator("#preview b").allTextContents()) assert.match(label, /^(Scores \+\d+|\D+)$/);
    await takeFirst(page);
    await reply();
  }
});

test("a result says who won and why, shows each side's words, and a win does not look like a loss", async (world) => {
  await world.serve();
  const pages = [await named(world, "north", { touch: true }), await named(world, "south")];
  const [north, south] = pages;
  await north.getByText("Deal, seat and clock").click();
  await north.getByLabel("Your seat").selectOption("first");
  await button(north, "Challenge south").tap();
  await button(south, "Accept").click();
  // A fair deal can end level, so the loser leaves before its last letter.
  for (let ply = 0; ply < 11; ply++) await takeFirst(pages[ply % 2]);
  await south.locator(".tile.ready").waitFor();
  await button(south, "Resign").click();
  await button(south, "Yes, resign").click();
  await sees(north, "south resigned.");
  await sees(south, "You resigned.");
  const look = (page) => page.locator(".tray").evaluate((tray) => getComputedStyle(tray).background);
  assert.notEqual(await look(north), await look(south));
  assert.deepEqual(await Promise.all(pages.map((page) => page.locator(".status .icon").count())), [1, 0]);
  await check(south, "lost");

  const west = await talker(world, "west");
  await west({ challenge: { opponent: "north", seat: "SEAT_SECOND", deal: example } }, "offer");
  await button(north, "Accept").tap();
  for (const [ply, letter] of [..."ASER"].entries()) {
    if (ply % 2 === 0) await tapTwice(north, letter);
    else await west(undefined, "your_turn").then(() => west({ move: { match_id: 2, ply, letter } }, "ok"));
  }
  await sees(north, "You made 1 word worth 1 point, and west made no word.");
  assert.equal((await north.innerText(".status")).trim(), "You won, 1–0");
  assert.deepEqual(await north.getByRole("list", { name: "You made" }).locator("bdi").allTextContents(), ["A"]);
  assert.deepEqual(await hidden(north, ".status, .result, .word.made"), []);
  const top = async (selector) => (await north.locator(selector).boundingBox()).y;
  assert.ok((await top(".status")) < (await top(".side.far")));
});

test("the title, a chime and a vibration call a player, and the last two can be switched off", async (world) => {
  await world.serve();
  const page = await world.person("about:blank");
  await page.clock.install();
  await page.addInitScript(() => {
    window.calls = { notes: 0, vibrations: 0 };
    navigator.vibrate = () => ++window.calls.vibrations > 0;
    // The test's machine may have no sound card.
    Object.defineProperty(AudioContext.prototype, "state", { value: "running" });
    OscillatorNode.prototype.start = () => window.calls.notes++;
    OscillatorNode.prototype.stop = () => {};
  });
  await page.goto("/");
  await button(page, "Let others challenge me").click();
  await button(page, "Let others challenge me").waitFor({ state: "detached" });
  const south = await talker(world, "south");
  const opponent = await page.innerText(".me");
  await south({ challenge: { opponent, seat: "SEAT_FIRST", deal: usual, time_control: {} } }, "offer");
  const titled = (title) => page.waitForFunction((title) => document.title === title, title);
  const calls = () => page.evaluate(() => window.calls);
  const moveAfterAWhile = async () => {
    const { ply, pile } = await south(undefined, "your_turn");
    await page.locator(".side.far.to-move").waitFor();
    await page.clock.fastForward(2000);
    await south({ move: { match_id: 1, ply, letter: pile[0] } }, "ok");
    await titled("● Your move · Letterpile");
    await page.locator(".tile.ready").first().waitFor();
  };
  await button(page, "Accept").waitFor();
  await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
  await button(page, "Accept").click();
  await titled("● Your match has begun · Letterpile");
  assert.deepEqual(await calls(), { notes: 3, vibrations: 1 });
  await moveAfterAWhile();
  await page.waitForFunction(() => window.calls.vibrations > 1);
  assert.deepEqual(await calls(), { notes: 5, vibrations: 2 });
  await page.getByRole("link", { name: "History" }).click();
  await titled("● Your move · History · Letterpile");
  await page.goBack();

  await button(page, "Sound and vibration").click();
  await page.reload();
  await takeFirst(page);
  await titled("south to move · Letterpile");
  await moveAfterAWhile();
  assert.deepEqual(await calls(), { notes: 0, vibrations: 0 });
  assert.equal(await button(page, "Sound and vibration").getAttribute("aria-pressed"), "false");
});

test("a tournament game takes the screen from a game against a house bot", async (world) => {
  await world.serve();
  await world.run("tournament", "create", "--data", "data", "--letters", "8", "--ready-time", "0");
  const page = await named(world, "north", { touch: true });
  await page.getByRole("link", { name: "Tournament 1" }).tap();
  await button(page, "Join the tournament").tap();
  await button(page, "Withdraw").waitFor();
  await page.getByRole("link", { name: "Letterpile" }).tap();
  await button(page, "Play now").tap();
  await page.locator(".tile.ready").first().waitFor();
  world.client("bot", "--name", "south", "--tournament", "1");
  await page.getByRole("heading", { name: /^Match 2:.*south/ }).waitFor();
  await sees(page, "It is your move against house-easy");
  assert.deepEqual(await hidden(page, ".banner, .offer .tile"), []);
});

test("words that are out of sight say so, until the last is reached", async (world) => {
  const { page } = await challenged(world, { deal: { spec: { seed: 7, words: 50 } } }, { touch: true });
  await page.setViewportSize(shortPhone);
  const more = button(page, "More words below");
  await more.waitFor();
  await shoot(page, "more-words");
  assert.deepEqual(await hidden(page, ".more-below button"), []);
  await more.tap();
  await page.waitForFunction(() => document.querySelector(".words").scrollTop > 0);
  await page.setViewportSize({ width: 390, height: 1200 });
  await more.waitFor({ state: "detached" });
  assert.deepEqual(await hidden(page, ".words .word:not(.dead)"), []);
});

test("abandoned games share one banner, which can be closed", async (world) => {
  await world.serve();
  const page = await named(world, "north", { touch: true });
  await page.setViewportSize(shortPhone);
  for (const id of [1, 2, 3, 4]) {
    await page.getByRole("link", { name: "Letterpile" }).tap();
    await button(page, "Play now").tap();
    await seesMatch(page, id);
  }
  assert.equal(await page.locator(".banner").count(), 0);
  await page.getByRole("link", { name: "Letterpile" }).tap();
  await sees(page, "3 more matches are open.");
  assert.equal(await page.getByRole("link", { name: "Return" }).getAttribute("href"), "/match/4");
  await button(page, "Hide this reminder").tap();
  await page.getByRole("region", { name: "Live matches" }).getByRole("link").nth(3).waitFor();
  assert.equal(await page.locator(".banner").count(), 0);
});

test("a loser on time has no time left", async (world) => {
  const { page, reply } = await challenged(
    world,
    { deal: usual, time_control: { base_ms: 3000 } },
    { fakeClock: true },
  );
  await takeFirst(page);
  // The page's clock is behind the server's, as it is after a slow message.
  await page.clock.setFixedTime(Date.now());
  await reply();
  await sees(page, "You ran out of time.");
  assert.match(await page.locator(".side.near .clock").textContent(), /0:00\.0$/);
});

test("a double tap does not resign, and the question goes with the next move", async (world) => {
  const { page, reply } = await challenged(world, { deal: usual }, { touch: true });
  const yes = button(page, "Yes, resign");
  const { x, y, width, height } = await button(page, "Resign").boundingBox();
  for (const part of [0.1, 0.5, 0.9]) await page.touchscreen.tap(x + width * part, y + height * part);
  await yes.waitFor();
  assert.deepEqual(await hidden(page, ".question"), []);
  await check(page, "resign");
  await page.locator(".words h2").tap();
  await yes.waitFor({ state: "detached" });
  await takeFirst(page);
  await button(page, "Resign").tap();
  await yes.waitFor();
  await reply();
  await sees(page, "south took");
  assert.equal(await yes.count(), 0);
});

test("with the server down or silent, a move is not shown as made and no clock runs out", async (world) => {
  const { page, reply } = await challenged(world, { deal: usual, time_control: tenMinutes }, { fakeClock: true });
  const taken = [await takeFirst(page)];
  await reply();
  const sendInVain = async () => {
    const letter = await page.locator(".tile.ready").first().textContent();
    await page.keyboard.press(letter);
    await page.clock.fastForward(3000);
    await sees(page, `${letter} is not taken until the server answers.`);
    assert.deepEqual(await hand(page, "near"), taken);
    assert.equal(await page.locator(".tile.ready, .clock.ticking").count(), 0);
    taken.push(letter);
  };
  await page.locator(".side.near .clock.ticking").waitFor();
  world.server.kill("SIGSTOP");
  await sendInVain();
  world.server.kill("SIGCONT");
  await reply();
  await page.locator(".tile.ready").first().waitFor();
  assert.deepEqual(await hand(page, "near"), taken);

  await world.crash();
  await sees(page, "The server is out of reach");
  const clocks = await page.locator(".clock").allTextContents();
  await sendInVain();
  await page.clock.fastForward("11:00");
  await check(page, "server-down");
  assert.deepEqual(await page.locator(".clock").allTextContents(), clocks);
  assert.doesNotMatch(await page.innerText("body"), /saved/);
  await page.setViewportSize({ width: 320, height: 300 });
  await page.evaluate(() => scrollTo(0, 1000));
  assert.ok((await page.evaluate(() => scrollY)) > 100);
  assert.deepEqual(await hidden(page, ".banner"), []);

  await world.serve();
  await sees(page, `You took ${taken.at(-1)}`);
  await page.locator(".clock.unsure").first().waitFor({ state: "detached" });
  // The opponent has not come back from the restart, so the server is not charging them.
  assert.equal(await page.locator(".clock.ticking").count(), 0);
});

test("a slow hint shows that it is coming, and is asked for once", async (world) => {
  await world.serve();
  const page = await world.person("about:blank");
  const sent = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(payload)));
  await page.goto("/");
  await page.getByText("Deal, seat and clock").click();
  await page.getByLabel("Your seat").selectOption("first");
  await button(page, "Play now").click();
  await page.locator(".tile.ready").first().waitFor();
  world.server.kill("SIGSTOP");
  for (let press = 0; press < 4; press++) await page.keyboard.press("?");
  await sees(page, "Looking for the best letter…");
  world.server.kill("SIGCONT");
  await sees(page, "with perfect play you win");
  await page.keyboard.press("?");
  await takeFirst(page);
  await sees(page, "house-easy took");
  // After its id, a request for a hint is this: field 17, which holds match 1.
  assert.equal(sent.filter((frame) => frame.toString("hex").endsWith("8a01020801")).length, 1);
});

test("a turn with all the French words neither sorts nor rereads them", async (world) => {
  await world.serve("--dictionary", "french=/usr/share/dict/french");
  const page = await named(world, "north");
  const south = await talker(world, "south");
  const deal = { spec: { dictionary: "french", letters: 26, all_words: true, seed: 1 } };
  await south({ challenge: { opponent: "north", seat: "SEAT_SECOND", deal, time_control: {} } }, "offer");
  await button(page, "Accept").click();
  await page.getByLabel("Find a word").waitFor();
  await sees(page, /Only these 3\d\d,\d\d\d words score/);
  await page.evaluate(() => {
    window.work = 0;
    const { sort } = Array.prototype;
    const { normalize } = String.prototype;
    Array.prototype.sort = function (order) {
      window.work += this.length;
      return sort.call(this, order);
    };
    String.prototype.normalize = function (form) {
      window.work++;
      return normalize.call(this, form);
    };
  });
  await page.locator(".tile.ready").first().hover();
  await sees(page, "Builds");
  await takeFirst(page);
  await page.getByLabel("Find a word").fill("anticonstitutionnellement");
  await page.locator(".word", { hasText: "anticonstitutionnellement" }).waitFor();
  assert.ok((await page.evaluate(() => window.work)) < 5000);
});

await runTests();
