// The standings of the ladder's final.
import type { Final } from "@proto/ladder_pb";
import { TournamentState } from "@proto/tournament_pb";
import type { JSX } from "preact";
import { useAnswer } from "../hooks";
import { session } from "../net/session";
import { RankingHead } from "../parts/common";
import { count } from "../text";
import { StandingRow } from "../tournament/standing_row";
import { refreshMs } from "./requests";
import { authorPath } from "./text";

/** The latest of a ladder's `finals`, if there has been one. */
export function useFinal(finals: number): Final | undefined {
  const ask = async () => (finals ? session.ask({ case: "getFinal", value: {} }, "finalStandings") : undefined);
  return useAnswer(ask, finals, refreshMs).value;
}

export const isRunning = (final: Final | undefined): boolean =>
  final !== undefined && final.tournament?.state !== TournamentState.FINISHED;

export function FinalStandings({ final }: { final: Final }): JSX.Element {
  const { standings = [], gamesPlayed = 0, gamesTotal = 0 } = final.tournament ?? {};
  return (
    <>
      <p class="note">
        {isRunning(final) ? "Being played" : "Finished"} · {gamesPlayed} of {count(gamesTotal, "game")}
      </p>
      {isRunning(final) && <progress max={gamesTotal || 1} value={gamesPlayed} aria-label="Games played" />}
      <table class="ranking">
        <RankingHead by="Points" />
        <tbody>
          {standings.map((line, place) => (
            <StandingRow
              key={line.player?.name}
              line={line}
              who={
                <span class="player">
                  <a href={authorPath(line.player?.name ?? "", final.versions[place])} dir="auto">
                    {line.player?.name}
                  </a>
                  <span class="rating">v{final.versions[place]}</span>
                </span>
              }
            />
          ))}
        </tbody>
      </table>
    </>
  );
}
