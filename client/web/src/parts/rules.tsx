// The rules, in three sentences and a picture.
import type { JSX } from "preact";
import { Icon } from "./icons";

const tiles = (letters: string, look: string): JSX.Element[] =>
  Array.from(letters, (letter) => (
    <span key={letter} class={`tile ${look}`}>
      {letter}
    </span>
  ));

export function Rules(): JSX.Element {
  return (
    <section class="card rules" aria-labelledby="rules">
      <h2 id="rules">How to play</h2>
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
      <ol>
        <li>In turn, take one of the first two letters of the pile.</li>
        <li>You score every listed word whose letters you hold, and letters are never used up.</li>
        <li>When the pile is empty, the higher score wins.</li>
      </ol>
    </section>
  );
}
