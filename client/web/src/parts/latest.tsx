// The latest finished matches, each to be played back.
import type { JSX } from "preact";
import { useAnswer } from "../hooks";
import { session } from "../net/session";
import { isSpoiler } from "../state/daily";
import { Card, MatchList } from "./common";

const matchesAsked = 12;
const matchesShown = 4;
const refreshMs = 10_000;

export function LatestMatches(): JSX.Element | null {
  const ask = () => session.ask({ case: "getHistory", value: { limit: matchesAsked } }, "history");
  const played = useAnswer(ask, 0, refreshMs).value?.matches.filter((match) => match.plies > 0 && !isSpoiler(match));
  if (!played?.length) return null;
  return (
    <Card title="Play back the latest matches">
      <MatchList matches={played.slice(0, matchesShown)} replay />
    </Card>
  );
}
