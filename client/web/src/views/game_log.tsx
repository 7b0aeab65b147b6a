// A hosted program's game for its author: beside each move, the CPU time, the standard error and the engine's opinion.
import type { LoggedTurn } from "@proto/ladder_pb";
import type { Match } from "@proto/match_pb";
import type { Analysis } from "@proto/review_pb";
import type { JSX } from "preact";
import { doubtAbout } from "../board/judge";
import { useAnswer, useTitle } from "../hooks";
import { Output } from "../ladder/versions";
import { session } from "../net/session";
import "../net/whole_schema";
import { Problem, Waiting, classes } from "../parts/common";
import { moverAt, type BySeat } from "../rules";
import { count, scoredHeadline, sentence, verdict } from "../text";

function opinion(analysis: Analysis | undefined, ply: number): string {
  const review = analysis?.plies[ply];
  if (!review?.givenAway) return review ? doubtAbout(review) : "";
  const better = review.options.find(({ letter }) => letter !== review.letter)?.letter ?? "";
  const cost = count(Number(review.givenAway), "point");
  return `Taking ${better} was better by ${cost}${analysis?.losingPly === ply ? ", and this lost the game" : ""}`;
}

function Turn(props: { match: Match; ply: number; turn?: LoggedTurn; analysis?: Analysis }): JSX.Element {
  const { match, ply, turn } = props;
  const letter = Array.from(match.moves)[ply];
  const mover = (moverAt(ply) === 0 ? match.first : match.second)?.player?.name;
  const mistake = turn && opinion(props.analysis, ply);
  return (
    <li class={classes({ logged: turn })}>
      <a class="log-move" href={`/${match.moves ? "review" : "match"}/${match.matchId}#${ply + 1}`}>
        <span class="log-ply">{ply + 1}</span>
        <span class="grow">
          <bdi>{mover}</bdi> {letter ? "took" : "made no move"} {letter && <b class="log-letter">{letter}</b>}
          {mistake && <small class={classes({ faulty: props.analysis?.plies[ply]?.exact })}>{mistake}</small>}
        </span>
        {turn && <span class="log-time">{turn.cpuMs.toLocaleString("en")} ms</span>}
      </a>
      {turn?.errors && <Output label={`Standard error in move ${ply + 1}`} text={turn.errors} />}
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
  if (!answer.value) return answer.problem ? <Problem title="No log to show">{answer.problem}</Problem> : <Waiting />;

  const [log, match] = answer.value;
  const names: BySeat<string> = [match.first?.player?.name ?? "", match.second?.player?.name ?? ""];
  const turns = new Map(log.turns.map((turn) => [turn.ply, turn]));
  const plies = Math.max(Array.from(match.moves).length, ...log.turns.map(({ ply }) => ply + 1));
  const { outcome } = match;
  const total = log.turns.reduce((sum, { cpuMs }) => sum + cpuMs, 0);
  return (
    <div class="stack ladder-view">
      <div class="heading">
        <h1>
          <bdi>{names[0]}</bdi> <span class="versus">v</span> <bdi>{names[1]}</bdi>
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
            <Turn key={ply} match={match} ply={ply} turn={turns.get(ply)} analysis={review.value} />
          ))}
        </ol>
      </section>
    </div>
  );
}
