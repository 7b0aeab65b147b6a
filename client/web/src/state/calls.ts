// Calls a player to the board when a match starts or it is their turn, with a chime and a vibration.
import { signal } from "@preact/signals";
import { Wait } from "@proto/tournament_pb";
import { session } from "../net/session";
import { moverAt } from "../rules";
import { waitingGuest } from "./invitations";
import { isNew, isOwnLive, matches, ownSeat } from "./matches";
import { saved } from "./storage";

const calls = {
  start: { notesHz: [523, 659, 784], vibrationMs: [120, 80, 120] },
  turn: { notesHz: [659, 880], vibrationMs: [60] },
};
const noteSeconds = 0.11;
/** Nobody is called this soon after a call, or after a move that they made at the board. */
const stillThereMs = 1500;

let audio: AudioContext | undefined;
let quietUntil = 0;
/** The turn that was last called. The server tells it again after a break. */
let calledTurn = "";
/** A match that began while the tab was in the background. */
export const unseen = signal<number>();

export const isSoundOn = (): boolean => saved.get("sound") !== "off";

/** A browser lets a page make sound only if it was asked during a click or a key press. */
function wakeAudio(): void {
  if (!isSoundOn() || !("AudioContext" in window)) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => undefined);
}

function ring({ notesHz, vibrationMs }: (typeof calls)["turn"]): void {
  quietUntil = Date.now() + stillThereMs;
  if (!isSoundOn()) return;
  if ("vibrate" in navigator) navigator.vibrate(vibrationMs);
  if (audio?.state !== "running") return;
  for (const [place, frequency] of notesHz.entries()) {
    const at = audio.currentTime + place * noteSeconds;
    const volume = audio.createGain();
    volume.gain.setValueAtTime(0.15, at).exponentialRampToValueAtTime(0.001, at + 3 * noteSeconds);
    const tone = audio.createOscillator();
    tone.frequency.value = frequency;
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 3 * noteSeconds);
  }
}

export function switchSound(): void {
  saved.set("sound", isSoundOn() ? "off" : undefined);
  wakeAudio();
  ring(calls.turn);
}

for (const gesture of ["click", "keydown"]) addEventListener(gesture, wakeAudio);
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) unseen.value = undefined;
});

waitingGuest.subscribe((guest) => guest && ring(calls.start));

session.listen({
  event(event) {
    const countdown = event.case === "nextGame" && event.value.wait === Wait.READY && !event.value.ready;
    if (document.hidden && (countdown || event.case === "offer")) ring(calls.turn);
    const match = event.value && "matchId" in event.value ? matches.get(event.value.matchId) : undefined;
    if (!match || !isOwnLive(match)) return;
    if (event.case === "match" && isNew(match.id)) {
      if (document.hidden) unseen.value = match.id;
      ring(calls.start);
    } else if (event.case === "moved" && moverAt(event.value.ply) === ownSeat(match) && !document.hidden) {
      quietUntil = Date.now() + stillThereMs;
    } else if (event.case === "yourTurn") {
      const turn = `${match.id} ${event.value.ply}`;
      if (turn !== calledTurn && Date.now() >= quietUntil) ring(calls.turn);
      calledTurn = turn;
    }
  },
});
