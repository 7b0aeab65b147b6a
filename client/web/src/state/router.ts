// The page's addresses. proto/page_paths.hpp lists them for the server.
import { computed, signal } from "@preact/signals";
import { options } from "preact";
import { prefix } from "../prefix";

export type Route =
  | { view: "lobby" | "learn" | "signin" | "history" | "leaderboard" | "tournaments" | "missing" }
  | { view: "ladder" | "submit" | "console" }
  | { view: "match" | "review" | "tournament" | "projector" | "log"; id: number }
  | { view: "invite"; code: string }
  | { view: "player" | "author"; name: string };

export const address = signal(new URL(location.href));
export const route = computed(() => routeOf(address.value));

const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
export const wasReloaded = arrival?.type === "reload" && arrival.name === location.href;

function routeOf({ pathname, search }: URL): Route {
  const [, view = "", part = ""] = pathname.slice(prefix.length).split("/");
  switch (view) {
    case "":
    case "index.html":
      return { view: "lobby" };
    case "learn":
    case "signin":
    case "history":
    case "leaderboard":
    case "tournaments":
    case "ladder":
    case "submit":
    case "console":
      return { view };
    case "match":
    case "review":
    case "tournament":
    case "log":
      if (!/^[1-9]\d*$/.test(part) || Number(part) >= 2 ** 32) return { view: "missing" };
      return { view: view === "tournament" && search === "?projector" ? "projector" : view, id: Number(part) };
    case "invite":
      return { view, code: part };
    case "player":
    case "author":
      try {
        return part ? { view, name: decodeURIComponent(part) } : { view: "missing" };
      } catch {
        return { view: "missing" };
      }
    default:
      return { view: "missing" };
  }
}

/** A hosted program's place is on the ladder, and so is an anchor's. */
export function playerPath(name: string): string {
  const [own = "", kind] = name.split("@");
  return kind === "anchor" ? "/ladder" : `/${kind ? "author" : "player"}/${encodeURIComponent(own)}`;
}

export function go(path: string, how: "push" | "replace" = "push"): void {
  const whole = prefix + path;
  if (how === "replace" || whole === location.pathname + location.search) history.replaceState(null, "", whole);
  else history.pushState(null, "", whole);
  address.value = new URL(location.href);
}

/** Puts the prefix before each path that an element links to or loads. */
export function prefixLinks(): void {
  // A browser fetches the icon again for each view, and would take its relative path from there.
  document.querySelector("link[rel=icon]")?.setAttribute("href", `${prefix}/icon.svg`);
  const earlier = options.vnode?.bind(options);
  options.vnode = (node) => {
    const props = node.props as Record<string, unknown>;
    for (const name of typeof node.type === "string" ? ["href", "src"] : []) {
      const path = props[name];
      if (typeof path === "string" && path.startsWith("/")) props[name] = prefix + path;
    }
    earlier?.(node);
  };
}

/** Makes plain clicks on the page's links change the view without loading the page again. */
export function followLinks(): void {
  addEventListener("popstate", () => (address.value = new URL(location.href)));
  document.addEventListener("click", (event) => {
    const path = event.target instanceof Element ? event.target.closest("a")?.getAttribute("href") : undefined;
    if (!path?.startsWith("/") || event.button !== 0) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(path.slice(prefix.length));
  });
}
