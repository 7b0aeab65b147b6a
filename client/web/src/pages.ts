// The pages of a history, and the reader's place in them. The place is kept in the browser's entry for the address, so
// that Back finds the same matches at the same height, however many have ended since.
import type { History } from "@proto/history_pb";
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

// Whoever reloads a history wants its latest matches.
if (wasReloaded && placeHere()) history.replaceState(null, "");

function placeHere(): Place | undefined {
  return (history.state as { place?: Place } | null)?.place;
}

export const getHistory = (value: {
  player?: string;
  tournamentId?: number;
  beforeId?: number;
  limit: number;
}): Promise<History> => session.ask({ case: "getHistory", value }, "history");

const joined = (newer: History, older: History): History => ({
  ...newer,
  matches: [...newer.matches, ...older.matches],
  nextBeforeId: older.nextBeforeId,
});

/** `first` with the older pages that the reader has asked for. `more` is set while there are others. */
export function useOlder(first: History | undefined, fetchPage: (beforeId: number) => Promise<History>) {
  const [grown, setGrown] = useState<{ first?: History; all?: History }>({});
  const all = grown.first === first ? grown.all : first;
  const append = (page: History): void => setGrown({ first, all: all && joined(all, page) });
  return { all, more: all?.nextBeforeId ? () => void fetchPage(all.nextBeforeId).then(append, complain) : undefined };
}

async function load(player: string, place: Place | undefined): Promise<{ first: History; scroll?: number }> {
  const count = Math.max(place?.count ?? 0, pageSize);
  let first = await getHistory({ player, beforeId: place ? place.newestId + 1 : 0, limit: count });
  while (first.nextBeforeId && first.matches.length < count) {
    const limit = count - first.matches.length;
    first = joined(first, await getHistory({ player, beforeId: first.nextBeforeId, limit }));
  }
  return { first, scroll: place?.scroll };
}

/** The finished matches of `player`, with their standing, or everyone's. */
export function usePages(player: string): { all?: History; more?: () => void; problem?: string } {
  const [{ first, scroll, problem }, setLoaded] = useState<{ first?: History; scroll?: number; problem?: string }>({});
  const { all, more } = useOlder(first, (beforeId) => getHistory({ player, beforeId, limit: pageSize }));
  const matches = all?.matches;
  useEffect(() => {
    load(player, placeHere()).then(setLoaded, (why: unknown) => setLoaded({ problem: explain(why) }));
  }, [player]);
  useLayoutEffect(() => {
    if (scroll !== undefined) scrollTo(0, scroll);
  }, [scroll]);

  useLayoutEffect(() => {
    const newestId = matches?.[0]?.matchId;
    if (!matches || newestId === undefined) return;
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
  return { all, more, problem };
}
