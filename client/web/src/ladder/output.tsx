// What a program or its compiler wrote, with a link from each place that it names to that line of the source.
import type { Version } from "@proto/ladder_pb";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { piecesOf, reasonIn } from "./error_text";
import { authorPath } from "./text";

/** Where the places in a text lead. */
export interface Sources {
  /** The version that it is about, with its bundle. */
  of?: Version;
  /** The file in the editor, and how to show a line of it. That takes the place of a link to the version. */
  edited?: { path: string; showLine: (line: number) => void };
}

interface Props extends Sources {
  text: string;
}

function Linked({ text, of, edited }: Props): JSX.Element {
  const path = edited?.path;
  const pieces = useMemo(
    () => piecesOf(text, of?.bundle?.files.map((file) => file.path) ?? (path ? [path] : [])),
    [text, of, path],
  );
  const follow = (event: Event, line: number): void => {
    if (!edited) return;
    event.preventDefault();
    event.stopPropagation();
    edited.showLine(line);
  };
  return (
    <>
      {pieces.map(({ text, place }, index) =>
        place ? (
          <a
            key={index}
            href={
              of ? `${authorPath(of.author, of.number)}&file=${encodeURIComponent(place.path)}&line=${place.line}` : "#"
            }
            onClick={(event) => follow(event, place.line)}
          >
            {text}
          </a>
        ) : (
          text
        ),
      )}
    </>
  );
}

/** It can be scrolled, so the keyboard must reach it. */
export function Output({ label, ...props }: Props & { label: string }): JSX.Element {
  return (
    <pre class="listing" role="group" aria-label={label} tabIndex={0}>
      <Linked {...props} />
    </pre>
  );
}

/** Why a version was rejected, from the `text` of its log. */
export function Reason(props: Props): JSX.Element {
  return (
    <p class="problem reason">
      <Linked {...props} text={reasonIn(props.text)} />
    </p>
  );
}
