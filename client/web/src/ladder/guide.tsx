// What a program must do, for an author who has nothing but the page. docs/bots.md has the whole protocol.
import type { Ladder } from "@proto/ladder_pb";
import type { JSX } from "preact";
import { session } from "../net/session";
import { Card } from "../parts/common";
import { Terms } from "../parts/figures";
import { pageUrl } from "../prefix";
import { clockName } from "../text";

const dialogue: [line: string, meaning: string][] = [
  ["4 4", "reads the numbers of letters and of words"],
  ["A S R E", "reads the pile, from the top"],
  ["SA 2\nSE 4\nRE 1\nA 1", "reads each word and its score"],
  ["ASRE - - 2000", "reads on its turn: the pile, its hand, the opponent’s, and its milliseconds"],
  ["S", "writes the first or the second letter of the pile"],
];

export function Guide({ ladder }: { ladder: Ladder }): JSX.Element {
  return (
    <Card title="What your program does" look="guide">
      <p>
        Two players take turns to take one of the top two letters. A hand scores every word whose letters it holds, and
        the higher score wins.
      </p>
      <Terms terms={dialogue.map(([line, meaning]) => [<code>{line}</code>, meaning])} />
      <ul>
        <li>Each deal is played from both seats. The greater sum of scores wins that pair, and a fault loses it.</li>
        <li>End each answer with a newline, and flush. Answer on the last move too.</li>
        <li>Write your own messages to standard error. Only you and the host see them, beside each move.</li>
        <li>
          A pile here has {ladder.deal?.letters} letters, and <code>a</code> is not <code>A</code>. An empty hand is{" "}
          <code>-</code>.
        </li>
        <li>The clock is {clockName(ladder.timeControl)} a move, in CPU time. There is no network.</li>
        <li>
          Among several files, call the one that starts the program <code>main</code>, as in <code>main.py</code>.
        </li>
        {!session.welcome?.solverWithheld && (
          <li>
            For a stronger start, read{" "}
            <a href={`${pageUrl}/examples/minimax.cpp`} target="_blank" rel="noreferrer">
              minimax.cpp
            </a>
            , which looks ahead.
          </li>
        )}
      </ul>
    </Card>
  );
}
