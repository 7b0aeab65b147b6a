// The pages of a history, and the reader's place in them. The place is kept in the browser's entry for the address, so
// that Back finds the same matches at the same height, however many have ended since.
import type { History } from "@proto/history_pb";
import type { MatchSummary } from "@proto/match_pb";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { session } from "./net/session";
import { complain, explain } from "./state/notices";
import { wasReloaded } from "./state/router";

const pageSize = 30;
/** Safari refuses an entry that changes too often. */
const restMs = 200;

interface Place {
  newestId: number;
  count: number;
  scroll: number;
}

interface Pages {
  /** The first page, which also has the player's standing. */
  first?: History;
  matches: MatchSummary[];
  nextBeforeId?: number;
  problem?: string;
  /** Where to scroll to once they are drawn. */
  scroll?: number;
}

// Whoever reloads a history wants its latest matches.
if (wasReloaded && placeHere()) history.replaceState(null, "");

function placeHere(): Place | undefined {
  return (history.state as { place?: Place } | null)?.place;
}

const fetchPage = (player: string, beforeId: number, limit: number): Promise<History> =>
  session.ask({ case: "getHistory", value: { player, beforeId, limit } }, "history");

async function load(player: string, place: Place | undefined): Promise<Pages> {
  const count = Math.max(place?.count ?? 0, pageSize);
  const first = await fetchPage(player, place ? place.newestId + 1 : 0, count);
  let { matches, nextBeforeId } = first;
  while (nextBeforeId && matches.length < count) {
    const page = await fetchPage(player, nextBeforeId, count - matches.length);
    matches = [...matches, ...page.matches];
    nextBeforeId = page.nextBeforeId;
  }
  return { first, matches, nextBeforeId, scroll: place?.scroll };
}

/** The finished matches of `player`, or everyone's. `more` is set while there are older ones. */
export function usePages(player: string): Pages & { more?: () => void } {
  const [pages, setPages] = useState<Pages>({ matches: [] });
  const { first, matches, nextBeforeId, scroll } = pages;
  useEffect(() => {
    load(player, placeHere()).then(setPages, (problem: unknown) =>
      setPages({ matches: [], problem: explain(problem) }),
    );
  }, [player]);
  useLayoutEffect(() => {
    if (scroll !== undefined) scrollTo(0, scroll);
  }, [scroll]);

  useLayoutEffect(() => {
    const newestId = matches[0]?.matchId;
    if (newestId === undefined) return;
    const path = location.pathname;
    const keep = (): void => {
      const place: Place = { newestId, count: matches.length, scroll: scrollY };
      if (location.pathname === path) history.replaceState({ place }, "");
    };
    let timer: number | undefined;
    const keepSoon = (): void => {
      clearTimeout(timer);
      timer = setTimeout(keep, restMs);
    };
    addEventListener("scroll", keepSoon);
    // Before the link is followed.
    addEventListener("click", keep, true);
    return () => {
      clearTimeout(timer);
      removeEventListener("scroll", keepSoon);
      removeEventListener("click", keep, true);
    };
  }, [matches]);

  if (!nextBeforeId) return pages;
  const append = (page: History): void =>
    setPages((old) =>
      old.nextBeforeId === nextBeforeId
        ? { first, matches: [...matches, ...page.matches], nextBeforeId: page.nextBeforeId }
        : old,
    );
  return { ...pages, more: () => void fetchPage(player, nextBeforeId, pageSize).then(append, complain) };
}
