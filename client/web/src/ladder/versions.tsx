// An author's versions, and what the compiler and the check said of one.
import { VersionState, type Language, type Version } from "@proto/ladder_pb";
import type { JSX } from "preact";
import { useReply, type Answer } from "../hooks";
import { classes } from "../parts/common";
import { date, dotted, record } from "../text";
import { authorPath, fitted, gameCount, languageName, stateName, troubleOf } from "./text";

/** A version with its private parts. Files that were rejected can be handed in again, as the same version. */
export function useWholeVersion(version: Version, withBundle: boolean): Answer<Version> {
  const { author, number, state, submittedAt, trouble, removed } = version;
  const value = { author, number, withBundle: withBundle && !removed };
  return useReply({ case: "getVersion", value }, "version", undefined, [state, submittedAt, trouble, removed]);
}

export function StateTag({ version }: { version: Version }): JSX.Element {
  const look = { tag: true, good: version.current, bad: version.state === VersionState.REJECTED };
  return <span class={classes(look)}>{stateName(version)}</span>;
}

export const againstPrevious = ({ previous, againstPrevious }: Version): string =>
  previous && gameCount(againstPrevious) ? `${record(againstPrevious)} against version\u00a0${previous}` : "";

export function VersionList(props: { versions: Version[]; languages?: Language[]; shown?: number }): JSX.Element {
  return (
    <ul class="rows versions">
      {props.versions.map((version) => (
        <li key={version.number}>
          <a
            class="row"
            href={authorPath(version.author, version.number)}
            aria-current={version.number === props.shown ? "true" : undefined}
          >
            <span class="grow">
              <b>Version {version.number}</b> <StateTag version={version} />{" "}
              {version.frozen && <span class="tag">for the final</span>}
              <small>{dotted([languageName(props.languages, version.language), date(version.submittedAt)])}</small>
              <small>{againstPrevious(version)}</small>
              <small class="faulty">{troubleOf(version)}</small>
            </span>
            {version.rating && (
              <span class="ending">
                <b>{fitted(version.rating)}</b>
                <small>{record(version.games)}</small>
              </span>
            )}
          </a>
        </li>
      ))}
    </ul>
  );
}
