// The tab's title: a call to the board, if there is one, and the name of the view.
import { computed, effect, signal } from "@preact/signals";
import { moverAt } from "../rules";
import { unseen } from "./calls";
import { waitingGuest } from "./invitations";
import { canWait, ownSeat, playedHere, unconfirmed } from "./matches";
import { challenges } from "./offers";
import { route } from "./router";
import { isCountingDown } from "./tournament";

export const viewName = signal("");

const call = computed(() => {
  const own = playedHere.value;
  const toMove = own.filter(
    (match) => moverAt(match.moves.length) === ownSeat(match) && unconfirmed(match) === undefined,
  );
  const challenger = challenges.all[0]?.from?.name;
  if (challenger && toMove.every(canWait)) return `${challenger} challenges you`;
  if (waitingGuest.value && toMove.every(canWait)) return `${waitingGuest.value} is waiting for you`;
  if (toMove.length > 0) return "Your move";
  if (own.some(({ id }) => id === unseen.value)) return "Your match has begun";
  return isCountingDown() ? "Your game is about to begin" : "";
});

effect(() => {
  const shown = route.value;
  const atBoard = shown.view === "match" && playedHere.value.some(({ id }) => id === shown.id);
  const parts = [call.value && `● ${call.value}`, call.value && atBoard ? "" : viewName.value, "Letterpile"];
  document.title = parts.filter(Boolean).join(" · ");
});
