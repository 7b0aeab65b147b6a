// The ladder's views, with a real worker and its sandbox.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { requirePackage } from "../../support/node_packages.mjs";
import { codeIn, paste, program } from "./authors.mjs";
import { button, check, named, runTests, sees, takeFirst, test, upload } from "./harness.mjs";

const { zipSync } = requirePackage("fflate");

const ladder = ["--ladder", "--ladder-open", "--ladder-letters", "12"];
const markup = "<img src=x><b>bold</b>";
const link = (page, name) => page.getByRole("link", { name }).first();

/** Drags files or folders in from outside the browser. */
async function drop(page, ...files) {
  const devTools = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devTools.send("Input.dispatchDragEvent", { type, x: 200, y: 300, data });
  }
}

test("pasted code gets a rank, and its author alone sees its source and standard error", async (world) => {
  await world.serve(...ladder, "--workers", "1");
  const ada = await named(world, "ada");
  await link(ada, "Ladder").click();
  await sees(ada, "Nobody is on the ladder yet");
  await link(ada, "Hand in a program").click();
  assert.match(await codeIn(ada), /^"""A Letterpile bot/);
  assert.equal(await link(ada, "minimax.cpp").count(), 1);
  await paste(ada, program(markup));
  await sees(ada, /Version 1 is on the ladder\. Rank 1 of 1, rated [−\d]+\s±\d+ after/);

  await ada.getByLabel("Language").selectOption("c");
  await button(ada, "Replace it").click();
  await sees(ada, "#include");
  await paste(ada, "int main(void) { return missing; }");
  await sees(ada, "Version 2 was rejected. Version 1 stays on the ladder.");
  await sees(ada, /missing.* undeclared/);
  await check(ada, "submit");
  await ada.reload();
  assert.equal(await codeIn(ada), "int main(void) { return missing; }");

  await link(ada, /^Version 1/).click();
  await ada.getByText("greedy.py").click();
  assert.equal(await ada.getByRole("group", { name: "greedy.py" }).textContent(), program(markup));
  const games = ada.getByRole("region", { name: "Its games" });
  await games.getByText("Pair lost").first().waitFor();
  const margins = (await games.locator(".game-pair").allInnerTexts()).map((text) => {
    const scores = [...text.matchAll(/^(\d+)–(\d+)$/gm)];
    assert.equal(scores.length, 2, text);
    const margin = scores.reduce((sum, [, own, theirs]) => sum + (own - theirs), 0);
    const result = margin ? `${margin > 0 ? "won" : "lost"} by ${Math.abs(margin).toLocaleString("en")} point` : "tied";
    assert.ok(text.startsWith(`Pair ${result}`), text);
    return margin;
  });
  assert.deepEqual(
    margins,
    [...margins].sort((a, b) => a - b),
  );
  await games.getByRole("link", { name: "Lost" }).first().click();
  await ada.locator(".log").waitFor();
  await ada.getByText("looking for mistakes").waitFor({ state: "detached" });
  const turns = await ada.locator(".log .logged").allInnerTexts();
  assert.equal(turns.length, 6);
  for (const turn of turns) assert.match(turn, /ada@ladder took (.)[^]*\d+ ms\s+<img src=x><b>bold<\/b> \1/);
  assert.equal(await ada.locator("main img").count(), 0);
  assert.match(await ada.locator("h1").innerText(), /ada@ladder version\s1/);
  const losing = await ada.locator(".log .losing .log-ply").allInnerTexts();
  await sees(ada, losing.length ? `The losing move was move ${losing[0]},` : /no losing move: ada@ladder never had/);
  await check(ada, "log");
  const log = ada.url();
  const secondTab = await ada.context().newPage();
  await secondTab.goto(log);
  await sees(secondTab, markup);
  await secondTab.close();
  await link(ada, "Review on the board").click();
  await sees(ada, "With perfect play");

  const bob = await named(world, "bob");
  await bob.goto(log);
  await sees(bob, /only a program's author and the host/i);
  await bob.goto("/author/ada");
  await sees(bob, "Only its author and the host see its source.");
  assert.equal(await button(bob, "Withdraw").count(), 0);
  await link(bob, "Ladder").click();
  const row = bob.getByRole("row", { name: "ada" });
  await row.getByRole("cell", { name: "Python", exact: true }).waitFor();
  assert.match(await row.innerText(), /^\s*1\s+ada\s+v1\s+(playing\s+)?[−\d]+ ±\d+\s+Python\s+[1-9]\d*\s+0\s+Play/);
  await bob.getByRole("img", { name: /Ratings over time\. ada: [−\d]+/ }).waitFor();
  await check(bob, "ladder");
  await button(bob, "Play ada’s program").click();
  await takeFirst(bob);
  await takeFirst(bob);
  await link(bob, "ada@ladder").click();
  await sees(bob, "rank 1 of 1");
  await bob.goto("/player/ada@ladder");
  await link(bob, "Its rating on the ladder").waitFor();
  assert.equal(await bob.getByText("1500?").count(), 0);
});

test("a folder and a zip are versions, and an author withdraws and goes back", async (world) => {
  await world.serve(...ladder, "--workers", "1");
  const page = await world.person("/submit", { touch: true });
  mkdirSync(join(world.folder, "bot/.git"), { recursive: true });
  mkdirSync(join(world.folder, "bot/lib"));
  world.file("bot/.git/pack", "x".repeat(2_000_000));
  world.file("bot/main.py", "import lib.play\n");
  world.file("bot/lib/play.py", program("first"));
  await page.getByLabel("Your code").waitFor();
  await drop(page, join(world.folder, "bot"));
  await sees(page, "Version 1 is on the ladder.");

  const buffer = Buffer.from(zipSync({ "bot.py": Buffer.from(program("second")) }));
  await upload(page, "Choose files", { name: "BOT.ZIP", mimeType: "application/zip", buffer });
  await sees(page, "Version 2 is on the ladder.");
  await sees(page, /\d+–\d+–\d+ against version\s1/);
  await link(page, "Its games").click();
  await sees(page, "Against version 1");
  await check(page, "author");
  await button(page, "Withdraw").click();
  await button(page, "Yes, withdraw").click();
  await sees(page, "not on the ladder");
  assert.deepEqual(JSON.parse(await world.run("ladder", "--json")).entries, []);
  await link(page, /^Version 1/).click();
  await sees(page, "lib/play.py");
  await button(page, "Put it back on the ladder").click();
  await sees(page, "rank 1 of 1");
  assert.equal(JSON.parse(await world.run("ladder", "--json")).entries[0].version, 1);

  await link(page, /^Version 2/).click();
  await page.getByText("bot.py").click();
  await button(page, "Edit a copy").click();
  assert.equal(await codeIn(page), program("second"));
  await upload(page, "Choose a folder", join(world.folder, "bot"));
  await sees(page, "Version 1 is on the ladder.");
});

test("an author who is renamed still sees their source", async (world) => {
  await world.serve(...ladder);
  const ada = await named(world, "ada");
  await ada.goto("/submit");
  await paste(ada, program("mine"));
  await link(ada, /^Version 1/).click();
  await sees(ada, "greedy.py");
  await world.run("admin", "rename", "ada", "augusta", "--data", "data");
  await ada.getByRole("heading", { name: /^augusta/ }).waitFor();
  await link(ada, "New version").waitFor();
  await ada.getByText("greedy.py").click();
  assert.equal(await ada.getByRole("group", { name: "greedy.py" }).textContent(), program("mine"));
});

test("what cannot be handed in says why, and a version waits for a worker", async (world) => {
  await world.serve(...ladder, "--workers", "0", "--withhold-solver");
  const page = await world.person("/submit");
  await sees(page, "The starters come with the first worker.");
  assert.equal(await link(page, "minimax.cpp").count(), 0);
  const file = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
  await upload(page, "Choose files", file("bot.py", "x".repeat(3_000_000)));
  await sees(page, "A program may have 512 KiB in all, and this one has more; 'bot.py' has 2930 KiB.");
  await upload(page, "Choose files", file("bot.zip", "no archive"));
  await sees(page, "The zip archive cannot be read");
  await upload(page, "Choose files", file("bot.py", program("late")));
  await sees(page, "Version 1 waits for a worker.");

  await world.crash();
  await world.serve(...ladder, "--workers", "1");
  await sees(page, "Version 1 is on the ladder.");
  await page.getByLabel("Your code").waitFor();

  await world.crash();
  await world.serve();
  await sees(page, "This server runs no ladder");
  assert.equal(await link(page, "Ladder").count(), 0);
});

await runTests();
