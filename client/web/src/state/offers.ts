// Challenges and seeks: ours, sent again after each break, and the offers that wait for our answer.
import { create, equals, fromBinary, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { signal } from "@preact/signals";
import type { OtherRenamed, Renamed } from "@proto/accounts_pb";
import { ErrorCode } from "@proto/envelope_pb";
import { ChallengeSchema, OfferFate, type Offer, type OfferClosed, type SeekSchema } from "@proto/lobby_pb";
import type { Match } from "@proto/match_pb";
import { errorOf, session, type Body, type Request } from "../net/session";
import { sentence } from "../text";
import { account, asPlayer } from "./account";
import { tryTo } from "./actions";
import { login, randomHex } from "./identity";
import { enter, isNew } from "./matches";
import { complain, complainOfAbsence, forgetAbout, tell } from "./notices";
import { wasReloaded } from "./router";
import { SignalMap } from "./signal_map";
import { savedInTab } from "./storage";

export type ChallengeTerms = Omit<MessageInitShape<typeof ChallengeSchema>, "$typeName">;
type SeekTerms = Omit<MessageInitShape<typeof SeekSchema>, "$typeName">;

export interface OwnOffer {
  key: string;
  opponent: string;
  request: Extract<Request, { case: "challenge" | "seek" }>;
  /** Set once the server has dealt and opened it. */
  open?: Offer;
  /** Whether a challenge from `opponent` asks for the same match. */
  agrees?: (theirs: Offer) => boolean;
  asking?: boolean;
  cancelled?: boolean;
}

export const ownOffers = new SignalMap<string, OwnOffer>();
export const challenges = new SignalMap<number, Offer>();
/** The token of the name that made `ownOffers`. */
let maker: string | undefined;

/** A match has been agreed, so nobody else is wanted. An invitation stays, since its link is already out. */
function stopAsking(): void {
  ownOffers.all.forEach(cancel);
  stopAwaiting();
}

function begin(matchId: number): void {
  stopAsking();
  enter(matchId);
}

/** A new match answers whatever else its players had asked of each other. */
function began({ first, second }: Match): void {
  stopAsking();
  const names = [first?.player?.name, second?.player?.name];
  for (const offer of challenges.all) {
    if (!names.includes(offer.from?.name)) continue;
    challenges.delete(offer.offerId);
    void session.request({ case: "decline", value: { offerId: offer.offerId } });
  }
}

function closed(offer: OwnOffer, { fate, matchId, message }: OfferClosed): void {
  ownOffers.delete(offer.key);
  if (matchId) begin(matchId);
  else if (fate === OfferFate.PLAYER_LEFT && offer.opponent) complainOfAbsence(sentence(message), offer.opponent);
  else if (fate !== OfferFate.CANCELLED) tell(sentence(message, offer.opponent), offer.opponent);
}

const isOffline = (reply: Body): boolean => reply.case === "error" && reply.value.code === ErrorCode.OFFLINE;

async function send({ key, request, asking }: OwnOffer): Promise<void> {
  if (asking) return;
  ownOffers.update(key, { asking: true });
  const reply = await session.request(request);
  ownOffers.update(key, { asking: false, ...(reply.case === "offer" && { open: reply.value }) });
  const offer = ownOffers.get(key);
  if (!offer) return;
  if (reply.case === "offerClosed") return closed(offer, reply.value);
  if (reply.case !== "offer") {
    ownOffers.delete(offer.key);
    if (offer.cancelled) return;
    if (isOffline(reply)) complainOfAbsence(`${offer.opponent} is not online.`, offer.opponent);
    else complain(errorOf(reply));
    return;
  }
  if (offer.cancelled) return cancel(offer);
  const { ratingNote } = reply.value;
  forgetAbout(offer.opponent);
  // A house bot accepts before the offer's own note can be read.
  if (ratingNote && offer.opponent.startsWith("house-")) tell(ratingNote);
}

function asksTheSame(a: OwnOffer["request"], b: OwnOffer["request"]): boolean {
  if (a.case !== "challenge" || b.case !== "challenge") return false;
  const terms = ({ value }: typeof a) => ({ ...create(ChallengeSchema, value), key: "" });
  return equals(ChallengeSchema, terms(a), terms(b));
}

/** A new challenge or seek replaces any of its kind, and a second click on the same button does nothing. */
function make(opponent: string, request: OwnOffer["request"], agrees?: OwnOffer["agrees"]): void {
  asPlayer(() => {
    const older = ownOffers.all.filter((old) => old.request.case === request.case && !old.cancelled);
    if (older.some((old) => (request.case === "challenge" ? asksTheSame(old.request, request) : !old.open))) return;
    older.forEach(cancel);
    const offer = { key: request.value.key ?? "", opponent, request, agrees };
    ownOffers.set(offer.key, offer);
    void send(offer);
  });
}

/** If the opponent has asked, or comes to ask, for a match that `agrees`, theirs is accepted instead. */
export function challenge(terms: ChallengeTerms, agrees?: OwnOffer["agrees"]): void {
  const theirs = challenges.all.find((offer) => offer.from?.name === terms.opponent && agrees?.(offer));
  if (theirs) return accept(theirs);
  make(terms.opponent ?? "", { case: "challenge", value: { ...terms, key: randomHex(8) } }, agrees);
}

/** Both pages see two challenges that crossed on the way, so only the one whose name sorts first accepts. */
function settleCrossing(theirs: Offer): void {
  const from = theirs.from?.name ?? "";
  const crossed = ownOffers.all.some((own) => own.opponent === from && !own.cancelled && own.agrees?.(theirs));
  if (crossed && theirs.opponent < from) accept(theirs);
}

export function seek(terms: SeekTerms): void {
  make("", { case: "seek", value: { ...terms, key: randomHex(8) } });
}

export function cancel(offer: OwnOffer): void {
  ownOffers.update(offer.key, { cancelled: true });
  // One that the server has yet to answer is withdrawn when it does.
  if (offer.asking) return;
  ownOffers.delete(offer.key);
  if (offer.open && session.state === "online") {
    void session.request({ case: "cancel", value: { offerId: offer.open.offerId } });
  }
}

let accepting = false;
/** The invitation that has been accepted here, and waits for its maker to come back. */
export const awaited = signal<string>();
let retry: number | undefined;
const retryMs = 1000;

export function stopAwaiting(): void {
  clearTimeout(retry);
  awaited.value = undefined;
}

async function take(offer: Offer, code?: string): Promise<void> {
  if (accepting) return;
  accepting = true;
  // First, or two who accept each other's challenges at the same moment would get two matches.
  for (const own of ownOffers.all) if (own.opponent === offer.from?.name) cancel(own);
  const value = code ? { code, onlyIfOnline: true } : { offerId: offer.offerId };
  const request = { case: "accept", value } as const;
  // The wait for an invitation's maker is shown in its own view, and outlasts a break.
  const reply = await (code ? session.request(request) : tryTo("Accepting", request));
  accepting = false;
  if (!reply) return;
  if (reply.case === "offerClosed") {
    challenges.delete(reply.value.offerId);
    begin(reply.value.matchId);
  } else if (!isOffline(reply)) {
    stopAwaiting();
    complain(errorOf(reply));
  } else if (awaited.value === code) {
    retry = setTimeout(() => void take(offer, code), retryMs);
  }
}

/** Takes a challenge, a seek, or with its `code` an invitation. */
export function accept(offer: Offer, code?: string): void {
  asPlayer(() => {
    stopAwaiting();
    awaited.value = code;
    void take(offer, code);
  });
}

export function decline({ offerId }: Offer): void {
  void tryTo("Declining", { case: "decline", value: { offerId } }).then((reply) => reply && challenges.delete(offerId));
}

// Whoever comes back by the Back button is no longer asking, but a challenge outlasts a reload.
addEventListener("pagehide", () => {
  const request = ownOffers.all.find(({ opponent, cancelled }) => opponent && !cancelled)?.request;
  const terms =
    request?.case === "challenge" ? toBinary(ChallengeSchema, create(ChallengeSchema, request.value)) : undefined;
  savedInTab.set("challenge", terms && base64Encode(terms));
  stopAsking();
});

function restoreChallenge(): void {
  const terms = savedInTab.get("challenge");
  savedInTab.set("challenge", undefined);
  if (!terms || !wasReloaded) return;
  const value = fromBinary(ChallengeSchema, base64Decode(terms));
  ownOffers.set(value.key, {
    key: value.key,
    opponent: value.opponent,
    request: { case: "challenge", value },
  });
}

function followRename({ oldName, player }: Renamed | OtherRenamed): void {
  const name = player?.name ?? oldName;
  for (const { offerId, from, opponent } of challenges.all) {
    if (from?.name === oldName) challenges.update(offerId, { from: { ...from, name } });
    if (opponent === oldName) challenges.update(offerId, { opponent: name });
  }
  for (const { key, opponent } of ownOffers.all) if (opponent === oldName) ownOffers.update(key, { opponent: name });
}

session.listen({
  welcomed() {
    challenges.clear();
    const token = account.playing.value ? login.value?.token : undefined;
    if (maker !== token) ownOffers.clear();
    maker = token;
    if (maker === undefined) return;
    restoreChallenge();
    for (const offer of ownOffers.all) void send(offer);
  },

  event(event) {
    if (event.case === "offer") {
      challenges.set(event.value.offerId, event.value);
      forgetAbout(event.value.from?.name);
      settleCrossing(event.value);
    } else if (event.case === "offerClosed") {
      challenges.delete(event.value.offerId);
      const offer = ownOffers.get(event.value.yourKey);
      if (offer) closed(offer, event.value);
    } else if (event.case === "renamed" || event.case === "otherRenamed") {
      followRename(event.value);
    } else if (event.case === "match") {
      const offer = ownOffers.get(event.value.yourKey);
      if (offer) ownOffers.delete(offer.key);
      if (isNew(event.value.matchId)) began(event.value);
    }
  },
});
