// Asking the engine for a hint, which can take seconds on a large deal.
import type { Hint } from "@proto/review_pb";
import { useState } from "preact/hooks";
import { session } from "../net/session";
import { complain } from "../state/notices";

export interface Hinting {
  hint?: Hint;
  thinking: boolean;
  /** Asks once for each position, however often it is called. */
  ask: () => void;
}

/** The hint for the position after `ply` moves. It is dropped unless it is still `wanted`. */
export function useHint(matchId: number, ply: number, wanted: boolean): Hinting {
  const [asked, setAsked] = useState<{ ply: number; hint?: Hint }>();
  const current = wanted && asked?.ply === ply ? asked : undefined;
  const ask = (): void => {
    if (!wanted || current) return;
    setAsked({ ply });
    const settle = (hint?: Hint): void => setAsked((old) => (old?.ply === ply ? hint && { ply, hint } : old));
    session.ask({ case: "getHint", value: { matchId } }, "hint").then(settle, (problem: unknown) => {
      settle();
      complain(problem);
    });
  };
  return { hint: current?.hint, thinking: current !== undefined && !current.hint, ask };
}

export function describeHint({ letter, options, exact }: Hint): string {
  const best = options.find((option) => option.letter === letter)?.value ?? 0n;
  const advice =
    options.length > 1 && options.every(({ value }) => value === best) ? "Either will do" : `Take ${letter}`;
  const end = best === 0n ? "draw" : best > 0 ? `win by ${best}` : `lose by ${-best}`;
  return exact ? `${advice}: with perfect play you ${end}.` : `${advice}, as far as the engine can see.`;
}
