// What the tests do as the author of a program.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { button, tokenOf } from "./harness.mjs";

/** Takes the top letter, and writes `words` to its standard error at each turn. */
export const program = (words) => `import sys
count = int(input().split()[1])
for _ in range(count + 1): input()
for line in sys.stdin:
    print("${words}", line.split()[0], file=sys.stderr, flush=True)
    print(line[0], flush=True)
`;

export const editor = (page) => page.getByLabel("Your code");

/** The editor draws only the lines that are near the screen, so this is for short programs. */
export async function codeIn(page) {
  await editor(page).waitFor();
  return (await editor(page).locator(".cm-line").allTextContents()).join("\n");
}

/** Pastes over all that the editor holds. */
export async function write(page, code) {
  await editor(page).press("Control+a");
  await editor(page).evaluate((field, code) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", code);
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, code);
}

export async function paste(page, code) {
  await write(page, code);
  await button(page, "Hand in this code").click();
}

/** Gives a function that runs the runner or the executable as the page's own person. */
export async function commands(world, page) {
  const server = `http://127.0.0.1:${world.port}`;
  world.file("runner.py", await (await fetch(`${server}/runner.py`)).text());
  const env = { ...process.env, LETTERPILE_TOKEN: await tokenOf(page), XDG_STATE_HOME: join(world.folder, "state") };
  const run = (command, ...words) =>
    spawnSync(command, [...words, "--server", server, "--name", "ada"], { cwd: world.folder, env, encoding: "utf8" });
  return {
    runner: (...words) => run("python3", "-I", "runner.py", ...words),
    executable: (...words) => run(process.argv[2], ...words),
  };
}
