// How this person stands with today's daily deal, and which matches would spoil it for them.
import { effect, signal } from "@preact/signals";
import type { Daily } from "@proto/daily_pb";
import { MatchPurpose, type Match, type MatchSummary } from "@proto/match_pb";
import { session } from "../net/session";
import { asPlayer, ownName } from "./account";
import { enter } from "./matches";
import { complain } from "./notices";

export const secondsPerDay = 86_400;

export const daily = signal<Daily & { endsAt: number }>();

async function ask(request: "getDaily" | "playDaily"): Promise<Daily> {
  const reply = await session.ask({ case: request, value: {} }, "daily");
  daily.value = { ...reply, endsAt: Date.now() + reply.secondsLeft * 1000 };
  return reply;
}

function refresh(): void {
  ask("getDaily").catch(complain);
}

effect(() => {
  const midnight = daily.value && setTimeout(refresh, daily.value.endsAt - Date.now());
  return () => clearTimeout(midnight);
});

/** Begins today's try, or goes back to it. */
export function playDaily(): void {
  asPlayer(() => void ask("playDaily").then(({ matchId }) => enter(matchId), complain));
}

export const isDaily = (match: Match): boolean => match.origin?.purpose === MatchPurpose.DAILY;

function spoils(startedAt: number, player: string | undefined): boolean {
  const today = daily.value;
  const unplayed = !today || (!today.finished && startedAt >= today.day * secondsPerDay);
  return unplayed && player !== ownName();
}

export const isSpoiler = (match: MatchSummary): boolean => !!match.daily && spoils(match.startedAt, match.first?.name);

export const spoilsDaily = (match: Match): boolean =>
  isDaily(match) && spoils(match.startedAt, match.first?.player?.name);

session.listen({
  welcomed: refresh,
  event(event) {
    if (event.case === "matchEnded" && event.value.matchId === daily.value?.matchId) refresh();
  },
});
