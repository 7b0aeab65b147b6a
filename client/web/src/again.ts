// Playing the same opponent again, on the terms of a finished match: a rematch, or a new deal.
import { create } from "@bufbuild/protobuf";
import { DealKind, DealSpecSchema, type DealSpec } from "@proto/deal_pb";
import type { Offer } from "@proto/lobby_pb";
import { other, type Seat } from "./rules";
import type { MatchState } from "./state/matches";
import { challenge, type ChallengeTerms } from "./state/offers";
import { kindOf, seatFromWire, seatToWire } from "./text";

/** The most that the dealer takes by number. */
const mostWords = 10_000;

/** Challenges the opponent on the match's clock. Their challenge agrees if it mirrors ours, on a deal that `fits`. */
function playAgain(
  match: MatchState,
  you: Seat,
  { deal, seat, rated }: { deal: ChallengeTerms["deal"]; seat: Seat | undefined; rated: boolean },
  fits: (theirs: Offer) => boolean,
): void {
  const { baseMs = 0, incrementMs = 0 } = match.terms.timeControl ?? {};
  const terms = {
    opponent: match.names[other(you)],
    seat: seat === undefined ? undefined : seatToWire(seat),
    deal,
    rated,
    timeControl: { baseMs, incrementMs },
  };
  challenge(
    terms,
    (theirs) =>
      theirs.rated === rated &&
      (theirs.timeControl?.baseMs ?? 0) === baseMs &&
      (theirs.timeControl?.incrementMs ?? 0) === incrementMs &&
      seatFromWire(theirs.seat) === (seat === undefined ? undefined : other(seat)) &&
      theirs.letters === match.pile.length &&
      fits(theirs),
  );
}

/** The same deal again, from `seat`. */
export function replay(match: MatchState, you: Seat, seat: Seat): void {
  const deal = { source: { case: "matchId", value: match.id } } as const;
  playAgain(match, you, { deal, seat, rated: false }, (theirs) => theirs.rematchOf === match.id);
}

/** For a player's own deal, and a match that records no spec: a deal of the same size. */
function specFrom({ pile, terms }: MatchState): DealSpec {
  const words = terms.deal?.wordCount ?? 0;
  return create(DealSpecSchema, { letters: pile.length, ...(words > mostWords ? { allWords: true } : { words }) });
}

/** Another deal like this one. The seats are drawn, unless the offer that led to it chose them. */
export function newDeal(match: MatchState, you: Seat): void {
  const { origin } = match.terms;
  const spec = origin?.spec ?? specFrom(match);
  const chosenFirst = origin && seatFromWire(origin.chosenFirst);
  const seat = chosenFirst === undefined ? undefined : chosenFirst === you ? 0 : 1;
  playAgain(
    match,
    you,
    { deal: { source: { case: "spec", value: spec } }, seat, rated: match.terms.rated },
    ({ spec: theirs, words }) =>
      theirs !== undefined &&
      theirs.seed === undefined &&
      theirs.dictionary === spec.dictionary &&
      kindOf(theirs) === kindOf(spec) &&
      // Each of two winnable deals favours its own maker.
      spec.kind !== DealKind.WINNABLE &&
      (words === match.terms.deal?.wordCount || (theirs.words === spec.words && theirs.allWords === spec.allWords)),
  );
}
