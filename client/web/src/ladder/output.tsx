// What a program or its compiler wrote, with a link from each place that it names to that line of the source.
import type { Version } from "@proto/ladder_pb";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { piecesOf, reasonIn } from "./error_text";
import { authorPath } from "./text";

interface Props {
  text: string;
  /** The version that it is about, with its bundle. */
  of?: Version;
  /** Shows a line on this page, in place of the link's own. */
  onLine?: (line: number) => void;
}

function Linked({ text, of, onLine }: Props): JSX.Element {
  const pieces = useMemo(() => piecesOf(text, of?.bundle?.files.map(({ path }) => path) ?? []), [text, of]);
  const follow = (event: Event, line: number): void => {
    if (!onLine) return;
    event.preventDefault();
    event.stopPropagation();
    onLine(line);
  };
  return (
    <>
      {pieces.map(({ text, place }, index) =>
        place && of ? (
          <a
            key={index}
            href={`${authorPath(of.author, of.number)}&file=${encodeURIComponent(place.path)}&line=${place.line}`}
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
