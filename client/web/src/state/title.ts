// The tab's title: a call to the board, if there is one, and the name of the view.
import { computed, effect, signal } from "@preact/signals";
import { moverAt } from "../rules";
import { unseen } from "./calls";
import { ownSeat, playedHere, unconfirmed } from "./matches";
import { route } from "./router";
import { isCountingDown } from "./tournament";

export const viewName = signal("");

const call = computed(() => {
  const own = playedHere.value;
  if (own.some((match) => moverAt(match.moves.length) === ownSeat(match) && unconfirmed(match) === undefined)) {
    return "Your move";
  }
  if (own.some(({ id }) => id === unseen.value)) return "Your match has begun";
  return isCountingDown() ? "Your game is about to begin" : "";
});

effect(() => {
  const shown = route.value;
  const atBoard = shown.view === "match" && playedHere.value.some(({ id }) => id === shown.id);
  const parts = [call.value && `● ${call.value}`, call.value && atBoard ? "" : viewName.value, "Letterpile"];
  document.title = parts.filter(Boolean).join(" · ");
});
