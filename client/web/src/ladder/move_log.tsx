// A hosted program's game for its author: beside each move, the CPU time, the standard error and the engine's opinion. A
// game of a test run has no id, and so no review to link to.
import type { GameLog } from "@proto/ladder_pb";
import { EndReason, type Match } from "@proto/match_pb";
import type { Analysis } from "@proto/review_pb";
import type { JSX } from "preact";
import { betterLetter, doubtAbout } from "../board/judge";
import { classes } from "../parts/common";
import { moverAt, other, type Seat } from "../rules";
import { count, seatFromWire } from "../text";
import { Output, type Sources } from "./output";

export const nameAt = (match: Match, seat: Seat): string =>
  (seat === 0 ? match.first : match.second)?.player?.name ?? "";

const movePath = ({ matchId, moves }: Match, ply: number): string | undefined =>
  matchId ? `/${moves ? "review" : "match"}/${matchId}#${ply + 1}` : undefined;

function opinion(analysis: Analysis | undefined, ply: number, losing: boolean): string {
  const review = analysis?.plies[ply];
  if (!review?.givenAway) return review ? doubtAbout(review) : "";
  const cost = count(Number(review.givenAway), "point");
  return `Taking ${betterLetter(review) ?? ""} was better by ${cost}${losing ? ", and this lost the game" : ""}`;
}

/** Which move lost the game, or that none did. */
export function LosingMove({ match, analysis }: { match: Match; analysis: Analysis }): JSX.Element | null {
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
        The losing move was <a href={movePath(match, losingPly)}>move {losingPly + 1}</a>, in which {loser} took{" "}
        <b class="log-letter">{plies[losingPly]?.letter}</b>.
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

export function MoveLog(props: {
  match: Match;
  log: GameLog;
  analysis?: Analysis;
  sourcesAt: (seat: Seat) => Sources | undefined;
}): JSX.Element {
  const { match, log, analysis } = props;
  const letters = Array.from(match.moves);
  const turns = new Map(log.turns.map((turn) => [turn.ply, turn]));
  const plies = Math.max(letters.length, ...log.turns.map(({ ply }) => ply + 1));
  const drawTurn = (ply: number): JSX.Element => {
    const [letter, turn, seat] = [letters[ply], turns.get(ply), moverAt(ply)];
    const losing = analysis?.losingPly === ply && match.outcome?.reason === EndReason.FINISHED;
    const mistake = turn && opinion(analysis, ply, losing);
    return (
      <li key={ply} class={classes({ logged: turn, losing: turn && losing })}>
        <a class="log-move" href={movePath(match, ply)}>
          <span class="note log-ply">{ply + 1}</span>
          <span class="grow">
            <bdi>{nameAt(match, seat)}</bdi> {letter ? "took" : "made no move"}{" "}
            {letter && <b class="log-letter">{letter}</b>}
            {mistake && <small class={classes({ faulty: analysis?.plies[ply]?.exact })}>{mistake}</small>}
          </span>
          {turn && <span class="note log-time">{turn.cpuMs.toLocaleString("en")} ms</span>}
        </a>
        {turn?.errors && (
          <Output label={`Standard error in move ${ply + 1}`} text={turn.errors} {...props.sourcesAt(seat)} />
        )}
      </li>
    );
  };
  return <ol class="log">{Array.from({ length: plies }, (_, ply) => drawTurn(ply))}</ol>;
}
