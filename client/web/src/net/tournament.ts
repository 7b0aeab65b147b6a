// The tournament that this tab is there to play in. The server must be told again on each connection.
import { TournamentState } from "@proto/tournament_pb";
import { changed } from "../changes";
import { complain, tell } from "../notices";
import { savedInTab } from "../storage";
import { account, asPlayer, ownName } from "./account";
import { session } from "./session";

const key = (): string => `tournament.${ownName() ?? ""}`;

/** Its id, or 0. */
export const joinedTournament = (): number => Number(savedInTab.get(key()) ?? 0);

function remember(id: number): void {
  savedInTab.set(key(), id ? String(id) : undefined);
  changed();
}

async function announce(tournamentId: number): Promise<void> {
  try {
    const { state } = await session.ask({ case: "joinTournament", value: { tournamentId } }, "tournament");
    remember(state === TournamentState.FINISHED ? 0 : tournamentId);
  } catch (problem) {
    remember(0);
    complain(problem);
  }
}

export function join(id: number): void {
  asPlayer(() => {
    if (joinedTournament() && joinedTournament() !== id) leave(joinedTournament(), false);
    void announce(id);
  });
}

/** Takes no more of its matches: for now, or with `withdraw` for good. */
export function leave(tournamentId: number, withdraw: boolean): void {
  asPlayer(() => {
    if (joinedTournament() === tournamentId) remember(0);
    session.ask({ case: "leaveTournament", value: { tournamentId, withdraw } }, "tournament").catch(complain);
  });
}

session.listen({
  welcomed() {
    if (account.playing && joinedTournament()) void announce(joinedTournament());
  },

  event(event) {
    if (event.case !== "tournament" || event.value.state !== TournamentState.FINISHED) return;
    if (event.value.tournamentId === joinedTournament()) remember(0);
    tell("The tournament has finished.");
  },
});
