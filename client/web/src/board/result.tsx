// How a match ended, and what to do next.
import type { Outcome } from "@proto/match_pb";
import type { JSX } from "preact";
import { accept, challenge, challenges } from "../net/offers";
import { other, type Seat } from "../rules";
import { offerMatch } from "../settings";
import { scoredHeadline, seatToWire, sentence, verdict } from "../text";
import type { Scene } from "./scene";

/** The same deal with the seats swapped. If the opponent has just asked for that, it is agreed. */
function rematch({ match }: Scene, you: Seat): void {
  const opponent = match.names[other(you)];
  const theirs = [...challenges.values()].find(
    (offer) => offer.from?.name === opponent && !offer.spec && offer.seat === seatToWire(you),
  );
  if (theirs) return accept(theirs);
  challenge({
    opponent,
    seat: seatToWire(other(you)),
    deal: { source: { case: "matchId", value: match.id } },
    timeControl: match.terms.timeControl ?? { baseMs: 0 },
  });
}

/** As one line, for the status and the page's title. */
export const headlineOf = ({ match, you }: Scene, outcome: Outcome): string =>
  scoredHeadline(outcome, match.names, you);

export function Result(props: { scene: Scene; outcome: Outcome; reviewing?: boolean }): JSX.Element {
  const { scene, outcome } = props;
  const { match, you } = scene;
  const { tournamentId, rated } = match.terms;
  const { reason } = verdict(outcome, match.names, you);
  const again = you !== undefined && !tournamentId;
  return (
    <div class="result">
      {(reason || outcome.detail) && (
        <p>
          {reason} <bdi>{outcome.detail && sentence(outcome.detail)}</bdi>
        </p>
      )}
      <div class="buttons">
        {match.moves.length > 0 && !props.reviewing && (
          <a class="button play" href={`/review/${match.id}`}>
            Review
          </a>
        )}
        {again && <button onClick={() => rematch(scene, you)}>Rematch</button>}
        {again && <button onClick={() => offerMatch(match.names[other(you)], rated)}>New deal</button>}
        {!again && (
          <a class="button" href={tournamentId ? `/tournament/${tournamentId}` : "/"}>
            {tournamentId ? "Standings" : "Lobby"}
          </a>
        )}
      </div>
      {again && <small>A rematch is this deal again, with the seats swapped{rated && ", and is not rated"}.</small>}
    </div>
  );
}
