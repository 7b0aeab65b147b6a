// The latest finished matches, each to be played back.
import type { JSX } from "preact";
import { useReply } from "../hooks";
import { isSpoiler } from "../state/daily";
import { Card, MatchList } from "./common";

const matchesAsked = 12;
const matchesShown = 4;
const refreshMs = 10_000;

export function LatestMatches(): JSX.Element | null {
  const { value } = useReply({ case: "getHistory", value: { limit: matchesAsked } }, "history", refreshMs);
  const played = value?.matches.filter((match) => match.plies > 0 && !isSpoiler(match));
  if (!played?.length) return null;
  return (
    <Card title="Play back the latest matches">
      <MatchList matches={played.slice(0, matchesShown)} replay />
    </Card>
  );
}
