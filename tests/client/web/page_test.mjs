// The page, in Chromium, against the real server. Usage: node page_test.mjs LETTERPILE [PATTERN_OF_TEST_NAMES]
import assert from "node:assert/strict";
import {
  button,
  check,
  choose,
  chooseName,
  hand,
  named,
  resign,
  runTests,
  sees,
  seesMatch,
  takeFirst,
  talker,
  test,
} from "./harness.mjs";

const example = "4 4\nA S R E\nSA 2\nSE 4\nRE 1\nA 1\n";
const french = ["--dictionary", "french=/usr/share/dict/french"];
const markup = "<img/src=x><b>bold</b>";

test("a guest plays a bot in one click, through to the review and a second try", async (world) => {
  await world.serve();
  const page = await world.person();
  await page.getByText("Deal, seat and clock").click();
  await page.getByLabel("Your seat").selectOption("first");
  await check(page, "lobby");
  await button(page, "Play the perfect bot").click();
  // The deal is winnable, so the hints win it.
  for (let turn = 0; turn < 6; turn++) {
    await page.locator(".tile.ready").first().waitFor();
    await button(page, "Hint").click();
    await sees(page, "with perfect play you win");
    await page.locator(".tile.marked").hover();
    if (turn === 2) await check(page, "match");
    await page.locator(".tile.marked").click();
  }
  await sees(page, /^You won, /);
  await check(page, "result");
  await page.getByRole("link", { name: "Review" }).click();
  await sees(page, "You made no mistake. house-perfect made no mistake.");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await sees(page, "3. You took");
  const before = await hand(page, "near");
  await button(page, "Try again from here").click();
  await sees(page, "Your move");
  assert.match(page.url(), /match\/2$/);
  assert.deepEqual(await hand(page, "near"), before);
  await resign(page);
  await sees(page, "You resigned.");
  await button(page, "Rematch").click();
  await page.waitForURL("**/match/3");
  await sees(page, "house-perfect took");
  assert.deepEqual(await hand(page, "near"), []);
});

test("a phone plays a terminal client, and the review explains its mistake", async (world) => {
  await world.serve();
  const page = await named(world, "north", { touch: true });
  const puzzle = world.file("example.txt", example);
  const terminal = world.client("play", "--name", "south", "--vs", "north", "--seat", "second", "--puzzle", puzzle);
  terminal.stdin.end("S\nE\n");
  await button(page, "Accept").tap();
  await button(page, "Take A").tap();
  await sees(page, "Tap again");
  assert.match(await page.innerText("#preview"), /Scores \+1\s+A\s+Builds\s+SA\s+Gives up\s+SE/);
  assert.deepEqual(await hand(page, "near"), []);
  await button(page, "Take A").tap();
  await sees(page, "south took S.");
  const band = (name) => page.getByRole("list", { name, includeHidden: true }).locator(".word").allTextContents();
  assert.deepEqual(await band("Only for you"), ["A, points: 1, made"]);
  assert.deepEqual(await band("Only for south"), ["SE, points: 4, needs E"]);
  // For RE, each would need both of the last two letters.
  assert.deepEqual(await band("Out of play"), ["SA, points: 2", "RE, points: 1"]);
  await takeFirst(page);
  await sees(page, "south won, 4–1");
  assert.equal((await terminal.ended).out, "match 1 north south 1-4 south finished\n");
  await page.goto("/review/1#3");
  await sees(page, "This lost the match: taking E was better by 4 points.");
  assert.match(await page.innerText(".swings"), /Handed over\s+SE\s−4/);
  assert.match(await page.locator(".graph").getAttribute("aria-label"), /: \+3, \+1, \+1, −3, −3$/);
  await check(page, "review");
});

test("two people meet by a link, and outlast reloads, restarts and a second tab", async (world) => {
  await world.serve();
  const host = await named(world, "north");
  await host.getByText("Deal, seat and clock").click();
  await host.getByLabel("Your seat").selectOption("first");
  await button(host, "Invite a friend").click();
  const link = await host.getByLabel("Invitation link").inputValue();
  await button(host, "Copy").click();
  await sees(host, "Copied");
  await check(host, "invite");
  await world.crash();
  await world.serve();
  await host.reload();
  const guest = await world.person(link);
  await sees(guest, "invites you to a match");
  await check(guest, "invited");
  await button(guest, "Accept and play").click();
  const taken = [await takeFirst(host)];
  await takeFirst(guest);
  await host.reload();
  await host.locator(".tile.ready").first().waitFor();

  await world.crash();
  await sees(host, "The server is out of reach");
  taken.push(await host.locator(".tile.ready").first().textContent());
  await host.keyboard.press(taken.at(-1));
  await world.serve();
  await takeFirst(guest);
  assert.deepEqual(await hand(guest, "far"), taken);

  const watcher = await world.person();
  await watcher.getByRole("link", { name: "Watch" }).click();
  await sees(watcher, "north to move");
  const tab = await host.context().newPage();
  await tab.goto("/");
  taken.push(await takeFirst(tab));
  await button(host, "Play here").click();
  await sees(tab, "in another tab");
  await takeFirst(guest);
  taken.push(await takeFirst(host));
  await sees(watcher, `north took ${taken.at(-1)}`);
  assert.deepEqual(await hand(watcher, "near"), taken);
  await check(tab, "displaced");
});

test("two who ask for any opponent are paired, and play with the arrow keys", async (world) => {
  await world.serve();
  const pages = [await named(world, "north"), await named(world, "south")];
  await button(pages[0], "Find an opponent").click();
  await sees(pages[0], "Looking for an opponent");
  await sees(pages[1], "wants a match");
  await button(pages[1], "Find an opponent").click();
  for (const page of pages) await sees(page, "Match 1 · rated");
  const mover = (await pages[0].locator(".tile.ready").count()) > 0 ? pages[0] : pages[1];
  const second = await mover.locator(".tile.ready").last().textContent();
  await mover.keyboard.press("ArrowRight");
  await mover.keyboard.press("Enter");
  for (const page of pages) await sees(page, ` took ${second}`);
});

test("markup stays text, in a name and wherever the server lets it through", async (world) => {
  await world.serve();
  const page = await world.person();
  const shows = async (place) => {
    await page.locator(place, { hasText: markup }).first().waitFor();
    assert.equal(await page.locator("img[src=x]").count(), 0);
  };
  await chooseName(page, markup);
  await shows("dialog .problem");
  await check(page, "name");
  await page.getByLabel("Name", { exact: true }).fill("north");
  await button(page, "Use this name").click();
  const ask = await talker(world, "south");
  await button(page, "Challenge south").click();
  await ask({ decline: { offer_id: (await ask(undefined, "offer")).offer_id, message: markup } }, "ok");
  await shows(".toast");
  const own = { pile: "AB", words: [{ letters: "A", spelling: markup, score: 1 }] };
  await ask({ challenge: { opponent: "north", deal: { own } } }, "offer");
  await sees(page, "challenges you");
  await check(page, "challenged");
  await button(page, "Accept").click();
  await shows(".words");
  await ask({ resign: { match_id: 1, fault: markup } }, "ok");
  await shows(".result");
  await world.run("tournament", "create", "--data", "data", "--title", markup);
  await page.goto("/tournament/1");
  await shows("h1");
});

test("a private server asks for its code, and a token moves a name", async (world) => {
  await world.serve("--join-code", "maple");
  const enter = async (page, code) => {
    await page.getByRole("textbox", { name: "Join code" }).fill(code);
    await button(page, "Come in").click();
  };
  const [first, second] = [await world.person(), await world.person()];
  await enter(first, "birch");
  await sees(first, "That join code is wrong.");
  await check(first, "private");
  await enter(first, "maple");
  await chooseName(first, "north");
  await button(first, "Your name: north").click();
  await first.getByText("Play on another device").click();
  await button(first, /^Show$/).click();
  const token = await first.getByLabel("Your token").inputValue();
  await enter(second, "maple");
  await chooseName(second, "north");
  await sees(second, "was claimed with another token");
  await second.getByLabel("Token, from").fill(token);
  await button(second, "Use this name").click();
  await sees(first, "in another tab or on another device");
  await button(second, "Invite a friend").click();
  await sees(second, "--join-code CODE --accept");
});

test("64 letters and thousands of words stay usable", async (world) => {
  await world.serve();
  const page = await named(world, "north");
  const pile = Array.from("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789ÆØ");
  const words = pile.flatMap((a) =>
    pile.flatMap((b) => ["A", "z", "7"].map((c) => ({ letters: a + b + c, score: 3 }))),
  );
  const ask = await talker(world, "south");
  await ask(
    { challenge: { opponent: "north", seat: "SEAT_SECOND", deal: { own: { pile: pile.join(""), words } } } },
    "offer",
  );
  await button(page, "Accept").click();
  await page.getByLabel("Find a word").waitFor();
  await sees(page, "12,288 words");
  await takeFirst(page);
  await sees(page, "You took A and made AAA (+3).");
  assert.equal(await page.locator(".words .word").count(), 60);
  await page.getByLabel("Find a word").fill("ÆØ7");
  await page.locator(".word", { hasText: "ÆØ7" }).waitFor();
  await check(page, "long");
});

test("a person plays a tournament, and the standings, leaderboard and history show it", async (world) => {
  await world.serve();
  await world.run(
    "tournament",
    "create",
    "--data",
    "data",
    "--title",
    "Friday club",
    "--letters",
    "8",
    "--ready-time",
    "0",
  );
  world.client("bot", "--name", "south", "--tournament", "1");
  const page = await named(world, "north");
  await page.getByRole("link", { name: "Tournaments" }).click();
  await sees(page, "Friday club");
  await check(page, "tournaments");
  await page.getByRole("link", { name: "Friday club" }).click();
  await button(page, "Join the tournament").click();
  for (const id of [1, 2]) {
    await page.waitForURL(`**/match/${id}`);
    await takeFirst(page);
    await resign(page);
  }
  await page.getByRole("link", { name: "Standings" }).click();
  await sees(page, "2 of 2 games played");
  await check(page, "tournament");
  const screen = await world.person("/tournament/1?projector");
  await screen.getByRole("row", { name: /^1 south.* 2 2–0–0/ }).waitFor();
  await check(screen, "projector");
  await screen.goto("/leaderboard");
  await screen.getByRole("row", { name: /north.*0–0–2/ }).waitFor();
  await check(screen, "leaderboard");
  await screen.getByRole("link", { name: "north" }).click();
  await sees(screen, "north resigned");
  await check(screen, "player");
  await screen.goto("/match/99");
  await sees(screen, "There is no match 99 on this server.");
});

test("a hint and the marks of a tapped tile go when the match ends without a move", async (world) => {
  await world.serve();
  const page = await named(world, "north", { touch: true });
  await choose(page, { "Your seat": "first" });
  await button(page, "Play now").tap();
  await page.locator(".tile.ready").first().waitFor();
  await page.keyboard.press("?");
  await sees(page, "with perfect play");
  await button(page, `Take ${await page.locator(".words .offered").first().innerText()}`).tap();
  const marks = page.locator(".words :is(.scores, .builds, .blocks, .drops, .pointed)");
  await marks.first().waitFor();
  await resign(page);
  await sees(page, "You resigned.");
  assert.equal((await page.innerText(".status")).trim(), "house-easy won");
  assert.equal(await marks.count(), 0);
});

test("a notice gives the opponent and the score of a match that has left the screen", async (world) => {
  await world.serve();
  await world.run("tournament", "create", "--data", "data", "--letters", "8", "--ready-time", "0", "--pairs", "2");
  world.client("bot", "--name", "south", "--tournament", "1");
  const page = await named(world, "north");
  // News goes by itself, so it is collected as it comes.
  await page.evaluate(() => {
    const toasts = document.querySelector(".toasts");
    window.news = [];
    new MutationObserver(() => window.news.push(...[...toasts.children].map((toast) => toast.textContent))).observe(
      toasts,
      {
        childList: true,
      },
    );
  });
  const newsOf = async (id) => {
    await seesMatch(page, id + 1);
    return (await page.evaluate(() => window.news)).find((text) => text.startsWith(`Match ${id}`));
  };
  const ask = await talker(world, "west");
  const scoresOf = async (id) => {
    const { first, outcome } = await ask({ get_match: { match_id: id } }, "match");
    const scores = [outcome.first, outcome.second].map((tally) => Number(tally?.score ?? 0));
    return first.player.name === "north" ? scores : scores.reverse();
  };
  await page.getByRole("link", { name: "Tournaments" }).click();
  await page.getByRole("link", { name: "Tournament 1" }).click();
  await button(page, "Join the tournament").click();
  for (let turn = 0; turn < 3; turn++) await takeFirst(page);
  await page.locator(".tile.ready").first().click();
  const played = await newsOf(1);
  const [own, theirs] = await scoresOf(1);
  const headline = own === theirs ? "A draw" : own > theirs ? "You won" : "south won";
  assert.equal(played, `Match 1 against south: ${headline}, ${Math.max(own, theirs)}–${Math.min(own, theirs)}.`);
  await takeFirst(page);
  await resign(page);
  const resigned = await newsOf(2);
  const [north, south] = await scoresOf(2);
  assert.equal(resigned, `Match 2 against south: south won. You resigned. Score: you ${north}, south ${south}.`);
  await check(page, "next-match");
});

test("one word is counted in the singular", async (world) => {
  await world.serve();
  const page = await named(world, "north");
  const ask = await talker(world, "south");
  const pile = "ABCDEFGH";
  const pairs = [...pile].flatMap((a) => [...pile].map((b) => ({ letters: a + b, score: 1 })));
  const offer = (words) => ask({ challenge: { opponent: "north", deal: { own: { pile, words } } } }, "offer");
  await offer(pairs.slice(0, 61));
  await button(page, "Accept").click();
  await sees(page, "Show more (1 word left)");
  await offer(pairs.slice(0, 1));
  await sees(page, "8 letters, 1 word ·");
});

test("a challenge names its word list, its kind of deal and who chose the deal", async (world) => {
  await world.serve(...french);
  const page = await named(world, "north");
  const ask = await talker(world, "south");
  const size = { letters: 10, words: 20 };
  const usual = "10 letters, 20 words · no clock · casual";
  const cases = [
    [{ spec: size }, usual],
    [{ spec: { ...size, dictionary: "english", kind: "DEAL_KIND_FAIR" } }, usual],
    [{ spec: { ...size, dictionary: "french" } }, `French word list · ${usual}`],
    [{ spec: { ...size, kind: "DEAL_KIND_RANDOM" } }, `${usual} · a random deal`],
    [{ spec: { letters: 10, words: 5 } }, "10 letters, 5 words · no clock · casual · a random deal"],
    [{ spec: { ...size, kind: "DEAL_KIND_WINNABLE" } }, `${usual} · a winnable deal that favours south`],
    [
      { spec: { ...size, kind: "DEAL_KIND_CONTEST", dictionary: "french" } },
      `${usual} · a contest deal of invented words`,
    ],
    [{ spec: { ...size, seed: 0 } }, `${usual} · a deal chosen by south`],
    [
      { own: { pile: "AB", words: [{ letters: "A", score: 1 }] } },
      "2 letters, 1 word · no clock · casual · a deal chosen by south",
    ],
  ];
  for (const [deal, terms] of cases) {
    const { offer_id } = await ask({ challenge: { opponent: "north", deal, time_control: {} } }, "offer");
    assert.equal(await page.innerText(".toast.challenge small"), terms);
    await ask({ cancel: { offer_id } }, "ok");
    await page.locator(".toast.challenge").waitFor({ state: "detached" });
  }
});

test("a match that begins ends the offers that crossed it", async (world) => {
  await world.serve();
  const page = await named(world, "north", { touch: true });
  const [south, west] = [await talker(world, "south"), await talker(world, "west")];
  await button(page, "Challenge south").tap();
  const { offer_id } = await south(undefined, "offer");
  await south({ challenge: { opponent: "north" } }, "offer");
  await sees(page, "south challenges you");
  await south({ accept: { offer_id } }, "match");
  await seesMatch(page, 1);
  assert.equal(await page.locator(".toast").count(), 0);
  assert.equal((await south(undefined, "offer_closed")).fate, "OFFER_FATE_DECLINED");

  await resign(page);
  await button(page, "Rematch").tap();
  await sees(page, "Waiting for south");
  await west({ challenge: { opponent: "north" } }, "offer");
  await button(page, "Accept").tap();
  await seesMatch(page, 2);
  assert.equal(await page.locator(".toast").count(), 0);
  assert.equal((await south(undefined, "offer_closed")).fate, "OFFER_FATE_CANCELLED");
});

test("a new deal keeps the terms of the match, whatever the lobby says", async (world) => {
  await world.serve(...french);
  const [north, south] = [await named(world, "north"), await named(world, "south", { touch: true })];
  await choose(north, { Deal: "fair", Letters: "10", Words: "40", "Word list": "french", Clock: "600+10" });
  await north.getByLabel("Rated").check();
  await choose(south, { Letters: "14", Clock: "300+5" });
  const offered = async (page) => (await page.innerText(".toast.challenge small")).replaceAll("\u00a0", " ");
  const terms = "French word list · 10 letters, 40 words · 10 min + 10 s · rated";
  const play = async (page, id) => {
    await button(page, "Accept").click();
    for (const player of [north, south]) await seesMatch(player, id);
    await resign(north);
  };
  await button(north, "Challenge south").click();
  await play(south, 1);
  await button(south, "New deal").click();
  assert.equal(await offered(north), terms);
  await check(north, "new-deal");
  await play(north, 2);

  await button(south, "New deal").waitFor();
  await south.reload();
  await button(south, "New deal").click();
  assert.equal(await offered(north), terms);
  // A change of mind replaces the challenge.
  await button(south, "Rematch").click();
  await sees(north, "south wants a rematch");
  await play(north, 3);
  await button(south, "New deal").click();
  assert.equal(await offered(north), terms.replace("rated", "casual"));
  await button(north, "Decline").click();

  // The terms come with the match, so an older one has them too.
  await south.goto("/match/2");
  await button(south, "New deal").click();
  assert.equal(await offered(north), terms);
});

test("a contest match has a leaderboard of its own, and a match that does not count says why", async (world) => {
  await world.serve();
  const page = await named(world, "north");
  const south = await talker(world, "south");
  const play = async (id, spec) => {
    await south({ challenge: { opponent: "north", rated: true, deal: { spec } } }, "offer");
    await button(page, "Accept").click();
    await seesMatch(page, id);
    await south({ resign: { match_id: id } }, "ok");
  };
  await play(1, { kind: "DEAL_KIND_RANDOM" });
  await sees(page, "This match does not count for a rating");
  await play(2, { kind: "DEAL_KIND_CONTEST" });
  await sees(page, "Match 2 · contest-rated");
  await sees(page, "+171");
  await page.goto("/leaderboard");
  assert.match(await page.getByRole("region", { name: "People on contest deals" }).innerText(), /north\s+1671\?/);
  assert.doesNotMatch(await page.getByRole("region", { name: "People", exact: true }).innerText(), /north/);
  await check(page, "contest-leaderboard");
  await page.goto("/player/north");
  assert.match(await page.getByRole("region", { name: "on contest deals" }).innerText(), /1671\?/);
  await sees(page, "contest-rated +171");
});

test("a contest deal shows what its letters score, and its review blames no move on an estimate", async (world) => {
  await world.serve("--review-time", "0.05");
  const page = await named(world, "north");
  const south = await talker(world, "south");
  const deal = { spec: { kind: "DEAL_KIND_CONTEST", seed: 1 } };
  await south({ challenge: { opponent: "north", seat: "SEAT_SECOND", deal } }, "offer");
  await button(page, "Accept").click();
  await page.locator(".offer .caption", { hasText: "1550" }).waitFor();
  assert.deepEqual(await page.locator(".offer .caption").allInnerTexts(), ["1550", "1525"]);
  const words = await page.locator(".word bdi").allInnerTexts();
  assert.equal(words.filter((word) => word.length === 1).join(""), "BrYf");
  await check(page, "contest-board");
  await page.locator(".tile.ready").last().click();
  await sees(page, "You took");
  await south({ resign: { match_id: 1 } }, "ok");
  await page.goto("/review/1#0");
  await sees(page, "those moves are not counted");
  await sees(page, /By estimate, .* but that is not proven|as far as the engine can see/);
  await check(page, "contest-review");
});

test("two who both ask for a new deal or a rematch get one match, and no toast", async (world) => {
  await world.serve();
  const pages = [await named(world, "north"), await named(world, "south", { touch: true })];
  const [north, south] = pages;
  const begun = async (id) => {
    for (const page of pages) {
      await seesMatch(page, id);
      await page.locator(".toast").first().waitFor({ state: "detached" });
    }
  };
  await button(north, "Challenge south").click();
  await button(south, "Accept").click();
  let id = 1;
  await begun(id);
  for (const name of ["New deal", "Rematch"]) {
    await resign(north);
    await button(north, name).click();
    await sees(south, name === "Rematch" ? "north wants a rematch" : "north challenges you");
    await button(south, name).click();
    await begun(++id);

    // With the server held, neither hears of the other's challenge before sending their own.
    await resign(north);
    for (const page of pages) await button(page, name).waitFor();
    world.server.kill("SIGSTOP");
    for (const page of pages) await button(page, name).click();
    world.server.kill("SIGCONT");
    await begun(++id);
  }
  await check(south, "crossed");
  const ask = await talker(world, "west");
  assert.equal((await ask({ get_lobby: {} }, "lobby")).match_count, 1);
});

test("a new deal keeps the list and the seats of an invitation taken while its maker was away", async (world) => {
  await world.serve(...french);
  const host = await named(world, "north");
  await choose(host, { "Word list": "french", "Your seat": "second" });
  await button(host, "Invite a friend").click();
  const link = await host.getByLabel("Invitation link").inputValue();
  await host.goto("about:blank");
  const guest = await world.person(link);
  await sees(guest, "French word list");
  await button(guest, "Accept and play").click();
  await sees(guest, "Waiting for north");
  await host.goto("/");
  await seesMatch(guest, 1);
  await resign(host);
  await button(host, "New deal").click();
  await sees(guest, /^French word list .* you move first$/);
  await button(guest, "New deal").click();
  await seesMatch(guest, 2);
  await sees(guest, "Your move");
});

test("under a prefix behind Caddy, every link stays under it, and so does the name", async (world) => {
  await world.serve();
  const site = await world.proxy();
  const host = await world.person(`${site}/game`);
  await chooseName(host, "north");
  await button(host, "Invite a friend").click();
  const link = await host.getByLabel("Invitation link").inputValue();
  assert.ok(link.startsWith(`${site}/game/invite/`), link);
  assert.ok((await host.textContent("main")).includes(`--server ${site}/game --accept`));
  const guest = await world.person(link);
  const asked = [];
  guest.on("request", (request) => asked.push(request.url()));
  guest.on("websocket", (socket) => asked.push(socket.url().replace("ws", "http")));
  await button(guest, "Accept and play").click();
  await seesMatch(host, 1);
  await guest.waitForURL(`${site}/game/match/1`);
  await guest.reload();
  await resign(guest);
  await guest.getByRole("link", { name: "History" }).click();
  await guest.waitForURL(`${site}/game/history`);
  await sees(guest, "north");
  const links = await guest.locator("a, img").evaluateAll((all) => all.map((one) => one.href ?? one.src));
  assert.ok(asked.includes(`${site}/game/ws`));
  for (const url of [...asked, ...links]) assert.ok(url.startsWith(`${site}/game/`), url);

  await host.goto(site);
  await chooseName(host, "south");
  await host.locator("dialog").waitFor({ state: "detached" });
  const names = await host.evaluate(() => [localStorage["letterpile:/game:name"], localStorage["letterpile.name"]]);
  assert.deepEqual(names, ["north", "south"]);
});

await runTests();
