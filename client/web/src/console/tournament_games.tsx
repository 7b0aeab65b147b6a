// A tournament's finished games, each of which the host can annul or have played again.
import { Annulment, EndReason, type MatchSummary } from "@proto/match_pb";
import type { Tournament } from "@proto/tournament_pb";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { session } from "../net/session";
import { getHistory } from "../pages";
import { Card, Row, Rows } from "../parts/common";
import { dotted, scoredHeadline, verdict } from "../text";
import { AskButton, useFresh } from "./actions";
import { Check, Choice, Pager } from "./fields";

const pageSize = 20;

function Game({ match, inFinal }: { match: MatchSummary; inFinal: boolean }): JSX.Element | null {
  const { matchId, outcome } = match;
  if (!outcome) return null;
  const names: [string, string] = [match.first?.name ?? "", match.second?.name ?? ""];
  const result = scoredHeadline(outcome, names);
  const link = (
    <a href={`/${match.plies > 0 ? "review" : "match"}/${matchId}`}>
      <bdi>{names[0]}</bdi> v <bdi>{names[1]}</bdi>
    </a>
  );
  return (
    <Row name={link} note={dotted([`match ${matchId}`, result, verdict(outcome, names).reason.slice(0, -1)])}>
      {outcome.annulment ? (
        <span class="tag warning">{outcome.annulment === Annulment.REPLAYED ? "replay ordered" : "annulled"}</span>
      ) : (
        outcome.reason !== EndReason.ABORTED && (
          <AskButton
            label="Annul"
            about={`match ${matchId}`}
            title={`Annul match ${matchId}?`}
            body={
              <>
                <p>
                  {names.join(" v ")}: {result}. It leaves the standings for good, and its record says so. Ratings stay.
                </p>
                {inFinal && <p>In a final, all of this goes for the other game of its pair too.</p>}
                <Check label="Have it played again, on the same deal" name="replay" />
              </>
            }
            action={(form) =>
              session.ask({ case: "annulMatch", value: { matchId, replay: form.has("replay") } }, "tournament")
            }
          />
        )
      )}
    </Row>
  );
}

export function TournamentGames({ tournament }: { tournament: Tournament }): JSX.Element {
  const { tournamentId, gamesPlayed, standings } = tournament;
  const [{ player, beforeId }, setPlace] = useState({ player: "", beforeId: 0 });
  const fetchPage = () => getHistory({ tournamentId, player, beforeId, limit: pageSize });
  const { value, problem } = useFresh(fetchPage, undefined, `${gamesPlayed} ${player} ${beforeId}`);
  const inFinal = !!tournament.rules?.finalNumber;
  const names = standings.map((line) => line.player?.name ?? "").sort((a, b) => a.localeCompare(b));
  return (
    <Card title="Finished games">
      {gamesPlayed > pageSize && (
        <Choice
          label="Whose"
          name="player"
          initial=""
          options={[["", "Everyone’s"], ...names.map((name): [string, string] => [name, name])]}
          onChange={(player) => setPlace({ player, beforeId: 0 })}
        />
      )}
      <Rows problem={problem} empty="There is none yet.">
        {value?.matches.map((match) => (
          <Game key={match.matchId} match={match} inFinal={inFinal} />
        ))}
      </Rows>
      <Pager of="games" at={beforeId} older={value?.nextBeforeId} onTurn={(to) => setPlace({ player, beforeId: to })} />
    </Card>
  );
}
