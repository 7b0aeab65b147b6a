// The form that creates a tournament, or changes one that has not started.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { DealKind } from "@proto/deal_pb";
import { TournamentFormat, TournamentState, type Tournament, type TournamentRulesSchema } from "@proto/tournament_pb";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { session } from "../net/session";
import { Card, Refusal, Waiting } from "../parts/common";
import { randomHex } from "../state/identity";
import { explain } from "../state/notices";
import { go } from "../state/router";
import { isHouse, levels } from "../state/settings";
import { capital } from "../text";
import { ActionButton, useAction, useFresh } from "./actions";
import { Check, Choice, dateIn, Field, Form, localTime, numberIn, textIn, textsIn, whole } from "./fields";
import { listPeople, nameOf } from "./people";

export const formats: [format: TournamentFormat, name: string, note: string][] = [
  [TournamentFormat.SWISS, "Swiss", "A few rounds, each against someone new with about the same points."],
  [TournamentFormat.TIMED, "Timed", "People come and go, and are paired again at once, until the time is up."],
  [TournamentFormat.ROUND_ROBIN, "Round robin", "Everyone plays everyone: 10 players make 90 games, and 30 make 870."],
  [TournamentFormat.GAUNTLET, "Gauntlet", "Everyone plays one champion."],
];

const kinds: [DealKind, string][] = [
  [DealKind.UNSPECIFIED, "Usual"],
  [DealKind.FAIR, "Fair"],
  [DealKind.WINNABLE, "Winnable"],
  [DealKind.RANDOM, "Random"],
  [DealKind.CONTEST, "Contest, for bots"],
];

/** Short enough for five rounds in an hour. */
const usualClock = { baseMs: 120_000, incrementMs: 2000 };
const seconds = { ...whole, min: 0, step: "any" } as const;

function Seconds({ label, name, ms }: { label: string; name: string; ms?: number }): JSX.Element {
  return <Field label={label} name={name} {...seconds} placeholder="Usual" initial={ms && ms / 1000} />;
}

/** 0 leaves it to the server. */
function Whole(props: { label: string; name: string; value?: number; usual?: string }): JSX.Element {
  const { value, usual = "Usual", ...field } = props;
  return <Field {...field} {...whole} placeholder={usual} initial={value === 0 ? undefined : value} />;
}

function rulesIn(form: FormData): MessageInitShape<typeof TournamentRulesSchema> {
  const [number, text] = [(name: string) => numberIn(form, name), (name: string) => textIn(form, name)];
  const ms = (name: string) => numberIn(form, name, 1000);
  const baseMs = ms("base") ?? 0;
  return {
    title: text("title"),
    format: number("format"),
    champion: text("champion"),
    rounds: number("rounds"),
    minutes: number("minutes"),
    pairs: number("pairs"),
    timeControl: { baseMs, incrementMs: baseMs && ms("increment") },
    deal: {
      kind: number("kind"),
      dictionary: text("list"),
      letters: number("letters"),
      words: form.has("allWords") ? 0 : number("words"),
      allWords: form.has("allWords"),
      seed: text("seed") ? BigInt(text("seed")) : undefined,
    },
    waitForStart: form.has("wait"),
    until: dateIn(form, "until"),
    maxMatches: number("maxMatches"),
    unrated: form.has("unrated"),
    sameDeals: form.has("sameDeals"),
    moveAllowanceMs: ms("allowance"),
    firstMoveMs: ms("firstMove"),
    readyMs: ms("ready"),
    absenceMs: ms("absence"),
  };
}

export function TournamentForm({ old }: { old?: Tournament }): JSX.Element {
  const rules = old?.rules;
  const entered = old?.standings.map(({ player }) => player?.name ?? "") ?? [];
  const listed = old?.state === TournamentState.CLOSED ? entered.filter((name) => !isHouse(name)) : [];
  const [key] = useState(() => randomHex(8));
  const [format, setFormat] = useState(rules?.format ?? TournamentFormat.SWISS);
  const [players, setPlayers] = useState(listed.join("\n"));
  const [problem, setProblem] = useState<string>();
  const { busy, run } = useAction((why) => setProblem(explain(why)));
  const offered = useFresh(() => session.ask({ case: "listWordLists", value: {} }, "wordLists"));
  if (!offered.value) return <Waiting problem={offered.problem} />;
  const { lists } = offered.value;
  const { timeControl: clock = usualClock, rounds = 0, minutes = 0, until = 0 } = rules ?? {};

  const save = async (form: FormData): Promise<void> => {
    const value = {
      rules: rulesIn(form),
      players: players.split(/[\s,]+/).filter(Boolean),
      houseBots: textsIn(form, "house"),
    };
    const { tournamentId } = await session.ask(
      old
        ? {
            case: "editTournament",
            value: { ...value, tournamentId: old.tournamentId, openEntries: value.players.length === 0 },
          }
        : { case: "createTournament", value: { ...value, key } },
      "tournament",
    );
    go(`/console?tournaments=${tournamentId}`, "replace");
  };
  const house = (name: string) => ({ value: name, initial: entered.includes(name) });
  const listEnrolled = async (): Promise<void> => {
    const enrolled = (await listPeople()).filter((account) => account.enrolled && !account.banned);
    if (enrolled.length === 0) throw new Error("nobody is enrolled yet");
    setPlayers(enrolled.map(nameOf).join("\n"));
  };
  return (
    <Card title={old ? "Edit the tournament" : "A new tournament"}>
      <Form onSend={(form) => run(() => save(form))}>
        <Field label="Title" name="title" required maxLength={100} initial={rules?.title} />
        <div class="form-grid">
          <Choice
            label="Format"
            name="format"
            initial={rules?.format ?? TournamentFormat.SWISS}
            options={formats.map(([value, name]) => [value, name])}
            onChange={(value) => setFormat(Number(value))}
          />
          {format === TournamentFormat.SWISS && <Whole label="Rounds" name="rounds" value={rounds || 5} />}
          {format === TournamentFormat.TIMED && <Whole label="Minutes" name="minutes" value={minutes || 30} />}
          {format === TournamentFormat.GAUNTLET && (
            <Field label="Champion" name="champion" required initial={rules?.champion} />
          )}
          <Field label="Clock, in seconds" name="base" {...seconds} required initial={clock.baseMs / 1000} />
          <Field label="Seconds added a move" name="increment" {...seconds} initial={clock.incrementMs / 1000} />
        </div>
        <p class="note">
          {formats.find(([value]) => value === format)?.[2]} A pairing plays its deal twice, with the seats swapped. A
          clock of 0 is none.
        </p>
        <div class="form-grid">
          <Choice label="Deal" name="kind" initial={rules?.deal?.kind ?? DealKind.UNSPECIFIED} options={kinds} />
          <Choice
            label="Word list"
            name="list"
            initial={rules?.deal?.dictionary ?? ""}
            options={lists.map(({ name }, place) => [place === 0 ? "" : name, capital(name)])}
          />
          <Whole label="Letters" name="letters" value={rules?.deal?.letters} />
          <Whole label="Words" name="words" value={rules?.deal?.words} />
        </div>
        <label>
          Only these play
          <textarea
            rows={2}
            placeholder="Leave it empty, and anyone can join"
            spellcheck={false}
            autocapitalize="none"
            value={players}
            onInput={(event) => setPlayers(event.currentTarget.value)}
          />
        </label>
        <ActionButton label="List everyone who is enrolled" look="link" action={listEnrolled} />
        <fieldset class="buttons">
          <legend>House bots that play too</legend>
          {levels.map((level) => (
            <Check key={level} label={level} name="house" {...house(`house-${level}`)} />
          ))}
        </fieldset>
        <Check label="No game begins until I press Start" name="wait" initial={rules?.waitForStart ?? true} />
        <details>
          <summary>More rules</summary>
          <div class="form-grid">
            <Whole label="Deals for each pairing" name="pairs" usual="1" value={rules?.pairs} />
            <Whole label="Matches at once" name="maxMatches" value={rules?.maxMatches} />
            <Field label="Seed of the deals" name="seed" pattern="\d{1,19}" placeholder={old ? "As before" : "None"} />
            <Field label="Deadline" name="until" type="datetime-local" initial={localTime(until)} />
            <Seconds label="Countdown, in seconds" name="ready" ms={rules?.readyMs} />
            <Seconds label="Seconds for a first move" name="firstMove" ms={rules?.firstMoveMs} />
            <Seconds label="Free seconds a move" name="allowance" ms={rules?.moveAllowanceMs} />
            {[TournamentFormat.SWISS, TournamentFormat.TIMED].includes(format) && (
              <Seconds label="Seconds of absence" name="absence" ms={rules?.absenceMs} />
            )}
          </div>
          <Check label="Play with every word of the list" name="allWords" initial={rules?.deal?.allWords} />
          <Check label="Give every pairing the same deals" name="sameDeals" initial={rules?.sameDeals} />
          <Check label="Keep its games out of the ratings" name="unrated" initial={rules?.unrated} />
        </details>
        <Refusal problem={problem} />
        <div class="buttons">
          <button class="primary" aria-disabled={busy}>
            {old ? "Save" : "Create"}
          </button>
          <a class="button" href={`/console?tournaments${old ? `=${old.tournamentId}` : ""}`}>
            Cancel
          </a>
        </div>
      </Form>
    </Card>
  );
}
