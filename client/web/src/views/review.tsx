// The review of a finished match, move by move. Its address names the move shown: /review/7#3.
import { EndReason } from "@proto/match_pb";
import type { Analysis, PlyReview, WordSwing } from "@proto/review_pb";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Board } from "../board/board";
import { Headline, moodOf } from "../board/ending";
import { Graph } from "../board/graph";
import { betterLetter, describeUnfinished, judge, lastChance, markOf } from "../board/judge";
import { Pile, Preview, usePointing } from "../board/pile";
import { Result } from "../board/result";
import { nameOf, sideOf, useMatch, useScene, type Scene } from "../board/scene";
import { Words } from "../board/words";
import { useKeys, useReply, useTitle } from "../hooks";
import { Card, CopyButton, Problem, Waiting, optionsOf } from "../parts/common";
import { Spoiler } from "../parts/daily";
import { Icon, type IconName, Steps } from "../parts/icons";
import { moverAt, other } from "../rules";
import { spoilsDaily } from "../state/daily";
import { ownSeat, type MatchState } from "../state/matches";
import { challenge } from "../state/offers";
import { address, go } from "../state/router";
import { isHouse, levels } from "../state/settings";
import { count, seatFromWire, seatToWire, signed } from "../text";

const swingsShown = 6;

/**
 * The move that the address names; else the end, if the clock decided; else the reader's worst move, the one that lost
 * the match, or the first.
 */
function openingPly(match: MatchState, analysis: Analysis | undefined): number {
  if (/^#[1-9]\d*$/.test(address.value.hash)) return Number(address.value.hash.slice(1)) - 1;
  if (match.outcome?.reason === EndReason.TIMEOUT) return match.moves.length;
  const losing = analysis?.losingPly;
  const own = (analysis?.plies ?? []).filter(
    (review) => moverAt(review.ply) === ownSeat(match) && review.givenAway > 0,
  );
  const worst = own.find((review) => review.ply === losing) ?? own.sort((a, b) => Number(b.givenAway - a.givenAway))[0];
  return worst?.ply ?? losing ?? 0;
}

/** The words by which perfect play after the letter taken differs from that after the better one. */
function Swings({ scene, review }: { scene: Scene; review: PlyReview }): JSX.Element {
  const mover = moverAt(review.ply);
  const groups: [label: string, look: string, fits: (swing: WordSwing) => boolean][] = [
    ["Words lost", "blocks", (swing) => swing.cost > 0 && seatFromWire(swing.seat) === mover && !swing.gained],
    ["Also cost", "blocks", (swing) => swing.cost > 0 && (seatFromWire(swing.seat) === mover) === swing.gained],
    ["Handed over", "blocks", (swing) => swing.cost > 0 && seatFromWire(swing.seat) !== mover && swing.gained],
    ["In return", "scores", (swing) => swing.cost < 0],
  ];
  const spelling = (swing: WordSwing): string => scene.match.dictionary?.entries[swing.index]?.spelling ?? "…";
  return (
    <div class="preview swings">
      {groups.map(([label, look, fits]) => {
        const swings = review.words.filter(fits);
        const named = swings.slice(0, swingsShown).map((swing) => `${spelling(swing)}\u00a0${signed(-swing.cost)}`);
        return (
          swings.length > 0 && (
            <p key={label} class={look}>
              <b>{label}</b> <span>{named.join(", ") + (swings.length > swingsShown ? "…" : "")}</span>
            </p>
          )
        );
      })}
    </div>
  );
}

function TryAgain({ scene }: { scene: Scene }): JSX.Element {
  const { match, ply } = scene;
  const seat = scene.you ?? moverAt(ply);
  const before = match.names[other(seat)];
  const [opponent, setOpponent] = useState(isHouse(before) ? before : "house-perfect");
  const over = scene.position.left.length === 0;
  const start = (): void => {
    if (over) return;
    challenge({
      opponent,
      seat: seatToWire(seat),
      deal: { source: { case: "matchId", value: match.id } },
      opening: scene.position.moves.map((letter) => match.pile[letter]).join(""),
      timeControl: { baseMs: 0 },
    });
  };
  return (
    <div class="buttons again">
      <button class="primary" onClick={start} aria-disabled={over}>
        Try again from here
      </button>
      <select aria-label="Against" value={opponent} onChange={(event) => setOpponent(event.currentTarget.value)}>
        {optionsOf(levels.map((level) => [`house-${level}`, `${level} bot`]))}
      </select>
    </div>
  );
}

function Moves(props: { scene: Scene; analysis: Analysis; onStep: (ply: number) => void }): JSX.Element {
  const { scene, analysis } = props;
  const faults = (seat: 0 | 1): string => {
    const own = analysis.plies.filter((review) => moverAt(review.ply) === seat && review.givenAway > 0);
    const cost = count(Number(own.reduce((sum, review) => sum + review.givenAway, 0n)), "point");
    return `${nameOf(scene, seat)} made ${own.length ? `${count(own.length, "mistake")}, worth ${cost}` : "no mistake"}.`;
  };
  return (
    <>
      <ol class="moves" aria-label="Moves">
        {analysis.plies.map((review) => (
          <li key={review.ply}>
            <button
              class={`tile ${sideOf(scene, moverAt(review.ply))}`}
              aria-current={review.ply === scene.ply ? "step" : undefined}
              aria-label={`Move ${review.ply + 1}: ${review.letter}${review.givenAway > 0 ? ", a mistake" : ""}`}
              onClick={() => props.onStep(review.ply)}
            >
              {review.letter}
              {markOf(analysis, review) && <sup>{markOf(analysis, review)}</sup>}
            </button>
          </li>
        ))}
      </ol>
      <p class="note">
        {faults(scene.near)} {faults(other(scene.near))}
        {analysis.plies.some((review) => !review.exact) &&
          " The early values are estimates: the pile is too long to solve, so those moves are not counted."}
      </p>
    </>
  );
}

function Review({ match }: { match: MatchState }): JSX.Element {
  const { value: analysis, problem } = useReply({ case: "getAnalysis", value: { matchId: match.id } }, "analysis");
  const [chosen, setChosen] = useState<number>();
  const last = match.moves.length;
  const within = (ply: number): number => Math.max(0, Math.min(ply, last));
  const ply = within(chosen ?? openingPly(match, analysis));
  const scene = useScene(match, match.moves.slice(0, ply));
  const pointing = usePointing(scene, moverAt(ply));
  useTitle(`Review of match ${match.id}`);

  const step = (to: number): void => setChosen(within(to));
  useEffect(() => {
    if (chosen === undefined) return;
    // Safari refuses an address that changes too often, as it would under a held key.
    const timer = setTimeout(() => history.replaceState(null, "", `#${chosen + 1}`), 150);
    return () => clearTimeout(timer);
  }, [chosen]);
  const steps: [key: string, label: string, icon: IconName, to: number][] = [
    ["Home", "First move", "first", 0],
    ["ArrowLeft", "Previous move", "previous", ply - 1],
    ["ArrowRight", "Next move", "next", ply + 1],
    ["End", "The end", "last", last],
  ];
  useKeys((key) => {
    const found = steps.find(([name]) => name === key);
    if (found) step(found[3]);
    return found !== undefined;
  });

  const review = analysis?.plies[ply];
  const taken = match.moves[ply];
  const better = review && betterLetter(review);
  const caption = (letter: number): string => {
    const value = review?.options.find((option) => option.letter === match.pile[letter])?.value;
    const role = letter === taken ? "taken" : match.pile[letter] === better ? "★ better" : "";
    return `${value === undefined ? "" : signed(value)}\n${role}`;
  };
  const chance = analysis && review && lastChance(analysis, review);
  const outcome = taken === undefined ? match.outcome : undefined;
  const tools = (
    <>
      <Steps steps={steps.map(([, label, icon, to]) => [label, icon, within(to) !== ply, () => step(to)])} />
      <TryAgain scene={scene} />
      {last > 0 && (
        <a class="button quiet" href={`/match/${match.id}?replay`}>
          <Icon name="play" />
          Play back
        </a>
      )}
    </>
  );
  const aside = (
    <>
      <Card title="With perfect play">
        {!analysis && <Waiting problem={problem} />}
        {analysis && last > 0 && <Graph scene={scene} analysis={analysis} onStep={step} />}
        {analysis && <Moves scene={scene} analysis={analysis} onStep={step} />}
      </Card>
      <Words scene={scene} pointing={pointing} over={outcome !== undefined} />
    </>
  );
  return (
    <Board
      scene={scene}
      title={`Review of match ${match.id}: ${match.names[0]} against ${match.names[1]}`}
      layout="review"
      moment={outcome ? "now" : "earlier"}
      mood={outcome ? moodOf(scene, outcome) : ""}
      tools={tools}
      extras={<CopyButton />}
      aside={aside}
    >
      <p class="status" role="status">
        {outcome ? (
          <Headline scene={scene} outcome={outcome} />
        ) : (
          <b>{`${ply + 1}. ${nameOf(scene, moverAt(ply))} took ${match.pile[taken ?? -1] ?? ""}`}</b>
        )}{" "}
        <span>{analysis && (review ? judge(analysis, review) : describeUnfinished(scene, analysis))}</span>{" "}
        {chance === "none" && <span>No earlier move could force a win.</span>}
        {typeof chance === "number" && (
          <button class="link" onClick={() => step(chance)}>
            The last chance to win was move {chance + 1}.
          </button>
        )}
      </p>
      {outcome ? (
        <Result scene={scene} outcome={outcome} reviewing />
      ) : (
        <>
          <Pile scene={scene} pointing={pointing} caption={caption} marked={match.pile.indexOf(better ?? "")} />
          {review?.words.length && !pointing.effects ? (
            <Swings scene={scene} review={review} />
          ) : (
            <Preview effects={pointing.effects}>
              The number under a letter is the mover’s final margin, if both play perfectly after it.
            </Preview>
          )}
        </>
      )}
    </Board>
  );
}

export function ReviewView({ id }: { id: number }): JSX.Element {
  const { match, problem } = useMatch(id);
  const live = match !== undefined && !match.outcome;
  useEffect(() => {
    if (live) go(`/match/${id}`, "replace");
  }, [id, live]);
  if (problem) return <Problem title="No such match">{problem}</Problem>;
  if (match && spoilsDaily(match.terms)) return <Spoiler />;
  return match?.outcome ? <Review match={match} /> : <Waiting />;
}
