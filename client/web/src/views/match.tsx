// A match, to play, to watch or to play back. /match/7?replay plays a finished one back from its start.
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Board } from "../board/board";
import { Headline, headlineOf, moodOf } from "../board/ending";
import { describeHint, useHint } from "../board/hint";
import { PaceButtons, usePace } from "../board/pace";
import { Handling, Pile, Preview, usePointing } from "../board/pile";
import { Result } from "../board/result";
import { describeLastMove, useMatch, useScene } from "../board/scene";
import { Words } from "../board/words";
import { useKeys, useTitle } from "../hooks";
import { Confirm, CopyButton, Problem, Waiting, classes } from "../parts/common";
import { Spoiler } from "../parts/daily";
import { Icon } from "../parts/icons";
import { stopOfferingToLearn } from "../parts/rules";
import { moverAt } from "../rules";
import { account, resumePlaying } from "../state/account";
import { isSoundOn, switchSound } from "../state/calls";
import { spoilsDaily } from "../state/daily";
import { isOwnLive, move, resign, unconfirmed, type MatchState } from "../state/matches";
import { address, go } from "../state/router";
import { clockName, signed, stakes } from "../text";

function Terms({ match: { id, terms } }: { match: MatchState }): JSX.Element {
  return (
    <small class="grow">
      {terms.tournamentId ? <a href={`/tournament/${terms.tournamentId}`}>Tournament</a> : "Match"}
      {` ${terms.tournamentId ? "match " : ""}${id} · `}
      {`${stakes(terms.rated, terms.first?.player)} · `}
      {clockName(terms.timeControl)}
      {terms.ratingNote && `. ${terms.ratingNote}`}
    </small>
  );
}

function SoundButton(): JSX.Element {
  const label = "Sound and vibration";
  return (
    <button class="quiet square" aria-label={label} title={label} aria-pressed={isSoundOn()} onClick={switchSound}>
      <Icon name={isSoundOn() ? "sound" : "silent"} />
    </button>
  );
}

function Table({ match }: { match: MatchState }): JSX.Element {
  const live = !match.outcome;
  const replay = address.value.searchParams.has("replay");
  const pace = usePace(match, replay && !live && match.moves.length > 0);
  const scene = useScene(match, pace.moves);
  const { you, ply, position } = scene;
  const mover = moverAt(ply);
  const outcome = pace.behind ? undefined : match.outcome;
  const ownLive = isOwnLive(match);
  const seated = account.playing.value && ownLive;
  const unsent = match.unheard ? unconfirmed(match) : undefined;
  const yourMove =
    seated && mover === you && ply === match.moves.length && position.left.length > 0 && unsent === undefined;
  const pointing = usePointing(scene, you ?? mover, outcome !== undefined || unsent !== undefined);
  const { hint, thinking, ask } = useHint(match.id, ply, yourMove && match.terms.hints);

  useEffect(() => {
    if (ownLive) resumePlaying();
  }, [ownLive]);
  useEffect(() => {
    if (live && replay) go(`/match/${match.id}`, "replace");
  }, [live, replay, match.id]);
  const playedOut = you !== undefined && position.left.length === 0;
  useEffect(() => {
    if (playedOut) stopOfferingToLearn();
  }, [playedOut]);
  useKeys((key) => {
    if (key === "?" && match.terms.hints) ask();
    else if (pace.watching && key === "ArrowLeft") pace.seek(ply - 1, true);
    else if (pace.watching && key === "ArrowRight") pace.seek(ply + 1, true);
    else return false;
    return true;
  });

  const status = (): [headline: string, detail: string] => {
    if (outcome) return [headlineOf(scene, outcome), ""];
    if (unsent !== undefined) {
      return ["Waiting for the server", `${match.pile[unsent] ?? ""} is not taken until the server answers.`];
    }
    if (ply === 0 && pace.watching && !live)
      return [`${match.names[mover]} to move`, "This match is over, and is being played back."];
    const news = thinking ? "Looking for the best letter…" : hint ? describeHint(hint) : describeLastMove(scene);
    if (position.left.length === 0) return ["Counting…", news];
    return [mover === you && (seated || !live) && !pace.watching ? "Your move" : `${match.names[mover]} to move`, news];
  };
  const [headline, detail] = status();
  useTitle(headline);
  const caption = (letter: number): string => {
    if (letter === unsent) return "Sending…";
    const value = hint?.options.find((option) => option.letter === match.pile[letter])?.value;
    return value === undefined ? "" : `${hint?.letter === match.pile[letter] ? "★ " : ""}${signed(value)}`;
  };
  const offer = position.left.slice(0, 2).map((letter) => match.pile[letter]);

  const tools = (
    <>
      {seated && match.terms.hints && (
        <button
          class={classes({ quiet: true, thinking })}
          onClick={ask}
          aria-disabled={!yourMove || thinking}
          aria-keyshortcuts="?"
        >
          <Icon name="bulb" />
          Hint
        </button>
      )}
      {seated && <Confirm about={ply} label="Resign" icon="flag" onConfirm={() => resign(match)} />}
      {pace.watching && !outcome && <PaceButtons pace={pace} over={!live} />}
      {outcome && ply > 0 && (
        <button class="quiet" onClick={() => pace.seek(0, false)}>
          <Icon name="play" />
          Play back
        </button>
      )}
    </>
  );
  return (
    <Board
      scene={scene}
      title={`Match ${match.id}: ${match.names[0]} against ${match.names[1]}`}
      layout={outcome ? "ended" : "playing"}
      moment={pace.watching && pace.behind ? "earlier" : "now"}
      mood={outcome ? moodOf(scene, outcome) : yourMove ? "yours" : ""}
      tools={tools}
      extras={
        <>
          {you !== undefined && !(pace.watching && pace.behind) && <SoundButton />}
          <CopyButton />
          <Terms match={match} />
        </>
      }
      aside={<Words scene={scene} pointing={pointing} over={outcome !== undefined} />}
    >
      <p class="status" role="status">
        {outcome ? <Headline scene={scene} outcome={outcome} /> : <b>{headline}</b>} <span>{detail}</span>
        {yourMove && <span class="sr"> On offer: {offer.join(" or ")}.</span>}
      </p>
      {outcome ? (
        <Result scene={scene} outcome={outcome} />
      ) : (
        <>
          <Pile
            scene={scene}
            pointing={pointing}
            onTake={yourMove ? (letter) => void move(match, letter) : undefined}
            caption={caption}
            marked={unsent ?? (hint && match.pile.indexOf(hint.letter))}
            arrows={!pace.watching}
          />
          <Preview effects={pointing.effects}>
            <Handling seated={seated && unsent === undefined} />
          </Preview>
        </>
      )}
    </Board>
  );
}

export function MatchView({ id }: { id: number }): JSX.Element {
  const { match, problem } = useMatch(id);
  if (problem) return <Problem title="No such match">{problem}</Problem>;
  if (match && spoilsDaily(match.terms)) return <Spoiler />;
  return match ? <Table match={match} /> : <Waiting />;
}
