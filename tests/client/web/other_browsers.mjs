// The main games in Firefox and WebKit, with a real pointer and keys. `./run browsers` installs them and runs this.
// Usage: node other_browsers.mjs LETTERPILE [PATTERN_OF_TEST_NAMES]
import assert from "node:assert/strict";
import { eventually, firefox, webkit } from "./drivers.mjs";
import { World, avoidMidnight } from "./harness.mjs";

/** Runs in the page: the middle of the first such element, once a click there would reach it. */
function findTarget(selector, text) {
  const element = [...document.querySelectorAll(selector)].find((one) => one.textContent.includes(text));
  if (!element || document.getAnimations().some((one) => one.playState === "running" && one.effect.target === element))
    return null;
  element.scrollIntoView({ block: "center" });
  const box = element.getBoundingClientRect();
  const [x, y] = [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
  return element.contains(document.elementFromPoint(x, y)) ? { x, y } : null;
}

/** A person at one browser. */
class Person {
  constructor(name, driver) {
    Object.assign(this, { name, driver });
  }

  run = (code, ...args) => this.driver.evaluate(`(${code})(...${JSON.stringify(args)})`);
  until = (code, ...args) => eventually(`${code} with ${args} in ${this.name}`, () => this.run(code, ...args));
  sees = (text) => this.until((wanted) => document.body.innerText.includes(wanted), text);
  handSize = () => this.run(() => document.querySelectorAll(".side.near .hand .tile").length);

  async open(url) {
    await this.driver.open(url);
    await this.run(() => {
      window.faults = [];
      for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"]) {
        addEventListener(kind, (event) => window.faults.push(`${kind}: ${event.message ?? event.reason}`));
      }
    });
  }

  async click(text, selector = "button, a") {
    const place = await this.until(findTarget, selector, text);
    const steps = [
      { type: "pointerMove", ...place },
      ...["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 })),
    ];
    await this.driver.perform([{ type: "pointer", id: "mouse", actions: steps }]);
  }

  type(text) {
    const actions = [...text].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value })));
    return this.driver.perform([{ type: "key", id: "keyboard", actions }]);
  }

  /** Takes a letter: by a click on the tile that `selector` finds, or else by the key of the first. */
  async take(selector) {
    await this.until(() => !!document.querySelector(".tile.ready"));
    const before = await this.handSize();
    await (selector ? this.click("", selector) : this.type("1"));
    await eventually(`a move in ${this.name}`, async () => (await this.handSize()) !== before);
  }

  async chooseName(name) {
    await this.click("Change name");
    await this.until(() => document.activeElement.tagName === "INPUT");
    await this.type(`${name}\uE007`);
    await this.sees(`You play as ${name}.`);
  }
}

const turnsInAGame = 6;
const endOfAGame = () => !!document.querySelector(".result");

const games = {
  async "a guest beats the perfect bot with hints, and reviews the game"(site, guest) {
    await guest.open(site);
    await guest.click("perfect", ".levels button");
    for (let turn = 0; turn < turnsInAGame; turn++) {
      await guest.until(() => !!document.querySelector(".tile.ready"));
      await guest.click("Hint");
      await guest.take(".tile.marked");
    }
    await guest.sees("You won");
    await guest.click("Review");
    await guest.sees("You made no mistake.");
  },

  async "the daily deal is played once, under a name that a kept code brings back"(site, person) {
    await avoidMidnight();
    await person.open(site);
    await person.chooseName("north");
    await person.click("Get a code to keep");
    await person.click("Make a code to keep");
    const code = await person.until(() => document.querySelector(".code").innerText);
    await person.open(site);
    await person.sees("You play as north.");
    await person.click("the daily deal");
    for (let turn = 0; turn < turnsInAGame; turn++) await person.take();
    await person.sees("Streak: 1 day");
    await person.run(() => localStorage.clear());
    await person.open(`${site}/signin#${code}`);
    await person.sees("You are signed in as north.");
    await person.open(site);
    await person.sees("You play as north.");
    await person.sees("Streak: 1 day");
  },

  async "two people meet by a link, and play across a reload and a restart"(site, host, guest, world) {
    await host.open(site);
    await host.click("Invite a friend");
    const link = await host.until(() => document.querySelector("main input[readonly]").value);
    // The link has the server's public name, which only Chromium is taught to resolve.
    await guest.open(link.replace(new URL(link).origin, site));
    await guest.click("Accept and play");
    const starts = (person) => person.run(() => !!document.querySelector(".tile.ready"));
    const first = await eventually("a turn", async () =>
      (await starts(host)) ? host : (await starts(guest)) && guest,
    );
    for (let turn = 0; turn < turnsInAGame; turn++) {
      for (const person of first === host ? [host, guest] : [guest, host]) await person.take();
      if (turn === 1) await host.open(`${site}/match/1`);
      if (turn !== 3) continue;
      await world.crash();
      await world.serve();
    }
    for (const person of [host, guest]) await person.until(endOfAGame);
    await host.click("Rematch");
    await guest.sees("wants a rematch");
    await guest.click("Accept");
    await host.until(() => location.pathname === "/match/2");
  },

  async "a seek goes when its page is left, and Back connects again"(site, seeker, watcher) {
    for (const person of [seeker, watcher]) await person.open(site);
    await seeker.click("Find an opponent");
    await watcher.sees("wants a match");
    await seeker.run(() => location.assign("/proto/"));
    await watcher.sees("Nobody else is here");
    await seeker.run(() => history.back());
    await watcher.sees("Challenge");
    assert.ok(!(await watcher.run(() => document.body.innerText)).includes("wants a match"));
  },
};

const people = [];
try {
  people.push(new Person("Firefox", await firefox()));
  people.push(new Person("WebKit", await webkit()));
  const cases = [people, [...people].reverse()]
    .flatMap((pair) => Object.entries(games).map(([name, game]) => ({ name: `${pair[0].name}: ${name}`, game, pair })))
    .filter(({ name }) => new RegExp(process.argv[3] ?? "").test(name));
  assert.ok(cases.length > 0, "no test has such a name");
  for (const { name, game, pair } of cases) {
    const world = new World();
    try {
      await world.serve();
      await game(`http://127.0.0.1:${world.port}`, ...pair, world);
      for (const person of pair) assert.deepEqual(await person.run(() => window.faults ?? []), []);
      console.log(`ok      ${name}`);
    } catch (error) {
      process.exitCode = 1;
      const pages = await Promise.all(pair.map((person) => person.run(() => document.body.innerText.slice(0, 700))));
      console.log(`FAILED  ${name}\n`, error, JSON.stringify(pages));
    } finally {
      for (const person of people) await person.driver.open("about:blank");
      await world.close();
    }
  }
} finally {
  for (const person of people) await person.driver.close();
}
