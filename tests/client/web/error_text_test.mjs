// What the page finds in the words of compilers and programs.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { requirePackage } from "../../support/node_packages.mjs";

const entryPoints = [fileURLToPath(new URL("../../../client/web/src/ladder/error_text.ts", import.meta.url))];
const [{ text }] = requirePackage("esbuild").buildSync({ entryPoints, format: "esm", write: false }).outputFiles;
const { piecesOf, reasonIn } = await import(`data:text/javascript,${encodeURIComponent(text)}`);

const paths = ["main.c", "my bot.py", "random.py", "src/app/Main.java", "src/main.c", "src/main.rs"];
for (const [words, expected] of [
  ["main.c:3:5: error: no", ["main.c 3"]],
  ["src/main.c:7:1: note: here, and ./main.c:8", ["src/main.c 7", "main.c 8"]],
  ['  File "/program/my bot.py", line 12, in <module>', ["my bot.py 12"]],
  ['  File "/usr/lib/python3.11/random.py", line 300', []],
  ["\tat app.Main.main(Main.java:41)", ["src/app/Main.java 41"]],
  [" --> src/main.rs:2:9", ["src/main.rs 2"]],
  ["domain.c:3 main.c:0 main.c: 12:30", []],
]) {
  const pieces = piecesOf(words, paths);
  assert.equal(pieces.map((piece) => piece.text).join(""), words);
  const places = pieces.flatMap(({ place }) => (place ? `${place.path} ${place.line}` : []));
  assert.deepEqual(places, expected, words);
}

const failed = "the build exited with status 1\n";
const check = "The check failed: a game on 12 letters and 9 words, with a clock of 2+0.05. ";
for (const [log, expected] of [
  [`a.c:1:1: warning: error\na.c:2:1: error: one\na.c:3:1: error: two\n${failed}`, "a.c:2:1: error: one"],
  [`a.c: undefined reference to f\ncollect2: error: ld returned 1\n${failed}`, "a.c: undefined reference to f"],
  [`error[E0425]: no x\n --> main.rs:2:9\n${failed}`, "error[E0425]: no x"],
  [`# bot\n./main.go:4:2: undefined: x\n${failed}`, "./main.go:4:2: undefined: x"],
  ["a.c:1:1: warning: slow\nthe build ran out of time\n", "the build ran out of time"],
  [`a.c:1:1: warning: x\n${check}In its turn 2, it answered 'x'.\n`, "In its turn 2, it answered 'x'."],
  [
    `${check}In its turn 1, it exited.\nIts standard error:\nTraceback\n    raise KeyError(1)\nKeyError: 1\n`,
    "In its turn 1, it exited.\nKeyError: 1",
  ],
]) {
  assert.equal(reasonIn(log), expected);
}
