// The daily deal: its card in the lobby, its streak, and a result to share.
import type { JSX } from "preact";
import { useAnswer, useTitle } from "../hooks";
import { session } from "../net/session";
import { pageUrl } from "../prefix";
import { daily, playDaily, secondsPerDay } from "../state/daily";
import { count } from "../text";
import { CopyButton } from "./common";

function streaks(): string {
  const { streak = 0, winningStreak = 0 } = daily.value ?? {};
  if (streak === 0) return "";
  return `Streak: ${count(streak, "day")}${winningStreak > 1 ? `, ${winningStreak} wins in a row` : ""}`;
}

function timeToNext(endsAt: number): string {
  const minutes = Math.max(Math.ceil((endsAt - Date.now()) / 60_000), 1);
  return minutes < 60 ? count(minutes, "minute") : count(Math.round(minutes / 60), "hour");
}

/** Today's finished try. What it shares says which moves gave nothing away, and names no letter or word. */
export function DailyResult({ matchId }: { matchId: number }): JSX.Element | null {
  const ask = () => session.ask({ case: "getAnalysis", value: { matchId } }, "analysis");
  const { value, problem } = useAnswer(ask, matchId);
  const today = daily.value;
  if (today?.matchId !== matchId || !today.finished || !(value ?? problem)) return null;
  const best = (value?.plies ?? []).filter(({ ply }) => ply % 2 === 0).map(({ givenAway }) => givenAway === 0n);
  const text = [
    `Letterpile daily ${new Date(today.day * secondsPerDay * 1000).toISOString().slice(0, 10)}`,
    `${best.map((right) => (right ? "🟩" : "⬛")).join("")} ${today.won ? "Won!" : "Not this time."}`.trim(),
    streaks(),
    `${pageUrl}/`,
  ].join("\n");
  return (
    <div class="buttons daily-result">
      <span class="grow">
        <span class="squares" role="img" aria-label={`${best.filter(Boolean).length} of ${best.length} best moves`}>
          {best.map((right, move) => (
            <i key={move} class={right ? "on" : undefined} />
          ))}
        </span>
        <small>{streaks()}</small>
        <small>Next deal in {timeToNext(today.endsAt)}</small>
      </span>
      <CopyButton text={text} label="Share" look="plain" />
    </div>
  );
}

export function DailyCard(): JSX.Element {
  const { matchId = 0, finished, won } = daily.value ?? {};
  const date = daily.value && new Date(daily.value.day * secondsPerDay * 1000);
  const invitation = matchId ? "Your try is waiting." : "One try to find the win against the perfect bot.";
  return (
    <section class="card daily" aria-labelledby="daily">
      <div class="row">
        <span class="tile" aria-hidden="true">
          {date?.getUTCDate()}
        </span>
        <div class="grow">
          <h2 id="daily">Daily deal</h2>
          <small>{finished ? (won ? "You beat the perfect bot." : "The perfect bot held out.") : invitation}</small>
          {!finished && <small>{streaks()}</small>}
        </div>
        {finished ? (
          <a class="button" href={`/review/${matchId}`}>
            Review<span class="sr"> the daily deal</span>
          </a>
        ) : (
          <button class="primary" onClick={playDaily}>
            {matchId ? "Resume" : "Play"}
            <span class="sr"> the daily deal</span>
          </button>
        )}
      </div>
      {finished && <DailyResult matchId={matchId} />}
    </section>
  );
}

/** Stands in for someone else's try at today's deal. */
export function Spoiler(): JSX.Element {
  useTitle("Daily deal");
  return (
    <div class="narrow stack">
      <h1>No spoilers</h1>
      <p>This is a game on today’s daily deal. You can see it once you have played yours.</p>
      <DailyCard />
    </div>
  );
}
