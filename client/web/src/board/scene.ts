// A match at one ply, as its reader sees it.
import { useLayoutEffect, useMemo } from "preact/hooks";
import { pointsOf, spell, standingOf, wordCountOf, type Standing } from "../dictionary";
import { moverAt, positionAfter, type Position, type Seat } from "../rules";
import { ownSeat, view, matches, viewed, type MatchState } from "../state/matches";
import { count, signed } from "../text";

export interface Scene {
  match: MatchState;
  position: Position;
  ply: number;
  /** The reader's seat, if they play. */
  you: Seat | undefined;
  /** The seat drawn at the bottom. */
  near: Seat;
  /** Waits for a large dictionary. */
  words: Standing | undefined;
}

/** Follows a match while the calling view is shown. */
export function useMatch(id: number): { match?: MatchState; problem?: string } {
  useLayoutEffect(() => view(id), [id]);
  const problem = viewed.value?.id === id ? viewed.value.problem : undefined;
  return problem ? { problem } : { match: matches.get(id) };
}

export function useScene(match: MatchState, moves: number[], you = ownSeat(match)): Scene {
  const { dictionary } = match;
  const size = match.pile.length;
  const line = moves.join();
  const state = useMemo(() => {
    const position = positionAfter(size, line ? line.split(",").map(Number) : []);
    return { position, words: dictionary && standingOf(position, dictionary) };
  }, [size, dictionary, line]);
  return { match, ply: moves.length, you, near: you ?? 0, ...state };
}

export const sideOf = (scene: Scene, seat: Seat): string => (seat === scene.near ? "near" : "far");
export const nameOf = (scene: Scene, seat: Seat): string => (seat === scene.you ? "You" : scene.match.names[seat]);

/** Whether a pile has digits or both cases, so that I, l and 1 need telling apart. */
export function isMixed(pile: string[]): boolean {
  const text = pile.join("");
  return /\d/.test(text) || (/\p{Ll}/u.test(text) && /\p{Lu}/u.test(text));
}

const wordsNamed = 3;

export function describeLastMove(scene: Scene): string {
  const letter = scene.position.moves.at(-1);
  if (letter === undefined) return "";
  const seat = moverAt(scene.ply - 1);
  const took = `${nameOf(scene, seat)} took ${scene.match.pile[letter] ?? ""}`;
  const made = scene.words?.made[seat].filter(({ needs }) => needs.includes(letter)) ?? [];
  if (made.length === 0) return `${took}.`;
  const words = wordCountOf(made);
  const named = words > wordsNamed ? count(words, "word") : spell(made, wordsNamed);
  return `${took} and made ${named} (${signed(pointsOf(made))}).`;
}
