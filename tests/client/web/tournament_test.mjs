// Tournaments in the page: the wait before a game, coming back, the projector and the final standings.
import assert from "node:assert/strict";
import { button, check, named, resign, runTests, sees, seesMatch, shoot, takeFirst, test } from "./harness.mjs";

const host = (world, ...words) => world.run("tournament", ...words, "--data", "data");
/** Its countdown outlasts any test. */
const create = (world, ...flags) => host(world, "create", "--letters", "8", "--ready-time", "600", ...flags);

async function entrant(world, name) {
  const page = await named(world, name);
  await page.goto("/tournament/1");
  await button(page, /Join the tournament|Play my matches/).click();
  await button(page, "Take a break").waitFor();
  return page;
}

async function playOut(page, id) {
  await page.waitForURL(`**/match/${id}`);
  for (let turn = 0; turn < 4; turn++) await takeFirst(page);
}

test("a person waits for the start, says Ready for each game across a restart, and sees the end", async (world) => {
  await world.serve();
  await create(world, "--format", "swiss", "--rounds", "1", "--wait", "--house-bots", "easy", "--title", "Friday club");
  const page = await entrant(world, "north");
  await sees(page, "Waiting for the start.");
  await host(world, "start", "1");
  await sees(page, "Game 1 of 2, against house-easy");
  assert.match(await page.getByRole("timer").innerText(), /^(9|10):\d\d$/);
  await check(page, "tournament-ready");
  await button(page, "Ready").dblclick();
  await playOut(page, 1);
  await sees(page, "Game 2 of 2, against house-easy");
  await page.getByRole("link", { name: "Review" }).waitFor();
  await check(page, "tournament-between-games");

  await world.crash();
  await sees(page, "out of reach");
  await world.serve();
  await button(page, "Ready").click();
  await playOut(page, 2);
  await sees(page, "The tournament has finished.");
  await host(world, "disqualify", "1", "house-easy");
  await world.run("admin", "annul", "1", "--data", "data");
  await page.getByRole("link", { name: "Standings" }).click();
  await page.getByRole("region", { name: "Winner" }).getByText("north").waitFor();
  assert.deepEqual(await page.locator(".cross td").allTextContents(), ["", "1", "0", ""]);
  const games = page.getByRole("region", { name: "Games" }).getByRole("link");
  await games.last().getByText("annulled").waitFor();
  assert.equal(await games.count(), 2);
  await check(page, "tournament-finished");
  await page.getByRole("link", { name: "Projector" }).click();
  await sees(page, "All the games are at");
  await page.getByRole("region", { name: "Winner" }).getByText("north").waitFor();
  await check(page, "projector-finished");
});

test("closing the tab and opening another keeps a player in the tournament", async (world) => {
  await world.serve();
  await create(world, "--wait", "--house-bots", "easy");
  const closed = await entrant(world, "north");
  const page = await closed.context().newPage();
  await closed.close();
  await host(world, "start", "1");
  await page.goto("/");
  await button(page, "Ready").click();
  await page.waitForURL("**/match/1");
});

test("on a phone, the next game has its card's width, and a name can still be typed over it", async (world) => {
  await world.serve();
  await create(world, "--wait", "--house-bots", "easy");
  const page = await entrant(world, "north");
  await page.setViewportSize({ width: 360, height: 740 });
  const news = await page.locator(".next-game").boundingBox();
  const pause = await button(page, "Take a break").boundingBox();
  assert.ok(pause.y >= news.y + news.height, `the buttons are at ${pause.y}, beside the text`);
  await button(page, "Your name:").click();
  const { width } = await page.getByLabel("Name", { exact: true }).boundingBox();
  assert.ok(width > 100, `the field is ${width} wide`);
});

test("a tournament game that starts during a house game is announced on the screen, and takes it", async (world) => {
  await world.serve();
  await create(world, "--format", "timed", "--minutes", "90", "--wait", "--house-bots", "hard");
  const page = await entrant(world, "north");
  await page.setViewportSize({ width: 360, height: 500 });
  await page.getByRole("link", { name: "Play", exact: true }).click();
  await button(page, "Play now").click();
  await takeFirst(page);
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await host(world, "start", "1");
  await button(page, "Ready").waitFor();
  const { y, height } = await button(page, "Ready").boundingBox();
  assert.ok(y >= 0 && y + height <= 500, `Ready is at ${y}`);
  await button(page, "Ready").click();
  await page.waitForURL("**/match/2");
  await takeFirst(page);
  await page.goto("/tournament/1");
  await sees(page, /:\d\d left/);
  await sees(page, "Game 1, against house-hard");
  await check(page, "tournament-timed");
});

test("the projector fits 30 players under a two-line title, with the address, the pairings and a board", async (world) => {
  await world.serve();
  const absent = Array.from({ length: 28 }, (_, number) =>
    number % 9 ? `Pupil.${number}` : `Maximiliane.Oberhuber-Nwachukwu${number / 9}`,
  );
  const title = "The Grand Midwinter Letterpile Championship of Class 4b, Saint Ethelburga’s Primary School";
  await create(world, "--title", title, "--players", ["north", "house-easy", ...absent].join());
  const player = await entrant(world, "north");
  await button(player, "Ready").click();
  const letter = await takeFirst(player);

  const screen = await world.person("/tournament/1?projector");
  await screen.setViewportSize({ width: 1024, height: 768 });
  await screen
    .getByRole("region", { name: "Live board" })
    .getByRole("list", { name: "Hand" })
    .getByText(letter)
    .waitFor();
  await sees(screen, "Play at letterpile.test/tournament/1");
  assert.equal(await screen.getByRole("row", { name: /north/ }).filter({ hasText: "house-easy" }).count(), 2);
  const fit = await screen.evaluate(() => {
    const box = (selector) => document.querySelector(selector).getBoundingClientRect();
    const rows = [...document.querySelectorAll("tbody tr")];
    const h1 = document.querySelector("h1");
    return {
      titleLines: Math.round(h1.scrollHeight / parseFloat(getComputedStyle(h1).lineHeight)),
      rowsSeen: rows.filter((row) => row.getBoundingClientRect().bottom <= box(".columns").bottom).length,
      legible: parseFloat(getComputedStyle(rows[0]).fontSize) >= 18 && box(".qr").height >= 140,
      clear: box(".live").bottom <= box(".join").top,
      scrolls: document.documentElement.scrollHeight > innerHeight,
    };
  });
  await shoot(screen, "projector-1024");
  assert.deepEqual(fit, { titleLines: 2, rowsSeen: 30, legible: true, clear: true, scrolls: false });
  await check(screen, "projector-30");
});

/** The characters of each element that can be read: those that are not clipped, nor under an ellipsis. */
const readable = (page, selector) =>
  page.locator(selector).evaluateAll((cells) =>
    cells.map((cell) => {
      const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
      let seen = "";
      for (let text; (text = texts.nextNode());) {
        const box = text.parentElement;
        const ellipsis = box.scrollWidth > box.clientWidth ? parseFloat(getComputedStyle(box).fontSize) : 0;
        const edge = Math.min(cell.getBoundingClientRect().right, box.getBoundingClientRect().right - ellipsis);
        for (let place = 0; place < text.length; place++) {
          const letter = new Range();
          letter.setStart(text, place);
          letter.setEnd(text, place + 1);
          if (letter.getBoundingClientRect().right <= edge + 0.5) seen += text.data[place];
        }
      }
      return seen;
    }),
  );

test("the projector cuts no number, and keeps namesakes apart", async (world) => {
  await world.serve();
  const names = ["Schmidt-Wagner", "Schneider-Wolf"].flatMap((family) =>
    Array.from({ length: 7 }, (_, number) => `Maximiliane.${family}${number}`),
  );
  await create(world, "--players", names.join(), "--pairs", "5");
  await host(world, "disqualify", "1", names[0]);
  await world.crash();
  await world.sql(`WITH RECURSIVE others(id) AS (SELECT 2 UNION SELECT id + 1 FROM others WHERE id < 12)
    INSERT INTO tournament_pairings (tournament, earlier, later, earlier_wins, later_wins, earlier_forfeits,
      later_forfeits, draws, both_lost, dropped, completed, margin)
    SELECT 1, 1, id, 9, 0, 0, 0, 1, 0, 0, 10, 0 FROM others`);
  await world.serve();
  const screen = await world.person("/tournament/1?projector");
  await screen.setViewportSize({ width: 1024, height: 768 });
  await sees(screen, "114½");
  await shoot(screen, "projector-namesakes");
  assert.deepEqual(await readable(screen, "td.points"), await screen.locator("td.points").allTextContents());
  assert.equal(new Set(await readable(screen, "tbody .name")).size, names.length);
});

test("the projector shows a bye, and games forfeited by absence are listed", async (world) => {
  await world.serve();
  await create(world, "--format", "swiss", "--rounds", "2", "--wait", "--absence-time", "1", "--house-bots", "easy");
  const pages = [await entrant(world, "north"), await entrant(world, "south")];
  await host(world, "start", "1");
  const screen = await world.person("/tournament/1?projector");
  await screen.getByRole("row", { name: /0–0–0 \+ 1 bye bye$/ }).waitFor();
  await shoot(screen, "projector-bye");
  for (const page of pages) await page.close();
  await sees(screen, /[24] of 4 games played/);
  await host(world, "finish", "1");
  await screen.goto("/tournament/1");
  await screen.getByRole("region", { name: "Forfeited without play" }).getByText("forfeited 2 games").first().waitFor();
  await check(screen, "tournament-forfeits");
});

test("a replay after the end calls its player back, until it is played", async (world) => {
  await world.serve();
  await create(world, "--players", "north,house-easy");
  const page = await entrant(world, "north");
  const giveUp = async (id) => {
    await button(page, "Ready").click();
    await seesMatch(page, id);
    await resign(page);
    await sees(page, "You resigned.");
  };
  for (const id of [1, 2]) await giveUp(id);
  await sees(page, "The tournament has finished.");
  await world.run("admin", "annul", "1", "--replay", "--data", "data");
  const news = page.getByText("the host has ordered a replay of your game against house-easy");
  await news.waitFor();
  await page.goto("/history");
  await button(page, "Play it").click();
  await giveUp(3);
  await news.waitFor({ state: "detached" });
});

test("a player whose disqualification is undone before the start is back in", async (world) => {
  await world.serve();
  await create(world, "--wait", "--house-bots", "easy");
  const page = await entrant(world, "north");
  await host(world, "disqualify", "1", "north");
  await sees(page, "You are no longer in the tournament.");
  await host(world, "disqualify", "1", "north", "--undo");
  await sees(page, "Waiting for the start.");
});

await runTests();
