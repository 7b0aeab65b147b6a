// Two people play while their tabs, names, networks and server do whatever a seed says. After each step, every screen
// must come to agree with the server. $LETTERPILE_SEEDS, such as "7" or "1-50", chooses other seeds.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import {
  askOnce,
  button,
  choose,
  keepCode,
  named,
  patienceMs,
  rename,
  resign,
  runTests,
  sees,
  seesMatch,
  signOut,
  test,
  tokenOf,
} from "./harness.mjs";

const steps = 45;

/** Park and Miller's generator. Gives a function that picks from a list. */
function picker(seed) {
  let state = (seed * 2_654_435_761) % 2_147_483_647 || 1;
  return (list) => list[Math.floor(((state = (state * 48_271) % 2_147_483_647) / 2_147_483_647) * list.length)];
}

/** Tries until nothing is thrown. */
async function eventually(attempt) {
  for (const end = Date.now() + patienceMs; ; await pause(50)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

const screenOf = (tab) =>
  tab.evaluate(() => {
    const texts = (selector, within = document) => [...within.querySelectorAll(selector)].map((one) => one.textContent);
    const sides = [...document.querySelectorAll(".side")].map((side) => [
      texts(".player a", side)[0],
      {
        hand: texts(".hand .tile", side).join(""),
        score: texts(".score b", side)[0],
        away: texts(".tag", side).includes("offline"),
      },
    ]);
    return {
      me: texts(".me bdi")[0],
      connection: texts(".connection")[0],
      sides: Object.fromEntries(sides),
      status: texts(".status b")[0] ?? "",
      offer: texts(".tile.ready").join(""),
      plays: texts(".tools button").includes("Resign"),
      ticking: texts(".clock.ticking").length,
    };
  });

class Evening {
  id = 1;
  /** The letters that have been taken at a screen, and so must be the server's moves. */
  moves = "";

  constructor(world, seed) {
    this.world = world;
    this.pick = picker(seed);
  }

  serve = () => this.world.serve("--grace-time", "86400", "--first-move-time", "86400", "--clock", "36000+0");
  match = async () => (await askOnce(this.world, {}, { get_match: { match_id: this.id } })).match;
  seatOf = (match, person) => [match.first, match.second].findIndex(({ player }) => player.name === person.name);

  async begin() {
    await this.serve();
    this.people = [];
    for (const name of ["north", "south"]) {
      const cable = await this.world.cable();
      const tab = await named(this.world, name, { cable });
      const names = [name, `${name}2`, `${name}3`];
      this.people.push({ name, names, cable, tabs: [tab], code: await keepCode(tab), givenUp: [] });
    }
    const [[north], [south]] = this.people.map(({ tabs }) => tabs);
    await choose(north, { "Your seat": "first" });
    await button(north, "Challenge south").click();
    await button(south, "Accept").click();
  }

  /** What a person can do now. A step that is listed more than once is more likely. */
  choices(match, person) {
    const { cut, signedOut, tabs } = person;
    const live = !match.outcome;
    const toMove = live && !signedOut && this.seatOf(match, person) === this.moves.length % 2;
    const allThere = this.people.every((one) => !one.cut && !one.signedOut);
    const possible = [
      [toMove && !cut, "move", "move", "move", "move", "move"],
      [
        toMove && cut && tabs.length === 1 && person.knowsTurn && !person.unsent,
        "moveOffline",
        "moveOffline",
        "moveOffline",
      ],
      [!cut, "reload", "cut", tabs.length === 1 ? "openTab" : "closeTab"],
      [toMove && !cut && tabs.length === 1, "cut", "cut"],
      [cut, "mend", "mend"],
      [!signedOut, "signOut"],
      [!signedOut && !cut, "rename"],
      [signedOut && !cut, "signIn", "signIn", "signIn", "signIn"],
      [live && !signedOut && !cut && this.moves.length > 2, "resign"],
      [!live && allThere, "rematch", "rematch", "rematch", "rematch", "rematch"],
      [true, "restart"],
    ];
    return possible.flatMap(([can, ...names]) => (can ? names : []));
  }

  /** The person's tab that plays, after taking the name over if none does. */
  playingTab = ({ tabs }) =>
    eventually(async () => {
      for (const tab of tabs) if ((await screenOf(tab)).plays) return tab;
      await tabs[0].getByRole("button", { name: "Play here" }).evaluateAll((all) => all.map((one) => one.click()));
      assert.fail("no tab plays");
    });

  /** A tab that is loaded on a live match of its own takes the name. */
  async arrive(person, tab, match) {
    await seesMatch(tab, this.id);
    if (!match.outcome && !person.signedOut) await button(tab, "Resign").waitFor();
  }

  async move(person, match) {
    const letter = this.pick(Array.from(match.pile).slice(0, 2));
    this.moves += letter;
    await (await this.playingTab(person)).locator(".tile.ready", { hasText: letter }).click();
  }

  async moveOffline(person, match) {
    person.unsent = match.pile[0];
    await person.tabs[0].locator(".tile.ready", { hasText: person.unsent }).click();
    await sees(person.tabs[0], "is not taken until the server answers");
  }

  async reload(person, match) {
    const tab = this.pick(person.tabs);
    await tab.reload();
    await this.arrive(person, tab, match);
  }

  async openTab(person, match) {
    const tab = await person.tabs[0].context().newPage();
    person.tabs.push(tab);
    await tab.goto(`/match/${this.id}`);
    await this.arrive(person, tab, match);
  }

  async closeTab(person) {
    const tab = this.pick(person.tabs);
    person.tabs = person.tabs.filter((other) => other !== tab);
    await tab.close();
  }

  async cut(person) {
    person.knowsTurn = (await screenOf(person.tabs[0])).offer !== "";
    person.cut = true;
    person.cable.cut();
  }

  async mend(person, match) {
    if (person.unsent && !match.outcome) this.moves += person.unsent;
    person.cut = person.unsent = undefined;
    person.cable.mend();
  }

  async rename(person) {
    person.name = this.pick(person.names.filter((name) => name !== person.name));
    await rename(this.pick(person.tabs), person.name);
  }

  async signOut(person) {
    const tab = this.pick(person.tabs);
    person.givenUp.push(await tokenOf(tab));
    await signOut(tab);
    await tab.goBack();
    person.signedOut = true;
    person.unsent = undefined;
  }

  async signIn(person, match) {
    // A second tab would take the match as soon as it had the name.
    for (const extra of person.tabs.splice(1)) await extra.close();
    const [tab] = person.tabs;
    await tab.goto(`/signin#${person.code}`);
    await sees(tab, `You are signed in as ${person.name}.`);
    person.signedOut = false;
    await tab.goto(`/match/${this.id}`);
    await this.arrive(person, tab, match);
  }

  async resign(person) {
    const tab = await this.playingTab(person);
    await resign(tab);
    await sees(tab, "You resigned.");
  }

  async rematch() {
    for (const person of this.people) {
      for (const extra of person.tabs.splice(1)) await extra.close();
      await eventually(async () => {
        const { connection } = await screenOf(person.tabs[0]);
        if (connection === "Watching") await person.tabs[0].reload();
        assert.equal(connection, "Connected");
      });
    }
    this.id++;
    this.moves = "";
    const [first, second] = this.people.map(({ tabs }) => tabs[0]);
    await button(first, "Rematch").click();
    await sees(second, `${this.people[0].name} wants a rematch`);
    await button(second, "Rematch").click();
  }

  async restart() {
    const connected = this.people.flatMap((person) => (person.cut ? [] : person.tabs));
    await this.world.crash();
    for (const tab of connected) await sees(tab, "Trying again");
    await this.serve();
  }

  async expectAgreement() {
    const match = await this.match();
    assert.equal(match.moves, this.moves);
    const seats = [match.first, match.second];
    const sides = seats.map(({ player, score, away }, seat) => [
      player.name,
      {
        hand: [...match.moves].filter((_, ply) => ply % 2 === seat).join(""),
        score: String(score),
        away: !match.outcome && away,
      },
    ]);
    for (const person of this.people) {
      const seat = this.seatOf(match, person);
      assert.notEqual(seat, -1);
      const screens = await Promise.all(person.tabs.map(screenOf));
      for (const screen of screens) {
        assert.equal(screen.me === person.name, !person.signedOut);
        assert.equal(screen.connection === "Offline", !!person.cut);
        if (person.cut || match.outcome) assert.equal(screen.ticking, 0);
        if (person.cut) continue;
        assert.notEqual(screen.connection, "Connecting");
        assert.deepEqual(screen.sides, Object.fromEntries(sides));
        const own = screen.plays && seat === match.moves.length % 2;
        assert.equal(screen.offer, own ? match.pile.slice(0, 2) : "");
        assert.ok(screen.status.startsWith(headline(match, person.signedOut ? undefined : seat, own)), screen.status);
      }
      if (person.cut) continue;
      assert.equal(screens.filter(({ plays }) => plays).length, match.outcome || seats[seat].away ? 0 : 1);
      for (const token of person.givenUp) {
        const { error } = await askOnce(this.world, { name: person.name, token, read_only: true });
        assert.equal(error?.code, "ERROR_CODE_NAME_TAKEN");
      }
    }
    return match;
  }
}

function headline(match, reader, own) {
  const names = [match.first.player.name, match.second.player.name];
  if (!match.outcome) return own ? "Your move" : `${names[match.moves.length % 2]} to move`;
  const winner = ["SEAT_FIRST", "SEAT_SECOND"].indexOf(match.outcome.winner);
  return winner < 0 ? "A draw" : `${winner === reader ? "You" : names[winner]} won`;
}

// Between them, these two take every kind of step.
const [firstSeed, lastSeed = firstSeed] = (process.env.LETTERPILE_SEEDS ?? "3-4").split("-").map(Number);
for (let seed = firstSeed; seed <= lastSeed; seed++) {
  test(`every screen agrees with the server after each step of seed ${seed}`, async (world) => {
    const evening = new Evening(world, seed);
    await evening.begin();
    const done = [];
    try {
      for (let step = 0; step <= steps; step++) {
        const match = await eventually(() => evening.expectAgreement());
        if (step === steps) break;
        const person = evening.pick(evening.people);
        const choice = evening.pick(evening.choices(match, person));
        done.push(`${person.name} ${choice}`);
        await evening[choice](person, match);
      }
    } catch (error) {
      console.log(`        after ${done.join(", ")}`);
      throw error;
    }
  });
}

await runTests();
