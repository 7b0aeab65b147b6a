// Finished matches: everyone's, or one player's with their rating and what they are playing now.
import type { Standing } from "@proto/history_pb";
import type { JSX } from "preact";
import { useAnswer, useTitle } from "../hooks";
import { session } from "../net/session";
import { usePages } from "../pages";
import { CopyButton, MatchList, Problem, Waiting } from "../parts/common";
import { Figures } from "../parts/figures";
import { ownName } from "../state/account";
import { playerPath } from "../state/router";
import { rating } from "../text";

function Record({ standing, title }: { standing: Standing; title: string }): JSX.Element {
  const { player, wins, draws, losses } = standing;
  const figures = [
    [player?.provisional ? "Provisional" : "Rating", player && rating(player)],
    ["Won", wins],
    ["Drawn", draws],
    ["Lost", losses],
  ] as const;
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      <Figures figures={figures} />
    </section>
  );
}

function Playing({ player }: { player: string }): JSX.Element | null {
  const { value } = useAnswer(() => session.ask({ case: "getLobby", value: { player } }, "lobby"), player, 4000);
  if (!value?.matches.length) return null;
  return (
    <section class="card" aria-labelledby="playing">
      <h2 id="playing">Playing now</h2>
      <MatchList matches={value.matches} player={player} />
    </section>
  );
}

export function HistoryView({ player }: { player: string }): JSX.Element {
  const { first, matches, problem, more } = usePages(player);
  const name = first?.player?.player?.name ?? player;
  useTitle(name || "History");
  if (problem) return <Problem title={player ? "No such player" : "No history"}>{problem}</Problem>;

  const own = ownName();
  const hosted = name.includes("@");
  return (
    <div class="column stack">
      <div class="heading">
        <h1 dir="auto">{name || "History"}</h1>
        {!player && own !== undefined && <a href={playerPath(own)}>Your matches</a>}
        {hosted && <a href={playerPath(name)}>Its rating on the ladder</a>}
        <CopyButton />
      </div>
      {!hosted && first?.player && <Record standing={first.player} title="In rated matches" />}
      {first?.contest && <Record standing={first.contest} title="In rated matches on contest deals" />}
      {first?.player && <Playing player={name} />}
      <section class="card" aria-labelledby="finished">
        <h2 id="finished">Finished matches</h2>
        {first ? <MatchList matches={matches} player={name} /> : <Waiting />}
        {first && matches.length === 0 && <p class="empty">No match has been finished yet.</p>}
        {more && <button onClick={more}>Older matches</button>}
      </section>
    </div>
  );
}
