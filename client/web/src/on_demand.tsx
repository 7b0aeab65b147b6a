// Components whose script and styles are fetched when they are first shown.
import { signal } from "@preact/signals";
import type { ComponentType, JSX } from "preact";
import { prefix } from "./prefix";

const sheets = new Map<string, Promise<unknown>>();

function loadSheet(name: string): Promise<unknown> {
  const loading =
    sheets.get(name) ??
    new Promise((onload, onerror) => {
      const link = { rel: "stylesheet", href: `${prefix}/${name}.css`, onload, onerror };
      document.head.append(Object.assign(document.createElement("link"), link));
    });
  sheets.set(name, loading);
  return loading;
}

/** Stands for the component that `load` imports. Each of `styles` names a file of styles/on_demand/, without ".css". */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  ...styles: string[]
): (props: Props) => JSX.Element {
  const part = signal<ComponentType<Props> | "failed">();
  let loading: Promise<unknown> | undefined;
  return function OnDemand(props) {
    loading ??= Promise.all([load(), ...styles.map(loadSheet)]).then(
      ([component]) => (part.value = component),
      () => (part.value = "failed"),
    );
    const Part = part.value;
    if (!Part) return <p class="empty loading">Loading…</p>;
    if (Part !== "failed") return <Part {...props} />;
    // A browser remembers a failed import, and a server that was upgraded has other files. A reload mends both.
    return (
      <p class="problem" role="alert">
        This part of the page did not load. <button onClick={() => location.reload()}>Reload</button>
      </p>
    );
  };
}
