// The guided game: four moves on a tiny deal against a coach. It needs no name and no server.
import { create } from "@bufbuild/protobuf";
import { MatchSchema } from "@proto/match_pb";
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Board } from "../board/board";
import { Handling, Pile, Preview, usePointing } from "../board/pile";
import { describeLastMove, useScene } from "../board/scene";
import { Words } from "../board/words";
import { DictionaryBuilder, pointsOf } from "../dictionary";
import { useTitle } from "../hooks";
import { Icon } from "../parts/icons";
import { stopOfferingToLearn } from "../parts/rules";
import { moverAt } from "../rules";
import type { MatchState } from "../state/matches";
import { go } from "../state/router";
import { offerMatch } from "../state/settings";
import { scoreline } from "../text";

const pile = Array.from("TDAOGSCE");
const words = ["tact", "good", "cat", "dog", "at", "do", "so"];
const answerMs = 1100;

/** The learner takes a letter, and then the coach. `instead` answers the choice of the other letter on offer. */
const lessons = [
  {
    letters: "TD",
    before: "In turn, you each take one of the first two letters of the pile. Take T: three of the words need it.",
    instead: "D would do in a real game. For now, take T.",
    after: "Blue marks the letters that you hold.",
  },
  {
    letters: "AO",
    before: "You score a listed word when you hold all its letters. Take A to make “at”.",
    instead: "O and T spell “to”, but that is not listed, so it would score nothing. Take A.",
    after: "“at” scores its 2 points.",
  },
  {
    letters: "GS",
    before: "The coach needs only G for “dog” and “good”. Take G to block them both.",
    instead: "That would leave G, and 7 points, to the coach. Take G.",
    after: "Blocked. You could spell “tag” now, but only listed words score.",
  },
  {
    letters: "CE",
    before: "Letters are never used up. Take C, and your A and T count again in “cat” and “tact”.",
    instead: "E makes no listed word. Take C.",
    after: "One T is enough for “tact”: a letter counts as often as you need it.",
  },
];
const script = lessons.flatMap(({ letters }) => Array.from(letters, (letter) => pile.indexOf(letter)));

function makeMatch(): MatchState {
  const listed = words.map((word) => ({ letters: word.toUpperCase(), spelling: word, score: word.length }));
  return {
    id: 0,
    terms: create(MatchSchema),
    names: ["You", "Coach"],
    pile,
    dictionary: new DictionaryBuilder(pile).add(listed).finish(),
    moves: [],
    moveClocks: [],
    clocks: [0, 0],
    clocksAt: 0,
    away: [undefined, undefined],
  };
}

export function LearnView(): JSX.Element {
  useTitle("A guided game");
  const match = useMemo(makeMatch, []);
  const [ply, setPly] = useState(0);
  const [strayedAt, setStrayedAt] = useState<number>();
  const scene = useScene(match, script.slice(0, ply), 0);
  const lesson = lessons[Math.floor(ply / 2)];
  const pointing = usePointing(scene, 0, !lesson);
  const yourMove = moverAt(ply) === 0;
  useEffect(() => {
    if (!lesson) stopOfferingToLearn();
    if (yourMove) return;
    const timer = setTimeout(() => setPly(ply + 1), answerMs);
    return () => clearTimeout(timer);
  }, [ply, lesson, yourMove]);

  const take = (letter: number): void => {
    pointing.point(undefined);
    if (letter === script[ply]) setPly(ply + 1);
    else setStrayedAt(ply);
  };
  const leave = (): void => {
    stopOfferingToLearn();
    // Whoever came from an invitation or a match goes back to it.
    if (performance.getEntriesByType("navigation")[0]?.name === location.href) go("/", "replace");
    else history.back();
  };
  const [yours = 0, theirs = 0] = scene.words?.made.map(pointsOf) ?? [];
  // What the last move taught stays up beside the next step, since the coach answers within a second.
  const taught = lessons[Math.floor((ply - 1) / 2)]?.after;
  return (
    <Board
      scene={scene}
      title="A guided game"
      layout={lesson ? "playing" : "ended"}
      moment="now"
      mood={lesson ? (yourMove ? "guided yours" : "guided") : "over won"}
      tools={
        <button class="quiet" onClick={leave}>
          <Icon name={lesson ? "last" : "previous"} />
          {lesson ? "Skip the guide" : "Back"}
        </button>
      }
      aside={<Words scene={scene} pointing={pointing} over={!lesson} />}
    >
      <p class="status" role="status">
        <b>
          {!lesson && <Icon name="cup" />}
          {!lesson ? `You won, ${scoreline(yours, theirs)}` : yourMove ? "Your move" : "Coach to move"}
        </b>{" "}
        {lesson && <span>{describeLastMove(scene)}</span>}
      </p>
      {lesson ? (
        <>
          <div class="coach" aria-live="polite">
            <small>{taught ?? `A guided game of ${lessons.length} moves.`}</small>
            <p>{yourMove ? (strayedAt === ply ? lesson.instead : lesson.before) : "Now the coach takes a letter…"}</p>
          </div>
          <Pile
            scene={scene}
            pointing={pointing}
            onTake={yourMove ? take : undefined}
            marked={yourMove ? script[ply] : undefined}
            arrows
          />
          <Preview effects={pointing.effects}>
            <Handling seated />
          </Preview>
        </>
      ) : (
        <div class="result">
          <p>{taught} When the pile is empty, the higher score wins. That is the whole game.</p>
          <div class="buttons">
            <button class="play" onClick={() => offerMatch("house-easy")}>
              Play the easy bot
            </button>
          </div>
        </div>
      )}
    </Board>
  );
}
