// The best ratings, of people and of bots, on fair deals and on contest deals.
import type { Standing } from "@proto/history_pb";
import type { JSX } from "preact";
import { useAnswer, useTitle } from "../hooks";
import { session } from "../net/session";
import { Card, classes, CopyButton, PlayerName, RankingHead, Waiting } from "../parts/common";
import { ownName } from "../state/account";
import { rating, record } from "../text";

function Ranking({ title, standings }: { title: string; standings: Standing[] }): JSX.Element {
  return (
    <Card title={title}>
      {standings.length === 0 ? (
        <p class="empty">None has played a rated match yet.</p>
      ) : (
        <table class="ranking">
          <RankingHead by="Rating" />
          <tbody>
            {standings.map(({ player, ...games }, place) => (
              <tr key={player?.name} class={classes({ own: player?.name === ownName() })}>
                <td class="rank">{place + 1}</td>
                <th class="who" scope="row">
                  <PlayerName player={player} />
                </th>
                <td class="points">{player && rating(player)}</td>
                <td>{record(games)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Card>
  );
}

export function LeaderboardView(): JSX.Element {
  useTitle("Leaderboard");
  const ask = (contest: boolean) =>
    session.ask({ case: "getLeaderboard", value: { limit: 100, contest } }, "leaderboard");
  const { value, problem } = useAnswer(() => Promise.all([ask(false), ask(true)]), 0, 10_000);
  const [fair, contest] = value ?? [];
  return (
    <div class="stack">
      <div class="heading">
        <h1>Leaderboard</h1>
        <CopyButton />
      </div>
      {fair && contest ? (
        <div class="halves pairs">
          <Ranking title="People" standings={fair.people} />
          <Ranking title="Bots" standings={fair.bots} />
          {contest.people.length > 0 && <Ranking title="People on contest deals" standings={contest.people} />}
          {contest.bots.length > 0 && <Ranking title="Bots on contest deals" standings={contest.bots} />}
        </div>
      ) : (
        <Waiting problem={problem} />
      )}
      <p class="note">
        A rating with a question mark rests on too few matches against settled opponents, such as the house bots, and is
        ranked last.
      </p>
    </div>
  );
}
