// The pace at which a match appears, live or played back, and the buttons that control it.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Step, Steps } from "../parts/icons";
import { moverAt } from "../rules";
import { ownSeat, unconfirmed, type MatchState } from "../state/matches";

/** The least time between two moves. A bot answers faster than the eye can follow. */
const watchingMs = 1000;
const playingMs = 750;
const playingTimedMs = 350;

export interface Pace {
  moves: number[];
  /** Whether a move, or the result, has yet to be shown. */
  behind: boolean;
  /** Whether the reader looks on, and so may stop and step: they do not play, or are playing the match back. */
  watching: boolean;
  paused: boolean;
  /** Shows the match after so many moves; one more than there are shows the result. */
  seek: (step: number, paused: boolean) => void;
}

/** Our own move appears before the server confirms it, unless the server is unheard. Others wait their turn. */
export function usePace(match: MatchState, fromStart: boolean): Pace {
  const sent = match.unheard ? undefined : unconfirmed(match);
  const all = sent === undefined ? match.moves : [...match.moves, sent];
  const last = all.length + (match.outcome ? 1 : 0);
  const [state, setState] = useState({ step: fromStart ? 0 : last, paused: false, sought: fromStart });
  const you = ownSeat(match);
  const watching = you === undefined || (state.sought && match.outcome !== undefined);
  const paused = watching && state.paused;
  let step = Math.min(state.step, last);
  if (!watching && step < all.length && moverAt(step) === you) step++;
  // A player's clock does not wait for them to catch up.
  if (!watching && !match.outcome) step = Math.max(step, last - 1);

  const shownAt = useRef(0);
  useLayoutEffect(() => {
    shownAt.current = performance.now();
  }, [step, paused]);
  const behind = step < last;
  const pauseMs = watching ? watchingMs : match.terms.timeControl?.baseMs ? playingTimedMs : playingMs;
  useLayoutEffect(() => {
    const show = (next: number): void => setState((old) => (old.step === next ? old : { ...old, step: next }));
    if (!behind) return show(step);
    if (paused) return;
    const timer = setTimeout(() => show(step + 1), shownAt.current + pauseMs - performance.now());
    return () => clearTimeout(timer);
  }, [step, behind, paused, pauseMs]);
  const seek: Pace["seek"] = (to, paused) => setState({ step: Math.max(0, Math.min(to, last)), paused, sought: true });
  return { moves: all.slice(0, step), behind, watching, paused, seek };
}

export function PaceButtons({ pace, over }: { pace: Pace; over: boolean }): JSX.Element {
  const { moves, behind, paused, seek } = pace;
  const ply = moves.length;
  const buttons: Step[] = [
    ["Previous move", "previous", ply > 0, () => seek(ply - 1, true)],
    [paused ? "Go on" : "Pause", paused ? "play" : "pause", true, () => seek(ply, !paused)],
    ["Next move", "next", behind, () => seek(ply + 1, true)],
    [over ? "Skip to the result" : "Skip to the latest move", "last", behind, () => seek(Infinity, false)],
  ];
  return <Steps steps={buttons} />;
}
