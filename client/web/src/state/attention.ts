// Whether anybody is at this page.
import { signal } from "@preact/signals";

const idleMs = 60_000;

/** Set while the tab is hidden, or has been left alone for a while. */
export const away = signal(false);
let idling: number | undefined;

function noticePerson(): void {
  away.value = document.hidden;
  clearTimeout(idling);
  idling = setTimeout(() => (away.value = true), idleMs);
}

noticePerson();
for (const sign of ["pointerdown", "pointermove", "keydown", "visibilitychange"]) {
  document.addEventListener(sign, noticePerson);
}
