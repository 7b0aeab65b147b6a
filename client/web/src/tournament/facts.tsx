// What a tournament's view and its projector both say of it.
import { TournamentFormat, TournamentState, type Tournament, type TournamentStanding } from "@proto/tournament_pb";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { useReply, useTicks, useTitle, type Answer } from "../hooks";
import { progressOf, stateOf, titleOf } from "../parts/tournament_list";
import { capital, clockName, count, date, dotted, duration } from "../text";

export const refreshMs = 1500;

export const isFinished = ({ state }: Tournament): boolean => state === TournamentState.FINISHED;
export const points = (value: number): string => (value % 1 ? `${Math.floor(value) || ""}½` : String(value));
/** A final that was stopped ranks nobody. */
export const rankOf = ({ stopped }: Tournament, line: TournamentStanding): number | undefined =>
  stopped ? undefined : line.rank;
export const isLeader = (tournament: Tournament, line: TournamentStanding): boolean =>
  rankOf(tournament, line) === 1 && line.points > 0;

/** Follows a tournament, and asks at once when `key` changes. */
export function useTournament(id: number, key: unknown): Answer<Tournament> {
  const answer = useReply({ case: "getTournament", value: { tournamentId: id } }, "tournament", refreshMs, key);
  useTitle(answer.value ? titleOf(answer.value) : "Tournament");
  return answer;
}

/** Why a player is not playing, or nothing. */
export function absenceOf(line: TournamentStanding): string {
  if (line.disqualified) return "disqualified";
  if (line.withdrawn) return "withdrew";
  return !line.present && line.gamesLeft > 0 ? "away" : "";
}

export function formatOf(tournament: Tournament, leftMs: number): string {
  const { rules, round, secondsLeft } = tournament;
  switch (rules?.format) {
    case TournamentFormat.GAUNTLET:
      return `everyone plays ${rules.champion}`;
    case TournamentFormat.SWISS:
      if (!round) return `Swiss, ${count(rules.rounds, "round")}`;
      return isFinished(tournament) ? `Swiss, ${count(round, "round")}` : `Swiss, round ${round} of ${rules.rounds}`;
    case TournamentFormat.TIMED:
      if (secondsLeft === undefined) return `${count(rules.minutes, "minute")} of play`;
      return leftMs > 0 ? `${duration(leftMs)} left` : "last games";
    default:
      return "everyone plays everyone";
  }
}

export function Facts({ tournament }: { tournament: Tournament }): JSX.Element {
  const { rules, gamesPlayed, gamesTotal, secondsLeft } = tournament;
  // The server counts whole seconds, so the end is only moved when it is clearly wrong.
  const clock = useMemo(() => ({ endsAt: 0 }), []);
  useMemo(() => {
    const told = Date.now() + 1000 * (secondsLeft ?? 0);
    if (!secondsLeft || Math.abs(told - clock.endsAt) > 2000) clock.endsAt = told;
  }, [clock, secondsLeft]);
  useTicks(!!secondsLeft);
  const leftMs = clock.endsAt - Date.now();
  const timed = rules?.format === TournamentFormat.TIMED;
  const waits = tournament.unstarted && (!!rules?.waitForStart || rules?.format === TournamentFormat.SWISS);
  const played = timed ? `${count(gamesPlayed, "game")} played` : `${progressOf(tournament)} played`;
  const facts = [
    tournament.stopped ? capital(progressOf(tournament)) : stateOf(tournament),
    formatOf(tournament, leftMs),
    clockName(rules?.timeControl),
    !isFinished(tournament) && rules?.until && `until ${date(rules.until)}`,
    !tournament.stopped && (waits ? "not started" : played),
    rules?.pairsDecide && "points count pairs of games",
  ];
  const done = timed
    ? tournament.unstarted
      ? 0
      : 1 - leftMs / (60_000 * rules.minutes)
    : gamesPlayed / (gamesTotal || 1);
  return (
    <>
      <p class="note">{dotted(facts)}</p>
      <progress value={done} aria-label="Progress" />
    </>
  );
}

const winnersNamed = 3;

export function Winner({ tournament }: { tournament: Tournament }): JSX.Element | null {
  const winners = tournament.standings.filter((line) => isLeader(tournament, line));
  const [first] = winners;
  if (!isFinished(tournament) || !first) return null;
  const names = winners.slice(0, winnersNamed).map((line) => line.player?.name ?? "");
  if (winners.length > winnersNamed) names.push(`${winners.length - winnersNamed} more`);
  const level = tournament.standings.some((line) => line.rank > 1 && line.points === first.points);
  return (
    <section class="winner" aria-label="Winner">
      <small>{winners.length > 1 ? "Joint winners" : "Winner"}</small>
      <b>
        {names.map((name, place) => (
          <>
            {place === 0 ? "" : place === names.length - 1 ? " and " : ", "}
            <bdi>{name}</bdi>
          </>
        ))}
      </b>
      <span>
        {points(first.points)} {first.points > 1 ? "points" : "point"}
        {level && ", on a tie-break"}
      </span>
    </section>
  );
}
