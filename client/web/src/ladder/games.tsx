// The games of a version, pair by pair, worst first.
import type { Version, VersionGame } from "@proto/ladder_pb";
import { EndReason, MatchPurpose } from "@proto/match_pb";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAnswer } from "../hooks";
import { session } from "../net/session";
import { Card, classes, Waiting } from "../parts/common";
import { other } from "../rules";
import { count, dotted, scoreline, seatFromWire } from "../text";
import { seesInside } from "./requests";

const pairsAtFirst = 6;
const morePairs = 25;

const purposeNames: Partial<Record<MatchPurpose, string>> = {
  [MatchPurpose.FINAL]: "in the final",
  [MatchPurpose.CHALLENGE]: "a challenge",
};

const idOf = (game: VersionGame | undefined): number => game?.match?.matchId ?? 0;

/** A game that is in no pair stands alone. Pages may overlap, since new losses come in at the front. */
async function fetchPairs({ author, number }: Version, wanted: number): Promise<VersionGame[][]> {
  const pairs = new Map<number, VersionGame[]>();
  let offset = 0;
  do {
    const page = await session.ask({ case: "listVersionGames", value: { author, number, offset } }, "versionGames");
    for (const game of page.games) {
      const key = game.pair?.firstMatchId ?? idOf(game);
      const others = (pairs.get(key) ?? []).filter((other) => idOf(other) !== idOf(game));
      pairs.set(
        key,
        [...others, game].sort((a, b) => idOf(a) - idOf(b)),
      );
    }
    offset = page.nextOffset;
  } while (offset && pairs.size < wanted);
  return [...pairs.values()];
}

function GameRow({ game, version }: { game: VersionGame; version: Version }): JSX.Element | null {
  const { match } = game;
  if (!match?.outcome) return null;
  const { winner, reason, detail, first, second } = match.outcome;
  const seat = seatFromWire(game.seat) ?? 0;
  const scores = [first?.score ?? 0, second?.score ?? 0] as const;
  const won = winner === game.seat;
  const lost = seatFromWire(winner) === other(seat);
  const facts = [
    `match ${match.matchId}`,
    purposeNames[game.purpose],
    seat === 0 ? "moved first" : "moved second",
    reason === EndReason.TIMEOUT ? "on time" : detail,
  ];
  const path = seesInside(version.author)
    ? `/log/${match.matchId}`
    : `/${match.plies > 0 ? "review" : "match"}/${match.matchId}`;
  return (
    <li>
      <a class="row" href={path}>
        <span class="grow">
          <span class="versus">v</span> <b dir="auto">{(seat === 0 ? match.second : match.first)?.name}</b>{" "}
          {game.opponentVersion > 0 && <span class="rating">v{game.opponentVersion}</span>}
          <small>{dotted(facts)}</small>
        </span>
        <span class={classes({ ending: true, won, lost })}>
          {reason === EndReason.FINISHED && <b>{scoreline(scores[seat], scores[other(seat)])}</b>}
          <small>{won ? "Won" : lost ? "Lost" : reason === EndReason.FINISHED ? "Drawn" : "Called off"}</small>
        </span>
      </a>
    </li>
  );
}

function Pair({ games, version }: { games: VersionGame[]; version: Version }): JSX.Element {
  const pair = games[0]?.pair;
  const byScores = games.every(({ match }) => match?.outcome?.reason === EndReason.FINISHED);
  const how = byScores ? `by ${count(Math.abs(Number(pair?.margin)), "point")}` : "by a fault";
  return (
    <li class="game-pair">
      {pair && (
        <p class={classes({ "pair-result": true, faulty: pair.points === 0 })}>
          {pair.points === 0.5 ? "Pair tied" : `Pair ${pair.points ? "won" : "lost"} ${how}`}
        </p>
      )}
      <ul class="rows">
        {games.map((game) => (
          <GameRow key={idOf(game)} game={game} version={version} />
        ))}
      </ul>
    </li>
  );
}

export function Games({ version }: { version: Version }): JSX.Element {
  const [shown, setShown] = useState(pairsAtFirst);
  const { value: pairs, problem } = useAnswer(() => fetchPairs(version, shown + 1), shown, 5000);
  return (
    <Card title="Its games in pairs, worst first">
      {!pairs && <Waiting problem={problem} />}
      {pairs?.length === 0 && <p class="empty">It has finished no game yet.</p>}
      <ul>
        {pairs?.slice(0, shown).map((games) => (
          <Pair key={idOf(games[0])} games={games} version={version} />
        ))}
      </ul>
      {pairs && pairs.length > shown && <button onClick={() => setShown(shown + morePairs)}>More games</button>}
    </Card>
  );
}
