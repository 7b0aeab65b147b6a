// The smallest position in which a program took the worse letter, with its minimax tree drawn from left to right.
import type { Mistake, TreeNode } from "@proto/test_run_pb";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { classes } from "../parts/common";
import { other, type Seat } from "../rules";
import { count, seatFromWire, signed } from "../text";

/** A tree of more letters opens with only its first moves. */
const mostLettersShownWhole = 5;
const movesAtFirst = 3;

interface BranchProps {
  node: TreeNode;
  toMove: Seat;
  /** How many more moves are shown without a click. */
  moves: number;
  /** The child that the program chose. */
  taken?: string;
  chosen?: boolean;
}

function Branch({ node, toMove, moves, taken, chosen }: BranchProps): JSX.Element {
  const [shown, setShown] = useState(moves);
  const { children, best, cut } = node;
  return (
    <li class={classes({ best, cut })}>
      <span class={classes({ node: true, chosen })}>
        {node.letter && <b class="log-letter">{node.letter}</b>}
        <span>
          {children.length > 0 && (toMove === 0 ? "max " : "min ")}
          <b>{signed(node.value)}</b>
          <small>
            {node.firstHand || "-"} | {node.secondHand || "-"}
          </small>
          {chosen && <small class="faulty">it took this</small>}
        </span>
      </span>
      {children.length > 0 && shown === 0 && (
        <button class="link" aria-label="Show the next moves" onClick={() => setShown(movesAtFirst)}>
          …
        </button>
      )}
      {children.length > 0 && shown > 0 && (
        <ul>
          {children.map((child) => (
            <Branch
              key={child.letter}
              node={child}
              toMove={other(toMove)}
              moves={shown - 1}
              chosen={child.letter === taken}
            />
          ))}
        </ul>
      )}
    </li>
  );
}

export function MistakeView({ mistake }: { mistake: Mistake }): JSX.Element {
  const { pile, words, taken, best, tree } = mistake;
  const seat = seatFromWire(mistake.seat) ?? 0;
  const letters = Array.from(pile);
  return (
    <figure class="mistake">
      <figcaption>
        <h3>The smallest position found on which it errs</h3>
        <p>
          The pile is <code>{letters.join(" ")}</code>, and the words are{" "}
          <code>{words.map((word) => `${word.letters}\u00a0${word.score}`).join(", ")}</code>. Your program took{" "}
          <b class="log-letter">{taken}</b>, and <b class="log-letter">{best}</b> is better by{" "}
          {count(Number(mistake.givenAway), "point")}.
        </p>
      </figcaption>
      {tree && (
        <>
          <ul class="tree" aria-label="The minimax tree" tabIndex={0}>
            <Branch
              node={tree}
              toMove={seat}
              taken={taken}
              moves={letters.length <= mostLettersShownWhole ? letters.length : movesAtFirst}
            />
          </ul>
          <p class="note">
            Each box has the letter taken, the first seat’s final margin, and both hands. Your program sits{" "}
            {seat === 0 ? "first, so it wants the highest" : "second, so it wants the lowest"} value. The thick boxes
            are the perfect game, and alpha-beta never sees the dashed ones.
          </p>
        </>
      )}
    </figure>
  );
}
