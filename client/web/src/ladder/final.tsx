// The ladder's finals: the latest, or an earlier one that the reader chooses.
import type { Final } from "@proto/ladder_pb";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { useAnswer } from "../hooks";
import { session } from "../net/session";
import { Card, RankingHead, Waiting, optionsOf } from "../parts/common";
import { progressOf, stateOf } from "../parts/tournament_list";
import { capital, count, dotted } from "../text";
import { absenceOf, formatOf, isFinished } from "../tournament/facts";
import { PairsNote, StandingRow } from "../tournament/standing_row";
import { refreshMs } from "./requests";
import { authorPath, expectedTime } from "./text";

/** `number` 0 is the latest. */
export const getFinal = (number: number): Promise<Final> =>
  session.ask({ case: "getFinal", value: { number } }, "finalStandings");

export const isRunning = ({ tournament }: Final): boolean =>
  !!tournament && !isFinished(tournament) && !tournament.stopped;

/** What the server says holds work up. */
export function Warnings({ warnings }: { warnings: string[] }): JSX.Element {
  return (
    <>
      {warnings.map((warning) => (
        <p class="caution" key={warning}>
          {capital(warning)}.
        </p>
      ))}
    </>
  );
}

function Standings({ final }: { final: Final }): JSX.Element | null {
  const { tournament, versions } = final;
  if (!tournament) return null;
  const running = isRunning(final);
  const facts = [
    !tournament.stopped && stateOf(tournament),
    capital(progressOf(tournament)),
    running && `${expectedTime(final)} left`,
    formatOf(tournament, 0),
    `${count(tournament.rules?.pairs ?? 0, "deal")} a pairing`,
  ];
  return (
    <>
      <p class="note">{dotted(facts)}</p>
      {running && (
        <progress max={tournament.gamesTotal || 1} value={tournament.gamesPlayed} aria-label="Games played" />
      )}
      <Warnings warnings={final.warnings} />
      <table class="ranking">
        <RankingHead by="Points" />
        <tbody>
          {tournament.standings.map((line, place) => (
            <StandingRow
              key={line.player?.name}
              tournament={tournament}
              line={line}
              who={
                <span class="player">
                  <a href={authorPath(line.player?.name ?? "", versions[place])} dir="auto">
                    {line.player?.name}
                  </a>
                  <span class="rating">v{versions[place]}</span>
                  {absenceOf(line) && <span class="tag">{absenceOf(line)}</span>}
                </span>
              }
            />
          ))}
        </tbody>
      </table>
      <PairsNote tournament={tournament} />
    </>
  );
}

/** `finals` is how many there have been. `tools` go under the standings. */
export function FinalCard(props: { finals: number; tools: (final: Final) => ComponentChildren }): JSX.Element {
  const { finals } = props;
  // A new final is shown at once, whichever was chosen before it.
  const [choice, setChoice] = useState({ number: finals, of: finals });
  const number = choice.of === finals ? choice.number : finals;
  const { value, problem } = useAnswer(() => getFinal(number), number, refreshMs);
  const final = value?.number === number ? value : undefined;
  const numbers = Array.from({ length: finals }, (_, back) => finals - back);
  const chooser = finals > 1 && (
    <select
      aria-label="Which final"
      value={number}
      onChange={(event) => setChoice({ number: Number(event.currentTarget.value), of: finals })}
    >
      {optionsOf(numbers.map((one) => [one, `Final ${one}`]))}
    </select>
  );
  return (
    <Card title={finals > 1 ? `Final ${number}` : "The final"} look="final" tools={chooser}>
      {final ? <Standings final={final} /> : <Waiting problem={problem} />}
      {final && <div class="buttons">{props.tools(final)}</div>}
    </Card>
  );
}
