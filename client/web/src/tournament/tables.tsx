// A tournament's standings, its cross table and its games.
import { TournamentFormat, type Tournament } from "@proto/tournament_pb";
import type { JSX } from "preact";
import { useAnswer } from "../hooks";
import { getHistory, useOlder } from "../pages";
import { Card, classes, MatchList, PlayerName, RankingHead } from "../parts/common";
import { count, signed } from "../text";
import { absenceOf, isFinished, points } from "./facts";
import { PairsNote, StandingRow } from "./standing_row";

const gamesInAPage = 20;

export function Standings({ tournament }: { tournament: Tournament }): JSX.Element {
  const { standings, rules } = tournament;
  const swiss = rules?.format === TournamentFormat.SWISS;
  const left = !isFinished(tournament) && rules?.format !== TournamentFormat.TIMED;
  if (standings.length === 0) return <p class="empty">Nobody has entered yet.</p>;
  return (
    <>
      <table class="ranking">
        <RankingHead by="Points">
          {swiss && <th class="extra">Buchholz</th>}
          <th class="extra">Margin</th>
          {left && <th class="extra">To play</th>}
        </RankingHead>
        <tbody>
          {standings.map((line) => (
            <StandingRow
              key={line.player?.name}
              tournament={tournament}
              line={line}
              who={
                <>
                  <PlayerName player={line.player} /> {absenceOf(line) && <span class="tag">{absenceOf(line)}</span>}{" "}
                  {!!line.byes && <span class="tag">{count(line.byes, "bye")}</span>}
                </>
              }
            >
              {swiss && <td class="extra">{points(line.buchholz ?? 0)}</td>}
              <td class="extra">{signed(Math.round(line.meanMargin * 10) / 10)}</td>
              {left && <td class="extra">{line.gamesLeft}</td>}
            </StandingRow>
          ))}
        </tbody>
      </table>
      <PairsNote tournament={tournament} />
      {swiss && (
        <small>A bye wins its round’s games. Ties go to the higher Buchholz: the sum of the opponents’ points.</small>
      )}
    </>
  );
}

export function CrossTable({ tournament: { standings, gamesPlayed } }: { tournament: Tournament }): JSX.Element | null {
  if (gamesPlayed === 0 || !standings[0]?.gamesAgainst.length) return null;
  return (
    <Card title="Cross table">
      <div class="cross" tabIndex={0} role="group" aria-label="Points of each row against each column">
        <table>
          <thead>
            <tr>
              <th class="who">Points against</th>
              {standings.map((line, column) => (
                <th key={column} title={line.player?.name}>
                  {column + 1}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {standings.map((line, row) => (
              <tr key={row}>
                <th class="who" scope="row">
                  <span class="number">{row + 1}</span> <bdi>{line.player?.name}</bdi>
                </th>
                {line.gamesAgainst.map((games, column) => {
                  const won = line.pointsAgainst[column] ?? 0;
                  return (
                    <td
                      key={column}
                      class={classes({ self: row === column, ahead: 2 * won > games, behind: 2 * won < games })}
                    >
                      {games > 0 && points(won)}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}

/** Its finished games, newest first: everyone's, or one player's. */
export function Games({ tournament, player = "" }: { tournament: Tournament; player?: string }): JSX.Element | null {
  const { tournamentId, gamesPlayed } = tournament;
  const fetchPage = (beforeId: number) => getHistory({ tournamentId, player, beforeId, limit: gamesInAPage });
  const own = tournament.standings.find((line) => line.player?.name === player);
  const { value: first } = useAnswer(() => fetchPage(0), own ? own.wins + own.draws + own.losses : gamesPlayed);
  const { all, more } = useOlder(first, fetchPage);
  if (!all?.matches.length) return null;
  return (
    <Card title={player ? "Your games" : "Games"}>
      <MatchList matches={all.matches} player={player} />
      {more && <button onClick={more}>Earlier games</button>}
    </Card>
  );
}

/** The games that count although they were never played: everyone's, or one player's. */
export function Forfeits({ tournament, player }: { tournament: Tournament; player?: string }): JSX.Element | null {
  const nameAt = (line: number): string => tournament.standings[line]?.player?.name ?? "";
  const shown = tournament.forfeits.filter(
    ({ loser, opponent }) => !player || [loser, opponent].map(nameAt).includes(player),
  );
  const unlisted = (tournament.unplayedGames ?? 0) - tournament.forfeits.reduce((sum, { games }) => sum + games, 0);
  if (shown.length === 0) return null;
  return (
    <Card title="Forfeited without play">
      <ul class="rows">
        {shown.map(({ loser, opponent, games, both }) => (
          <li class="row" key={`${loser} ${opponent} ${String(both)}`}>
            <span>
              <bdi>{nameAt(loser)}</bdi>
              {both ? " and " : ` forfeited ${count(games, "game")} to `}
              <bdi>{nameAt(opponent)}</bdi>
              {both && ` both forfeited ${count(games, "game")}`}
            </span>
          </li>
        ))}
      </ul>
      {unlisted > 0 && <small>The tournament has {count(unlisted, "more such game")}.</small>}
    </Card>
  );
}
