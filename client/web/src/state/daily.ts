// How this person stands with today's daily deal, and which matches would spoil it for them.
import { effect, signal } from "@preact/signals";
import type { Daily } from "@proto/daily_pb";
import { MatchPurpose, type Match, type MatchSummary, type Player } from "@proto/match_pb";
import { session } from "../net/session";
import { asPlayer, ownName } from "./account";
import { act } from "./actions";
import { enter, playedHere } from "./matches";
import { complain } from "./notices";

export const secondsPerDay = 86_400;

export const daily = signal<Daily & { endsAt: number }>();

function take(reply: Daily): void {
  daily.value = { ...reply, endsAt: Date.now() + reply.secondsLeft * 1000 };
}

function refresh(): void {
  session.ask({ case: "getDaily", value: {} }, "daily").then(take, complain);
}

effect(() => {
  const midnight = daily.value && setTimeout(refresh, daily.value.endsAt - Date.now());
  return () => clearTimeout(midnight);
});

/** Begins today's try, or goes back to it. */
export function playDaily(): void {
  const play = async (): Promise<void> => {
    const reply = await act("Dealing", { case: "playDaily", value: {} });
    if (reply?.case !== "daily") return;
    take(reply.value);
    enter(reply.value.matchId);
  };
  asPlayer(() => void play());
}

export const isDaily = (match: Match): boolean => match.origin?.purpose === MatchPurpose.DAILY;

/** The day whose deal a try is on. */
export const dayOf = ({ startedAt }: { startedAt: number }): number => Math.floor(startedAt / secondsPerDay);

/** Whether we have yet to finish our try at the deal of the day on which this match of others began. */
function spoils(startedAt: number, players: (Player | undefined)[]): boolean {
  const [today, day] = [daily.value, dayOf({ startedAt })];
  const trying = playedHere.value.some(({ terms }) => isDaily(terms) && dayOf(terms) === day);
  const unplayed = !today || trying || (!today.finished && day >= today.day);
  return unplayed && players.every((player) => player?.name !== ownName());
}

export const isSpoiler = ({ daily, dailyAgain, startedAt, first, second }: MatchSummary): boolean =>
  !!(daily ?? dailyAgain) && spoils(startedAt, [first, second]);

export const spoilsDaily = (match: Match): boolean =>
  (isDaily(match) || match.origin?.purpose === MatchPurpose.DAILY_AGAIN) &&
  spoils(match.startedAt, [match.first?.player, match.second?.player]);

session.listen({
  welcomed: refresh,
  event(event) {
    // Any match may be a try, since that of an earlier day can still be live.
    if (event.case === "matchEnded" && ownName() !== undefined) refresh();
  },
});
