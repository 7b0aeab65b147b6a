// The pile: the two letters on offer, the rest behind them, and what the one pointed at would do.
import type { ComponentChildren, JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { classes } from "../parts/common";
import { Icon, type IconName } from "../parts/icons";
import { effectKinds, effectsOf, type EffectKind, type Effects, type Seat } from "../rules";
import { signed } from "../text";
import { isMixed, type Scene } from "./scene";

export interface Pointing {
  letter: number | undefined;
  /** Whether a finger chose it, so that a second tap takes it. */
  touched: boolean;
  seat: Seat;
  effects: Effects | undefined;
  point: (letter: number | undefined, touched?: boolean) => void;
}

/** The tile that is pointed at, weighed for `seat`. A move clears it, and so does the match being `over`. */
export function usePointing({ position, words, ply }: Scene, seat: Seat, over = false): Pointing {
  const [pointed, setPointed] = useState<{ letter?: number; ply?: number; touched?: boolean }>({});
  const letter = pointed.ply === ply && !over ? pointed.letter : undefined;
  const effects = useMemo(
    () => (letter === undefined || !words ? undefined : effectsOf(position, words, seat, letter)),
    [position, words, seat, letter],
  );
  const point: Pointing["point"] = (letter, touched = false) =>
    setPointed((old) =>
      old.letter === letter && old.ply === ply && old.touched === touched ? old : { letter, ply, touched },
    );
  return { letter, touched: letter !== undefined && pointed.touched === true, seat, effects, point };
}

export const effectLooks: Record<EffectKind, { label: string; icon: IconName }> = {
  makes: { label: "Makes", icon: "check" },
  advances: { label: "Advances", icon: "up" },
  denies: { label: "Denies", icon: "cross" },
  drops: { label: "Gives up", icon: "down" },
};

const wordsInALine = 8;

export function Preview({ effects, children }: { effects?: Effects; children: ComponentChildren }): JSX.Element {
  const kinds = effectKinds.filter((kind) => effects?.[kind].length);
  return (
    <div class="preview" id="preview">
      {!effects && <p class="empty">{children}</p>}
      {effects && kinds.length === 0 && <p class="empty">This letter changes no word.</p>}
      {effects &&
        kinds.map((kind) => (
          <p key={kind} class={kind}>
            <b>
              <Icon name={effectLooks[kind].icon} />
              {effectLooks[kind].label}{" "}
              {kind === "makes"
                ? signed(effects.makes.reduce((sum, entry) => sum + entry.score, 0))
                : effects[kind].length.toLocaleString("en")}
            </b>{" "}
            <span>
              {effects[kind]
                .slice(0, wordsInALine)
                .map((entry) => entry.spelling)
                .join(", ")}
              {effects[kind].length > wordsInALine && "…"}
            </span>
          </p>
        ))}
    </div>
  );
}

interface PileProps {
  scene: Scene;
  pointing: Pointing;
  /** Set when the reader may move. */
  onTake?: (letter: number) => void;
  /** What to write under a letter on offer. */
  caption: (letter: number) => ComponentChildren;
  marked?: number;
}

export function Pile({ scene, pointing, onTake, caption, marked }: PileProps): JSX.Element {
  const { pile } = scene.match;
  const { left } = scene.position;
  // A tap focuses its button before it clicks it, so whether it is the first tap is settled when the finger lands.
  const tap = useRef<"first" | "second">();
  const mixed = isMixed(pile);

  const tile = (letter: number, offered: boolean): JSX.Element => {
    const take = offered ? onTake : undefined;
    const text = pile[letter] ?? "";
    const spoken = mixed && /\p{Ll}/u.test(text) ? `small ${text}` : text;
    return (
      <button
        data-letter={letter}
        class={classes({ tile: true, ready: take, pointed: letter === pointing.letter, marked: letter === marked })}
        tabIndex={offered ? 0 : -1}
        aria-label={take ? `Take ${spoken}` : spoken}
        aria-describedby={letter === pointing.letter ? "preview" : undefined}
        onPointerMove={(event) => event.pointerType === "mouse" && pointing.point(letter)}
        onPointerLeave={(event) => event.pointerType === "mouse" && pointing.point(undefined)}
        onPointerDown={(event) => {
          const again = pointing.touched && pointing.letter === letter;
          tap.current = event.pointerType === "mouse" ? undefined : again ? "second" : "first";
        }}
        onPointerCancel={() => (tap.current = undefined)}
        onFocus={() => tap.current ?? pointing.point(letter)}
        onBlur={() => !pointing.touched && pointing.point(undefined)}
        onClick={() => {
          if (tap.current === "first") pointing.point(letter, true);
          else if (take) take(letter);
          else if (tap.current) pointing.point(undefined);
          tap.current = undefined;
        }}
      >
        {text}
      </button>
    );
  };

  return (
    <div class="pile">
      <ol class="offer" aria-label="On offer">
        {left.slice(0, 2).map((letter) => (
          <li key={letter}>
            {tile(letter, true)}
            <span class="caption">{caption(letter)}</span>
          </li>
        ))}
      </ol>
      <ol class="rest" aria-label="The rest of the pile">
        {left.slice(2).map((letter) => (
          <li key={letter}>{tile(letter, false)}</li>
        ))}
      </ol>
    </div>
  );
}
