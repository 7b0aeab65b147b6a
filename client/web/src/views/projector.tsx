// A tournament for a room to follow: where to join, the standings with who plays whom, and one live board.
import type { Tournament } from "@proto/tournament_pb";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { useMatch, useScene } from "../board/scene";
import { pointsOf } from "../dictionary";
import { useTicks } from "../hooks";
import { classes, Problem, RankingHead, Waiting } from "../parts/common";
import { Icon } from "../parts/icons";
import { QrCode } from "../parts/qr_code";
import { titleOf } from "../parts/tournament_list";
import { moverAt, type Seat } from "../rules";
import { publicUrl } from "../state/links";
import type { MatchState } from "../state/matches";
import { count, number, record } from "../text";
import { DistinctName } from "../tournament/distinct_name";
import { Facts, Winner, absenceOf, isFinished, isLeader, points, useTournament } from "../tournament/facts";

/** A longer table goes on in a second column, and one that is longer still on further pages. */
const rowsInOneColumn = 12;
const rowsInAPage = 40;
const pageMs = 10_000;

function Column({ tournament, from, to }: { tournament: Tournament; from: number; to: number }): JSX.Element {
  const { standings } = tournament;
  const finished = isFinished(tournament);
  const names = standings.map((line) => line.player?.name ?? "");
  const roomy = !finished && standings.length <= rowsInOneColumn;
  return (
    <table class="ranking">
      <RankingHead>
        <th class="name">Player</th>
        <th class="points">
          <abbr title="Points">Pts</abbr>
        </th>
        {roomy && <th class="record">W–D–L</th>}
        <th class={finished ? "record" : "versus"}>{finished ? "W–D–L" : "Plays"}</th>
      </RankingHead>
      <tbody>
        {standings.slice(from, to).map((line) => {
          const opponent = line.opponent === undefined ? undefined : names[line.opponent];
          const games = line.disqualified
            ? undefined
            : record(line) + (line.byes ? ` + ${count(line.byes, "bye")}` : "");
          return (
            <tr key={line.player?.name} class={classes({ leader: isLeader(tournament, line) })}>
              <td class="rank">{!tournament.stopped && <span>{line.rank}</span>}</td>
              <th class="name" scope="row">
                <DistinctName name={line.player?.name ?? ""} among={names} />
              </th>
              <td class="points">{points(line.points)}</td>
              {roomy && <td class="record">{games}</td>}
              <td class={finished ? "record" : "versus"}>
                {(finished ? games : opponent && <DistinctName name={opponent} among={names} />) ?? (
                  <i>{line.onBye ? "bye" : absenceOf(line)}</i>
                )}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

function Columns({ tournament }: { tournament: Tournament }): JSX.Element {
  const turns = useTicks(true, pageMs);
  const { length } = tournament.standings;
  const from = (turns % Math.max(1, Math.ceil(length / rowsInAPage))) * rowsInAPage;
  const halves = length > rowsInOneColumn;
  const rows = halves ? Math.ceil(Math.min(length, rowsInAPage) / 2) : length;
  return (
    <section
      class={classes({ card: true, columns: true, two: halves })}
      style={{ "--rows": rows }}
      aria-label="Standings"
    >
      {length === 0 ? (
        <p class="empty">Nobody has entered yet.</p>
      ) : (
        <Column tournament={tournament} from={from} to={from + rows} />
      )}
      {halves && from + rows < length && <Column tournament={tournament} from={from + rows} to={from + 2 * rows} />}
    </section>
  );
}

function Board({ match }: { match: MatchState }): JSX.Element {
  const { position, words, ply } = useScene(match, match.moves);
  const tiles = (letters: number[], look: string): JSX.Element[] =>
    letters.map((letter) => (
      <li key={letter} class={`tile ${look}`}>
        {match.pile[letter]}
      </li>
    ));
  const side = (seat: Seat): JSX.Element => (
    <div class={classes({ seat: true, moving: !match.outcome && moverAt(ply) === seat })}>
      <p>
        <DistinctName name={match.names[seat]} among={match.names} />{" "}
        <b>{words ? number(pointsOf(words.made[seat])) : "…"}</b>
      </p>
      <ul aria-label="Hand">
        {tiles(
          position.moves.filter((_, made) => moverAt(made) === seat),
          seat === 0 ? "near" : "far",
        )}
      </ul>
    </div>
  );
  return (
    <section class={classes({ card: true, live: true, long: match.pile.length > 20 })} aria-label="Live board">
      {side(1)}
      <ol class="felt" aria-label="Pile">
        {tiles(position.left, "")}
      </ol>
      {side(0)}
    </section>
  );
}

function LiveBoard({ id }: { id: number }): JSX.Element | null {
  const { match } = useMatch(id);
  return match ? <Board match={match} /> : null;
}

/** The live match of the highest-placed player. It stays until it has ended and another is live. */
function useFeatured({ standings, liveMatches }: Tournament): number {
  const shown = useRef(0);
  if (liveMatches.some(({ matchId }) => matchId === shown.current)) return shown.current;
  for (const { player } of standings) {
    const match = liveMatches.find(({ first, second }) => [first?.name, second?.name].includes(player?.name));
    if (match) return (shown.current = match.matchId);
  }
  return shown.current;
}

function Screen({ tournament }: { tournament: Tournament }): JSX.Element {
  const featured = useFeatured(tournament);
  const finished = isFinished(tournament);
  const address = `${publicUrl.value}/tournament/${tournament.tournamentId}`;
  return (
    <div class="screen">
      <header>
        <h1 dir="auto">{titleOf(tournament)}</h1>
        <a class="button quiet square" href={`/tournament/${tournament.tournamentId}`} aria-label="Close">
          <Icon name="cross" />
        </a>
        <Facts tournament={tournament} />
      </header>
      <Columns tournament={tournament} />
      <div class="sidebar">
        <Winner tournament={tournament} />
        <QrCode text={address} label="QR code of this tournament’s address" />
        {!finished && featured !== 0 && <LiveBoard key={featured} id={featured} />}
      </div>
      <p class="join">
        {finished || tournament.rules?.finalNumber ? "All the games are at" : "Play at"}{" "}
        <b>{address.replace(/^http:\/\//, "")}</b>
      </p>
    </div>
  );
}

export function ProjectorView({ id }: { id: number }): JSX.Element {
  const { value: tournament, problem } = useTournament(id, id);
  if (!tournament) return problem ? <Problem title="No such tournament">{problem}</Problem> : <Waiting />;
  return <Screen tournament={tournament} />;
}
