// The pile: the two letters on offer, the rest behind them, and what the one pointed at would do.
import type { ComponentChildren, JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { effectKinds, effectsOf, pointsOf, spell, type EffectKind, type Effects } from "../dictionary";
import { useKeys } from "../hooks";
import { classes } from "../parts/common";
import { Icon, type IconName } from "../parts/icons";
import type { Seat } from "../rules";
import { number, signed } from "../text";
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
  scores: { label: "Scores", icon: "check" },
  builds: { label: "Builds", icon: "up" },
  blocks: { label: "Blocks", icon: "cross" },
  drops: { label: "Gives up", icon: "down" },
};

const wordsInALine = 8;

/** What the tile pointed at would do. Each word is named once, and the only figure is the points that it scores. */
export function Preview({ effects, children }: { effects?: Effects; children: ComponentChildren }): JSX.Element {
  const kinds = effectKinds.filter((kind) => effects?.sets[kind].length);
  return (
    <div class={classes({ preview: true, shown: effects })} id="preview">
      {!effects && <p class="empty">{children}</p>}
      {effects && kinds.length === 0 && <p class="empty">This letter changes no word.</p>}
      {effects &&
        kinds.map((kind) => (
          <p key={kind} class={kind}>
            <b>
              <Icon name={effectLooks[kind].icon} />
              {effectLooks[kind].label} {kind === "scores" && signed(pointsOf(effects.sets.scores))}
            </b>{" "}
            <span>{spell(effects.sets[kind], wordsInALine)}</span>
          </p>
        ))}
    </div>
  );
}

/** How to use the tiles, for whatever the reader points with. */
export function Handling({ seated }: { seated: boolean }): JSX.Element {
  return (
    <>
      <span class="for-mouse">
        Point at a tile to {seated ? "try it; click or type to take it" : "see what it does"}.
      </span>
      <span class="for-touch">Tap a tile to {seated ? "try it, and again to take it" : "see what it does"}.</span>
    </>
  );
}

/** The letter on offer that a key names: itself, in either case where the pile has only one, or its place, 1 or 2. */
function letterOfKey({ match, position }: Scene, key: string): number | undefined {
  const offer = position.left.slice(0, 2);
  if (match.pile.includes(key)) return offer.find((letter) => match.pile[letter] === key);
  if (key === "1" || key === "2") return offer[Number(key) - 1];
  return offer.find((letter) => match.pile[letter]?.toLowerCase() === key.toLowerCase());
}

interface PileProps {
  scene: Scene;
  pointing: Pointing;
  /** Set when the reader may move. */
  onTake?: (letter: number) => void;
  /** What to write under a letter on offer. */
  caption?: (letter: number) => string;
  marked?: number;
  /** Whether the arrow keys point along the pile. */
  arrows?: boolean;
}

export function Pile({ scene, pointing, onTake, caption, marked, arrows }: PileProps): JSX.Element {
  const { pile } = scene.match;
  const { left } = scene.position;
  // A tap focuses its button before it clicks it, so whether it is the first tap is settled when the finger lands.
  const tap = useRef<"first" | "second">();
  const mixed = isMixed(pile);
  const element = useRef<HTMLDivElement>(null);

  const { dictionary } = scene.match;
  const alone = useMemo(() => dictionary?.sets.filter(({ needs }) => needs.length === 1) ?? [], [dictionary]);
  /** Where every letter is a word, as in a contest deal, what this one scores by itself. */
  const worth = (letter: number): string =>
    alone.length < pile.length ? "" : number(pointsOf(alone.filter(({ needs }) => needs[0] === letter)));

  const take = (letter: number): void => {
    // The tile is about to leave the page, and the keyboard's place with it.
    element.current?.closest<HTMLElement>(".tray")?.focus({ preventScroll: true });
    onTake?.(letter);
  };
  useKeys((key) => {
    const letter = onTake && letterOfKey(scene, key);
    if (letter !== undefined) take(letter);
    else if (arrows && (key === "ArrowLeft" || key === "ArrowRight")) {
      const tiles = [...(element.current?.querySelectorAll("button") ?? [])];
      const place = tiles.findIndex((tile) => tile === document.activeElement);
      tiles[key === "ArrowLeft" ? Math.max(place - 1, 0) : place < 0 ? 1 : place + 1]?.focus();
    } else return false;
    return true;
  });

  const tile = (letter: number, offered: boolean): JSX.Element => {
    const ready = offered && onTake !== undefined;
    const text = pile[letter] ?? "";
    const spoken = mixed && /\p{Ll}/u.test(text) ? `small ${text}` : text;
    return (
      <button
        data-glide={letter}
        class={classes({ tile: true, ready, pointed: letter === pointing.letter, marked: letter === marked })}
        tabIndex={offered ? 0 : -1}
        aria-label={ready ? `Take ${spoken}` : spoken}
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
          else if (ready) take(letter);
          else if (tap.current) pointing.point(undefined);
          tap.current = undefined;
        }}
      >
        {text}
      </button>
    );
  };

  return (
    <div class="pile" ref={element}>
      <ol class="offer" aria-label="On offer">
        {left.slice(0, 2).map((letter) => (
          <li key={letter}>
            {tile(letter, true)}
            <span class="caption">
              {onTake && pointing.touched && pointing.letter === letter
                ? "Tap again"
                : caption?.(letter) || worth(letter)}
            </span>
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
