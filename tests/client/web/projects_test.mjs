// The same projects, handed in by the page, the runner and the executable, are the same version.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { requirePackage } from "../../support/node_packages.mjs";
import { commands } from "./authors.mjs";
import { button, check, named, runTests, sees, test, upload } from "./harness.mjs";

const { zipSync } = requirePackage("fflate");

const player = (mark) => `# ${mark}
import sys
count = int(input().split()[1])
for _ in range(count + 1): input()
for line in sys.stdin: print(line[0], flush=True)
`;

function write(world, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(world.folder, path)), { recursive: true });
    world.file(path, content);
  }
}

test("every way of handing in keeps the same files", async (world) => {
  await world.serve("--ladder", "--ladder-open", "--ladder-letters", "12", "--workers", "0");
  const page = await named(world, "ada");
  await page.goto("/submit");
  const { runner, executable } = await commands(world, page);
  const deep = `packed/${"long name ".repeat(11)}/é`;
  const dosZip = Buffer.from(zipSync({ "a.py": Buffer.from(player(3)), "L_sung.txt": Buffer.from("1") }));
  write(world, {
    "pycharm/player.py": player(1),
    "pycharm/test_player.py": "import unittest\nif __name__ == '__main__': unittest.main()\n",
    "pycharm/report.pdf": randomBytes(1_200_000),
    "pycharm/venv/pyvenv.cfg": "",
    ...Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`pycharm/venv/lib/m${n}.py`, ""])),
    "outer/bot.zip": zipSync({ "bot\\a.py": Buffer.from(player(2)), "bot\\.git\\pack": randomBytes(1_200_000) }),
    "explorer.zip": Buffer.from(dosZip.toString("latin1").replaceAll("L_sung", "L\x94sung"), "latin1"),
    "packed/a.py": player(4),
    "packed/._a.py": "x",
    [`${deep}.txt`]: "1",
  });
  for (const format of ["gnu", "pax"]) {
    execFileSync("tar", [`--format=${format}`, "-czf", `${format}.tar.gz`, "./packed"], { cwd: world.folder });
  }
  const projects = [
    ["pycharm", 1, "Left out as installed packages: venv/"],
    ["outer", 2, "Left out as hidden files: .git/"],
    ["explorer.zip", 3, "The program starts in a.py."],
    ["gnu.tar.gz", 4, "Left out as hidden files: ._a.py"],
    ["pax.tar.gz", 4, "Left out as hidden files: ._a.py"],
  ];
  for (const [path, number, note] of projects) {
    for (const done of [runner("--submit", path, "--no-wait"), executable("submit", path, "--no-wait")]) {
      assert.equal(done.stdout, `version ${number} of ada is handed in\n`, done.stderr);
      assert.ok(done.stderr.includes(note), done.stderr);
    }
    await page.reload();
    await upload(page, path.includes(".") ? "Choose files" : "Choose a folder", join(world.folder, path));
    await sees(page, note);
    await sees(page, `Version ${number} waits for a worker.`);
  }
});

test("the author is asked which file starts the program, and the runner challenges it", async (world) => {
  await world.serve("--ladder", "--ladder-open", "--ladder-letters", "12", "--workers", "1");
  const page = await named(world, "ada");
  await page.goto("/submit");
  const { runner } = await commands(world, page);
  write(world, { "two/broken.py": "input()\nraise SystemExit('not this one')\n", "two/sound.py": player(1) });
  await upload(page, "Choose a folder", join(world.folder, "two"));
  await sees(page, "Which file starts the program?");
  await check(page, "question");
  await button(page, "sound.py").click();
  await sees(page, "Version 1 is on the ladder.");

  assert.match(runner("--submit", "two").stderr, /whether 'broken.py' or 'sound.py' starts the program.*--start/);
  const rejected = runner("--submit", "two", "--start", "broken.py");
  assert.equal(rejected.status, 1);
  assert.match(rejected.stderr, /not this one[^]*version 2 of ada is rejected/);
  const accepted = runner("--submit", "two", "--start", "sound.py");
  assert.equal(accepted.stdout, "version 1 of ada is accepted (python), and is on the ladder\n");
  assert.match(runner("--submit", "none").stderr, /^none: No such file/);
  assert.match(runner("--submit", "two", "--seek").stderr, /--seek is for --exec/);
  const game = runner("--exec", "python3 two/sound.py", "--challenge", "ada@ladder", "--clock", "300");
  assert.equal(game.status, 0, game.stderr);
  assert.match(game.stdout, /ada@ladder/);
});

await runTests();
