// A name that may have to be shortened, but never to what another name becomes.
import type { JSX } from "preact";

/** So many letters of a name's beginning are always shown. */
const headLetters = 3;

/** Cuts a name before each letter at which it parts from one of the `others`. */
function piecesOf(name: string, others: string[]): string[] {
  const letters = Array.from(name);
  const partings = others.map((other) => {
    const theirs = Array.from(other);
    return letters.findIndex((letter, place) => letter !== theirs[place]);
  });
  const starts = [0, ...new Set(partings.filter((place) => place >= headLetters))].sort((a, b) => a - b);
  return starts.map((start, piece) => letters.slice(start, starts[piece + 1]).join(""));
}

/** Each piece is shortened by itself, and keeps its first letter. */
export function DistinctName({ name, among }: { name: string; among: string[] }): JSX.Element {
  return (
    <bdi class="distinct" title={name}>
      {piecesOf(name, among).map((piece, place) => (
        <span key={place} class={piece.length > (place === 0 ? headLetters + 2 : 3) ? "long" : undefined}>
          {piece}
        </span>
      ))}
    </bdi>
  );
}
