// Sorts the words into bands by who has made them or still can, and picks those to show of a long list.
import type { Entry, Standing, WordSet } from "../dictionary";
import { other, type Seat } from "../rules";

/** From the top of the board down. */
const bandKinds = ["farMade", "far", "both", "near", "nearMade", "dead"] as const;
export type BandKind = (typeof bandKinds)[number];

export interface Band {
  kind: BandKind;
  /** How many words it has, and the first of them: nearest to being made, and then dearest. */
  size: number;
  shown: { entry: Entry; set: WordSet }[];
}

interface Choice {
  near: Seat;
  /** Whether words that are made get bands of their own. */
  madeApart: boolean;
  /** Once the match is over, no word can be made any more. */
  over: boolean;
  /** Only words that hold this text, in `plain` form. The very word comes first. */
  wanted: string;
  /** How many words to show in all. */
  limit: number;
}

export function bandsOf({ sets, lacks, places }: Standing, { near, madeApart, over, wanted, limit }: Choice): Band[] {
  const kindOf = (mine: number, theirs: number): BandKind => {
    if (mine === 0) return madeApart ? "nearMade" : "near";
    if (theirs === 0) return madeApart ? "farMade" : "far";
    if (over || (mine < 0 && theirs < 0)) return "dead";
    return mine < 0 ? "far" : theirs < 0 ? "near" : "both";
  };
  // The sets come dearest first, so a list for each distance sorts them.
  const bands = new Map(bandKinds.map((kind) => [kind, { kind, size: 0, byDistance: [] as Band["shown"][] }]));
  for (const set of sets) {
    const mine = lacks[near][set.index] ?? -1;
    const theirs = lacks[other(near)][set.index] ?? -1;
    const band = bands.get(kindOf(mine, theirs));
    if (!band) continue;
    // A word of one letter is no nearer than its letter is to the top, or a contest deal would show no other word.
    const buried = set.needs.length === 1 && sets.length > limit ? (places[set.needs[0] ?? 0] ?? 0) : 0;
    const distance = band.kind === "dead" ? 1 : Math.max(mine, theirs, buried) + 1;
    if (!wanted && band.byDistance[distance]?.length === limit) {
      band.size += set.entries.length;
      continue;
    }
    for (const entry of set.entries) {
      if (!entry.plain.includes(wanted)) continue;
      const list = (band.byDistance[entry.plain === wanted ? 0 : distance] ??= []);
      if (list.length < limit) list.push({ entry, set });
      band.size++;
    }
  }

  // The bands share the limit evenly, and what a small one leaves goes to the larger.
  const filled = [...bands.values()].filter(({ size }) => size > 0);
  let spare = limit;
  return filled
    .sort((a, b) => a.size - b.size)
    .map(({ kind, size, byDistance }, rank) => {
      const shown = byDistance.flat().slice(0, Math.floor(spare / (filled.length - rank)));
      spare -= shown.length;
      return { kind, size, shown };
    })
    .sort((a, b) => bandKinds.indexOf(a.kind) - bandKinds.indexOf(b.kind));
}
