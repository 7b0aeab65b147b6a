// The rules, in three sentences and a picture, and the way to the guided game.
import type { JSX } from "preact";
import { saved } from "../state/storage";
import { Card } from "./common";
import { Icon } from "./icons";

const tiles = (letters: string, look: string): JSX.Element[] =>
  Array.from(letters, (letter) => (
    <span key={letter} class={`tile ${look}`}>
      {letter}
    </span>
  ));

/** For one who has taken or skipped the guided game, or has played a match to its end. */
export function stopOfferingToLearn(): void {
  saved.set("learned", "yes");
}

export function LearnOffer(): JSX.Element | null {
  if (saved.get("learned")) return null;
  return (
    <section class="card buttons learn" aria-label="New here?">
      <p class="grow">
        <b>New here?</b> <small>Four guided moves teach the game.</small>
      </p>
      <a class="button primary" href="/learn">
        Learn
      </a>
      <button class="quiet" onClick={stopOfferingToLearn}>
        Skip
      </button>
    </section>
  );
}

export function RuleList(): JSX.Element {
  return (
    <ol>
      <li>In turn, take one of the first two letters of the pile.</li>
      <li>You score every listed word whose letters you hold. No other word counts, and letters are never used up.</li>
      <li>When the pile is empty, the higher score wins.</li>
    </ol>
  );
}

export function Rules(): JSX.Element {
  return (
    <Card title="How to play" look="rules">
      <div
        class="picture"
        role="img"
        aria-label="E and T are on offer, ahead of S, O and N. Taking T into a hand of A and C makes CAT and TACT."
      >
        <div>
          <span class="pair">{tiles("ET", "")}</span>
          {tiles("SON", "later")}
        </div>
        <div>
          {tiles("AC", "near")}
          {tiles("T", "near last")}
          <Icon name="next" />
          <span class="made">
            CAT +3
            <br />
            TACT +4
          </span>
        </div>
      </div>
      <RuleList />
      <p>
        <a href="/learn">Try the guided game</a>
      </p>
    </Card>
  );
}
