// Someone is who they are, on every view, until they say otherwise.
import assert from "node:assert/strict";
import {
  askOnce,
  button,
  check,
  chooseName,
  keepCode,
  named,
  runTests,
  sees,
  seesMatch,
  signOut,
  takeFirst,
  talker,
  test,
  tokenOf,
  unfold,
} from "./harness.mjs";

const isCalled = (page, name) => button(page, `Your name: ${name}`).waitFor();
const nameField = (page) => page.getByLabel("Name", { exact: true });
const accounts = (world) => world.run("admin", "players", "--data", "data");
const works = async (world, name, token) => !(await askOnce(world, { name, token, read_only: true })).error;

test("a rename keeps a rated match, an invitation and the other tabs", async (world) => {
  await world.serve();
  const page = await named(world, "north");
  await button(page, "Invite a friend").click();
  const invitation = await page.getByLabel("Invitation link").inputValue();
  const south = await talker(world, "south");
  await south({ challenge: { opponent: "north", rated: true } }, "offer");
  await button(page, "Accept").click();
  await seesMatch(page, 1);
  const tab = await page.context().newPage();
  await tab.goto("/history");
  await sees(tab, "Watching");

  await button(page, "Your name: north").click();
  await nameField(page).fill("Ann Lee");
  await sees(page, "Rating 1500? · Contest –");
  await button(page, "Use this name").click();
  await button(page, "Use Ann.Lee").waitFor();
  await check(page, "rename");
  await button(page, "Use Ann.Lee").click();
  for (const one of [page, tab]) await isCalled(one, "Ann.Lee");
  await button(page, "Resign").waitFor();
  await page.reload();
  await button(page, "Resign").waitFor();
  await south({ resign: { match_id: 1 } }, "ok");
  await sees(page, "You won");
  await world.crash();
  await world.serve();
  await page.reload();
  await sees(await world.person(invitation), "Ann.Lee invites you");
});

test("any view can be challenged, but takes the name from no other tab", async (world) => {
  await world.serve();
  const first = await named(world, "north");
  const south = await talker(world, "south");
  const second = await first.context().newPage();
  await second.goto("/leaderboard");
  await sees(second, "Watching");
  await south({ challenge: { opponent: "north" } }, "offer");
  await button(first, "Decline").click();
  await first.close();
  await second.reload();
  await sees(second, "Connected");
  await south({ challenge: { opponent: "north" } }, "offer");
  await sees(second, "south challenges you");
});

test("a page in the back/forward cache is offline, and comes back without its seek", async (world) => {
  await world.serve();
  const [page, watcher] = [await named(world, "north"), await world.person()];
  // Playwright turns that cache off. other_browsers.mjs uses the real one.
  const pass = (name) =>
    page.evaluate((type) => dispatchEvent(new PageTransitionEvent(type, { persisted: true })), name);
  await button(page, "Find an opponent").click();
  await sees(watcher, "wants a match");
  await pass("pagehide");
  await sees(watcher, "Nobody else is here");
  await pass("pageshow");
  await button(watcher, "Challenge north").waitFor();
  assert.equal(await watcher.getByText("wants a match").count(), 0);
});

test("after signing out, the name needs its token, and a mistyped name makes no account", async (world) => {
  await world.serve();
  await talker(world, "north");
  const token = "a test's token";
  const page = await world.person();
  await chooseName(page, "north");
  await page.getByLabel("Token, from").fill(token);
  await button(page, "Use this name").click();
  const tab = await page.context().newPage();
  await page.locator("dialog").waitFor({ state: "detached" });
  await tab.goto("/history");
  await sees(tab, "Watching");
  await signOut(page);
  await button(tab, "Your name: north").waitFor({ state: "detached" });
  await page.reload();
  await chooseName(page, "north");
  await sees(page, "was claimed with another token");
  assert.ok(!(await page.evaluate(() => JSON.stringify(localStorage))).includes(token));
  await page.getByLabel("Token, from").fill(token);
  await nameField(page).fill("nroth");
  await button(page, "Use this name").click();
  await page.getByRole("alert").getByText("nroth").waitFor();
  await check(page, "sign-in");
  await nameField(page).fill("north");
  await button(page, "Use this name").click();
  for (const one of [page, tab]) await isCalled(one, "north");
  assert.doesNotMatch(await accounts(world), /nroth/);
});

test("nothing that a browser held or showed works after it has signed out, even without a network", async (world) => {
  await world.serve();
  const cable = await world.cable();
  const page = await named(world, "north", { cable });
  const tab = await page.context().newPage();
  await tab.goto("/history");
  await sees(tab, "Watching");
  await unfold(page, "Play on another device");
  const token = await tokenOf(page);
  assert.doesNotMatch(await page.getByLabel("Your token").inputValue(), /\w/);
  await button(page, /^Show$/).click();
  assert.equal(await page.getByLabel("Your token").inputValue(), token);
  await button(page, "Show a code").click();
  const code = await page.locator(".code").innerText();
  cable.cut();
  await sees(tab, "Trying again");
  cable.mend();
  await page.locator(".connection.online").waitFor();
  await page.getByText("Sign out of this browser").click();
  await sees(page, "This is your only way in");
  assert.equal(await page.locator(".code").innerText(), code);
  await check(page, "sign-out");

  cable.cut();
  await sees(tab, "Trying again");
  await button(page, /^Sign out$/).click();
  for (const one of [page, tab]) await sees(one, "The server has yet to hear that you have signed out.");
  assert.ok(!(await tab.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).includes(token));
  await page.close();
  cable.mend();
  await tab.locator(".connection.online").waitFor();
  await tab.getByText("has yet to hear").waitFor({ state: "detached" });
  assert.equal(await button(tab, "Your name: north").count(), 0);
  assert.equal(await works(world, "north", token), false);
  assert.equal(
    (await askOnce(world, { sign_in_code: code, token: "a stranger's" })).error.code,
    "ERROR_CODE_NOT_FOUND",
  );
});

test("over plain HTTP there is no cookie but a code to keep, and one device signs the others out", async (world) => {
  await world.serve();
  const laptop = await world.person("about:blank");
  const old = { name: `letterpile-${world.port}`, value: "stale", domain: "letterpile.test", path: "/keep" };
  await laptop.context().addCookies([old]);
  await laptop.goto("/");
  const kept = laptop.waitForResponse((response) => response.request().headers()["letterpile-keep"]);
  await chooseName(laptop, "north");
  await kept;
  assert.deepEqual(await laptop.context().cookies(), []);
  const code = await keepCode(laptop);
  await button(laptop, "Get a code to keep").waitFor({ state: "detached" });

  const phone = await world.person(`/signin#${code}`, { touch: true });
  await sees(phone, "You are signed in as north.");
  const token = await tokenOf(laptop);
  await unfold(phone, "Sign out everywhere else");
  await sees(phone, "This signs out 1 other device or program");
  await check(phone, "sign-out-others");
  await button(phone, "Sign the others out").tap();
  await sees(laptop, "This device has signed out.");
  assert.deepEqual(
    [await works(world, "north", token), await works(world, "north", await tokenOf(phone))],
    [false, true],
  );
});

test("the names that an older page has kept can be used or forgotten, but not typed", async (world) => {
  await world.serve();
  await talker(world, "north");
  const page = await world.person();
  await page.evaluate(() => (localStorage["letterpile.token.north"] = "a test's token"));
  await chooseName(page, "north");
  await sees(page, "was claimed with another token");
  await page.getByText("Earlier names in this browser").click();
  await button(page, /^Use$/).click();
  await isCalled(page, "north");
});

test("over HTTPS a name outlasts the deletion of the page's storage, under its prefix only", async (world) => {
  await world.serve();
  const site = await world.proxy({ secure: true });
  await world.crash();
  await world.serve("--join-code", "maple", "--public-url", site);
  const page = await world.person(`${site}/game/`);
  await page.getByRole("textbox", { name: "Join code" }).fill("maple");
  await button(page, "Come in").click();
  const kept = page.waitForResponse((response) => response.request().headers()["letterpile-keep"]?.includes("north"));
  await chooseName(page, "north");
  await kept;
  const comeBack = async (address) => {
    await page.evaluate(() => [localStorage, sessionStorage].forEach((storage) => storage.clear()));
    await page.goto(address);
  };
  await comeBack(`${site}/`);
  await sees(page, "This server is private");
  await comeBack(`${site}/game/`);
  await isCalled(page, "north");
  await unfold(page, "Sign out of this browser");
  const deleted = page.waitForResponse((response) => response.request().headers()["letterpile-keep"] === "-");
  await button(page, /^Sign out$/).click();
  await deleted;
  assert.deepEqual(await page.context().cookies(), []);
});

test("a code moves a name to another device, once", async (world) => {
  await world.serve();
  const laptop = await named(world, "north");
  await unfold(laptop, "Play on another device");
  await button(laptop, "Show a code").click();
  const code = await laptop.locator(".code").innerText();
  await laptop.getByRole("img", { name: "QR code" }).waitFor();
  await check(laptop, "other-device");
  const phone = await world.person(`/signin#${code}`, { touch: true });
  await sees(phone, "You are signed in as north.");
  assert.equal(new URL(phone.url()).hash, "");
  await sees(laptop, "on another device.");
  const late = await world.person(`/signin#${code}`);
  await late.getByRole("alert").waitFor();
  await check(late, "spent-code");
});

test("a pupil signs in by the code or the link of a card, and only the host renames", async (world) => {
  await world.serve();
  const list = world.file("class.txt", "Ann Lee\nBo Wu\n");
  const printed = await world.run("admin", "enrol", list, "--json", "--data", "data");
  const [ann, bo] = printed.trim().split("\n").map(JSON.parse);
  const page = await world.person("/", { touch: true });
  await sees(page, "Who are you?");
  await check(page, "enrolled");
  await button(page, "Play now").tap();
  await page.getByLabel("Sign-in code").fill(ann.code.toUpperCase());
  await page.keyboard.press("Enter");
  await takeFirst(page);
  await button(page, `Your name: ${ann.name}`).tap();
  await sees(page, "only the host changes names");
  await world.run("admin", "rename", ann.name, "Annie", "--data", "data");
  await button(page, "Close").tap();
  await isCalled(page, "Annie");
  await takeFirst(page);

  const token = await tokenOf(page);
  await page.goto(`/signin#${bo.code}`);
  await sees(page, "This browser will forget Annie");
  await check(page, "switch");
  await button(page, "Sign in with this link").tap();
  await isCalled(page, bo.name);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /token\.ann/i);
  await page.waitForFunction(() => !localStorage["letterpile.signing-out"]);
  assert.deepEqual([token.length, await works(world, "Annie", token)], [32, false]);
});

test("a server with a roster asks for the name first, and offers one that works", async (world) => {
  await world.serve("--roster", world.file("roster.txt", "Ann.Lee\n"));
  const page = await world.person();
  await sees(page, "Who are you?");
  await button(page, "Play now").click();
  assert.equal(await page.getByRole("dialog").getByLabel("Name", { exact: true }).inputValue(), "");
  assert.equal(await page.getByRole("alert").count(), 0);
  await nameField(page).fill("Ann Lee");
  await button(page, "Use this name").click();
  await button(page, "Use Ann.Lee").click();
  await seesMatch(page, 1);
});

test("a name that the host has reissued is let go, with the reason", async (world) => {
  await world.serve();
  const page = await named(world, "north");
  await page.goto("about:blank");
  await world.run("admin", "reissue", "north", "--data", "data");
  await page.goto("/");
  await sees(page, "was claimed with another token");
  await button(page, "Play now").click();
  await seesMatch(page, 1);
});

await runTests();
