// What the views share: asking the server, keeping time, keys and the page's title.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { session, type Body, type Request } from "./net/session";
import { ownName } from "./state/account";
import { explain } from "./state/notices";
import { viewName } from "./state/title";

export interface Answer<T> {
  value?: T;
  problem?: string;
  /** What it was asked with. After a change of key, the last answer stays until the next has come. */
  key?: unknown;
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
        setAnswer({ ...next, key });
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

/** The same for one request, which is asked again when it changes. */
export function useReply<Case extends Body["case"]>(request: Request, expected: Case, everyMs?: number, key?: unknown) {
  return useAnswer(() => session.ask(request, expected), JSON.stringify([request, key]), everyMs);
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

/** Listens to the window while the component is shown, always with the latest `handle`. */
export function useEvent<Type extends keyof WindowEventMap>(type: Type, handle: (event: WindowEventMap[Type]) => void) {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    const listener = (event: WindowEventMap[Type]): void => latest.current(event);
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  }, [type]);
}

/** Offers `handle` each plain key that is not meant for a field or a dialog. It returns whether it used the key. */
export function useKeys(handle: (key: string) => boolean): void {
  useEvent("keydown", (event) => {
    const chord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (chord || (event.repeat && !event.key.startsWith("Arrow"))) return;
    if (event.target instanceof Element && event.target.closest("input, select, dialog")) return;
    if (handle(event.key)) event.preventDefault();
  });
}

export function useTitle(title: string): void {
  useLayoutEffect(() => void (viewName.value = title), [title]);
}
