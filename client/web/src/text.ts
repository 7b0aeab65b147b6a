// Numbers, times and terms as people read them.
import { DealKind, Seat as WireSeat, type DealSpec, type TimeControl } from "@proto/deal_pb";
import type { Offer } from "@proto/lobby_pb";
import { EndReason, type Outcome, type Player, type Tally } from "@proto/match_pb";
import { other, type BySeat, type Seat } from "./rules";

/** A message of the server's, with a capital and a full stop. `name` is one that it may start with, kept as it is. */
export function sentence(message: string, name?: string): string {
  const text = message.replace("--kind random", "a random deal");
  const common = /^(a|an|the|this|that|there|it|you|your|no|nobody|names|hints|match|tournament|too|only|entries) /;
  const start = common.test(text) && !(name && text.startsWith(`${name} `));
  return (start ? capital(text) : text) + (/[.!?]$/.test(text) ? "" : ".");
}

export const count = (n: number, noun: string, plural = `${noun}s`): string =>
  `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
export const number = (n: number | bigint): string => String(n).replace("-", "−");
export const signed = (n: number | bigint): string => (n > 0 ? `+${n}` : number(n));
export const record = (games: { wins: number; draws: number; losses: number } | undefined): string =>
  `${games?.wins ?? 0}–${games?.draws ?? 0}–${games?.losses ?? 0}`;
export const scoreline = (a: number | bigint, b: number | bigint): string =>
  `${number(a)}${a < 0 || b < 0 ? " to " : "–"}${number(b)}`;

/** A player's rating: the contest rating, where that is at stake. */
export function rating(player: Player): string {
  const shown = player.contest ?? player;
  return `${shown.rating}${shown.provisional ? "?" : ""}`;
}

export const ratingChange = (tally: Tally | undefined): number =>
  tally?.contestRatingChange ?? tally?.ratingChange ?? 0;
/** `player` is either of those in the match. */
export const stakes = (rated: boolean, player: Player | undefined): string =>
  !rated ? "casual" : player?.contest ? "contest-rated" : "rated";

export function duration(ms: number): string {
  const seconds = Math.ceil(Math.max(ms, 0) / 1000);
  const two = (n: number): string => String(n % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`}:${two(seconds)}`;
}

export function clockName(control: Pick<TimeControl, "baseMs" | "incrementMs"> | undefined): string {
  if (!control?.baseMs) return "no clock";
  const base = control.baseMs % 60_000 === 0 ? `${control.baseMs / 60_000} min` : `${control.baseMs / 1000} s`;
  return (control.incrementMs ? `${base} + ${control.incrementMs / 1000} s` : base).replaceAll(" ", "\u00a0");
}

export const date = (seconds: number): string =>
  new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const seatFromWire = (seat: WireSeat | undefined): Seat | undefined =>
  seat === WireSeat.FIRST ? 0 : seat === WireSeat.SECOND ? 1 : undefined;
export const seatToWire = (seat: Seat): WireSeat => (seat === 0 ? WireSeat.FIRST : WireSeat.SECOND);

/** Those of some facts that are set, with dots between them. */
export const dotted = (facts: unknown[]): string => facts.filter(Boolean).join(" · ");

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The kind that is dealt. Unless one is asked for, it is fair at the sizes that engine/dealer/dealer.cpp judges. */
export function kindOf({ kind, letters, words, allWords }: DealSpec): DealKind {
  const within = (size: number, least: number, most: number): boolean => size === 0 || (size >= least && size <= most);
  return kind || (!allWords && within(letters, 8, 26) && within(words, 10, 100) ? DealKind.FAIR : DealKind.RANDOM);
}

/** What an offer proposes, for whoever might take it or, with `own`, for its maker. */
export function offerTerms(offer: Offer, own = false): string {
  const maker = own ? "you" : (offer.from?.name ?? "");
  const seat = seatFromWire(offer.seat);
  const favoured = seatFromWire(offer.favoured);
  const { spec, rematchOf } = offer;
  const kinds: Partial<Record<DealKind, string>> = {
    [DealKind.WINNABLE]: `a winnable deal that favours ${maker}`,
    [DealKind.RANDOM]: "a random deal",
    [DealKind.CONTEST]: "a contest deal of invented words",
  };
  return dotted([
    // The server names no list for its built-in one.
    spec?.dictionary && spec.kind !== DealKind.CONTEST && `${capital(spec.dictionary)} word list`,
    `${count(offer.letters, "letter")}, ${count(offer.words, "word")}`,
    clockName(offer.timeControl),
    stakes(offer.rated, offer.from),
    spec && kinds[kindOf(spec)],
    // Whoever chooses the seed can have studied the deal, just as if it were their own.
    rematchOf ? `the deal of match ${rematchOf}` : (!spec || spec.seed !== undefined) && `a deal chosen by ${maker}`,
    seat !== undefined && ((seat === 0) === own ? "you move first" : "you move second"),
    seat !== undefined &&
      favoured !== undefined &&
      ((seat === favoured) === own ? "you have a forced win" : "your opponent has a forced win"),
  ]);
}

/** How a match of the reader's ended, for when it is not on the screen. */
export function resultNews(id: number, outcome: Outcome, names: BySeat<string>, you: Seat): string {
  const { headline, reason } = verdict(outcome, names, you);
  const scores = [outcome.first?.score ?? 0n, outcome.second?.score ?? 0n] as const;
  const opponent = names[other(you)];
  const start = `Match ${id} against ${opponent}`;
  if (outcome.reason === EndReason.FINISHED) return `${start}: ${scoredHeadline(outcome, names, you)}.`;
  if (outcome.reason === EndReason.ABORTED) return `${start}: ${headline}.`;
  // The winner may have been behind, so each score is given its owner.
  const score = `you ${number(scores[you])}, ${opponent} ${number(scores[other(you)])}`;
  return `${start}: ${headline}. ${reason} Score: ${score}.`;
}

/** Who won, with the scores if they decided it, the higher first. */
export function scoredHeadline(outcome: Outcome, names: BySeat<string>, you?: Seat): string {
  const { headline } = verdict(outcome, names, you);
  if (outcome.reason !== EndReason.FINISHED) return headline;
  const [a, b] = [outcome.first?.score ?? 0n, outcome.second?.score ?? 0n];
  return `${headline}, ${a >= b ? scoreline(a, b) : scoreline(b, a)}`;
}

/** Who won, and why if the scores did not decide. `you` is the reader's seat. */
export function verdict(outcome: Outcome, names: BySeat<string>, you?: Seat): { headline: string; reason: string } {
  const winner = seatFromWire(outcome.winner);
  if (winner === undefined) {
    return { headline: outcome.reason === EndReason.FINISHED ? "A draw" : "Called off", reason: "" };
  }
  const loser = other(winner) === you ? "You" : names[other(winner)];
  const reasons: Partial<Record<EndReason, string>> = {
    [EndReason.RESIGNED]: `${loser} resigned.`,
    [EndReason.TIMEOUT]: `${loser} ran out of time.`,
    [EndReason.ABANDONED]: `${loser} left the match.`,
    [EndReason.FORFEITED]: `${loser} forfeited.`,
  };
  return { headline: `${winner === you ? "You" : names[winner]} won`, reason: reasons[outcome.reason] ?? "" };
}
