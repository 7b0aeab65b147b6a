// A stored game of a hosted program, for its author and the host: /log/57.
import type { GameLog, Version } from "@proto/ladder_pb";
import type { Match } from "@proto/match_pb";
import type { JSX } from "preact";
import { useAnswer, useTitle } from "../hooks";
import { LosingMove, MoveLog, nameAt } from "../ladder/move_log";
import { seesInside } from "../ladder/requests";
import { authorPath } from "../ladder/text";
import { session } from "../net/session";
import "../net/whole_schema";
import { Card, Problem, Waiting } from "../parts/common";
import { seats, type BySeat, type Seat } from "../rules";
import { ownName } from "../state/account";
import { playerPath } from "../state/router";
import { scoredHeadline, sentence, verdict } from "../text";

const authorAt = (match: Match, seat: Seat): string | undefined => /^(.*)@ladder$/.exec(nameAt(match, seat))?.[1];
const versionAt = (log: GameLog, seat: Seat): number => (seat === 0 ? log.firstVersion : log.secondVersion);

/** The version in a seat with its files, if the reader may see them. */
async function sourceAt(log: GameLog, match: Match, seat: Seat): Promise<Version | undefined> {
  const [author, number] = [authorAt(match, seat), versionAt(log, seat)];
  if (!author || !number || !seesInside(author)) return undefined;
  const value = { author, number, withBundle: true };
  return session.ask({ case: "getVersion", value }, "version").catch(() => undefined);
}

function Contestant({ log, match, seat }: { log: GameLog; match: Match; seat: Seat }): JSX.Element {
  const [name, author, version] = [nameAt(match, seat), authorAt(match, seat), versionAt(log, seat)];
  return (
    <a href={author ? authorPath(author, version) : playerPath(name)}>
      <bdi>{name}</bdi>
      {author && version > 0 && <small> version&nbsp;{version}</small>}
    </a>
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
  const { value: played, problem } = useAnswer(ask, id);
  const review = useAnswer(async () => played && session.ask({ case: "getAnalysis", value }, "analysis"), !played);
  const askForSources = async () => played && Promise.all(seats.map((seat) => sourceAt(...played, seat)));
  const sources = useAnswer(askForSources, !played).value;
  if (!played) return problem ? <Problem title="No log to show">{problem}</Problem> : <Waiting />;

  const [log, match] = played;
  const names: BySeat<string> = [nameAt(match, 0), nameAt(match, 1)];
  const { outcome } = match;
  const total = log.turns.reduce((sum, { cpuMs }) => sum + cpuMs, 0);
  return (
    <div class="stack ladder-view">
      <div class="heading">
        <h1 class="contestants">
          <Contestant log={log} match={match} seat={0} /> <span class="versus">v</span>{" "}
          <Contestant log={log} match={match} seat={1} />
        </h1>
        {seats.some((seat) => ownName() && authorAt(match, seat) === ownName()) && (
          <a class="button" href={`/submit?match=${id}`}>
            Try it again with my new code
          </a>
        )}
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
      <Card title="Moves, CPU time and standard error">
        <p class="note">
          {total.toLocaleString("en")} ms in all.{" "}
          {log.errorsDropped
            ? "Standard error is kept only for an author’s latest games, and this one’s is gone."
            : log.turns.every(({ errors }) => !errors) && "Nothing was written to standard error."}{" "}
          {!review.value && (review.problem ?? "The engine is looking for mistakes…")}
        </p>
        <MoveLog match={match} log={log} analysis={review.value} sourcesAt={(seat) => ({ of: sources?.[seat] })} />
      </Card>
    </div>
  );
}
