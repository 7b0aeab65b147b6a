// What the tests do as the author of a program.
import { button } from "./harness.mjs";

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
