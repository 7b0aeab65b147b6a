// What a tournament's player is waiting for, and the countdown to their next game with its Ready button.
import { Seat } from "@proto/deal_pb";
import { Wait, type NextGame, type ReplayDue } from "@proto/tournament_pb";
import type { JSX } from "preact";
import { useReply, useTicks } from "../hooks";
import { ownName } from "../state/account";
import { isOwnLive, onBoard } from "../state/matches";
import { route } from "../state/router";
import { join, joinedTournament, nextGame, sayReady } from "../state/tournament";
import { duration } from "../text";
import { titleOf } from "./tournament_list";

function headline({ wait, game, games, opponent }: NextGame): string {
  if (wait === Wait.START) return "You are in";
  if (wait === Wait.BYE) return "You have a bye";
  if (wait === Wait.END) return "You have played all your games";
  if (wait === Wait.RETURN) return "Are you still there?";
  if (games && game > games) return opponent ? "A replay" : "You have played everyone so far";
  return `${opponent ? "Game" : "Next: game"} ${game}${games ? ` of ${games}` : ""}`;
}

function explanation({ wait, game, games, opponent, seat, ready, opponentReady }: NextGame): string {
  const order = seat === Seat.FIRST ? "You move first." : "You move second.";
  const sentences: Partial<Record<Wait, string>> = {
    [Wait.START]: "Waiting for the start. Keep this page open.",
    [Wait.PAIRING]: opponent
      ? "Dealing…"
      : `Waiting for ${games && game > games ? "newcomers" : "an opponent to be free"}.`,
    [Wait.ROUND]: "Waiting for the next round.",
    [Wait.BYE]: "This round’s points are yours. Waiting for the next round.",
    [Wait.OPPONENT]: "Your opponent is away. Unless they come back, you win in",
    [Wait.READY]: `${ready ? "Waiting for your opponent." : opponentReady ? `${order} They are ready.` : order} It begins in`,
    [Wait.PLAYING]: "It has begun.",
    [Wait.END]: "Waiting for the others to finish.",
    [Wait.RETURN]: "You missed a first move, so you get no game until you say so.",
  };
  return sentences[wait] ?? "";
}

export function NextGameLines({ game, until }: { game: NextGame; until: number }): JSX.Element {
  const { wait, tournamentId, opponent } = game;
  const timed = wait === Wait.READY || wait === Wait.OPPONENT;
  useTicks(timed);
  return (
    <>
      <p class="grow next-game">
        <b>
          {headline(game)}
          {opponent && wait !== Wait.RETURN && (
            <>
              , against <bdi>{opponent.name}</bdi>
            </>
          )}
        </b>{" "}
        <span>
          {explanation(game)} {timed && <b role="timer">{duration(Math.max(0, until - Date.now()))}</b>}
        </span>
      </p>
      {wait === Wait.READY && !game.ready && (
        <button class="primary" onClick={() => sayReady(tournamentId)}>
          Ready
        </button>
      )}
      {wait === Wait.RETURN && (
        <button class="primary" onClick={() => join(tournamentId)}>
          I am here
        </button>
      )}
    </>
  );
}

/** Over every view but the tournament's own. It disturbs another game or a projector only with a countdown. */
export function NextGameBanner(): JSX.Element | null {
  const next = nextGame.value;
  if (!next || next.game.wait === Wait.PLAYING) return null;
  const { wait, tournamentId } = next.game;
  if (route.value.view === "tournament" && route.value.id === tournamentId) return null;
  const shown = onBoard.value;
  if (wait !== Wait.READY && (route.value.view === "projector" || (shown && isOwnLive(shown)))) return null;
  return (
    <div class={wait === Wait.READY ? "banner warning" : "banner"}>
      <NextGameLines {...next} />
      {wait !== Wait.READY && wait !== Wait.RETURN && shown?.terms.tournamentId !== tournamentId && (
        <a class="button" href={`/tournament/${tournamentId}`}>
          Standings
        </a>
      )}
    </div>
  );
}

const replayCheckMs = 5000;

/** For as long as the player has a game left there, and is not there to play it. */
export function ReplayBanner({ replay }: { replay: ReplayDue }): JSX.Element | null {
  const { tournamentId, opponent } = replay;
  const request = { case: "getTournament", value: { tournamentId } } as const;
  const tournament = useReply(request, "tournament", replayCheckMs, joinedTournament()).value;
  const left = tournament?.standings.find(({ player }) => player?.name === ownName())?.gamesLeft;
  if (!tournament || !left || joinedTournament() === tournamentId) return null;
  return (
    <p class="banner warning">
      <span>
        <bdi>{titleOf(tournament)}</bdi>: the host has ordered a replay of your game against <bdi>{opponent?.name}</bdi>
        .
      </span>
      <button onClick={() => join(tournamentId)}>Play it</button>
    </p>
  );
}
