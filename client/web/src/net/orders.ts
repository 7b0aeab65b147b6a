// What the dealer was asked for in this person's latest matches. An offer says so, but the match itself does not.
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { OfferSchema, type Offer } from "@proto/lobby_pb";
import { saved } from "../storage";
import { matches, type MatchState } from "./matches";

const offersKept = 20;

/** By match, until it arrives. */
const agreed = new Map<number, Offer>();

// One line for each deal, newest first: the offer, a space, and the pile. Filed under its pile, an offer is also found
// from a rematch or a second try.
const lines = (): string[] => saved.get("orders")?.split("\n") ?? [];
const pileOf = (line: string): string => line.slice(line.indexOf(" ") + 1);

/** Call with the offer that led to a match, and again without it when the match arrives; either may come first. */
export function rememberOrder(matchId: number, offer = agreed.get(matchId)): void {
  if (!offer?.spec) return;
  const pile = matches.get(matchId)?.terms.deal?.pile;
  if (pile === undefined) return void agreed.set(matchId, offer);
  agreed.delete(matchId);
  const line = `${base64Encode(toBinary(OfferSchema, offer))} ${pile}`;
  saved.set("orders", [line, ...lines().filter((old) => pileOf(old) !== pile)].slice(0, offersKept).join("\n"));
}

/** The offer for which the server made this match's deal, if it was made or accepted in this browser. */
export function orderOf(match: MatchState): Offer | undefined {
  const [offer] =
    lines()
      .find((line) => pileOf(line) === match.terms.deal?.pile)
      ?.split(" ") ?? [];
  return offer ? fromBinary(OfferSchema, base64Decode(offer)) : undefined;
}
