// A deal's words, how they stand in a position, and what a letter would do to them. Words that need the same letters
// stand and fall together, so a turn is reckoned once for each such set, and nothing is sorted after the loading.
import { lacking, moverAt, other, outOfReach, positionAfter, type BySeat, type Position, type Seat } from "./rules";

export interface Entry {
  letters: string;
  spelling: string;
  score: number;
  /** The spelling as a search compares it. */
  plain: string;
}

/** The words that need just these letters. */
export interface WordSet {
  /** Its place in `Dictionary.sets`. */
  index: number;
  needs: number[];
  /** Dearest first. */
  entries: Entry[];
  points: number;
}

export interface Dictionary {
  /** In the server's order. */
  entries: Entry[];
  /** By their dearest word. */
  sets: WordSet[];
}

/** Without case or accents. */
export const plain = (text: string): string =>
  (/^[ -~]*$/.test(text) ? text : text.normalize("NFD").replace(/\p{M}/gu, "")).toLowerCase();

/** Takes a dictionary's words as they arrive, so that no one step is long. */
export class DictionaryBuilder {
  readonly entries: Entry[] = [];
  private readonly sets = new Map<number | string, WordSet>();
  private readonly places: Map<string, number>;

  constructor(pile: string[]) {
    this.places = new Map(pile.map((letter, place) => [letter, place]));
  }

  add(words: { letters: string; spelling?: string; score: bigint | number }[]): this {
    for (const { letters, spelling: given, score } of words) {
      const spelling = given?.length ? given : letters;
      const entry = { letters, spelling, score: Number(score), plain: plain(spelling) };
      this.entries.push(entry);
      const needs: number[] = [];
      let [low, high] = [0, 0];
      for (const character of letters) {
        const letter = this.places.get(character) ?? -1;
        if (!needs.includes(letter)) needs.push(letter);
        if (letter < 32) low |= 1 << letter;
        else high |= 1 << (letter - 32);
      }
      const key = high === 0 ? low : `${low} ${high}`;
      const set = this.sets.get(key) ?? { index: 0, needs, entries: [], points: 0 };
      if (set.entries.push(entry) === 1) this.sets.set(key, set);
      set.points += entry.score;
    }
    return this;
  }

  finish(): Dictionary {
    const sets = [...this.sets.values()];
    for (const set of sets) set.entries.sort((a, b) => b.score - a.score);
    sets.sort((a, b) => (b.entries[0]?.score ?? 0) - (a.entries[0]?.score ?? 0));
    sets.forEach((set, index) => (set.index = index));
    return { entries: this.entries, sets };
  }
}

/** How the words stand in one position. */
export interface Standing {
  sets: WordSet[];
  /** For each set, what `lacking` says. */
  lacks: BySeat<Int8Array>;
  made: BySeat<WordSet[]>;
  places: Position["places"];
}

export function standingOf(position: Position, { sets }: Dictionary): Standing {
  const lacks: Standing["lacks"] = [new Int8Array(sets.length), new Int8Array(sets.length)];
  const made: Standing["made"] = [[], []];
  for (const set of sets) {
    if ((lacks[0][set.index] = lacking(position, 0, set.needs)) === 0) made[0].push(set);
    if ((lacks[1][set.index] = lacking(position, 1, set.needs)) === 0) made[1].push(set);
  }
  return { sets, lacks, made, places: position.places };
}

export const pointsOf = (sets: WordSet[]): number => sets.reduce((sum, set) => sum + set.points, 0);
export const wordCountOf = (sets: WordSet[]): number => sets.reduce((sum, set) => sum + set.entries.length, 0);

/** The first words of these sets, as a list that ends in "…" if there are more. */
export function spell(sets: WordSet[], most: number): string {
  const entries = sets.slice(0, most + 1).flatMap((set) => set.entries.slice(0, most + 1));
  const named = entries.slice(0, most).map((entry) => entry.spelling);
  return named.join(", ") + (entries.length > most ? "…" : "");
}

export const effectKinds = ["scores", "builds", "blocks", "drops"] as const;
export type EffectKind = (typeof effectKinds)[number];

export interface Effects {
  /** A word has one effect at most: what happens to it for the mover comes before what happens for the opponent. */
  on: (set: WordSet) => EffectKind | undefined;
  sets: Record<EffectKind, WordSet[]>;
}

/**
 * What taking `letter` would do for `seat`. For a letter that it cannot take right now, that is only which words need
 * it; for one that it can, also which words the order of the pile would then put out of anyone's reach.
 */
export function effectsOf(position: Position, standing: Standing, seat: Seat, letter: number): Effects {
  const now = moverAt(position.moves.length) === seat && position.left.slice(0, 2).includes(letter);
  const after = now ? positionAfter(position.owners.length, [...position.moves, letter]) : undefined;
  const on = ({ index, needs }: WordSet): EffectKind | undefined => {
    const mine = standing.lacks[seat][index] ?? outOfReach;
    if (mine > 0 && after && lacking(after, seat, needs) === outOfReach) return "drops";
    if (mine > 0 && needs.includes(letter)) return mine === 1 ? "scores" : "builds";
    if ((standing.lacks[other(seat)][index] ?? outOfReach) <= 0) return undefined;
    return (after ? lacking(after, other(seat), needs) === outOfReach : needs.includes(letter)) ? "blocks" : undefined;
  };
  const sets: Effects["sets"] = { scores: [], builds: [], blocks: [], drops: [] };
  for (const set of standing.sets) {
    const kind = on(set);
    if (kind) sets[kind].push(set);
  }
  return { on, sets };
}
