// Trying a program before it is handed in: on the page, with the runner and with the executable.
import assert from "node:assert/strict";
import { join } from "node:path";
import { codeIn, commands, editor, program, write } from "./authors.mjs";
import { button, check, named, runTests, sees, test, upload } from "./harness.mjs";

const ladder = ["--ladder", "--ladder-open", "--ladder-letters", "12", "--ladder-clock", "20+1", "--workers", "1"];
const result = (page) => page.getByRole("region", { name: "Test result" });
const versions = async (world) =>
  JSON.parse(await world.run("ladder", "versions", "--author", "ada", "--data", "data", "--json")).versions;

/** Its debug line comes after its answer. */
const chatty = `import sys
count = int(input().split()[1])
for _ in range(count + 1): input()
for line in sys.stdin:
    print(line[0], flush=True)
    sum(range(20000))
    print("took", line[0], file=sys.stderr, flush=True)
`;

async function author(world) {
  await world.serve(...ladder);
  const page = await named(world, "ada");
  await page.goto("/submit");
  await editor(page).waitFor();
  return page;
}

test("a starter goes through a failing test run and a mend to a rank", async (world) => {
  const page = await author(world);
  await button(page, "Test run").click();
  await result(page)
    .getByText(/Your program \w+ the pair .*against medium@anchor/)
    .waitFor();
  const starter = await page.evaluate(() => Object.entries(localStorage).find(([key]) => key.includes("draft.ada"))[1]);
  const { code } = JSON.parse(starter);

  await write(page, code.replace("key=margin", "key=margins"));
  await button(page, "Test run").dblclick();
  await sees(page, "In its turn 1 as the first seat, the program exited with status 1");
  await check(page, "test-fault");
  await result(page)
    .getByRole("link", { name: /greedy.py", line/ })
    .first()
    .click();
  assert.match(await page.locator(".cm-focused .cm-activeLine").textContent(), /key=margins/);
  const seed = (await result(page).getByRole("status").innerText()).match(/seed \d+/)[0];

  await write(page, code);
  await button(page, "Test again on this deal").click();
  await page.locator(".verdict.good").getByText(seed).waitFor();
  assert.equal(await result(page).locator(".logged").count(), 12);
  await check(page, "test-run");
  assert.deepEqual(await versions(world), []);
  assert.equal(await world.run("history"), "");

  await button(page, "Hand in this code").click();
  await sees(page, /Rank 1 of 1, rated/);

  // One click tries a game again.
  await write(page, chatty);
  await page.getByRole("link", { name: "Its games" }).click();
  await page.locator(".game-pair a").first().click();
  await page.getByRole("heading", { name: "ada@ladder version 1" }).waitFor();
  const opponent = (await page.locator(".contestants").innerText()).match(/\w+@anchor/)[0];
  await page.getByRole("link", { name: "Try it again with my new code" }).click();
  await result(page).getByText(`against ${opponent}.`).waitFor();
  assert.equal(await codeIn(page), chatty);
  for (const turn of await result(page).locator(".logged").allTextContents())
    assert.match(turn, /took (\w).*took \1\n$/);
});

test("the marks draw the tree of the smallest mistake, and files can be tried without being handed in", async (world) => {
  const page = await author(world);
  await write(page, program("thinking"));
  await button(page, "Try the marks").click();
  await sees(page, "Your program got 0 of 100 on the public positions.");
  const tree = page.getByRole("list", { name: "The minimax tree" });
  const values = await tree.locator("> li > ul > li > .node").allInnerTexts();
  assert.equal(values.length, 2);
  assert.match(values[0], /it took this/);
  assert.equal(await tree.locator("> li > ul > li.best:last-child").count(), 1);
  await check(page, "test-marks");

  await page.getByLabel("Deal").selectOption("seed");
  await button(page, "Test run").click();
  await sees(page, "Give the number of the seed");
  await page.getByLabel("Seed").fill("7");
  await page.getByLabel("Against").selectOption("easy@anchor");
  await page.getByLabel("What to do with the files").selectOption("test");
  world.file("bot.c", "int main(void) { return missing; }\n");
  await upload(page, "Choose files", join(world.folder, "bot.c"));
  await result(page)
    .locator(".reason")
    .getByText(/bot.c:1:\d+: error/)
    .waitFor();
  world.file("bot.py", program("thinking"));
  await upload(page, "Choose files", join(world.folder, "bot.py"));
  await sees(page, "against easy@anchor, on the deal of seed 7.");
  assert.deepEqual(await versions(world), []);
  await button(page, "Hand in these files").click();
  await sees(page, "Version 1 is on the ladder.");
});

test("the runner alone goes the same way, and the executable prints the same", async (world) => {
  const { runner, executable } = await commands(world, await author(world));
  const both = (path, ...flags) => {
    const [one, another] = [
      runner("--submit", path, "--test", ...flags),
      executable("submit", path, "--test", ...flags),
    ];
    assert.equal(one.stdout, another.stdout);
    assert.equal(one.status, another.status, one.stderr + another.stderr);
    return [one, another];
  };
  const starter = await (await fetch(`http://127.0.0.1:${world.port}/examples/greedy.py`)).text();
  world.file("bot.py", starter.replace("key=margin", "key=margins"));
  for (const { status, stdout, stderr } of both("bot.py", "--seed", "3", "--vs", "hard")) {
    assert.equal(status, 1);
    assert.match(stdout, /^match 0 ada@test hard@anchor \S+ hard@anchor forfeited\nmatch 0 hard@anchor ada@test .*\n$/);
    assert.match(stderr, /ply 0: ada@test lost the game[^]* {4}NameError[^]*in its turn 1 as the first seat/);
  }
  world.file("bot.py", starter);
  for (const { status, stdout, stderr } of both("bot.py", "--seed", "3")) {
    assert.equal(status, 0);
    assert.match(stdout, /^(match 0 .* finished\n){2}$/);
    assert.match(stderr, /on the deal of seed 3. Nothing was handed in.\n$/);
  }
  const [marks] = both("bot.py", "--marks");
  assert.match(marks.stdout, /^Mark: 0 of 100, on the positions of seed 0[^]*smallest position/);
  const graded = await world.start("grade", "--seed", "0", "--json", "bot.py").ended;
  assert.ok(marks.stdout.includes(`better letter in ${JSON.parse(graded.out).best_choices} of`));
  for (const flags of [["--marks", "--vs", "hard"], ["--seed", "1", "--match", "1"], ["--no-wait"]]) {
    assert.equal(both("bot.py", ...flags)[0].status, 2);
  }
  assert.match(runner("--submit", "bot.py", "--seed", "1").stderr, /--seed needs --test/);
  assert.equal(JSON.parse(runner("--submit", "bot.py", "--test", "--json").stdout).games.length, 2);
  assert.deepEqual(await versions(world), []);

  assert.equal(runner("--submit", "bot.py").stdout, "version 1 of ada is accepted (python), and is on the ladder\n");
  assert.match(both("bot.py", "--vs", "ada:1", "--seed", "3")[0].stderr, /tied the pair against ada:1/);
});

await runTests();
