// The page's addresses. proto/page_paths.hpp lists them for the server.
import { computed, signal } from "@preact/signals";
import { options } from "preact";
import { prefix } from "../prefix";

const plainViews = ["learn", "signin", "history", "leaderboard", "tournaments", "ladder", "submit", "console"] as const;
const numberedViews = ["match", "review", "tournament", "log"] as const;

export type Route =
  | { view: (typeof plainViews)[number] | "lobby" | "missing" }
  | { view: (typeof numberedViews)[number] | "projector"; id: number }
  | { view: "invite"; code: string }
  | { view: "player" | "author"; name: string };

export const address = signal(new URL(location.href));
export const route = computed(() => routeOf(address.value));

const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
export const wasReloaded = arrival?.type === "reload" && arrival.name === location.href;

function routeOf({ pathname, search }: URL): Route {
  const [, view = "", part = ""] = pathname.slice(prefix.length).split("/");
  const plain = plainViews.find((known) => known === view);
  const numbered = numberedViews.find((known) => known === view);
  if (plain ?? (view === "" || view === "index.html")) return { view: plain ?? "lobby" };
  if (numbered && /^[1-9]\d*$/.test(part) && Number(part) < 2 ** 32) {
    return { view: view === "tournament" && search === "?projector" ? "projector" : numbered, id: Number(part) };
  }
  if (view === "invite") return { view, code: part };
  if ((view !== "player" && view !== "author") || !part) return { view: "missing" };
  try {
    return { view, name: decodeURIComponent(part) };
  } catch {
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
