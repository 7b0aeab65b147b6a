// What a player can do after a match: play the same opponent again, or share the daily deal.
import type { JSX } from "preact";
import { newDeal, replay } from "../again";
import { other, type Seat } from "../rules";
import { dayOf, isDaily } from "../state/daily";
import type { MatchState } from "../state/matches";
import { isHouse } from "../state/settings";
import { seatFromWire } from "../text";
import { DailyResult } from "./daily";

interface Props {
  match: MatchState;
  you: Seat;
}

/** The seat with the forced win, on a winnable deal. */
const favouredIn = ({ terms }: MatchState): Seat | undefined => seatFromWire(terms.origin?.spec?.favoured);

export function AgainButtons({ match, you }: Props): JSX.Element {
  const missedWin = favouredIn(match) === you && seatFromWire(match.outcome?.winner) !== you;
  return (
    <>
      {missedWin && isHouse(match.names[other(you)]) && <button onClick={() => replay(match, you, you)}>Retry</button>}
      {!isDaily(match.terms) && <button onClick={() => replay(match, you, other(you))}>Rematch</button>}
      <button onClick={() => newDeal(match, you)}>New deal</button>
    </>
  );
}

export function AgainNote({ match, you }: Props): JSX.Element {
  if (isDaily(match.terms))
    return (
      <DailyResult matchId={match.id} day={dayOf(match.terms)} won={seatFromWire(match.outcome?.winner) === you} />
    );
  const favoured = favouredIn(match);
  const winner = favoured === you ? `${match.names[other(you)]} gets` : "you get";
  return (
    <small>
      A rematch is this deal again, with the seats swapped{match.terms.rated && ", and is not rated"}
      {favoured !== undefined && `, so ${winner} the forced win`}.
    </small>
  );
}
