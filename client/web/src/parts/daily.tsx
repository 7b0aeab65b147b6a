// The daily deal: its card in the lobby, its streak, and a result to share.
import type { JSX } from "preact";
import { useReply, useTitle } from "../hooks";
import { daily, playDaily, secondsPerDay } from "../state/daily";
import { sharedUrl } from "../state/links";
import { count } from "../text";
import { CopyButton } from "./common";

const dateOf = (day: number): Date => new Date(day * secondsPerDay * 1000);

/** Such as "Daily deal, 2 Jan 2027". */
export const dailyName = (day: number): string =>
  `Daily deal, ${dateOf(day).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" })}`;

function streaks(): string {
  const { streak = 0, winningStreak = 0 } = daily.value ?? {};
  if (streak === 0) return "";
  return `Streak: ${count(streak, "day")}${winningStreak > 1 ? `, ${winningStreak} wins in a row` : ""}`;
}

function timeToNext(endsAt: number): string {
  const minutes = Math.max(Math.ceil((endsAt - Date.now()) / 60_000), 1);
  return minutes < 60 ? count(minutes, "minute") : count(Math.round(minutes / 60), "hour");
}

/** A finished try. What it shares says which moves gave nothing away, and names no letter or word. */
export function DailyResult({ matchId, day, won }: { matchId: number; day: number; won: boolean }): JSX.Element | null {
  const { value, problem } = useReply({ case: "getAnalysis", value: { matchId } }, "analysis");
  const today = daily.value;
  if (!today || !(value ?? problem)) return null;
  const streak = day + 1 >= today.day ? streaks() : "";
  const best = (value?.plies ?? []).filter(({ ply }) => ply % 2 === 0).map(({ givenAway }) => givenAway === 0n);
  const text = [
    `Letterpile daily ${dateOf(day).toISOString().slice(0, 10)}`,
    `${best.map((right) => (right ? "🟩" : "⬛")).join("")} ${won ? "Won!" : "Not this time."}`.trim(),
    streak,
    `${sharedUrl.value}/`,
  ]
    .filter(Boolean)
    .join("\n");
  return (
    <div class="buttons daily-result">
      <span class="grow">
        <span class="squares" role="img" aria-label={`${best.filter(Boolean).length} of ${best.length} best moves`}>
          {best.map((right, move) => (
            <i key={move} class={right ? "on" : undefined} />
          ))}
        </span>
        <small>{dailyName(day)}</small>
        <small>{streak}</small>
        <small>{today.finished ? `Next deal in ${timeToNext(today.endsAt)}` : "Today’s deal is waiting."}</small>
      </span>
      <CopyButton text={text} label="Share" look="plain" />
    </div>
  );
}

export function DailyCard(): JSX.Element {
  const { day = 0, matchId = 0, finished, won = false } = daily.value ?? {};
  const invitation = matchId ? "Your try is waiting." : "One try to find the win against the perfect bot.";
  return (
    <section class="card daily" aria-labelledby="daily">
      <div class="row">
        <span class="tile" aria-hidden="true">
          {day > 0 && dateOf(day).getUTCDate()}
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
      {finished && <DailyResult key={matchId} matchId={matchId} day={day} won={won} />}
    </section>
  );
}

/** Stands in for someone else's game on the daily deal. */
export function Spoiler(): JSX.Element {
  useTitle("Daily deal");
  return (
    <div class="narrow stack">
      <h1>No spoilers</h1>
      <p>This is a game on the daily deal. You can see it once you have played yours.</p>
      <DailyCard />
    </div>
  );
}
