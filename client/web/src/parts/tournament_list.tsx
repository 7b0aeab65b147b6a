// Tournaments in a list, for the lobby and for their own view.
import { TournamentState, type Tournament } from "@proto/tournament_pb";
import type { JSX } from "preact";
import { session } from "../net/session";
import { count, dotted } from "../text";
import { Row, Rows } from "./common";

export function stateOf({ state, stopped, rules }: Tournament): string {
  if (stopped) return "Stopped";
  if (state === TournamentState.OPEN) return "Open to all";
  return state !== TournamentState.CLOSED ? "Finished" : rules?.finalNumber ? "Being played" : "Entries closed";
}

export const progressOf = ({ stopped, gamesPlayed, gamesTotal }: Tournament): string =>
  `${stopped ? "stopped after " : ""}${gamesPlayed.toLocaleString("en")} of ${count(gamesTotal, "game")}`;

export function titleOf({ rules, tournamentId }: Tournament): string {
  if (rules?.finalNumber) return `Final ${rules.finalNumber} of the ladder`;
  return rules?.title.trim() ? rules.title : `Tournament ${tournamentId}`;
}

export const listTournaments = async (): Promise<Tournament[]> =>
  (await session.ask({ case: "listTournaments", value: {} }, "tournaments")).tournaments;

export function TournamentList({ tournaments }: { tournaments: Tournament[] }): JSX.Element {
  const facts = (one: Tournament): string => dotted([count(one.playerCount, "player"), progressOf(one)]);
  return (
    <Rows>
      {tournaments.map((one) => (
        <Row key={one.tournamentId} href={`/tournament/${one.tournamentId}`} name={titleOf(one)} note={facts(one)}>
          <span class="action">{stateOf(one)}</span>
        </Row>
      ))}
    </Rows>
  );
}
