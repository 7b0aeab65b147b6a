// What a test run came to: the reason for a fault first, then both games or the marks.
import { EndReason } from "@proto/match_pb";
import type { TestGame, TestRun } from "@proto/test_run_pb";
import type { JSX } from "preact";
import { classes } from "../parts/common";
import { capital, scoredHeadline, sentence } from "../text";
import { MistakeView } from "./mistake";
import { LosingMove, MoveLog, nameAt } from "./move_log";
import { Output, Reason, type Sources } from "./output";

const endedInOwnFault = ({ match }: TestGame): boolean =>
  match?.outcome?.reason !== EndReason.FINISHED && match?.outcome?.winner !== match?.yourSeat;

function Game({
  game,
  number,
  open,
  edited,
}: Sources & { game: TestGame; number: number; open: boolean }): JSX.Element | null {
  const { match, log, analysis } = game;
  if (!match?.outcome || !log) return null;
  const { outcome } = match;
  const total = log.turns.reduce((sum, { cpuMs }) => sum + cpuMs, 0);
  return (
    <details class="test-game" open={open}>
      <summary>
        Game {number}: {scoredHeadline(outcome, [nameAt(match, 0), nameAt(match, 1)])}
      </summary>
      <p class="note">
        {outcome.detail && sentence(outcome.detail)} Your program used {total.toLocaleString("en")} ms in all.
      </p>
      {analysis && outcome.reason === EndReason.FINISHED && <LosingMove match={match} analysis={analysis} />}
      <div class="log-window" role="group" aria-label={`The moves of game ${number}`} tabIndex={0}>
        <MoveLog match={match} log={log} analysis={analysis} sourcesAt={() => ({ edited })} />
      </div>
    </details>
  );
}

export function TestResult(props: {
  run: TestRun;
  /** Set if it was the editor's code that ran. */
  edited: Sources["edited"];
  onSameDeal: (seed: string) => void;
  onHandIn: () => void;
}): JSX.Element {
  const { run, edited } = props;
  const { marks, games, seed } = run;
  const built = !!marks || games.length > 0;
  const lastWords = games.find(endedInOwnFault)?.log?.turns.at(-1)?.errors;
  return (
    <section class={classes({ card: true, verdict: true, good: !run.fault, bad: run.fault })} aria-label="Test result">
      <p>
        <b role="status">{run.verdict}</b> Nothing was handed in.
      </p>
      {!built && <Reason text={run.buildLog} edited={edited} />}
      {built && run.fault && <p class="problem reason">{capital(run.fault)}.</p>}
      {lastWords && <Output label="Its standard error in that turn" text={lastWords} edited={edited} />}
      {run.buildLog && <Output label="What the compiler said" text={run.buildLog} edited={edited} />}
      {edited && games.length > 0 && seed !== undefined && (
        <button onClick={() => props.onSameDeal(String(seed))}>Test again on this deal</button>
      )}
      {!edited && built && <button onClick={props.onHandIn}>Hand in these files</button>}
      {games.map((game, index) => (
        <Game key={index} game={game} number={index + 1} open={index === 0 && !run.fault} edited={edited} />
      ))}
      {marks?.mistake && <MistakeView mistake={marks.mistake} />}
      {marks && (
        <details open={!marks.mistake || marks.faults > 0}>
          <summary>The whole report</summary>
          <Output label="The report" text={marks.report} edited={edited} />
        </details>
      )}
    </section>
  );
}
