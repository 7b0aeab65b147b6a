// One player's side of the board: name, clock, score and hand.
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { pointsOf } from "../dictionary";
import { useTicks } from "../hooks";
import { PlayerName, classes } from "../parts/common";
import { dailyName } from "../parts/daily";
import { moverAt, type Seat } from "../rules";
import { dayOf, isDaily } from "../state/daily";
import { expectNews, isTicking, timeLeft } from "../state/matches";
import { duration, number, ratingChange, signed } from "../text";
import { sideOf, type Scene } from "./scene";

const lowTimeMs = 10_000;
/** A deadline further off than this is not worth a countdown. */
const soonMs = 10 * 60_000;

/** Whether the board shows the match as it stands, or as it stood at an earlier move. */
export type Moment = "now" | "earlier";

/** The time that a seat had left after its last move so far. */
function timeAt({ match, ply }: Scene, seat: Seat): number {
  return match.moveClocks[moverAt(ply) === seat ? ply - 2 : ply - 1] ?? match.terms.timeControl?.baseMs ?? 0;
}

function Clock({ scene, seat, moment }: { scene: Scene; seat: Seat; moment: Moment }): JSX.Element {
  const { match } = scene;
  const ticking = moment === "now" && isTicking(match, seat);
  useTicks(ticking);
  const left = moment === "now" ? timeLeft(match, seat) : timeAt(scene, seat);
  const empty = ticking && left === 0;
  useEffect(() => {
    if (empty) expectNews(match.id);
  }, [empty, match.id, match.moves]);
  const unsure = moment === "now" && match.unheard && !match.outcome;
  const shown = left < lowTimeMs ? `0:0${(Math.floor(left / 100) / 10).toFixed(1)}` : duration(left);
  return (
    <span class={classes({ clock: true, ticking, unsure, low: left < lowTimeMs })} role="timer">
      <span class="sr">{unsure ? "Time left, when last known: " : "Time left: "}</span>
      {unsure && left === 0 ? "–:––" : shown}
    </span>
  );
}

function Countdown({ until, what }: { until: number | undefined; what: string }): JSX.Element | null {
  const soon = until !== undefined && until - Date.now() < soonMs;
  useTicks(soon);
  return soon ? <span class="tag warning" role="timer">{`${duration(until - Date.now())} ${what}`}</span> : null;
}

export function Side({ scene, seat, moment }: { scene: Scene; seat: Seat; moment: Moment }): JSX.Element {
  const { match, position, words } = scene;
  const live = moment === "now";
  const score = words && pointsOf(words.made[seat]);
  const player = (seat === 0 ? match.terms.first : match.terms.second)?.player;
  const change = ratingChange(seat === 0 ? match.outcome?.first : match.outcome?.second);
  const hand = position.moves.filter((_, ply) => moverAt(ply) === seat);
  const toMove = position.left.length > 0 && moverAt(scene.ply) === seat && !(live && match.outcome);
  const playing = live && !match.outcome && !match.unheard;
  const away = playing ? match.away[seat] : undefined;
  const share = Math.ceil((match.pile.length - seat) / 2);
  return (
    <section
      class={classes({ side: true, [sideOf(scene, seat)]: true, "to-move": toMove })}
      aria-label={seat === scene.you ? "Your side" : `${match.names[seat]}'s side`}
    >
      <div class="name">
        {player ? <PlayerName player={player} rated={match.terms.rated} /> : <b>{match.names[seat]}</b>}
        {live && !!change && <span class="rating">{signed(change)}</span>}
        {player && seat === scene.you && <span class="tag">you</span>}
        {seat === 1 && isDaily(match.terms) && <span class="tag">{dailyName(dayOf(match.terms))}</span>}
        {away && <span class="tag warning">offline</span>}
        {away && <Countdown until={away.until} what="to come back" />}
        {playing && toMove && seat === scene.you && <Countdown until={match.firstMoveBy} what="for a first move" />}
      </div>
      {!!match.terms.timeControl?.baseMs && <Clock scene={scene} seat={seat} moment={moment} />}
      <ul class="hand" aria-label="Hand">
        {hand.map((letter) => (
          <li
            key={letter}
            data-glide={letter}
            class={classes({ tile: true, [sideOf(scene, seat)]: true, last: letter === position.moves.at(-1) })}
          >
            {match.pile[letter]}
          </li>
        ))}
        {Array.from({ length: share - hand.length }, (_, place) => (
          <li key={`slot${place}`} class="slot" aria-hidden="true" />
        ))}
      </ul>
      <p class={classes({ score: true, huge: Math.abs(score ?? 0) > 9999 })}>
        <span class="sr">Score: </span>
        <b key={score}>{score === undefined ? "…" : number(score)}</b>
      </p>
    </section>
  );
}
