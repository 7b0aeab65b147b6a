// The editor of the hand-in page, and its drafts.
import assert from "node:assert/strict";
import { codeIn, editor, paste, program, write } from "./authors.mjs";
import { button, check, chooseName, named, runTests, sees, test, upload } from "./harness.mjs";

const ladder = ["--ladder", "--ladder-open", "--ladder-letters", "8", "--workers", "1"];
const link = (page, name) => page.getByRole("link", { name }).first();
const holds = (page, text) => editor(page).getByText(text).first().waitFor();

async function author(world, name) {
  const page = await named(world, name);
  await page.goto("/submit");
  await editor(page).waitFor();
  return page;
}

test("the editor numbers, colours and indents, and no key in it hands anything in", async (world) => {
  await world.serve(...ladder);
  const page = await author(world, "ada");
  await write(page, "if ready:");
  await page.keyboard.press("Enter");
  await page.keyboard.type("go()");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  assert.equal(await codeIn(page), "if ready:\n        go() ");
  await page.keyboard.press("Shift+Tab");
  assert.equal(await codeIn(page), "if ready:\n    go() ");
  assert.deepEqual(await page.locator(".cm-lineNumbers .cm-gutterElement:visible").allTextContents(), ["1", "2"]);
  const colourOf = (text) => text.evaluate((element) => getComputedStyle(element).color);
  assert.notEqual(await colourOf(editor(page).getByText("if", { exact: true })), await colourOf(editor(page)));
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Test run");
  assert.deepEqual(
    JSON.parse(await world.run("ladder", "versions", "--author", "ada", "--data", "data", "--json")).versions,
    [],
  );
});

test("a rejection's reason comes first and wraps, beside the code, and leads to its line", async (world) => {
  await world.serve(...ladder);
  const page = await author(world, "ada");
  await paste(page, `${"# a line\n".repeat(200)}print(missing_${"name".repeat(40)})\n${"# a line\n".repeat(200)}`);
  const result = page.getByRole("region", { name: "Result" });
  const reason = result.locator(".reason");
  assert.match(await reason.innerText(), /^In its turn 1, the program exited[^]*NameError: name 'missing_/);
  const log = result.getByRole("group");
  for (const part of [reason, log]) assert.ok(await part.evaluate((box) => box.scrollWidth <= box.clientWidth));
  const [code, why, all] = await Promise.all(
    [page.locator(".code-field"), reason, log].map((part) => part.boundingBox()),
  );
  assert.ok(why.x > code.x + code.width && why.y < all.y);
  await link(log, /greedy.py", line 201/).click();
  assert.match(await page.locator(".cm-focused .cm-activeLine").textContent(), /^print\(missing_/);
  await check(page, "editor");

  // These files are not the draft, so the link leads to them.
  const buffer = Buffer.from("// One.\nint main(void) { return missing; }\n");
  await upload(page, "Choose files", { name: "my bot.c", mimeType: "text/plain", buffer });
  await link(reason, /^my bot\.c:2/).click();
  assert.equal(await page.locator("mark").innerText(), "int main(void) { return missing; }\n");
  await check(page, "source");
});

test("a draft outlasts its tab, follows a second tab, and is replaced only when its author agrees", async (world) => {
  await world.serve(...ladder);
  const first = await author(world, "ada");
  await first.getByLabel("Language").selectOption("c");
  await holds(first, "#include");
  await first.getByLabel("Language").selectOption("python");
  await paste(first, program("handed in"));
  await sees(first, "Version 1 is on the ladder.");
  const page = await first.context().newPage();
  await page.goto("/submit");
  await holds(page, "handed in");
  await write(first, "# half done");
  await holds(page, "half done");
  await first.close();

  await page.getByLabel("Language").selectOption("c");
  await sees(page, "Replace your draft with the starter for C?");
  await check(page, "editor-question");
  await button(page, "Keep my draft").click();
  assert.equal(await page.getByLabel("Language").inputValue(), "python");
  await page.getByLabel("Language").selectOption("c");
  await button(page, "Keep it, as C").click();
  await sees(page, "as greedy.c");
  assert.equal(await codeIn(page), "# half done");

  await link(page, /^Version 1/).click();
  await page.getByText("greedy.py").click();
  await button(page, "Edit a copy").click();
  await sees(page, "Replace your draft with a copy of version 1?");
  assert.equal(await codeIn(page), "# half done");
  await button(page, "Replace it").click();
  await sees(page, "as greedy.py");
  assert.equal(await codeIn(page), program("handed in"));
  await button(page, "Back to the starter").click();
  await button(page, "Yes, back to the starter").click();
  await holds(page, "A Letterpile bot");
});

test("a draft goes with its author through a first name and a rename, and the next person has their own", async (world) => {
  await world.serve(...ladder);
  const page = await world.person("/submit");
  await write(page, "# my secret");
  await chooseName(page, "ada");
  await sees(page, "You play as ada");
  await holds(page, "my secret");
  await world.run("admin", "rename", "ada", "augusta", "--data", "data");
  await sees(page, "You play as augusta");
  await holds(page, "my secret");
  const leftOpen = await page.context().newPage();
  await leftOpen.goto("/submit");
  await write(leftOpen, "# my secret plan");

  await button(page, "Your name:").click();
  await page.getByText("Sign out of this browser").click();
  await button(page, /^Sign out$/).click();
  await holds(leftOpen, "A Letterpile bot");
  await editor(leftOpen).press("Control+z");
  assert.doesNotMatch(await codeIn(leftOpen), /secret/);
  await leftOpen.close();
  await page.goto("/submit");
  await write(page, "# as a guest");
  const { token } = JSON.parse(await world.run("admin", "reissue", "augusta", "--data", "data", "--json"));
  await chooseName(page, "augusta");
  await page.getByLabel("Token, from").fill(token);
  await button(page, "Use this name").click();
  await sees(page, "Replace your draft with the code that you wrote before you signed in?");
  assert.equal(await codeIn(page), "# my secret plan");
});

test("where the host gives the names, nobody writes a draft without one", async (world) => {
  await world.serve(...ladder, "--roster", world.file("roster.txt", "ada\n"));
  const page = await world.person("/submit");
  await sees(page, "to write code here");
  assert.equal(await editor(page).count(), 0);
});

test("an old browser gets a plain field, and one that stores nothing says so", async (world) => {
  await world.serve(...ladder);
  const page = await world.person();
  await page.addInitScript(() => {
    delete Document.prototype.adoptedStyleSheets;
    Storage.prototype.setItem = () => {
      throw new Error("full");
    };
  });
  await page.goto("/submit");
  await page.locator("textarea.code-field").fill(program("plain"));
  await sees(page, "This browser will not store your draft.");
  await button(page, "Hand in this code").click();
  await sees(page, "Version 1 is on the ladder.");
});

await runTests();
