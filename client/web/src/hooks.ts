// What the views share: asking the server, keeping time, keys and the page's title.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { session } from "./net/session";
import { ownName } from "./state/account";
import { explain } from "./state/notices";
import { viewName } from "./state/title";

export interface Answer<T> {
  value?: T;
  problem?: string;
}

/** Asks the server, again when `key`, the connection or our name changes, and with `everyMs` again and again while the page can be seen. */
export function useAnswer<T>(ask: () => Promise<T>, key: unknown, everyMs?: number): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  const latest = useRef(ask);
  latest.current = ask;
  const { welcome } = session;
  const name = ownName();
  useEffect(() => {
    let wanted = true;
    let timer: number | undefined;
    const poll = async (first: boolean): Promise<void> => {
      if (first || !document.hidden) {
        const next = await latest.current().then(
          (value) => ({ value }),
          (problem: unknown) => ({ problem: explain(problem) }),
        );
        if (!wanted) return;
        setAnswer(next);
      }
      if (everyMs) timer = setTimeout(() => void poll(false), everyMs);
    };
    if (welcome) void poll(true);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key, everyMs, welcome, name]);
  return answer;
}

/** Draws the component again and again while `running`, and counts how often. */
export function useTicks(running: boolean, everyMs = 200): number {
  const [ticks, setTick] = useState(0);
  useEffect(() => {
    if (!running) return;
    const timer = setInterval(() => setTick((tick) => tick + 1), everyMs);
    return () => clearInterval(timer);
  }, [running, everyMs]);
  return ticks;
}

/** Offers `handle` each plain key that is not meant for a field or a dialog. It returns whether it used the key. */
export function useKeys(handle: (key: string) => boolean): void {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const chord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
      if (chord || (event.repeat && !event.key.startsWith("Arrow"))) return;
      if (event.target instanceof Element && event.target.closest("input, select, dialog")) return;
      if (latest.current(event.key)) event.preventDefault();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

export function useTitle(title: string): void {
  useLayoutEffect(() => void (viewName.value = title), [title]);
}
