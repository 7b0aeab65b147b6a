// The host's tournaments: the list, and one of them with all that can be done to it.
import { TournamentState, type Tournament, type TournamentStanding } from "@proto/tournament_pb";
import type { JSX } from "preact";
import { session, type Request } from "../net/session";
import { Card, Row, Rows, Waiting } from "../parts/common";
import { Icon } from "../parts/icons";
import { listTournaments, progressOf, stateOf, titleOf } from "../parts/tournament_list";
import { pageUrl } from "../prefix";
import { go } from "../state/router";
import { clockName, count, dotted, duration, record } from "../text";
import { isFinished, rankOf } from "../tournament/facts";
import { Forfeits } from "../tournament/tables";
import { ActionButton, AskButton, refreshMs, useFresh } from "./actions";
import { Managed } from "./fields";
import { StopFinal } from "./final";
import { LiveMatches } from "./overview";
import { CsvButton } from "./spreadsheet";
import { TournamentForm, formats } from "./tournament_form";
import { TournamentGames } from "./tournament_games";

const pathOf = ({ tournamentId }: Tournament): string => `/console?tournaments=${tournamentId}`;

const change = (request: Request) => (): Promise<Tournament> => session.ask(request, "tournament");

const waitsForStart = (tournament: Tournament): boolean =>
  tournament.unstarted && !isFinished(tournament) && (!!tournament.rules?.waitForStart || !!tournament.rules?.rounds);

const stateName = (tournament: Tournament): string =>
  waitsForStart(tournament) ? "Waits for the start" : stateOf(tournament);

function facts(tournament: Tournament): string {
  const { rules, playerCount, round, secondsLeft } = tournament;
  return dotted([
    formats.find(([format]) => format === rules?.format)?.[1],
    rules?.rounds && (round ? `round ${round} of ${rules.rounds}` : count(rules.rounds, "round")),
    rules?.minutes && (secondsLeft ? `${duration(secondsLeft * 1000)} left` : count(rules.minutes, "minute")),
    clockName(rules?.timeControl),
    count(playerCount, "player"),
    progressOf(tournament),
    rules?.pairsDecide && "points count pairs of games",
  ]);
}

function List(): JSX.Element {
  const { value, problem } = useFresh(listTournaments, refreshMs);
  const create = (
    <a class="button primary" href="/console?tournaments=new">
      New tournament
    </a>
  );
  return (
    <Card title="Tournaments" tools={create}>
      <Rows problem={problem} empty="There is none yet.">
        {value?.map((one) => (
          <Row key={one.tournamentId} href={pathOf(one)} name={titleOf(one)} note={facts(one)}>
            <span class="action">{stateName(one)}</span>
          </Row>
        ))}
      </Rows>
    </Card>
  );
}

function Tools({ tournament }: { tournament: Tournament }): JSX.Element {
  const { tournamentId } = tournament;
  const live = !isFinished(tournament);
  const final = !!tournament.rules?.finalNumber;
  const finish = change({ case: "closeTournament", value: { tournamentId, finish: true } });
  const remove = async (): Promise<void> => {
    await session.ask({ case: "deleteTournament", value: { tournamentId } }, "ok");
    go("/console?tournaments", "replace");
  };
  return (
    <div class="buttons">
      {waitsForStart(tournament) && (
        <ActionButton
          label="Start"
          look="primary"
          action={change({ case: "startTournament", value: { tournamentId } })}
        />
      )}
      {tournament.unstarted && live && (
        <a class="button" href={`${pathOf(tournament)}&edit`}>
          Edit
        </a>
      )}
      <a class="button" href={`${pageUrl}/tournament/${tournamentId}?projector`} target="_blank" rel="noreferrer">
        <Icon name="screen" /> Projector
      </a>
      <CsvButton
        label="Download the standings"
        name={`standings-${tournamentId}`}
        subject={{ case: "standings", value: tournament }}
      />
      {tournament.state === TournamentState.OPEN && (
        <AskButton
          label="Close entries"
          title="Close the entries?"
          body="Nobody else can join. Those who have joined play on, and it finishes when all their games are played."
          action={change({ case: "closeTournament", value: { tournamentId } })}
        />
      )}
      {live && final && <StopFinal action={finish} />}
      {live && !final && (
        <AskButton
          label="Finish"
          title="Finish the tournament now?"
          body="The pairs of games that are being played go on to their end. All other games are dropped."
          action={finish}
        />
      )}
      {!final && (
        <AskButton
          label="Delete"
          title={`Delete ${titleOf(tournament)}?`}
          body="Its standings go for good, and its live matches are called off. Finished matches and ratings stay."
          yes="Delete for good"
          action={remove}
        />
      )}
    </div>
  );
}

function Entry({ tournament, line }: { tournament: Tournament; line: TournamentStanding }): JSX.Element {
  // In a final, the host names the author.
  const value = { tournamentId: tournament.tournamentId, name: line.player?.name.replace(/@ladder$/, "") ?? "" };
  const live = !isFinished(tournament);
  const summary = (
    <>
      {" "}
      <span class="place">{rankOf(tournament, line)}</span>
      <span class="grow">
        <b dir="auto">{value.name}</b> {line.disqualified && <span class="tag bad">disqualified</span>}
        {line.withdrawn && !line.disqualified && <span class="tag">withdrew</span>}
        {live && !line.withdrawn && !line.present && <span class="tag warning">away</span>}
        <small>
          {count(line.points, "point")} · {record(line)}
        </small>
      </span>
    </>
  );
  return (
    <Managed summary={summary}>
      {live && !line.withdrawn && (
        <AskButton
          label="Withdraw"
          title={`Withdraw ${value.name}?`}
          body="They give up their remaining games for good. The games that they have played still count."
          action={change({ case: "leaveTournament", value: { ...value, withdraw: true } })}
        />
      )}
      {line.disqualified ? (
        <ActionButton
          label="Give the results back"
          action={change({ case: "disqualify", value: { ...value, undo: true } })}
        />
      ) : (
        <AskButton
          label="Disqualify"
          title={`Disqualify ${value.name}?`}
          body="They are withdrawn and ranked last, and all their games count as their opponents’ wins."
          action={change({ case: "disqualify", value })}
        />
      )}
    </Managed>
  );
}

function One({ tournamentId, editing }: { tournamentId: number; editing: boolean }): JSX.Element {
  const { value: tournament, problem } = useFresh(
    change({ case: "getTournament", value: { tournamentId } }),
    refreshMs,
  );
  if (!tournament) return <Waiting problem={problem} />;
  if (editing) return <TournamentForm old={tournament} />;
  const { standings, liveMatches } = tournament;
  return (
    <>
      <Card title={titleOf(tournament)} tools={<a href={`/tournament/${tournamentId}`}>The players’ page</a>}>
        <p>
          <b>{stateName(tournament)}</b> <span class="note">· {facts(tournament)}</span>
        </p>
        <Tools tournament={tournament} />
      </Card>
      <div class="halves">
        <Card title={isFinished(tournament) && !tournament.stopped ? "Final standings" : "Standings"}>
          <Rows empty="Nobody has entered yet.">
            {standings.map((line) => (
              <Entry key={line.player?.name} tournament={tournament} line={line} />
            ))}
          </Rows>
        </Card>
        <div class="stack">
          {liveMatches.length > 0 && (
            <Card title="Live matches">
              <LiveMatches matches={liveMatches} />
            </Card>
          )}
          <TournamentGames tournament={tournament} />
          <Forfeits tournament={tournament} />
        </div>
      </div>
    </>
  );
}

/** `which` is a tournament's id, "new", or anything else for the list. */
export function Tournaments({ which, editing }: { which: string; editing: boolean }): JSX.Element {
  if (which === "new") return <TournamentForm />;
  return /^\d{1,9}$/.test(which) ? <One tournamentId={Number(which)} editing={editing} /> : <List />;
}
