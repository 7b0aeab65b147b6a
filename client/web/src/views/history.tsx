// Finished matches: everyone's, or one player's with their rating and what they are playing now.
import type { Standing } from "@proto/history_pb";
import type { JSX } from "preact";
import { useReply, useTitle } from "../hooks";
import { usePages } from "../pages";
import { Card, CopyButton, MatchList, Problem } from "../parts/common";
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
    <Card title={title}>
      <Figures figures={figures} />
    </Card>
  );
}

function Playing({ player }: { player: string }): JSX.Element | null {
  const { value } = useReply({ case: "getLobby", value: { player } }, "lobby", 4000);
  if (!value?.matches.length) return null;
  return (
    <Card title="Playing now">
      <MatchList matches={value.matches} player={player} />
    </Card>
  );
}

export function HistoryView({ name: player = "" }: { view: string; name?: string }): JSX.Element {
  const { all, problem, more } = usePages(player);
  const name = all?.player?.player?.name ?? player;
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
      {!hosted && all?.player && <Record standing={all.player} title="In rated matches" />}
      {all?.contest && <Record standing={all.contest} title="In rated matches on contest deals" />}
      {all?.player && <Playing player={name} />}
      <Card title="Finished matches">
        <MatchList matches={all?.matches} player={name} empty="No match has been finished yet." />
        {more && <button onClick={more}>Older matches</button>}
      </Card>
    </div>
  );
}
