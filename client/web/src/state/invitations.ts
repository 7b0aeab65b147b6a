// The open invitations of our name, which the server keeps. While there is one, the server is told whether anybody is
// at this page, so that no match begins with an empty chair.
import { computed, effect, signal } from "@preact/signals";
import { OfferFate, type Offer } from "@proto/lobby_pb";
import { session } from "../net/session";
import { sentence } from "../text";
import { account, asPlayer } from "./account";
import { act, waitingActions } from "./actions";
import { away } from "./attention";
import { randomHex } from "./identity";
import { enter } from "./matches";
import { tell } from "./notices";
import type { ChallengeTerms } from "./offers";
import { go } from "./router";
import { SignalMap } from "./signal_map";

/** A guest's page asks every second for as long as they wait. */
const guestGoneMs = 5000;

export const invitations = new SignalMap<number, Offer>();
/** Who has accepted an invitation, and waits for somebody to come to this page. */
export const waitingGuest = signal<string>();

export function invite(terms: ChallengeTerms): void {
  const doing = "Making an invitation";
  const make = async (): Promise<void> => {
    if (waitingActions.all.includes(doing)) return;
    const reply = await act(doing, { case: "challenge", value: { ...terms, invitation: true, key: randomHex(8) } });
    if (reply?.case === "offerClosed" && reply.value.matchId) enter(reply.value.matchId);
    if (reply?.case !== "offer") return;
    invitations.set(reply.value.offerId, reply.value);
    go(`/invite/${reply.value.code}`);
  };
  asPlayer(() => void make());
}

/** It stays on the page until the server has closed it. Says whether it has. */
export const cancelInvitation = async ({ offerId }: Offer): Promise<boolean> =>
  !!(await act("Cancelling the invitation", { case: "cancel", value: { offerId } }));

let guestLeaving: number | undefined;

const inviting = computed(() => account.playing.value && invitations.all.length > 0);
effect(() => {
  if (inviting.value) session.sendOnce({ case: "setAttention", value: { away: away.value } });
});

session.listen({
  welcomed(welcome) {
    invitations.clear();
    for (const offer of welcome.invitations) invitations.set(offer.offerId, offer);
  },

  event(event) {
    if (event.case === "offerClosed" && invitations.get(event.value.offerId)) {
      invitations.delete(event.value.offerId);
      waitingGuest.value = undefined;
      if (event.value.fate === OfferFate.EXPIRED) tell(sentence(event.value.message));
    } else if (event.case === "guestWaiting") {
      waitingGuest.value = event.value.guest?.name;
      clearTimeout(guestLeaving);
      guestLeaving = setTimeout(() => (waitingGuest.value = undefined), guestGoneMs);
    }
  },
});
