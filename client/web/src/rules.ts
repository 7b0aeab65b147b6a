// The rules, as far as showing a match needs them. A letter is its place in the pile. The server is the referee.

export type Seat = 0 | 1;
export type BySeat<T> = [T, T];

export const seats: readonly Seat[] = [0, 1];
export const other = (seat: Seat): Seat => (seat === 0 ? 1 : 0);
export const moverAt = (ply: number): Seat => (ply % 2 === 0 ? 0 : 1);

/** A word of the dictionary. */
export interface Entry {
  index: number;
  spelling: string;
  score: number;
  /** Its distinct letters, in the order in which it spells them. */
  needs: number[];
}

export interface Position {
  moves: readonly number[];
  /** Who holds each letter, if anyone. */
  owners: (Seat | undefined)[];
  /** What is left of the pile. The first two are on offer. */
  left: number[];
}

export function toEntries(pile: string[], words: { letters: string; spelling: string; score: bigint }[]): Entry[] {
  const places = new Map(pile.map((letter, place) => [letter, place]));
  return words.map((word, index) => ({
    index,
    spelling: word.spelling || word.letters,
    score: Number(word.score),
    needs: Array.from(new Set(word.letters), (letter) => places.get(letter) ?? -1),
  }));
}

export function positionAfter(size: number, moves: readonly number[]): Position {
  const owners = new Array<Seat | undefined>(size).fill(undefined);
  moves.forEach((letter, ply) => (owners[letter] = moverAt(ply)));
  return { moves, owners, left: [...owners.keys()].filter((letter) => owners[letter] === undefined) };
}

export const isMade = (position: Position, seat: Seat, entry: Entry): boolean =>
  entry.needs.every((letter) => position.owners[letter] === seat);

export function scoreOf(position: Position, seat: Seat, entries: Entry[]): number {
  return entries.reduce((sum, entry) => (isMade(position, seat, entry) ? sum + entry.score : sum), 0);
}

/** Whether any line of play, with the opponent's help, gives `seat` the word. */
export function canStillMake(position: Position, seat: Seat, { needs }: Entry): boolean {
  if (needs.some((letter) => position.owners[letter] === other(seat))) return false;
  const { left, moves } = position;
  let missing = needs.filter((letter) => position.owners[letter] !== seat).length;
  // The seat takes a needed letter whenever one is on offer, and the opponent leaves one whenever it can. So all that
  // matters is how many needed letters are on offer.
  let offered = needs.includes(left[0] ?? NaN) ? 1 : 0;
  for (let turn = 0; missing > 0 && turn < left.length; turn++) {
    const next = left[turn + 1];
    if (next !== undefined && needs.includes(next)) offered++;
    if (moverAt(moves.length + turn) !== seat) {
      if (offered === (next === undefined ? 1 : 2)) return false;
    } else if (offered > 0) {
      offered--;
      missing--;
    }
  }
  return missing === 0;
}

/** How a word stands for a seat: the letters that it lacks (none once it is made), or nothing if it is out of reach. */
export type Reach = number[] | undefined;

export interface WordState {
  entry: Entry;
  reach: BySeat<Reach>;
}

export function wordStates(position: Position, entries: Entry[]): WordState[] {
  const reach = (seat: Seat, entry: Entry): Reach =>
    canStillMake(position, seat, entry) ? entry.needs.filter((letter) => position.owners[letter] !== seat) : undefined;
  return entries.map((entry) => ({ entry, reach: [reach(0, entry), reach(1, entry)] }));
}

export const effectKinds = ["makes", "advances", "denies", "drops"] as const;
export type EffectKind = (typeof effectKinds)[number];
export type Effects = Record<EffectKind, Entry[]>;

/**
 * What taking `letter` would do for `seat`. For a letter that it cannot take right now, that is only which words need
 * it; for one that it can, also which words the order of the pile would then put out of anyone's reach.
 */
export function effectsOf(position: Position, states: WordState[], seat: Seat, letter: number): Effects {
  const now = moverAt(position.moves.length) === seat && position.left.slice(0, 2).includes(letter);
  const after = now ? positionAfter(position.owners.length, [...position.moves, letter]) : undefined;
  const effects: Effects = { makes: [], advances: [], denies: [], drops: [] };
  for (const { entry, reach } of states) {
    const [mine, theirs] = [reach[seat], reach[other(seat)]];
    if (mine?.length && after && !canStillMake(after, seat, entry)) effects.drops.push(entry);
    else if (mine?.includes(letter)) effects[mine.length === 1 ? "makes" : "advances"].push(entry);
    if (theirs?.length && (after ? !canStillMake(after, other(seat), entry) : theirs.includes(letter))) {
      effects.denies.push(entry);
    }
  }
  for (const kind of effectKinds) effects[kind].sort((a, b) => b.score - a.score);
  return effects;
}
