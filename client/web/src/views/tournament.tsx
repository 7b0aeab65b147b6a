// The tournaments, and one tournament: where a person joins it, waits for their games and follows the standings.
import { TournamentState, Wait, type Tournament } from "@proto/tournament_pb";
import type { JSX } from "preact";
import { useAnswer, useTitle } from "../hooks";
import { session } from "../net/session";
import { Card, Confirm, CopyButton, MatchList, Problem, Waiting } from "../parts/common";
import { Icon } from "../parts/icons";
import { PlayingAs } from "../parts/identity";
import { NextGameLines } from "../parts/next_game";
import { TournamentList, listTournaments, titleOf } from "../parts/tournament_list";
import { ownName } from "../state/account";
import { join, joinedTournament, leave, nextGame } from "../state/tournament";
import { Facts, Winner, isFinished, refreshMs, useTournament } from "../tournament/facts";
import { CrossTable, Forfeits, Games, Standings } from "../tournament/tables";

export function TournamentsView(): JSX.Element {
  useTitle("Tournaments");
  const { value, problem } = useAnswer(listTournaments, 0, 3 * refreshMs);
  return (
    <div class="column stack">
      <div class="heading">
        <h1>Tournaments</h1>
        <CopyButton />
      </div>
      <div class="card">
        {value ? <TournamentList tournaments={value} /> : <Waiting problem={problem} />}
        {value?.length === 0 && (
          <p class="empty">
            There is none yet. The host makes one with <code>letterpile tournament</code>.
          </p>
        )}
      </div>
    </div>
  );
}

function Entry({ tournament }: { tournament: Tournament }): JSX.Element | null {
  const id = tournament.tournamentId;
  const own = tournament.standings.find((line) => line.player?.name === ownName());
  if (isFinished(tournament) || tournament.rules?.finalNumber || own?.withdrawn || session.state !== "online")
    return null;
  const next = nextGame.value;
  if (next?.game.tournamentId === id) {
    return (
      <section class="card entry" aria-label="Your next game">
        <div class="buttons" aria-live="polite">
          <NextGameLines {...next} />
        </div>
        {next.game.wait !== Wait.END && (
          <div class="buttons">
            <button class="quiet" onClick={() => leave(id, false)}>
              Take a break
            </button>
            <Confirm label="Withdraw" onConfirm={() => leave(id, true)} />
          </div>
        )}
      </section>
    );
  }
  const open = tournament.state === TournamentState.OPEN;
  return (
    <div class="card buttons">
      <div class="grow">
        {!own && !open && <p>Entries are closed. If you have a place in it, use that name.</p>}
        <PlayingAs />
      </div>
      {(own ?? open) && (
        <button class="primary" onClick={() => join(id)}>
          {own ? "Play my matches" : "Join the tournament"}
        </button>
      )}
    </div>
  );
}

export function TournamentView({ id }: { id: number }): JSX.Element {
  const { value: tournament, problem } = useTournament(id, joinedTournament());
  if (!tournament) return problem ? <Problem title="No such tournament">{problem}</Problem> : <Waiting />;
  const own = tournament.standings.find((line) => line.player?.name === ownName());
  return (
    <div class="stack tournament">
      <div class="heading">
        <h1 dir="auto">{titleOf(tournament)}</h1>
        <a class="button quiet" href={`/tournament/${id}?projector`}>
          <Icon name="screen" />
          Projector
        </a>
        <CopyButton />
      </div>
      <Facts tournament={tournament} />
      <Winner tournament={tournament} />
      <Entry tournament={tournament} />
      <section class="card" aria-label="Standings">
        <Standings tournament={tournament} />
      </section>
      {tournament.liveMatches.length > 0 && (
        <Card title="Live matches">
          <MatchList matches={tournament.liveMatches} />
        </Card>
      )}
      {isFinished(tournament) || tournament.rules?.finalNumber ? (
        <>
          {!tournament.stopped && <CrossTable tournament={tournament} />}
          <Games tournament={tournament} />
          <Forfeits tournament={tournament} />
        </>
      ) : (
        own && (
          <>
            <Games tournament={tournament} player={own.player?.name} />
            <Forfeits tournament={tournament} player={own.player?.name} />
          </>
        )
      )}
    </div>
  );
}
