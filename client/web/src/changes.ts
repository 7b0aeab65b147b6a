// The page's state lives in plain modules. Whoever changes it says so here, and the page is drawn again.

let redraw: (() => void) | undefined;

export function changed(): void {
  redraw?.();
}

export function onChange(listener: () => void): void {
  redraw = listener;
}
