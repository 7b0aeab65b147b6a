// Real servers, terminal clients and one Chromium, for the page's tests.
// $CHROMIUM names the browser. With $LETTERPILE_SCREENSHOTS, each view that is checked is also saved in that folder.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import { requirePackage } from "../../support/node_packages.mjs";

const axe = requirePackage("axe-core");
const { chromium } = requirePackage("playwright-core");

export const patienceMs = Number(process.env.LETTERPILE_PATIENCE_MS ?? 90_000);
const screenshots = process.env.LETTERPILE_SCREENSHOTS;
const phone = { width: 360, height: 740 };
const wide = { width: 1200, height: 800 };
/** Not localhost, which a browser trusts as it does HTTPS. Chromium alone resolves it, to loopback. */
const host = "letterpile.test";

let browser;

async function openBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert(executablePath, "install chromium, or name a browser in $CHROMIUM");
  const args = ["--disable-gpu", "--no-proxy-server", `--host-resolver-rules=MAP ${host} 127.0.0.1, MAP * ~NOTFOUND`];
  return (browser = await chromium.launch({ executablePath, args, timeout: patienceMs }));
}

/** One test's server, programs and people. */
export class World {
  folder = mkdtempSync(join(tmpdir(), "letterpile-page-"));
  port = 0;
  children = [];
  contexts = [];
  faults = [];
  cables = [];

  start(...args) {
    const env = { ...process.env, HOME: this.folder };
    for (const kind of ["DATA", "CONFIG", "STATE", "CACHE"]) env[`XDG_${kind}_HOME`] = this.folder;
    const child = spawn(resolve(process.argv[2]), args, { env, cwd: this.folder });
    let [out, log] = ["", ""];
    child.stdout.on("data", (bytes) => (out += bytes));
    child.stderr.on("data", (bytes) => (log += bytes));
    child.ended = once(child, "close").then(([status]) => ({ status, out, log }));
    this.children.push(child);
    return child;
  }

  client(...args) {
    return this.start(...args, "--server", `127.0.0.1:${this.port}`);
  }

  /** Runs a client to its end, and returns what it printed. */
  async run(...args) {
    const { status, out, log } = await this.client(...args).ended;
    assert.equal(status, 0, log);
    return out;
  }

  /** Starts the server, or starts it again on the same port and data. */
  async serve(...flags) {
    const where = ["--listen", `127.0.0.1:${this.port}`, "--data", "data", "--public-url", `http://${host}`];
    this.server = this.start("serve", ...where, ...flags);
    const failed = this.server.ended.then(({ log }) => [log]);
    const [line] = await Promise.race([once(createInterface(this.server.stdout), "line"), failed]);
    assert.match(line, /^listening on /);
    this.port = Number(line.split(":").at(-1));
  }

  /** Starts Caddy with the manual's settings, for the server at /game and at /. Returns its address for a browser. */
  async proxy({ secure = false } = {}) {
    const source = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");
    const lines = source("docs/hosting.md")
      .match(/```caddy\n.*\{([^`]*)/)[1]
      .replace("7626", this.port);
    const spare = createServer().listen(0, "127.0.0.1");
    await once(spare, "listening");
    const { port } = spare.address();
    this.file("Caddyfile", source("tests/support/Caddyfile"));
    const certify = `req -x509 -newkey rsa:2048 -nodes -subj /CN=${host} -addext subjectAltName=DNS:${host} -keyout key.pem -out certificate.pem`;
    if (secure) execFileSync("openssl", certify.split(" "), { cwd: this.folder, stdio: "ignore" });
    const site = `${secure ? "https" : "http"}://${host}:${port}`;
    const tls = secure ? "tls certificate.pem key.pem" : "";
    this.file("site", `${site} {\n${tls}\nredir /game /game/\nuri /game/* strip_prefix /game${lines}`);
    await once(spare.close(), "close");
    const env = { ...process.env, XDG_DATA_HOME: this.folder, XDG_CONFIG_HOME: this.folder };
    const caddy = spawn("caddy", ["run", "--config", "Caddyfile"], { cwd: this.folder, env, stdio: "inherit" });
    caddy.ended = once(caddy, "close");
    this.children.push(caddy);
    for (let up = false; !up; await pause(20)) {
      assert.equal(caddy.exitCode, null);
      const probe = connect(port, "127.0.0.1");
      up = await once(probe, "connect").catch(() => false);
      probe.destroy();
    }
    return site;
  }

  /** A way to the server that can be `cut` and `mend`ed, as a network can. A person is given it as `cable`. */
  async cable() {
    const sockets = new Set();
    let whole = true;
    const relay = createServer((near) => {
      if (!whole) return near.destroy();
      const far = connect(this.port, "127.0.0.1");
      for (const [from, to] of [
        [near, far],
        [far, near],
      ]) {
        sockets.add(from);
        from
          .setNoDelay()
          .on("error", () => to.destroy())
          .on("close", () => sockets.delete(from))
          .pipe(to);
      }
    }).listen(0, "127.0.0.1");
    await once(relay, "listening");
    const cut = () => {
      whole = false;
      for (const socket of sockets) socket.destroy();
    };
    const cable = { port: relay.address().port, cut, mend: () => (whole = true), close: () => (cut(), relay.close()) };
    this.cables.push(cable);
    return cable;
  }

  /** Runs SQL on the store of a server that is not running. */
  async sql(statements) {
    const script = "import sqlite3, sys; sqlite3.connect('data/letterpile.db').executescript(sys.argv[1])";
    const [status] = await once(
      spawn("python3", ["-c", script, statements], { cwd: this.folder, stdio: "inherit" }),
      "close",
    );
    assert.equal(status, 0);
  }

  async crash() {
    this.server.kill("SIGKILL");
    await this.server.ended;
  }

  file(name, text) {
    writeFileSync(join(this.folder, name), text);
    return name;
  }

  /** A new browser profile, open at a path or a link. */
  async person(path = "/", { touch = false, cable } = {}) {
    const context = await browser.newContext({
      baseURL: `http://${host}:${(cable ?? this).port}`,
      viewport: touch ? phone : wide,
      hasTouch: touch,
      // The certificate of `proxy` is its own.
      ignoreHTTPSErrors: true,
      reducedMotion: touch ? "no-preference" : "reduce",
    });
    context.setDefaultTimeout(patienceMs);
    context.on("weberror", (error) => this.faults.push(error.error().stack));
    context.on("console", (line) => /Content.Security.Policy/.test(line.text()) && this.faults.push(line.text()));
    this.contexts.push(context);
    const page = await context.newPage();
    await page.goto(path);
    return page;
  }

  /** What each open page says, to explain a failure. */
  async describe() {
    const pages = this.contexts.flatMap((context) => context.pages());
    return (await Promise.all(pages.map((page) => page.innerText("body")))).map((text) => text.slice(0, 700));
  }

  async close() {
    for (const context of this.contexts) await context.close();
    for (const cable of this.cables) cable.close();
    for (const child of this.children) child.kill("SIGKILL");
    await Promise.all(this.children.map((child) => child.ended));
    rmSync(this.folder, { recursive: true });
  }
}

export const button = (page, name) => page.getByRole("button", { name }).first();
export const sees = (page, text) => page.getByText(text).first().waitFor();
export const hand = (page, side) => page.locator(`.side.${side} .hand .tile`).allTextContents();

export async function chooseName(page, name) {
  await button(page, "Change name").click();
  await page.getByLabel("Name", { exact: true }).fill(name);
  await button(page, "Use this name").click();
}

/** A new person in the lobby, who has claimed a name. */
export async function named(world, name, options) {
  const page = await world.person("/", options);
  await chooseName(page, name);
  await page.locator("dialog").waitFor({ state: "detached" });
  return page;
}

export async function rename(page, name) {
  await button(page, "Your name:").click();
  await page.getByLabel("Name", { exact: true }).fill(name);
  await button(page, "Use this name").click();
  await page.locator("dialog").waitFor({ state: "detached" });
}

/** Opens a part of the dialog under one's name. */
export async function unfold(page, summary) {
  await button(page, "Your name:").click();
  await page.getByText(summary).click();
}

export async function signOut(page) {
  await unfold(page, "Sign out of this browser");
  await button(page, /^Sign out$/).click();
  await sees(page, "is signed out.");
}

/** Takes the lobby's offer of a code to keep, and returns the code. */
export async function keepCode(page) {
  await button(page, "Get a code to keep").click();
  await button(page, "Make a code to keep").click();
  const code = await page.locator(".code").innerText();
  await button(page, "Close").click();
  return code;
}

export const tokenOf = (page) =>
  page.evaluate(() => localStorage[`letterpile.token.${localStorage["letterpile.name"].toLowerCase()}`]);

/** Sets fields of the lobby's form, by their labels. */
export async function choose(page, settings) {
  await page.getByText("Deal, seat and clock").click();
  for (const [label, value] of Object.entries(settings)) {
    await page.getByLabel(label, { exact: true }).selectOption(value);
  }
}

export const seesMatch = (page, id) => page.getByRole("heading", { name: `Match ${id}:` }).waitFor();

/** A move that arrives between the two presses takes the question back, so it may have to be asked again. */
export async function resign(page) {
  const answer = (buttons) => buttons.map((yes) => yes.click()).length > 0;
  do await button(page, "Resign").click();
  while (!(await button(page, "Yes, resign").evaluateAll(answer)));
}

/** A player over JSON lines, for what no command sends. Returns a function that asks and waits for a kind of message. */
export async function talker(world, name) {
  const socket = connect(world.port, "127.0.0.1").on("error", () => {});
  const reader = createInterface(socket).on("error", () => {});
  const lines = reader[Symbol.asyncIterator]();
  const ask = async (request, kind) => {
    if (request) socket.write(`${JSON.stringify({ id: 1, ...request })}\n`);
    for (;;) {
      const message = JSON.parse((await lines.next()).value);
      assert.equal(message.error, undefined, message.error?.message);
      if (message[kind]) return message[kind];
    }
  };
  await ask({ hello: { protocol_version: 1, name, token: "a test's token" } }, "welcome");
  return ask;
}

/** The reply to one request on a connection of its own or, without a request, to the hello with these fields. */
export async function askOnce(world, hello, request) {
  const socket = connect(world.port, "127.0.0.1");
  const messages = [{ hello: { protocol_version: 1, ...hello } }, ...(request ? [request] : [])];
  socket.write(messages.map((message, place) => `${JSON.stringify({ id: place + 1, ...message })}\n`).join(""));
  try {
    for await (const line of createInterface(socket))
      if (JSON.parse(line).id === messages.length) return JSON.parse(line);
  } finally {
    socket.destroy();
  }
}

/** The daily deal changes at midnight UTC, so a test of it does not begin just before. */
export async function avoidMidnight() {
  const dayMs = 86_400_000;
  const leftMs = dayMs - (Date.now() % dayMs);
  if (leftMs < 2 * patienceMs) await pause(leftMs + 1000);
}

/** Takes the first letter on offer by its key, once it is this page's turn. */
export async function takeFirst(page) {
  const letter = await page.locator(".tile.ready").first().textContent();
  await page.keyboard.press(letter);
  await page.locator(".side.near .hand").getByText(letter, { exact: true }).waitFor();
  return letter;
}

/** Presses a button that opens the browser's file dialog, and answers that. */
export async function upload(page, label, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, label).click()]);
  await chooser.setFiles(files);
}

/** With $LETTERPILE_SCREENSHOTS, saves what the screen shows. */
export async function shoot(page, name) {
  if (screenshots) await page.screenshot({ path: join(screenshots, `${name}.png`), animations: "disabled" });
}

/** Checks a view with axe, light on a wide screen and dark on a phone, and that it never scrolls sideways. */
export async function check(page, name) {
  const viewport = page.viewportSize();
  await page.evaluate(`window.axe || (() => { ${axe.source} })(); 0`);
  const looks = [
    ["light", wide],
    ["dark", phone],
  ];
  for (const [colorScheme, size] of screenshots ? [...looks, ["dark", wide], ["light", phone]] : looks) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
    await page.evaluate(() => document.getAnimations().forEach((animation) => animation.finish()));
    const path = screenshots && join(screenshots, `${name}-${size.width}-${colorScheme}.png`);
    if (path) await page.screenshot({ path, fullPage: (await page.locator("dialog").count()) === 0 });
    if (!looks.some((look) => look[0] === colorScheme && look[1] === size)) continue;
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
    const faults = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    assert.deepEqual(faults, [], `${name}, ${colorScheme}: ${faults.join("\n")}`);
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= size.width, `${name} is too wide`);
  }
  await page.setViewportSize(viewport);
}

const tests = [];
export const test = (name, body) => tests.push({ name, body });

/** Ends a file of tests, run as `node FILE LETTERPILE [PATTERN_OF_TEST_NAMES]`. Each test gets a World of its own. */
export async function runTests() {
  await openBrowser();
  const chosen = tests.filter(({ name }) => new RegExp(process.argv[3] ?? "").test(name));
  assert.ok(chosen.length > 0, "no test has such a name");
  for (const { name, body } of chosen) {
    const world = new World();
    try {
      await body(world);
      assert.deepEqual(world.faults, []);
      console.log(`ok      ${name}`);
    } catch (error) {
      process.exitCode = 1;
      console.log(`FAILED  ${name}\n${error.stack}`, world.faults, JSON.stringify(await world.describe()));
    } finally {
      await world.close();
    }
  }
  await browser.close();
}
