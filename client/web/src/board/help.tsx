// The rules and the meaning of the board's marks, one tap from any match.
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { effectKinds, type EffectKind } from "../dictionary";
import { Terms } from "../parts/figures";
import { Icon } from "../parts/icons";
import { Modal } from "../parts/modal";
import { RuleList } from "../parts/rules";
import { effectLooks } from "./pile";

const effectMeanings: Record<EffectKind, string> = {
  scores: "it completes the word.",
  builds: "it brings the word closer.",
  blocks: "the opponent can no longer make it.",
  drops: "you can no longer make it.",
};

/** The word "cat", with a class for itself and one for each letter. */
const sample = (look: string, letters: string[] = []): JSX.Element => (
  <span class={`word ${look}`}>
    <span>
      {Array.from("cat", (letter, place) => (
        <span key={letter} class={letters[place]}>
          {letter}
        </span>
      ))}
    </span>
    <small>3</small>
  </span>
);

const badge = (kind: EffectKind): JSX.Element => (
  <>
    <i class={`badge ${kind}`}>
      <Icon name={effectLooks[kind].icon} />
    </i>
    {effectLooks[kind].label}
  </>
);

function Help({ onClose }: { onClose: () => void }): JSX.Element {
  const marks: [ComponentChildren, string][] = [
    [sample("", ["offered"]), "Worth 3 points. An underlined letter is on offer now."],
    [sample("near", ["", "held", "held"]), "Blue is yours: you hold A and T, and need C."],
    [sample("far", ["held"]), "Orange is the opponent’s: they hold C."],
    [sample("near made"), "Made, and scored."],
    [sample("dead"), "Out of play: nobody can get all its letters."],
  ];
  return (
    <Modal title="How to play" look="rules help" onClose={onClose}>
      <RuleList />
      <h2>The marks</h2>
      <p>The words are grouped by who can still get all their letters, given the order of the pile.</p>
      <Terms terms={marks} />
      <p>Point at a tile, or tap it once, to see what it does to each word:</p>
      <Terms terms={effectKinds.map((kind) => [badge(kind), effectMeanings[kind]])} />
      <div class="buttons">
        <button class="primary" onClick={onClose}>
          Back to the board
        </button>
        <a href="/learn" onClick={onClose}>
          Guided game
        </a>
      </div>
    </Modal>
  );
}

export function HelpButton(): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button class="quiet" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <Icon name="help" />
        <span>Rules</span>
      </button>
      {open && <Help onClose={() => setOpen(false)} />}
    </>
  );
}
