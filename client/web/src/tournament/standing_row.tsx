// A line of the standings, in a tournament or in the ladder's final.
import type { Tournament, TournamentStanding } from "@proto/tournament_pb";
import type { ComponentChildren, JSX } from "preact";
import { classes } from "../parts/common";
import { ownName } from "../state/account";
import { record } from "../text";
import { isLeader, points } from "./facts";

/** `children` are the cells after the usual ones. */
export function StandingRow(props: {
  tournament: Tournament;
  line: TournamentStanding;
  who: ComponentChildren;
  children?: ComponentChildren;
}): JSX.Element {
  const { tournament, line, who, children } = props;
  return (
    <tr class={classes({ own: line.player?.name === ownName(), leader: isLeader(tournament, line) })}>
      <td class="rank">{!tournament.stopped && <span>{line.rank}</span>}</td>
      <th class="who" scope="row">
        {who}
      </th>
      <td class="points">{points(line.points)}</td>
      <td>{record(line)}</td>
      {children}
    </tr>
  );
}

export function PairsNote({ tournament }: { tournament: Tournament }): JSX.Element | null {
  if (!tournament.rules?.pairsDecide) return null;
  return (
    <p class="note">
      Points, wins, draws and losses count pairs: two games on one deal, one from each seat. A pair goes to the program
      with fewer faults in it or, without a fault, with the greater sum of scores.
    </p>
  );
}
