// The games of a version, losses first.
import type { Version, VersionGame } from "@proto/ladder_pb";
import { EndReason, MatchPurpose } from "@proto/match_pb";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAnswer } from "../hooks";
import { session } from "../net/session";
import { Waiting, classes } from "../parts/common";
import { other } from "../rules";
import { scoreline, seatFromWire } from "../text";
import { seesInside } from "./requests";

const gamesAtFirst = 12;
const moreGames = 50;

const purposeNames: Partial<Record<MatchPurpose, string>> = {
  [MatchPurpose.FINAL]: "in the final",
  [MatchPurpose.CHALLENGE]: "a challenge",
};

/** Pages may overlap, since new losses come in at the front. */
async function fetchGames({ author, number }: Version, wanted: number): Promise<VersionGame[]> {
  const games = new Map<number | undefined, VersionGame>();
  let offset = 0;
  do {
    const page = await session.ask({ case: "listVersionGames", value: { author, number, offset } }, "versionGames");
    for (const game of page.games) games.set(game.match?.matchId, game);
    offset = page.nextOffset;
  } while (offset && games.size < wanted);
  return [...games.values()];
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
  const versions = [version.number, game.opponentVersion];
  const path = seesInside(version.author)
    ? `/log/${match.matchId}?versions=${(seat === 0 ? versions : versions.reverse()).join()}`
    : `/${match.plies > 0 ? "review" : "match"}/${match.matchId}`;
  return (
    <li>
      <a class="row" href={path}>
        <span class="grow">
          <span class="versus">v</span> <b dir="auto">{(seat === 0 ? match.second : match.first)?.name}</b>{" "}
          {game.opponentVersion > 0 && <span class="rating">v{game.opponentVersion}</span>}
          <small>{facts.filter(Boolean).join(" · ")}</small>
        </span>
        <span class={classes({ ending: true, won, lost })}>
          {reason === EndReason.FINISHED && <b>{scoreline(scores[seat], scores[other(seat)])}</b>}
          <small>{won ? "Won" : lost ? "Lost" : reason === EndReason.FINISHED ? "Drawn" : "Called off"}</small>
        </span>
      </a>
    </li>
  );
}

export function Games({ version }: { version: Version }): JSX.Element {
  const [shown, setShown] = useState(gamesAtFirst);
  const { value: games, problem } = useAnswer(() => fetchGames(version, shown + 1), shown, 5000);
  return (
    <section class="card" aria-labelledby="games">
      <h2 id="games">Its games, losses first</h2>
      {!games && <Waiting problem={problem} />}
      {games?.length === 0 && <p class="empty">It has finished no game yet.</p>}
      <ul class="rows">
        {games?.slice(0, shown).map((game) => (
          <GameRow key={game.match?.matchId} game={game} version={version} />
        ))}
      </ul>
      {games && games.length > shown && <button onClick={() => setShown(shown + moreGames)}>More games</button>}
    </section>
  );
}
