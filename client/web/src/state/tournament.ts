// The tournament that this person is there to play in, and what stands before their next game. The browser remembers
// it, since the server must be told again on each connection.
import { computed, signal } from "@preact/signals";
import { TournamentState, Wait, type NextGame, type ReplayDue, type Tournament } from "@proto/tournament_pb";
import { errorOf, session, type Body, type Request } from "../net/session";
import { account, asPlayer, ownName } from "./account";
import { act, tryTo } from "./actions";
import { complain, tell } from "./notices";
import { SignalMap } from "./signal_map";
import { saved } from "./storage";

const key = (): string => `tournament.${ownName() ?? ""}`;

const told = signal<{ game: NextGame; until: number }>();

/** What the server last said, while that still holds. `until` is when its wait ends, as a time of `Date.now`. */
export const nextGame = computed(() =>
  account.playing.value && session.state === "online" && told.value?.game.tournamentId === joinedTournament()
    ? told.value
    : undefined,
);

/** By tournament, the replays of ours that the server has announced on this connection. */
export const replaysDue = new SignalMap<number, ReplayDue>();

/** Its id, or 0. */
export const joinedTournament = (): number => Number(saved.get(key()) ?? 0);

function remember(id: number): void {
  saved.set(key(), id ? String(id) : undefined);
}

/** Whether no game of it can be left for this person. */
const isOut = ({ state, standings }: Tournament): boolean =>
  state === TournamentState.FINISHED || standings.some((line) => line.withdrawn && line.player?.name === ownName());

const joining = (tournamentId: number): Request => ({
  case: "joinTournament",
  value: { tournamentId, countdown: true },
});

function joined(reply: Body | undefined): void {
  if (!reply) return;
  remember(reply.case === "tournament" && !isOut(reply.value) ? reply.value.tournamentId : 0);
  if (reply.case === "error") complain(errorOf(reply));
}

export function join(id: number): void {
  asPlayer(() => {
    if (joinedTournament() && joinedTournament() !== id) leave(joinedTournament(), false);
    void tryTo("Joining the tournament", joining(id)).then(joined);
  });
}

/** Takes no more of its matches: for now, or with `withdraw` for good. */
export function leave(tournamentId: number, withdraw: boolean): void {
  asPlayer(() => {
    void act("Leaving the tournament", { case: "leaveTournament", value: { tournamentId, withdraw } }).then((reply) => {
      if (reply && joinedTournament() === tournamentId) remember(0);
    });
  });
}

export function sayReady(tournamentId: number): void {
  void act("Saying that you are ready", { case: "ready", value: { tournamentId } });
}

export const isCountingDown = (): boolean => nextGame.value?.game.wait === Wait.READY;

session.listen({
  welcomed() {
    told.value = undefined;
    replaysDue.clear();
    if (account.playing.value && joinedTournament()) void session.request(joining(joinedTournament())).then(joined);
  },

  event(event) {
    if (event.case === "nextGame") {
      told.value = { game: event.value, until: Date.now() + event.value.leftMs };
      // The host has let the player back in, and this connection still counts as there.
      if (event.value.wait !== Wait.END && !joinedTournament()) remember(event.value.tournamentId);
    } else if (event.case === "replayDue") {
      replaysDue.set(event.value.tournamentId, event.value);
    } else if (event.case === "tournament" && isOut(event.value)) {
      if (event.value.tournamentId === joinedTournament()) remember(0);
      const finished = event.value.state === TournamentState.FINISHED;
      tell(finished ? "The tournament has finished." : "You are no longer in the tournament.");
    }
  },
});
