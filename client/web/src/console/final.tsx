// The host's side of the final: its deadline, its plan, its start and its end. A tournament's own view corrects it.
import type { Final, Ladder } from "@proto/ladder_pb";
import { TournamentFormat } from "@proto/tournament_pb";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAnswer } from "../hooks";
import { FinalCard, Warnings, getFinal, isRunning } from "../ladder/final";
import { expectedTime } from "../ladder/text";
import { session } from "../net/session";
import { Card } from "../parts/common";
import { tell } from "../state/notices";
import { count, date } from "../text";
import { AskButton, ask, refreshMs, useFresh } from "./actions";
import { Choice, Field, dateIn, localTime, numberIn, textIn, whole } from "./fields";
import { CsvButton } from "./spreadsheet";

interface Plan {
  format: TournamentFormat;
  pairs?: number;
  rounds?: number;
}

const firstPlan: Plan = { format: TournamentFormat.ROUND_ROBIN, pairs: 5 };

function planIn(form: FormData): Plan {
  const swiss = numberIn(form, "format") === TournamentFormat.SWISS;
  const pairs = numberIn(form, "pairs");
  return swiss ? { format: TournamentFormat.SWISS, pairs, rounds: numberIn(form, "rounds") } : { ...firstPlan, pairs };
}

const isWhole = ({ pairs = 0, rounds = 1 }: Plan): boolean =>
  [pairs, rounds].every((number) => number >= 1 && number <= whole.max);

function Estimate({ final }: { final: Final }): JSX.Element {
  const { playerCount = 0, gamesTotal = 0, rules } = final.tournament ?? {};
  return (
    <>
      <p>
        {count(playerCount, "entry", "entries")}
        {!!rules?.rounds && ` in ${count(rules.rounds, "round")}`}:{" "}
        <b>
          {count(gamesTotal, "game")}, {expectedTime(final)}
        </b>
        .
      </p>
      <Warnings warnings={final.warnings} />
    </>
  );
}

/** The fields of a final, and what the server says that it would come to. */
function PlanFields(): JSX.Element {
  const [plan, setPlan] = useState(firstPlan);
  const dryRun = async () =>
    isWhole(plan) && session.ask({ case: "startFinal", value: { ...plan, dryRun: true } }, "finalStandings");
  const { value: final, problem, key } = useAnswer(dryRun, plan, refreshMs);
  const changed = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    const form = currentTarget.closest("form");
    if (form) setPlan(planIn(new FormData(form)));
  };
  return (
    <div class="stack" onInput={changed}>
      <Choice
        label="Format"
        name="format"
        initial={firstPlan.format}
        options={[
          [TournamentFormat.ROUND_ROBIN, "Round robin: everyone plays everyone"],
          [TournamentFormat.SWISS, "Swiss: a few rounds, for a large field"],
        ]}
      />
      <Field
        label="Deals a pairing, each played from both seats"
        name="pairs"
        {...whole}
        required
        initial={firstPlan.pairs}
      />
      {plan.format === TournamentFormat.SWISS && (
        <Field label="Rounds; empty to suit the field" name="rounds" {...whole} />
      )}
      <div class="stack estimate" role="status">
        {key === plan && final && <Estimate final={final} />}
        {key === plan && problem && <p class="caution">{problem}</p>}
      </div>
    </div>
  );
}

function askToStart(): void {
  ask({
    title: "Start the final?",
    body: (
      <>
        <p>The frozen versions play on new deals, which are dealt now.</p>
        <PlanFields />
      </>
    ),
    yes: "Start the final",
    harmless: true,
    action: (form, key) => session.ask({ case: "startFinal", value: { key, ...planIn(form) } }, "finalStandings"),
  });
}

export function StopFinal({ action }: { action: () => Promise<unknown> }): JSX.Element {
  return (
    <AskButton
      label="Stop the final"
      title="Stop the final?"
      body="The games that were played stay, and the others are dropped. It will have no ranks and no winner."
      yes="Stop it"
      action={action}
    />
  );
}

function DeadlineButtons({ freezeAt }: { freezeAt: number }): JSX.Element {
  const freeze = (value: { at?: number; thaw?: boolean }) => session.ask({ case: "freezeLadder", value }, "ladder");
  const shown = localTime(freezeAt);
  return (
    <>
      <AskButton
        label={freezeAt ? "Change the date" : "Set a date"}
        title="When are the entries frozen?"
        body={<Field label="When, past or future" name="at" type="datetime-local" required initial={shown} />}
        yes="Set the date"
        harmless
        // The field has no seconds, so sending it back unchanged would move the deadline.
        action={async (form) => textIn(form, "at") === shown || freeze({ at: dateIn(form, "at") })}
      />
      <AskButton
        label="Freeze now"
        title="Freeze the entries now?"
        body={`The final takes each author’s version as it is now${freezeAt ? `, and not as on ${date(freezeAt)}` : ""}.`}
        yes="Freeze"
        harmless={!freezeAt}
        action={() => freeze({})}
      />
      {freezeAt > 0 && (
        <AskButton
          label="Thaw"
          title="Take the date away?"
          body="No version is frozen until you set a date again."
          action={() => freeze({ thaw: true })}
        />
      )}
    </>
  );
}

function ReplayForfeits({ final: { number, tournament } }: { final: Final }): JSX.Element | null {
  const names = (tournament?.standings ?? [])
    .filter((line) => line.forfeits > 0 && !line.withdrawn && !line.disqualified)
    .map((line) => line.player?.name ?? "");
  if (names.length === 0) return null;
  return (
    <AskButton
      label="Play forfeits again"
      title="Play a program’s forfeits again?"
      body={
        <>
          <p>
            This is for the pairs that it lost because it no longer built. Mend the workers first, or it forfeits them
            again. What it lost by a crash or on time stays lost.
          </p>
          <Choice label="Whose" name="author" initial={names[0] ?? ""} options={names.map((name) => [name, name])} />
        </>
      }
      yes="Play them again"
      harmless
      action={async (form) => {
        const author = textIn(form, "author");
        await session.ask({ case: "replayForfeits", value: { number, author } }, "finalStandings");
        tell(`The forfeits of ${author} are played again.`);
      }}
    />
  );
}

function Tools({ final }: { final: Final }): JSX.Element | null {
  const { number, tournament } = final;
  if (!tournament) return null;
  return (
    <>
      <a class="button" href={`/console?tournaments=${tournament.tournamentId}`}>
        Withdraw, disqualify or annul
      </a>
      <ReplayForfeits final={final} />
      <CsvButton
        label="Download the standings"
        name={`final-${number}`}
        subject={{ case: "standings", value: tournament }}
      />
    </>
  );
}

export function Finals({ ladder, frozen }: { ladder: Ladder; frozen: boolean }): JSX.Element {
  const { finals, freezeAt } = ladder;
  const running = useFresh(async () => finals > 0 && isRunning(await getFinal(0)), refreshMs, finals).value;
  return (
    <div class="stack">
      <Card title="Deadline and start">
        <p>
          {freezeAt
            ? `Entries ${frozen ? "were" : "will be"} frozen on ${date(freezeAt)}. The ladder itself goes on.`
            : "Freeze the entries first: the final takes each author’s version as it was at that moment."}
        </p>
        <div class="buttons">
          {running ? (
            <StopFinal action={() => session.ask({ case: "stopFinal", value: {} }, "finalStandings")} />
          ) : frozen ? (
            <button class="primary" onClick={askToStart}>
              {finals ? "Start another final" : "Start the final"}
            </button>
          ) : (
            <AskButton label="Plan the final" title="A final of today’s versions" body={<PlanFields />} />
          )}
          <DeadlineButtons freezeAt={freezeAt} />
        </div>
      </Card>
      {finals > 0 && <FinalCard finals={finals} tools={(final) => <Tools final={final} />} />}
    </div>
  );
}
