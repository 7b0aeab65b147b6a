// The matches that this tab plays or looks at, kept up to date from snapshots and events.
import { computed, signal } from "@preact/signals";
import type { OtherRenamed, Renamed } from "@proto/accounts_pb";
import type { Deal } from "@proto/deal_pb";
import { EndReason, MatchPurpose, type Match, type Moved, type Outcome, type Side } from "@proto/match_pb";
import { DictionaryBuilder, type Dictionary } from "../dictionary";
import { errorOf, session } from "../net/session";
import { moverAt, seats, type BySeat, type Seat } from "../rules";
import { resultNews, seatFromWire } from "../text";
import { account, ownName } from "./account";
import { act } from "./actions";
import { complain, explain, tell } from "./notices";
import { go, route } from "./router";
import { SignalMap } from "./signal_map";
import { isCountingDown } from "./tournament";

export interface MatchState {
  id: number;
  /** For what never changes: the players and the terms. */
  terms: Match;
  names: BySeat<string>;
  pile: string[];
  /** Not set while a large dictionary is on its way. */
  dictionary?: Dictionary;
  moves: number[];
  /** By ply, the mover's time left after that move, where it is known. */
  moveClocks: (number | undefined)[];
  /** Our move, from when it is chosen until the server has answered. */
  sent?: { ply: number; letter: number };
  clocks: BySeat<number>;
  /** Times are those of `Date.now`, which goes on while a phone sleeps. */
  clocksAt: number;
  firstMoveBy?: number;
  /** Set while the server is out of reach or overdue. Nobody then knows if a clock runs, or if `sent` has arrived. */
  unheard?: boolean;
  /** `stopped` says that the server does not charge this player until they are back. */
  away: BySeat<{ until?: number; stopped?: boolean } | undefined>;
  outcome?: Outcome;
}

export const matches = new SignalMap<number, MatchState>();
/** The match on the screen, and why it cannot be shown. */
export const viewed = signal<{ id: number; problem?: string }>();

/** How long the server may take over a move or an empty clock before the board says that it has not answered. */
const overdueMs = 3000;

const dictionaries = new Map<string, Promise<Dictionary>>();
/** A tab that opens on the lobby goes back to the match in progress. */
let returning = route.value.view === "lobby";

/** How many words of the dictionary that is on its way have come. */
export const wordsLoaded = signal(0);

/** Whether a match of ours began during this connection. */
export const isNew = (id: number): boolean => !session.welcome?.matchIds.includes(id);
export const ownSeat = (match: MatchState): Seat | undefined => seats.find((seat) => match.names[seat] === ownName());
export const isOwnLive = (match: MatchState): boolean => !match.outcome && ownSeat(match) !== undefined;

/** The live matches that this tab plays. */
export const playedHere = computed(() => (account.playing.value ? matches.all.filter(isOwnLive) : []));

/** The match whose board the address shows. */
export const onBoard = computed(() => (route.value.view === "match" ? matches.get(route.value.id) : undefined));

export function isTicking(match: MatchState, seat: Seat): boolean {
  const ply = match.moves.length;
  if (match.outcome || match.unheard || match.away[seat]?.stopped) return false;
  return moverAt(ply) === seat && ply >= match.terms.openingPlies + 2;
}

export const timeLeft = (match: MatchState, seat: Seat): number =>
  Math.max(0, match.clocks[seat] - (isTicking(match, seat) ? Date.now() - match.clocksAt : 0));

/** The letter that we have chosen and the server has yet to confirm. */
export const unconfirmed = ({ sent, moves, outcome }: MatchState): number | undefined =>
  sent?.ply === moves.length && !outcome ? sent.letter : undefined;

/** The clocks as they stand now, for a change of which of them runs. */
const settledClocks = (match: MatchState): Pick<MatchState, "clocks" | "clocksAt"> => ({
  clocks: [timeLeft(match, 0), timeLeft(match, 1)],
  clocksAt: Date.now(),
});

const withSeat = <T>(pair: BySeat<T>, seat: Seat, value: T): BySeat<T> =>
  seat === 0 ? [value, pair[1]] : [pair[0], value];

function markUnheard(match: MatchState): void {
  matches.update(match.id, { ...settledClocks(match), unheard: true });
}

/** For when the server owes a match a move or an end. A server can fall silent without closing the connection. */
export function expectNews(id: number): void {
  const moves = matches.get(id)?.moves;
  setTimeout(() => {
    const match = matches.get(id);
    if (!match || match.moves !== moves || match.outcome) return;
    if (unconfirmed(match) === undefined && timeLeft(match, moverAt(moves.length)) > 0) return;
    markUnheard(match);
    void watch(id);
  }, overdueMs);
}

async function fetchDictionary({ pile, dictionaryHash, wordCount }: Deal): Promise<Dictionary> {
  const builder = new DictionaryBuilder(Array.from(pile));
  while (builder.entries.length < wordCount) {
    const offset = (wordsLoaded.value = builder.entries.length);
    const page = await session.ask({ case: "getWords", value: { dictionaryHash, offset } }, "words");
    if (page.words.length === 0) throw new Error("the server sent only part of the word list; reload to ask again");
    builder.add(page.words);
  }
  return builder.finish();
}

async function loadDictionary(id: number, deal: Deal): Promise<void> {
  const key = deal.dictionaryHash + deal.pile;
  const coming = dictionaries.get(key) ?? fetchDictionary(deal);
  // Only the latest is kept: a rematch needs it again, and each may be megabytes.
  dictionaries.clear();
  dictionaries.set(key, coming);
  try {
    matches.update(id, { dictionary: await coming });
  } catch (problem) {
    dictionaries.delete(key);
    complain(problem);
  }
}

const namesOf = (first?: Side, second?: Side): BySeat<string> => [
  first?.player?.name ?? "",
  second?.player?.name ?? "",
];

function takeSnapshot(snapshot: Match): void {
  const { matchId: id, deal, first, second } = snapshot;
  if (!deal || !first || !second) return;
  const pile = Array.from(deal.pile);
  const before = matches.get(id);
  const known = before?.terms.deal?.pile === deal.pile ? before : undefined;
  const moves = Array.from(snapshot.moves, (letter) => pile.indexOf(letter));
  // Someone who went missing during a break has most likely not come back from a restart, and is not charged yet.
  const absence = (seat: Seat) =>
    known?.unheard ? { stopped: true } : (known?.away[seat] ?? { stopped: snapshot.hints });
  const match: MatchState = {
    id,
    terms: snapshot,
    names: namesOf(first, second),
    pile,
    dictionary:
      known?.dictionary ?? (deal.dictionaryHash ? undefined : new DictionaryBuilder(pile).add(deal.words).finish()),
    moves,
    moveClocks: moves.map((_, ply) => snapshot.moveClocksMs[ply - moves.length + snapshot.moveClocksMs.length]),
    sent: known?.sent,
    clocks: [first.clockMs, second.clockMs],
    clocksAt: Date.now(),
    away: [first.away ? absence(0) : undefined, second.away ? absence(1) : undefined],
    outcome: snapshot.outcome,
  };
  if (known?.moves.length === match.moves.length) match.firstMoveBy = known.firstMoveBy;
  matches.set(id, match);
  if (!match.dictionary) void loadDictionary(id, deal);
}

async function watch(id: number): Promise<void> {
  const reply = await session.request({ case: "watch", value: { matchId: id } });
  if (viewed.value?.id !== id) return;
  viewed.value = { id, problem: reply.case === "match" ? undefined : explain(errorOf(reply)) };
  if (reply.case === "match") takeSnapshot(reply.value);
}

/** Follows a match for as long as it is on the screen. Returns how to stop. */
export function view(id: number): () => void {
  viewed.value = { id };
  if (!matches.get(id) && session.state === "online") void watch(id);
  return () => {
    if (viewed.value?.id === id) viewed.value = undefined;
    const match = matches.get(id);
    if (match && isOwnLive(match) && account.playing.value) return;
    if (!match?.outcome) void session.request({ case: "unwatch", value: { matchId: id } });
    if (!match?.outcome || !("id" in route.value) || route.value.id !== id) matches.delete(id);
  };
}

export async function move(match: MatchState, letter: number): Promise<void> {
  const { id } = match;
  const ply = match.moves.length;
  matches.update(id, { sent: { ply, letter } });
  expectNews(id);
  const reply = await session.request({ case: "move", value: { matchId: id, ply, letter: match.pile[letter] } });
  if (reply.case !== "error") return;
  matches.update(id, { sent: undefined });
  if (reply.value.match) takeSnapshot(reply.value.match);
  complain(errorOf(reply));
}

export function resign(match: MatchState): void {
  void act("Resigning", { case: "resign", value: { matchId: match.id } });
}

function takeMove(match: MatchState, moved: Moved): void {
  if (moved.ply > match.moves.length) void watch(match.id);
  if (moved.ply !== match.moves.length) return;
  matches.update(match.id, {
    moves: [...match.moves, match.pile.indexOf(moved.letter)],
    moveClocks: [...match.moveClocks, moved.clockMs],
    clocks: withSeat(match.clocks, moverAt(moved.ply), moved.clockMs),
    clocksAt: Date.now(),
    unheard: false,
    firstMoveBy: undefined,
  });
}

function tellResult(match: MatchState): void {
  const you = ownSeat(match);
  if (match.outcome && you !== undefined) tell(resultNews(match.id, match.outcome, match.names, you));
}

/** A game against a house bot with no rating or standing at stake. */
export const canWait = (match: MatchState | undefined): boolean =>
  match !== undefined && (match.terms.hints || match.terms.origin?.purpose === MatchPurpose.DAILY);

/** Shows a match of ours that has just begun, unless one that is as pressing is being played on the screen. */
export function enter(id: number): void {
  const current = onBoard.value;
  const busy = current && isOwnLive(current) && (!canWait(current) || canWait(matches.get(id)));
  if (busy || current?.id === id) return;
  // Without a countdown, a tournament's next match comes before the last one's result can be read.
  if (current?.terms.tournamentId && !isCountingDown()) tellResult(current);
  go(`/match/${id}`, route.value.view === "invite" ? "replace" : "push");
}

function followRename({ oldName, player }: Renamed | OtherRenamed): void {
  const name = player?.name ?? oldName;
  const renamed = (side?: Side) =>
    side?.player?.name === oldName ? { ...side, player: { ...side.player, name } } : side;
  for (const { id, terms } of matches.all) {
    const [first, second] = [renamed(terms.first), renamed(terms.second)];
    matches.update(id, { terms: { ...terms, first, second }, names: namesOf(first, second) });
  }
}

session.listen({
  welcomed({ matchIds }) {
    const shown = viewed.value?.id;
    for (const { id } of matches.all) if (id !== shown) matches.delete(id);
    // Only the connection that plays is sent its matches unasked.
    if (shown && !(account.playing.value && matchIds.includes(shown))) void watch(shown);
    if (returning && matchIds.length > 0 && route.value.view === "lobby") enter(Math.max(...matchIds));
    returning = false;
  },

  lost() {
    matches.all.forEach(markUnheard);
  },

  event(event) {
    if (event.case === "match") {
      takeSnapshot(event.value);
      if (isNew(event.value.matchId)) enter(event.value.matchId);
      return;
    }
    if (event.case === "renamed" || event.case === "otherRenamed") return followRename(event.value);
    const match = event.value && "matchId" in event.value ? matches.get(event.value.matchId) : undefined;
    if (!match) return;
    if (event.case === "moved") {
      takeMove(match, event.value);
    } else if (event.case === "yourTurn") {
      const { firstMoveMs } = event.value;
      matches.update(match.id, { firstMoveBy: firstMoveMs ? Date.now() + firstMoveMs : undefined });
    } else if (event.case === "presence") {
      const seat = seatFromWire(event.value.seat);
      if (seat === undefined) return;
      const { away, graceMs } = event.value;
      const absence = away ? { until: Date.now() + graceMs, stopped: match.terms.hints } : undefined;
      matches.update(match.id, { ...settledClocks(match), away: withSeat(match.away, seat, absence) });
      // Only the server knows how much the absence cost.
      if (!away && match.id === viewed.value?.id) void watch(match.id);
    } else if (event.case === "matchEnded") {
      const { outcome } = event.value;
      const ended = { ...match, ...settledClocks(match), outcome, sent: undefined };
      if (outcome?.reason === EndReason.TIMEOUT) ended.clocks = withSeat(ended.clocks, moverAt(match.moves.length), 0);
      if (match.id === viewed.value?.id) return matches.set(match.id, ended);
      tellResult(ended);
      matches.delete(match.id);
    }
  },
});
