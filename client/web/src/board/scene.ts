// A match at one ply, as its reader sees it, and the pace at which moves appear.
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { ownSeat, view, matches, viewed, type MatchState } from "../net/matches";
import {
  moverAt,
  positionAfter,
  scoreOf,
  wordStates,
  type BySeat,
  type Position,
  type Seat,
  type WordState,
} from "../rules";

export interface Scene {
  match: MatchState;
  position: Position;
  ply: number;
  /** The reader's seat, if they play. */
  you: Seat | undefined;
  /** The seat drawn at the bottom. */
  near: Seat;
  /** These two wait for a large dictionary. */
  words: WordState[] | undefined;
  scores: BySeat<number> | undefined;
}

/** Follows a match while the calling view is shown. */
export function useMatch(id: number): { match?: MatchState; problem?: string } {
  useLayoutEffect(() => view(id), [id]);
  const problem = viewed?.id === id ? viewed.problem : undefined;
  return problem ? { problem } : { match: matches.get(id) };
}

export function useScene(match: MatchState, moves: number[]): Scene {
  const { entries } = match;
  const size = match.pile.length;
  const line = moves.join();
  const state = useMemo(() => {
    const position = positionAfter(size, line ? line.split(",").map(Number) : []);
    const scores: BySeat<number> | undefined = entries && [
      scoreOf(position, 0, entries),
      scoreOf(position, 1, entries),
    ];
    return { position, words: entries && wordStates(position, entries), scores };
  }, [size, entries, line]);
  const you = ownSeat(match);
  return { match, ply: moves.length, you, near: you ?? 0, ...state };
}

export const sideOf = (scene: Scene, seat: Seat): string => (seat === scene.near ? "near" : "far");
export const nameOf = (scene: Scene, seat: Seat): string => (seat === scene.you ? "You" : scene.match.names[seat]);

/** Whether a pile has digits or both cases, so that I, l and 1 need telling apart. */
export function isMixed(pile: string[]): boolean {
  const text = pile.join("");
  return /\d/.test(text) || (/\p{Ll}/u.test(text) && /\p{Lu}/u.test(text));
}

/**
 * The moves to show. Our own appears before the server confirms it. Others wait their turn, because a bot answers
 * faster than the eye can follow; they wait less while a clock runs, or when many are behind.
 */
export function usePacedMoves(match: MatchState): { moves: number[]; behind: boolean } {
  const all =
    match.sent?.ply === match.moves.length && !match.outcome ? [...match.moves, match.sent.letter] : match.moves;
  const [paced, setPaced] = useState(all.length);
  let shown = Math.min(paced, all.length);
  if (shown < all.length && moverAt(shown) === ownSeat(match)) shown++;

  const shownAt = useRef(0);
  useLayoutEffect(() => {
    shownAt.current = performance.now();
  }, [shown]);
  const backlog = all.length - shown;
  const pauseMs = backlog > 4 ? 150 : match.terms.timeControl?.baseMs && ownSeat(match) !== undefined ? 350 : 750;
  useEffect(() => {
    if (backlog === 0) return setPaced(shown);
    const timer = setTimeout(() => setPaced(shown + 1), shownAt.current + pauseMs - performance.now());
    return () => clearTimeout(timer);
  }, [shown, backlog, pauseMs]);
  return { moves: all.slice(0, shown), behind: backlog > 0 };
}

const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** When the ply changes, each tile within the returned element glides from where it was. */
export function useGlide(ply: number): RefObject<HTMLDivElement> {
  const board = useRef<HTMLDivElement>(null);
  const before = useRef(new Map<string | undefined, { x: number; y: number; width: number }>());
  const measuredWidth = useRef(0);
  useLayoutEffect(() => {
    if (!board.current || calm.matches) return;
    const tiles = [...board.current.querySelectorAll<HTMLElement>("[data-letter]")];
    for (const tile of tiles) for (const animation of tile.getAnimations()) animation.finish();
    const frame = board.current.getBoundingClientRect();
    if (frame.width !== measuredWidth.current) before.current.clear();
    measuredWidth.current = frame.width;
    for (const [tile, box] of tiles.map((tile) => [tile, tile.getBoundingClientRect()] as const)) {
      const now = { x: box.x + box.width / 2 - frame.x, y: box.y + box.height / 2 - frame.y, width: box.width };
      const was = before.current.get(tile.dataset.letter);
      before.current.set(tile.dataset.letter, now);
      if (!was || Math.hypot(was.x - now.x, was.y - now.y) < 1) continue;
      const transform = `translate(${was.x - now.x}px, ${was.y - now.y}px) scale(${was.width / now.width})`;
      tile.animate({ transform: [transform, "none"], zIndex: [2, 2] }, { duration: 340, easing: "ease-in-out" });
    }
  }, [ply]);
  return board;
}
