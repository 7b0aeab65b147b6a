// The host's console, from its link to an evening's final standings.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { requirePackage } from "../../support/node_packages.mjs";
import { program } from "./authors.mjs";
import { button, check, named, runTests, sees, talker, test, upload } from "./harness.mjs";

const { unzipSync } = requirePackage("fflate");
const readQrCode = requirePackage("jsqr");

const link = (page, name) => page.getByRole("link", { name }).first();
const region = (page, name) => page.getByRole("region", { name });
const file = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
const section = (page, name) => page.getByRole("navigation", { name: "Console" }).getByText(name).click();
const admin = (world, ...args) => world.run("admin", ...args, "--data", "data");

/** The test's public address has no port, so only the rest of a link is followed. */
const pathOf = (url) => url.slice(new URL(url).origin.length);
const consoleLink = async (world) => pathOf(JSON.parse(await admin(world, "--json")).link);

async function openConsole(world, name) {
  const page = await world.person(await consoleLink(world));
  await section(page, name);
  return page;
}

/** From now on the server gets each of the page's requests twice, as it does when a reply is lost. */
async function sendTwice(page) {
  await page.routeWebSocket(/ws$/, (socket) => {
    const server = socket.connectToServer();
    let greeted = false;
    socket.onMessage((message) => {
      // The id comes first, as a tag and a varint. The page takes no notice of a reply without it.
      const afterId = 1 + message.findIndex((byte, place) => place > 0 && byte < 0x80);
      if (greeted) server.send(message.subarray(afterId));
      server.send(message);
      greeted = true;
    });
  });
  await page.reload();
}

/** Answers the open dialog, and waits until it has closed or given way to the next. */
async function answer(page, yes) {
  const dialog = await page.getByRole("dialog").elementHandle();
  await page.getByRole("dialog").getByRole("button", { name: yes, exact: true }).click();
  await page.waitForFunction((element) => !element.isConnected, dialog);
}

/** Presses one of the buttons behind a person's line. */
async function manage(page, name, label) {
  const line = page.locator("details.managed").filter({ has: page.getByText(name, { exact: true }) });
  if ((await line.getAttribute("open")) === null) await line.getByText("Manage").click();
  await line.getByText(label, { exact: true }).click();
}

async function downloaded(page, label) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  return readFileSync(await download.path());
}

const rowsOf = (csv) =>
  csv
    .toString()
    .trim()
    .split("\r\n")
    .map((line) => line.split(",").map((cell) => cell.replace(/^"=""(.*)"""$|^"(.*)"$/, "$1$2")));

/** Reads a QR code from the pixels that the browser draws for it. */
async function scan(image) {
  const size = 200;
  const pixels = await image.evaluate(async (svg, size) => {
    const picture = new Image();
    picture.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
    await picture.decode();
    const canvas = new OffscreenCanvas(size, size).getContext("2d");
    canvas.drawImage(picture, 0, 0, size, size);
    return Array.from(canvas.getImageData(0, 0, size, size).data).join();
  }, size);
  return readQrCode(Uint8ClampedArray.from(pixels.split(",")), size, size).data;
}

/** Takes a letter whenever it is this page's turn, until `end` shows. */
async function playUntil(page, end) {
  let over = false;
  const ending = end.waitFor().finally(() => (over = true));
  ending.catch(() => {});
  while (!over) {
    if (await page.locator(".tile.ready").count()) await page.keyboard.press("1");
    await page.waitForTimeout(100);
  }
  await ending;
}

test("an evening runs from the class list to the final standings, across a restart", async (world) => {
  const flags = ["--join-code", "maple"];
  await world.serve(...flags);
  const host = await openConsole(world, "People");
  assert.ok(!host.url().includes("#"));
  const list = "First name,Last name,Username\nAnn,<b>Lee</b>,ann\nBo,Chen,bo\nCy,Okafor,cy\n";
  await upload(host, "Choose a class list", file("class.csv", list));
  await host.getByRole("row", { name: "Ann <b>Lee</b> ann" }).waitFor();
  await check(host, "console-enrol");
  await answer(host, "Enrol 3 people");
  await sees(host, "3 cards.");
  await check(host, "console-cards");
  const [head, ...rows] = rowsOf(await downloaded(host, "Download as CSV"));
  const cards = rows.map((row) =>
    ["name", "full_name", "token", "code", "link"].map((name) => row[head.indexOf(name)]),
  );
  await host.emulateMedia({ media: "print" });
  assert.equal(await host.getByRole("navigation").count(), 0);
  const scanned = await scan(host.getByRole("img", { name: "signs in as ann" }));
  assert.equal(scanned, cards[0][4]);
  await host.emulateMedia({ media: "screen" });

  await section(host, "Tournaments");
  await link(host, "New tournament").click();
  await host.getByLabel("Title").fill("Friday club");
  await host.getByLabel("Rounds").fill("99");
  await host.getByLabel("Letters").fill("4");
  await host.getByLabel("Words", { exact: true }).fill("4");
  await host.getByLabel("Clock, in seconds").fill("600");
  await host.getByLabel("easy").check();
  await host.getByText("More rules").click();
  await host.getByLabel("Countdown").fill("0");
  await host.getByLabel("Seconds of absence").fill("600");
  await host.getByLabel("Seconds for a first move").fill("600");
  await button(host, "Create").click();
  await host.getByRole("alert").getByText("50").waitFor();
  await check(host, "console-form");
  await host.getByLabel("Rounds").fill("3");
  await button(host, "Create").dblclick();
  await link(host, "Edit").click();
  await host.getByLabel("Rounds").fill("2");
  await button(host, "Save").click();
  await sees(host, /Waits for the start · Swiss · 2 rounds · 10\smin\s\+\s2\ss · 1 player/);

  for (const [name, , token] of cards.slice(1)) {
    process.env.LETTERPILE_TOKEN = token;
    world.client("bot", "--name", name, "--tournament", "1");
  }
  delete process.env.LETTERPILE_TOKEN;
  const ann = await world.person(pathOf(scanned));
  await link(ann, "Friday club").click();
  await button(ann, "Join the tournament").click();
  await sees(host, "4 players");
  await button(host, "Start").click();
  await ann.locator(".tile.ready").first().waitFor();
  await region(host, "Live matches").getByText("ann").waitFor();
  await check(host, "console-tournament");

  await world.crash();
  await sees(host, "out of reach");
  await world.serve(...flags);
  await playUntil(ann, region(host, "Final standings"));
  await sees(host, "8 of 8 games");
  const standings = async () => rowsOf(await downloaded(host, "Download the standings")).slice(1);
  const total = (rows) => rows.reduce((sum, row) => sum + Number(row[2]), 0);
  const first = await standings();
  assert.deepEqual(first.map((row) => row[1]).sort(), ["ann", "bo", "cy", "house-easy"]);
  assert.equal(total(first), 8);

  await button(host, "Annul").click();
  await check(host, "console-question");
  await answer(host, "Annul");
  await sees(host, "annulled");
  await sees(host, / 7 of /);
  assert.equal(total(await standings()), 7);
  await manage(host, "bo", "Disqualify");
  await answer(host, "Disqualify");
  await sees(host, "disqualified");
  assert.deepEqual((await standings()).at(-1).slice(1, 3), ["bo", "0"]);

  await section(host, "Record");
  await sees(host, "Disqualify bo");
  const actions = await region(host, "What the host has done").locator("b").allTextContents();
  assert.equal(actions.filter((action) => action === "Create tournament").length, 1);
  for (const action of ["Enrol", "Edit tournament", "Start tournament", "Annul match"]) {
    assert.ok(actions.includes(action), action);
  }
  await check(host, "console-record");
  await section(host, "Tournaments");
  await link(host, "Friday club").click();
  await button(host, "Delete").click();
  await answer(host, "Delete for good");
  await region(host, "Tournaments").getByText("There is none yet.").waitFor();
});

test("a link works once, a bad one costs no session, and a session can be revoked", async (world) => {
  await world.serve();
  const path = await consoleLink(world);
  const host = await world.person(path);
  await sees(host, "Free on disk");
  const other = await world.person(path);
  await other.getByRole("alert").waitFor();
  await sees(other, "letterpile admin");
  assert.equal(await link(other, "Console").count(), 0);
  await check(other, "console-signed-out");
  await host.goto(path);
  await host.reload();
  await sees(host, "Free on disk");
  const stored = await host.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  assert.ok(!stored.includes(readFileSync(join(world.folder, "data/host-token"), "utf8").trim()));

  await other.goto(await consoleLink(world));
  await section(other, "Record");
  await button(other, "Revoke session 1").click();
  await answer(other, "Revoke");
  await sees(host, "letterpile admin");
  await button(other, "Sign out of the console").click();
  await sees(other, "letterpile admin");
  await link(other, "Leaderboard").click();
  await sees(other, "None has played a rated match yet.");
});

test("the host calls off, renames, bans, reissues and erases, is asked first, and may send each twice", async (world) => {
  await world.serve();
  const north = await talker(world, "north");
  await north({ challenge: { opponent: "house-easy", time_control: {} } }, "match");
  const host = await openConsole(world, "Overview");
  await sendTwice(host);
  await button(host, "Call off match 1").waitFor();
  await check(host, "console-overview");
  await button(host, "Call off match 1").click();
  await host.keyboard.press("Enter");
  assert.match(await admin(world, "matches"), /north/);
  await button(host, "Call off match 1").click();
  await answer(host, "Call it off");
  await sees(host, "No match is being played.");

  await section(host, "People");
  await manage(host, "north", "Rename");
  await host.getByLabel("New name").fill("Nora Vale");
  await host.getByRole("dialog").getByRole("button", { name: "Rename" }).click();
  await sees(host, "The name 'Nora Vale' holds ' '");
  await host.getByLabel("New name").fill("nora");
  await answer(host, "Rename");
  await manage(host, "nora", "Ban");
  await answer(host, "Ban");
  await sees(host, "banned");
  await check(host, "console-people");
  await manage(host, "nora", "Lift the ban");
  await manage(host, "nora", "Reissue");
  await answer(host, "Reissue");
  process.env.LETTERPILE_TOKEN = await host.getByRole("dialog").locator("code").textContent();
  const playing = world.client("bot", "--name", "nora", "--seek");
  delete process.env.LETTERPILE_TOKEN;
  await answer(host, "Close");
  await sees(host, /^online$/);
  playing.kill();

  const backup = join(world.folder, "spring.db");
  await admin(world, "backup", backup);
  await manage(host, "nora", "Erase");
  await sees(host, "This removes nora, north");
  await answer(host, "Erase for good");
  await host.getByLabel("spring.db").check();
  await check(host, "console-copies");
  assert.ok(existsSync(backup));
  await answer(host, "Delete these");
  assert.ok(!existsSync(backup));
  await sees(host, "Nobody has a name here yet.");

  await section(host, "Data");
  const store = await downloaded(host, "Download a backup");
  assert.ok(!store.includes("nora") && !store.includes("north"));
  const { status, log } = await world.start("admin", "check", world.file("downloaded.db", store)).ended;
  assert.equal(status, 0, log);
  await check(host, "console-data");
  await button(host, "Remove old matches").click();
  await host.getByLabel("Those that ended before").fill("2100-01-01");
  await answer(host, "Count them");
  await sees(host, "Remove 1 match for good?");
  await answer(host, "Remove for good");
  for (const season of [2, 3]) {
    await button(host, "Start a new season").click();
    await answer(host, "Start the season");
    await sees(host, `Season ${season} has begun.`);
  }
});

test("a class list shows its names in the chosen encoding, and late and reissued cards print alone", async (world) => {
  await world.serve();
  const host = await openConsole(world, "People");
  await upload(host, "Choose a class list", file("class.csv", Buffer.from("Eva\n\xa3ukasz\nZo\xeb\n", "latin1")));
  await sees(host, /class.csv:2: this line is not UTF-8.*choose its encoding/);
  await check(host, "console-encoding");
  await host.getByLabel("Encoding").selectOption("Windows-1250");
  await button(host, "Show the names").click();
  await host.getByRole("row", { name: "Łukasz Łukasz" }).waitFor();
  await answer(host, "Enrol 3 people");
  await sees(host, "3 cards.");

  await section(host, "People");
  await host.getByLabel("Names, one a line").fill("Late");
  await button(host, "Enrol these").click();
  await answer(host, "Enrol 1 person");
  await sees(host, "1 card.");
  const linkOfLate = () => scan(host.getByRole("img", { name: "signs in as Late" }));
  const old = await linkOfLate();

  await section(host, "People");
  await manage(host, "Late", "Reissue");
  await answer(host, "Reissue");
  await sees(host, "1 card.");
  await button(host, "Print").waitFor();
  const renewed = await linkOfLate();
  assert.notEqual(renewed, old);
  assert.equal(renewed, JSON.parse(await admin(world, "cards", "Late", "--json")).link);
  assert.equal((await downloaded(host, "Download as CSV")).toString(), await admin(world, "cards", "Late", "--csv"));
});

test("a class list with unknown columns asks for them, warns first, and is searched without accents", async (world) => {
  await world.serve();
  const host = await openConsole(world, "People");
  const list = "ID,Etunimi,Sukunimi\n1,Zoë,Das\n2,Łukasz,Roe\n3,,\n";
  await upload(host, "Choose a class list", file("class.csv", list));
  await sees(host, /say which columns hold the name in “Name columns”/);
  await host.getByLabel("Name columns").fill("Etunimi, Sukunimi");
  await button(host, "Show the names").click();
  await host.getByRole("row", { name: "Zoë Das Zoë.Das 1" }).waitFor();
  assert.match(await host.getByRole("dialog").innerText(), /^Enrol 2 people\?\s+Took '3,,' on line 4/);
  await check(host, "console-warning");
  await answer(host, "Enrol 2 people");
  await sees(host, "2 cards.");

  await section(host, "People");
  for (const [typed, name] of [
    ["zoe", "Zoë.Das"],
    ["LUKASZ", "Łukasz.Roe"],
  ]) {
    await host.getByLabel("Find a name").fill(typed);
    await host.locator(".managed b", { hasText: name }).waitFor();
    assert.equal(await host.locator(".managed").count(), 1);
  }
});

test("a word list shows how it was read before it is offered", async (world) => {
  await world.serve();
  const host = await openConsole(world, "Word lists");
  const filler = "# a comment that makes the file need several parts\n".repeat(6000);
  const latin1 = Buffer.from(`mot;points\nété;3\nthé;2\n${filler}café;5\n`, "latin1");
  await upload(host, "Choose a word list", file("Class 4b.csv", latin1));
  await sees(host, /:2: this line is not UTF-8.*choose its encoding/);
  await host.getByLabel("Encoding").selectOption("Windows-1250");
  await sees(host, /café\s5/);
  await host.getByLabel("Encoding").selectOption("Windows-1251");
  await sees(host, /cafй\s5/);
  await host.getByLabel("Encoding").selectOption("Windows-1252");
  await sees(host, /café\s5/);
  await sees(host, /Letters: ACEFHT$/);
  await host.getByText("Read it another way").click();
  // Neither Enter nor the last button offers a reading that the host has not seen.
  await host.getByLabel("Score multiplier").fill("10");
  await host.getByLabel("Score multiplier").press("Enter");
  await sees(host, /café\s50/);
  await host.getByLabel("Score multiplier").fill("7");
  await host.getByLabel("Name of the list").press("Enter");
  await sees(host, /café\s35/);
  assert.equal(await region(host, "Word lists").getByText("Class-4b").count(), 0);
  await host.getByLabel("Accents to keep").fill("É");
  await button(host, "Read it again").click();
  await sees(host, /Letters: .*É/);
  await check(host, "console-words");
  await world.crash();
  await sees(host, "out of reach");
  await world.serve();
  await host.getByText("out of reach").waitFor({ state: "detached" });
  await button(host, "Offer this list").click();
  await sees(host, "The server now offers Class-4b, with 3 words.");
  await button(host, "Remove Class-4b").click();
  await answer(host, "Remove");
  await region(host, "Word lists").getByText("Class-4b").first().waitFor({ state: "detached" });
});

const greedy = readFileSync(new URL("../../../bot/examples/greedy.c", import.meta.url), "utf8");
const ladder = ["--ladder", "--ladder-open", "--ladder-letters", "8"];

async function handIn(world, ...names) {
  for (const name of names) await world.run("submit", "--name", name, world.file("bot.c", `// ${name}\n${greedy}`));
}

const freezeDate = async (world) => {
  const ask = await talker(world, `asker-${Date.now()}`);
  return (await ask({ get_ladder: {} }, "ladder")).freeze_at;
};

test("the host plans the final, runs it, corrects it and downloads the programs", async (world) => {
  await world.serve(...ladder, "--workers", "1");
  await handIn(world, "ada", "bob", "cat");
  await admin(world, "enrol", world.file("class.csv", "username,name,id\nada,Ada King,7\ncy,Cy Roe,9\n"));
  const host = await openConsole(world, "Ladder");
  await sees(host, /of 1 slot busy/);
  await region(host, "1 person without an accepted version").getByText("Nothing was handed in").waitFor();
  await button(host, "Plan the final").click();
  await sees(host, /3 entries: 30 games, about \d+ (second|minute)/);
  await button(host, "Close").click();
  await button(host, "Freeze now").click();
  await answer(host, "Freeze");
  await button(host, "Start the final").click();
  await host.getByLabel("Deals").fill("101");
  await sees(host, "A final has at most 100 pairs.");
  await host.getByLabel("Deals").fill("2");
  await host.getByLabel("Format").selectOption({ index: 1 });
  await host.getByLabel("Rounds").fill("2");
  await sees(host, "3 entries in 2 rounds: 8 games");
  await check(host, "console-final-plan");
  await host.getByLabel("Format").selectOption({ index: 0 });
  await sees(host, "3 entries: 12 games");
  await answer(host, "Start the final");
  await sees(host, "Finished · 12 of 12 games");
  await sees(host, "Points, wins, draws and losses count pairs");
  await check(host, "console-ladder");
  const points = async () =>
    rowsOf(await downloaded(host, "Download the standings"))
      .slice(1)
      .map((row) => row.slice(1, 3).join())
      .sort();
  assert.deepEqual(await points(), ["ada,2", "bob,2", "cat,2"]);
  const zip = await downloaded(host, "Frozen programs");
  const files = unzipSync(zip);
  assert.deepEqual(Object.keys(files).sort(), [".letterpile-class", "ada/bot.c", "bob/bot.c", "cat/bot.c"]);
  const marks = (await world.start("grade", "--json", world.file("entries.zip", zip)).ended).out;
  assert.deepEqual(
    marks
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .map(({ name, id, language }) => [name, id, language]),
    [
      ["ada", "7", "c"],
      ["bob", null, "c"],
      ["cat", null, "c"],
      ["cy", "9", null],
    ],
  );
  assert.equal(Buffer.from(files["bob/bot.c"]).toString(), `// bob\n${greedy}`);

  await link(host, "Withdraw, disqualify or annul").click();
  await button(host, /^Annul/).click();
  await sees(host, "the other game of its pair too");
  await host.getByLabel("Have it played again").check();
  await answer(host, "Annul");
  await host.getByText("replay ordered").nth(1).waitFor();
  await sees(host, /^Finished ·.*12 of 12 games/);
  assert.equal(await button(host, "Delete").count(), 0);
  await manage(host, "cat", "Disqualify");
  await answer(host, "Disqualify");
  await section(host, "Ladder");
  await region(host, "The final").getByText("disqualified").waitFor();
  assert.deepEqual(await points(), ["ada,3", "bob,3", "cat,0"]);
  await link(host, "ada").click();
  await host.getByText("bot.c", { exact: true }).click();
  await sees(host, "// ada");
});

test("a stopped final ranks nobody anywhere, and an earlier final stays", async (world) => {
  await world.serve(...ladder, "--workers", "1");
  await handIn(world, "ada", "bob", "cat");
  await world.run("ladder", "freeze", "--data", "data");
  await world.run("ladder", "final", "start", "--pairs", "1", "--data", "data");
  const host = await openConsole(world, "Ladder");
  await sees(host, "Finished · 6 of 6 games");
  await world.crash();
  await world.serve(...ladder, "--workers", "0");
  await region(host, "Workers").getByText("The ladder has no worker").waitFor();
  await button(host, "Start another final").click();
  await host.getByLabel("Deals").fill("100");
  await sees(host, /600 games, about .* of one slot’s time/);
  await host.getByRole("dialog").getByText("No worker is connected").waitFor();
  await answer(host, "Start the final");
  await sees(host, /Being played · 0 of 600 games · about .* left/);

  // A withdrawal gives the others points, so that there is a leader who must not be named.
  await link(host, "Withdraw, disqualify or annul").click();
  await manage(host, "cat", "Withdraw");
  await answer(host, "Withdraw");
  await sees(host, "withdrew");
  const visitor = await world.person("/tournament/2");
  await sees(visitor, "Being played");
  assert.equal(await visitor.getByText("Entries are closed").count(), 0);
  await button(host, "Stop the final").click();
  await answer(host, "Stop it");

  const isUnranked = async (page) => {
    await sees(page, /stopped after \d+ of 600 games/i);
    const shown = (await region(page, "Final 2").count()) ? region(page, "Final 2") : page.locator("main");
    assert.equal((await shown.locator("td.rank, .place").allInnerTexts()).join("").trim(), "", page.url());
    assert.equal(await shown.locator(".leader, .winner, .cross").count(), 0, page.url());
  };
  await isUnranked(host);
  await section(host, "Ladder");
  await isUnranked(host);
  for (const path of ["/tournaments", "/tournament/2", "/tournament/2?projector", "/ladder"]) {
    await visitor.goto(path);
    await isUnranked(visitor);
  }
  await check(visitor, "ladder-final");
  for (const page of [visitor, host]) {
    await page.getByLabel("Which final").selectOption("1");
    await sees(page, "Finished · 6 of 6 games");
  }
  const ranks = rowsOf(await downloaded(host, "Download the standings")).map(([rank]) => rank);
  assert.deepEqual(ranks.slice(1), ["1", "1", "1"]);
});

test("a program that no longer builds forfeits, all are told why, and the host has it played again", async (world) => {
  const serve = (build) => {
    const recipe = `[snake]\nextensions = .snake\nprograms = python3\nbuild = ${build}\nrun = exec python3 "$MAIN"\n`;
    return world.serve(...ladder, "--workers", "1", "--languages", world.file("languages.ini", recipe));
  };
  await serve("true");
  await handIn(world, "bob");
  const ada = await named(world, "ada");
  await ada.goto("/submit");
  await upload(ada, "Choose files", file("bot.snake", program("hiss")));
  await sees(ada, "Version 1 is on the ladder.");
  await world.crash();
  await serve("echo the compiler has gone; false");
  await world.run("ladder", "freeze", "--data", "data");
  await world.run("ladder", "final", "start", "--pairs", "1", "--data", "data");
  const host = await openConsole(world, "Ladder");
  await sees(host, "The program of ada no longer builds, and forfeits");
  await region(host, "Workers").getByText("Version 1 of ada no longer builds").waitFor();
  await region(ada, "Result").getByText("Version 1 no longer builds").waitFor();
  await sees(ada, "the compiler has gone");
  await link(ada, "Ladder").click();
  await region(ada, "Ranks").getByText("Version 1 no longer builds").waitFor();

  await world.crash();
  await serve("true");
  await host.reload();
  await button(host, "Play forfeits again").click();
  await answer(host, "Play them again");
  await button(host, "Play forfeits again").waitFor({ state: "detached" });
  await sees(host, "Finished · 2 of 2 games");
  assert.equal(await button(host, "Play forfeits again").count(), 0);
});

test("the deadline moves only when the host says so, and authors are told of it", async (world) => {
  await world.serve(...ladder, "--workers", "1");
  const ada = await named(world, "ada");
  await ada.goto("/submit");
  await upload(ada, "Choose files", file("bot.c", greedy));
  await sees(ada, "Version 1 is on the ladder.");
  assert.equal(await ada.getByText("deadline").count(), 0);
  const host = await openConsole(world, "Ladder");
  await button(host, "Set a date").click();
  await host.getByLabel("When, past").fill("2090-06-01T18:00");
  await answer(host, "Set the date");
  await sees(ada, /The deadline for the final is .*2090/);
  const future = await freezeDate(world);
  await button(host, "Change the date").click();
  assert.equal(await host.getByLabel("When, past").inputValue(), "2090-06-01T18:00");
  await host.getByLabel("When, past").fill("");
  await button(host, "Set the date").click();
  await button(host, "Cancel").click();
  assert.equal(await freezeDate(world), future);

  await button(host, "Freeze now").click();
  await answer(host, "Freeze");
  await sees(ada, /The deadline for the final was .* Your entry for the final is version 1\./);
  await sees(host, "Entries were frozen");
  const past = await freezeDate(world);
  await button(host, "Change the date").click();
  await answer(host, "Set the date");
  assert.equal(await freezeDate(world), past);
  await upload(ada, "Choose files", file("bot.c", `// late\n${greedy}`));
  await sees(ada, "Version 2 is on the ladder.");
  await sees(ada, "Your entry for the final is version 1.");

  await host.goto("/author/ada?version=1");
  await button(host, "Withdraw").click();
  await button(host, "Yes, withdraw").click();
  await sees(ada, "You have no entry for the final.");
  await host.goto("/console?ladder");
  await link(region(host, "Authors"), /ada.*off the ladder/).click();
  await button(host, "Put it back on the ladder").waitFor();
});

test("the host removes the files of old versions, after counting them", async (world) => {
  await world.serve(...ladder, "--workers", "1");
  await handIn(world, "ada");
  await world.run("submit", "--name", "ada", world.file("bot.c", greedy));
  const host = await openConsole(world, "Ladder");
  await button(host, "Remove old versions").click();
  await host.getByLabel("handed in before").fill("2001-01-01");
  await button(host, "Count them").click();
  await sees(host, "No version that can go was handed in before");
  await host.getByLabel("handed in before").fill("2090-01-01");
  await answer(host, "Count them");
  await sees(host, "Remove the files of 1 version for good?");
  await answer(host, "Remove for good");
  await host.goto("/author/ada?version=1");
  await sees(host, "The host has removed its files and logs");
  await host.locator(".version .loading").waitFor({ state: "detached" });
  assert.equal(await host.locator(".problem").count(), 0);
  assert.equal(await button(host, "Put it back").count(), 0);
  await link(host, /^Version 2/).click();
  await sees(host, "bot.c");
});

test("emptying the list of players opens the entries", async (world) => {
  await world.serve();
  await world.run("tournament", "create", "--wait", "--players", "ann,bob", "--data", "data");
  const host = await openConsole(world, "Tournaments");
  await link(host, "Tournament 1").click();
  await link(host, "Edit").click();
  await host.getByLabel("Only these play").fill("");
  await button(host, "Save").click();
  await button(host, "Close entries").waitFor();
  await sees(host, "Nobody has entered yet.");
});

await runTests();
