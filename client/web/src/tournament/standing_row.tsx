// A line of the standings, in a tournament or in the ladder's final.
import type { TournamentStanding } from "@proto/tournament_pb";
import type { ComponentChildren, JSX } from "preact";
import { classes } from "../parts/common";
import { ownName } from "../state/account";
import { record } from "../text";
import { isLeader, points } from "./facts";

/** `children` are the cells after the usual ones. */
export function StandingRow(props: {
  line: TournamentStanding;
  who: ComponentChildren;
  children?: ComponentChildren;
}): JSX.Element {
  const { line, who, children } = props;
  return (
    <tr class={classes({ own: line.player?.name === ownName(), leader: isLeader(line) })}>
      <td class="rank">
        <span>{line.rank}</span>
      </td>
      <th class="who" scope="row">
        {who}
      </th>
      <td class="points">{points(line.points)}</td>
      <td>{record(line)}</td>
      {children}
    </tr>
  );
}
