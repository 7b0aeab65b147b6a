// The matches that this tab plays or looks at, kept up to date from snapshots and events.
import type { Deal, Word } from "@proto/deal_pb";
import type { Match, Moved, Outcome } from "@proto/match_pb";
import { changed } from "../changes";
import { complain, explain, tell } from "../notices";
import { currentRoute, go } from "../router";
import { moverAt, seats, toEntries, type BySeat, type Entry, type Seat } from "../rules";
import { resultNews, seatFromWire } from "../text";
import { account, ownName } from "./account";
import { errorOf, session } from "./session";

export interface MatchState {
  id: number;
  /** For what never changes: the players and the terms. */
  terms: Match;
  names: BySeat<string>;
  pile: string[];
  /** Not set while a large dictionary is on its way. */
  entries?: Entry[];
  moves: number[];
  /** Our move, from when it is chosen until the server has answered. */
  sent?: { ply: number; letter: number };
  clocks: BySeat<number>;
  /** Times are those of `Date.now`, which goes on while a phone sleeps. */
  clocksAt: number;
  firstMoveBy?: number;
  away: BySeat<{ until?: number } | undefined>;
  outcome?: Outcome;
}

export const matches = new Map<number, MatchState>();
/** The match on the screen, and why it cannot be shown. */
export let viewed: { id: number; problem?: string } | undefined;

const dictionaries = new Map<string, Promise<Word[]>>();
/** The matches that were live before this connection. Any other that arrives is new. */
let resumed: number[] = [];
/** A tab that opens on the lobby goes back to the match in progress. */
let returning = currentRoute().view === "lobby";

export const isNew = (id: number): boolean => !resumed.includes(id);
export const ownSeat = (match: MatchState): Seat | undefined => seats.find((seat) => match.names[seat] === ownName());
export const isOwnLive = (match: MatchState): boolean => !match.outcome && ownSeat(match) !== undefined;

export function isTicking(match: MatchState, seat: Seat): boolean {
  const ply = match.moves.length;
  return !match.outcome && moverAt(ply) === seat && ply >= match.terms.openingPlies + 2;
}

export const timeLeft = (match: MatchState, seat: Seat): number =>
  Math.max(0, match.clocks[seat] - (isTicking(match, seat) ? Date.now() - match.clocksAt : 0));

async function fetchWords({ dictionaryHash, wordCount }: Deal): Promise<Word[]> {
  let words: Word[] = [];
  while (words.length < wordCount) {
    const page = await session.ask({ case: "getWords", value: { dictionaryHash, offset: words.length } }, "words");
    if (page.words.length === 0) throw new Error("the server sent only part of the word list; reload to ask again");
    words = words.concat(page.words);
  }
  return words;
}

async function loadEntries(id: number, deal: Deal): Promise<void> {
  const words = dictionaries.get(deal.dictionaryHash) ?? fetchWords(deal);
  // Only the latest is kept: a rematch needs it again, and each may be megabytes.
  dictionaries.clear();
  dictionaries.set(deal.dictionaryHash, words);
  try {
    const entries = toEntries(Array.from(deal.pile), await words);
    const match = matches.get(id);
    if (match) match.entries = entries;
    changed();
  } catch (problem) {
    dictionaries.delete(deal.dictionaryHash);
    complain(problem);
  }
}

function takeSnapshot(snapshot: Match): void {
  const { matchId: id, deal, first, second } = snapshot;
  if (!deal || !first || !second) return;
  const pile = Array.from(deal.pile);
  const before = matches.get(id);
  const known = before?.terms.deal?.pile === deal.pile ? before : undefined;
  const match: MatchState = {
    id,
    terms: snapshot,
    names: [first.player?.name ?? "", second.player?.name ?? ""],
    pile,
    entries: known?.entries ?? (deal.dictionaryHash ? undefined : toEntries(pile, deal.words)),
    moves: Array.from(snapshot.moves, (letter) => pile.indexOf(letter)),
    sent: known?.sent,
    clocks: [first.clockMs, second.clockMs],
    clocksAt: Date.now(),
    away: [first.away ? {} : undefined, second.away ? {} : undefined],
    outcome: snapshot.outcome,
  };
  if (known?.moves.length === match.moves.length) match.firstMoveBy = known.firstMoveBy;
  matches.set(id, match);
  if (!match.entries) void loadEntries(id, deal);
  changed();
}

async function watch(id: number): Promise<void> {
  const reply = await session.request({ case: "watch", value: { matchId: id } });
  if (viewed?.id !== id) return;
  viewed.problem = reply.case === "match" ? undefined : explain(errorOf(reply));
  if (reply.case === "match") takeSnapshot(reply.value);
  changed();
}

/** Follows a match for as long as it is on the screen. Returns how to stop. */
export function view(id: number): () => void {
  viewed = { id };
  if (!matches.has(id) && session.state === "online") void watch(id);
  return () => {
    if (viewed?.id === id) viewed = undefined;
    const match = matches.get(id);
    if (match && isOwnLive(match) && account.playing) return;
    if (!match?.outcome) void session.request({ case: "unwatch", value: { matchId: id } });
    const route = currentRoute();
    if (!match?.outcome || !("id" in route) || route.id !== id) matches.delete(id);
  };
}

export async function move(match: MatchState, letter: number): Promise<void> {
  const { id } = match;
  const ply = match.moves.length;
  match.sent = { ply, letter };
  changed();
  const reply = await session.request({ case: "move", value: { matchId: id, ply, letter: match.pile[letter] } });
  if (reply.case !== "error") return;
  const latest = matches.get(id);
  if (latest) latest.sent = undefined;
  if (reply.value.match) takeSnapshot(reply.value.match);
  complain(errorOf(reply));
}

export function resign(match: MatchState): void {
  session.ask({ case: "resign", value: { matchId: match.id } }, "ok").catch(complain);
}

function takeMove(match: MatchState, moved: Moved): void {
  if (moved.ply > match.moves.length) void watch(match.id);
  if (moved.ply !== match.moves.length) return;
  match.moves = [...match.moves, match.pile.indexOf(moved.letter)];
  match.clocks[moverAt(moved.ply)] = moved.clockMs;
  match.clocksAt = Date.now();
  match.firstMoveBy = undefined;
}

function tellResult(match: MatchState): void {
  const you = ownSeat(match);
  if (match.outcome && you !== undefined) tell(resultNews(match.id, match.outcome, match.names, you));
}

/** Shows a match of ours that has just begun, unless another is being played on the screen. */
export function enter(id: number): void {
  const route = currentRoute();
  const current = route.view === "match" ? matches.get(route.id) : undefined;
  if (current && (current.id === id || isOwnLive(current))) return;
  // A tournament's next match comes at once, before the last one's result can be read.
  if (current?.terms.tournamentId) tellResult(current);
  go(`/match/${id}`, route.view === "invite" ? "replace" : "push");
}

session.listen({
  welcomed({ matchIds }) {
    resumed = matchIds;
    for (const id of matches.keys()) if (id !== viewed?.id) matches.delete(id);
    if (viewed && !matchIds.includes(viewed.id)) void watch(viewed.id);
    if (returning && matchIds.length > 0 && currentRoute().view === "lobby") enter(Math.max(...matchIds));
    returning = false;
  },

  event(event) {
    if (event.case === "match") {
      takeSnapshot(event.value);
      if (isNew(event.value.matchId)) enter(event.value.matchId);
      return;
    }
    const match = event.value && "matchId" in event.value ? matches.get(event.value.matchId) : undefined;
    if (!match) return;
    if (event.case === "moved") {
      takeMove(match, event.value);
    } else if (event.case === "yourTurn") {
      match.firstMoveBy = event.value.firstMoveMs ? Date.now() + event.value.firstMoveMs : undefined;
    } else if (event.case === "presence") {
      const seat = seatFromWire(event.value.seat);
      if (seat !== undefined)
        match.away[seat] = event.value.away ? { until: Date.now() + event.value.graceMs } : undefined;
    } else if (event.case === "matchEnded") {
      match.clocks = [timeLeft(match, 0), timeLeft(match, 1)];
      match.outcome = event.value.outcome;
      match.sent = undefined;
      if (match.id === viewed?.id) return;
      tellResult(match);
      matches.delete(match.id);
    }
  },
});
