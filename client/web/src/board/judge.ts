// What the review says of each move.
import type { Analysis, PlyReview } from "@proto/review_pb";
import { moverAt, other, type Seat } from "../rules";
import { count, seatFromWire } from "../text";
import { nameOf, type Scene } from "./scene";

const valueTaken = (review: PlyReview): bigint =>
  review.options.find(({ letter }) => letter === review.letter)?.value ?? 0n;

/** The mover's final margin under perfect play, before and after their move. */
export const valuesOf = (review: PlyReview): [before: bigint, after: bigint] => [
  valueTaken(review) + review.givenAway,
  valueTaken(review),
];

export const betterLetter = (review: PlyReview): string | undefined =>
  review.givenAway > 0 ? review.options.find(({ letter }) => letter !== review.letter)?.letter : undefined;

/** "??" for the move that lost the match, and "?" for any other that gave points away. */
export const markOf = (analysis: Analysis, review: PlyReview): string =>
  analysis.losingPly === review.ply ? "??" : review.givenAway > 0 ? "?" : "";

/** For a move whose values are estimates: the other letter, if it looks better, and by how much. It blames nobody. */
export function doubtAbout(review: PlyReview): string {
  const liked = review.options.find(({ value }) => value > valueTaken(review));
  if (review.exact || !liked) return "";
  return `By estimate, ${liked.letter} was better by ${count(Number(liked.value - valueTaken(review)), "point")}`;
}

export function judge(analysis: Analysis, review: PlyReview): string {
  const better = betterLetter(review);
  if (review.options.length < 2) return "There was no choice.";
  if (doubtAbout(review)) return `${doubtAbout(review)}, but that is not proven.`;
  if (!better) {
    const level = review.options.every(({ value }) => value === review.options[0]?.value);
    return `${level ? "Either letter would do" : "The best move"}${review.exact ? "" : ", as far as the engine can see"}.`;
  }
  const verdict = analysis.losingPly === review.ply ? "This lost the match" : "A mistake";
  const cost = count(Number(review.givenAway), "point");
  const [best] = valuesOf(review);
  const yet = best > 0 ? "" : best === 0n ? ", but only draws" : ", but loses too";
  return `${verdict}: taking ${better} was better by ${cost}${yet}.`;
}

/**
 * For a mistake whose better letter would not have won: the mover's last move before it that could have, or "none".
 * Nothing is said where the engine only estimated the moves in question.
 */
export function lastChance({ plies }: Analysis, review: PlyReview): number | "none" | undefined {
  if (review.givenAway <= 0) return undefined;
  for (let ply = review.ply; ply >= 0; ply -= 2) {
    const earlier = plies[ply];
    if (!earlier?.exact) return undefined;
    if (valuesOf(earlier)[0] > 0) return ply === review.ply ? undefined : ply;
  }
  return "none";
}

/** For a match that ended before its pile did: how it stood on the board. */
export function describeUnfinished(scene: Scene, { plies }: Analysis): string {
  const last = plies.at(-1);
  const { outcome, pile } = scene.match;
  const winner = outcome && seatFromWire(outcome.winner);
  if (!last?.exact || winner === undefined || plies.length === pile.length) return "";
  const margin = valuesOf(last)[1];
  const ahead: Seat = margin > 0 ? moverAt(last.ply) : other(moverAt(last.ply));
  const points = count(Math.abs(Number(margin)), "point");
  if (margin === 0n) return "Perfect play from here is a draw.";
  return `${nameOf(scene, ahead)} would have won by ${points}, with perfect play from here.`;
}
