// A hosted program's game for its author: beside each move, the CPU time, the standard error and the engine's opinion.
// The address names the versions that played, by seat, with 0 for a player that is none: /log/57?versions=2,0.
import type { LoggedTurn, Version } from "@proto/ladder_pb";
import { EndReason, type Match } from "@proto/match_pb";
import type { Analysis } from "@proto/review_pb";
import type { JSX } from "preact";
import { doubtAbout } from "../board/judge";
import { useAnswer, useTitle } from "../hooks";
import { Output } from "../ladder/output";
import { seesInside } from "../ladder/requests";
import { authorPath } from "../ladder/text";
import { session } from "../net/session";
import "../net/whole_schema";
import { Problem, Waiting, classes } from "../parts/common";
import { moverAt, other, seats, type BySeat, type Seat } from "../rules";
import { address, playerPath } from "../state/router";
import { count, scoredHeadline, seatFromWire, sentence, verdict } from "../text";

function opinion(analysis: Analysis | undefined, ply: number, losing: boolean): string {
  const review = analysis?.plies[ply];
  if (!review?.givenAway) return review ? doubtAbout(review) : "";
  const better = review.options.find(({ letter }) => letter !== review.letter)?.letter ?? "";
  const cost = count(Number(review.givenAway), "point");
  return `Taking ${better} was better by ${cost}${losing ? ", and this lost the game" : ""}`;
}

const nameAt = (match: Match, seat: Seat): string => (seat === 0 ? match.first : match.second)?.player?.name ?? "";
const authorAt = (match: Match, seat: Seat): string | undefined => /^(.*)@ladder$/.exec(nameAt(match, seat))?.[1];
const versionAt = (seat: Seat): number =>
  Number(/^(\d{1,9}),(\d{1,9})$/.exec(address.value.searchParams.get("versions") ?? "")?.[seat + 1] ?? 0);

/** The version in a seat with its files, if the reader may see them. */
async function sourceAt(match: Match, seat: Seat): Promise<Version | undefined> {
  const [author, number] = [authorAt(match, seat), versionAt(seat)];
  if (!author || !number || !seesInside(author)) return undefined;
  const value = { author, number, withBundle: true };
  return session.ask({ case: "getVersion", value }, "version").catch(() => undefined);
}

function Contestant({ match, seat }: { match: Match; seat: Seat }): JSX.Element {
  const [name, author, version] = [nameAt(match, seat), authorAt(match, seat), versionAt(seat)];
  return (
    <a href={author ? authorPath(author, version) : playerPath(name)}>
      <bdi>{name}</bdi>
      {author && version > 0 && <small> version&nbsp;{version}</small>}
    </a>
  );
}

/** Which move lost the game, or that none did. */
function LosingMove({ match, analysis }: { match: Match; analysis: Analysis }): JSX.Element | null {
  const winner = seatFromWire(match.outcome?.winner);
  const { plies, losingPly } = analysis;
  if (winner === undefined) return <p>Nobody lost, so there is no losing move.</p>;
  const loser = <bdi>{nameAt(match, other(winner))}</bdi>;
  if (match.outcome?.reason !== EndReason.FINISHED) {
    return (
      <p>
        There is no losing move: the game ended for {loser} after {count(plies.length, "move")}, before the pile did.
      </p>
    );
  }
  if (losingPly !== undefined) {
    return (
      <p>
        The losing move was <a href={`/review/${match.matchId}#${losingPly + 1}`}>move {losingPly + 1}</a>, in which{" "}
        {loser} took <b class="log-letter">{plies[losingPly]?.letter}</b>.
      </p>
    );
  }
  const estimated = plies.filter(({ exact }) => !exact).length;
  return estimated === 0 ? (
    <p>There is no losing move: {loser} never had a way to avoid the loss against perfect play.</p>
  ) : (
    <p>
      No losing move was found: the game was already lost for {loser} after {count(estimated, "move")}, which the engine
      could only estimate.
    </p>
  );
}

function Turn(props: {
  match: Match;
  ply: number;
  turn?: LoggedTurn;
  analysis?: Analysis;
  source?: Version;
}): JSX.Element {
  const { match, ply, turn } = props;
  const letter = Array.from(match.moves)[ply];
  const mover = nameAt(match, moverAt(ply));
  const losing = props.analysis?.losingPly === ply && match.outcome?.reason === EndReason.FINISHED;
  const mistake = turn && opinion(props.analysis, ply, losing);
  return (
    <li class={classes({ logged: turn, losing: turn && losing })}>
      <a class="log-move" href={`/${match.moves ? "review" : "match"}/${match.matchId}#${ply + 1}`}>
        <span class="log-ply">{ply + 1}</span>
        <span class="grow">
          <bdi>{mover}</bdi> {letter ? "took" : "made no move"} {letter && <b class="log-letter">{letter}</b>}
          {mistake && <small class={classes({ faulty: props.analysis?.plies[ply]?.exact })}>{mistake}</small>}
        </span>
        {turn && <span class="log-time">{turn.cpuMs.toLocaleString("en")} ms</span>}
      </a>
      {turn?.errors && <Output label={`Standard error in move ${ply + 1}`} text={turn.errors} of={props.source} />}
    </li>
  );
}

export function GameLogView({ id }: { id: number }): JSX.Element {
  useTitle(`Log of match ${id}`);
  const value = { matchId: id };
  const ask = () =>
    Promise.all([
      session.ask({ case: "getGameLog", value }, "gameLog"),
      session.ask({ case: "getMatch", value }, "match"),
    ]);
  const answer = useAnswer(ask, id);
  const review = useAnswer(
    async () => answer.value && session.ask({ case: "getAnalysis", value }, "analysis"),
    !answer.value,
  );
  const played = answer.value?.[1];
  const sources = useAnswer(
    async () => played && Promise.all(seats.map((seat) => sourceAt(played, seat))),
    !answer.value,
  ).value;
  if (!answer.value) return answer.problem ? <Problem title="No log to show">{answer.problem}</Problem> : <Waiting />;

  const [log, match] = answer.value;
  const names: BySeat<string> = [nameAt(match, 0), nameAt(match, 1)];
  const turns = new Map(log.turns.map((turn) => [turn.ply, turn]));
  const plies = Math.max(Array.from(match.moves).length, ...log.turns.map(({ ply }) => ply + 1));
  const { outcome } = match;
  const total = log.turns.reduce((sum, { cpuMs }) => sum + cpuMs, 0);
  return (
    <div class="stack ladder-view">
      <div class="heading">
        <h1 class="contestants">
          <Contestant match={match} seat={0} /> <span class="versus">v</span> <Contestant match={match} seat={1} />
        </h1>
        {match.moves && (
          <a class="button primary" href={`/review/${id}`}>
            Review on the board
          </a>
        )}
      </div>
      {outcome && (
        <p>
          <b>{scoredHeadline(outcome, names)}.</b> {verdict(outcome, names).reason}{" "}
          {outcome.detail && sentence(outcome.detail)}
        </p>
      )}
      {review.value && <LosingMove match={match} analysis={review.value} />}
      <section class="card" aria-labelledby="turns">
        <h2 id="turns">Moves, CPU time and standard error</h2>
        <p class="note">
          {total.toLocaleString("en")} ms in all.{" "}
          {log.errorsDropped
            ? "Standard error is kept only for an author’s latest games, and this one’s is gone."
            : log.turns.every(({ errors }) => !errors) && "Nothing was written to standard error."}{" "}
          {!review.value && (review.problem ?? "The engine is looking for mistakes…")}
        </p>
        <ol class="log">
          {Array.from({ length: plies }, (_, ply) => (
            <Turn
              key={ply}
              match={match}
              ply={ply}
              turn={turns.get(ply)}
              analysis={review.value}
              source={sources?.[moverAt(ply)]}
            />
          ))}
        </ol>
      </section>
    </div>
  );
}
