// An author's versions, and one of them with its games: /author/NAME?version=2. The author and the host also see its
// source and its build, and choose which version plays.
import { VersionState, type Version } from "@proto/ladder_pb";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAnswer, useTitle } from "../hooks";
import { RatingChart } from "../ladder/chart";
import { Games } from "../ladder/games";
import { Output, Reason } from "../ladder/output";
import { challengeHosted, listVersions, refreshMs, seesInside, useLadder, useLanguages } from "../ladder/requests";
import { Source } from "../ladder/source";
import { fitted, isPending, troubleOf } from "../ladder/text";
import { StateTag, VersionList, useWholeVersion } from "../ladder/versions";
import { session } from "../net/session";
import { Card, Confirm, Problem, Waiting } from "../parts/common";
import { Figures, type Figure } from "../parts/figures";
import { ownName } from "../state/account";
import { act } from "../state/actions";
import { isHost } from "../state/host";
import { address } from "../state/router";
import { record } from "../text";

function Inside({ version }: { version: Version }): JSX.Element {
  const { value: whole, problem } = useWholeVersion(version, true);
  if (!whole) return <Waiting problem={problem} />;
  const rejected = whole.state === VersionState.REJECTED;
  return (
    <>
      {whole.log && rejected && <Reason text={whole.log} of={whole} />}
      {whole.log && (
        <details open={rejected || !!version.trouble}>
          <summary>The build and the check</summary>
          <Output label="What the compiler and the check said" text={whole.log} of={whole} />
        </details>
      )}
      {whole.bundle?.files.map((file) => (
        <Source key={file.path} version={whole} file={file} />
      ))}
    </>
  );
}

function VersionCard({ version, onChange }: { version: Version; onChange: () => void }): JSX.Element {
  const { author, number, rating, games, previous } = version;
  const choose = (number: number): void =>
    void act(number ? "Putting it back" : "Withdrawing", { case: "chooseVersion", value: { author, number } }).then(
      onChange,
    );
  // The host can also keep a version out of the final that its author has since replaced, or that is not built yet.
  const withdrawable = version.current || (isHost() && (version.frozen || isPending(version)));
  const figures: Figure[] = [
    ["Rating", rating && fitted(rating)],
    ["Won–drawn–lost", record(games)],
    ["Faults", games?.faults ?? 0],
    ...(previous ? [[`Against version ${previous}`, record(version.againstPrevious)] as const] : []),
  ];
  return (
    <section class="card version" aria-labelledby="version">
      <div class="heading">
        <h2 id="version">
          Version {number} <StateTag version={version} />
        </h2>
        {seesInside(author) && withdrawable && <Confirm label="Withdraw" onConfirm={() => choose(0)} />}
        {seesInside(author) && !version.current && !version.removed && version.state === VersionState.ACCEPTED && (
          <button onClick={() => choose(number)}>Put it back on the ladder</button>
        )}
      </div>
      {version.trouble && <p class="caution">{troubleOf(version)}</p>}
      {version.removed && <p class="note">The host has removed its files and logs, so it cannot play again.</p>}
      {isHost() && version.frozen && (
        <p class="note">
          If you withdraw it, its author leaves the ladder and the final, until you put a version back.
        </p>
      )}
      {rating && <Figures figures={figures} />}
      {seesInside(author) ? (
        <Inside version={version} />
      ) : (
        <p class="note">Only its author and the host see its source.</p>
      )}
    </section>
  );
}

function OverTime({ author, current }: { author: string; current?: number }): JSX.Element | null {
  const ask = () => session.ask({ case: "getLadderHistory", value: { authors: [author] } }, "ladderHistory");
  const series = useAnswer(ask, current, 3 * refreshMs).value?.series;
  if (!series?.[0]?.points.length) return null;
  return (
    <Card title="Rating over time">
      <RatingChart series={series} />
    </Card>
  );
}

export function AuthorView({ name }: { name: string }): JSX.Element {
  const [changes, setChanges] = useState(0);
  const { value: versions, problem } = useAnswer(() => listVersions(name), changes, refreshMs);
  const ladder = useLadder(changes).value;
  const languages = useLanguages(ladder);
  const author = versions?.[0]?.author ?? name;
  useTitle(`${author} on the ladder`);
  if (!versions) return problem ? <Problem title="No such author">{problem}</Problem> : <Waiting />;

  const wanted = Number(address.value.searchParams.get("version"));
  const current = versions.find((version) => version.current);
  const shown = wanted ? versions.find(({ number }) => number === wanted) : (current ?? versions[0]);
  const rank = ladder?.entries.find((entry) => entry.name === author)?.rank;
  return (
    <div class="stack">
      <div class="heading author">
        <h1>
          <bdi>{author}</bdi>{" "}
          <small>{ladder && (rank ? `rank ${rank} of ${ladder.entries.length}` : "not on the ladder")}</small>
        </h1>
        {current && <button onClick={() => challengeHosted(author)}>Play against it</button>}
        {ownName() === author && (
          <a class="button primary" href="/submit">
            New version
          </a>
        )}
      </div>
      {versions.length === 0 ? (
        <p class="card empty">No version has been handed in.</p>
      ) : (
        <div class="split aside-first">
          <div class="stack">
            <Card title="Versions">
              <VersionList versions={versions} languages={languages} shown={shown?.number} />
            </Card>
            <OverTime author={author} current={current?.number} />
          </div>
          <div class="stack" key={shown?.number}>
            {!shown && <Waiting problem={`There is no version ${wanted} in the list.`} />}
            {shown && <VersionCard version={shown} onChange={() => setChanges(changes + 1)} />}
            {shown?.state === VersionState.ACCEPTED && <Games version={shown} />}
          </div>
        </div>
      )}
    </div>
  );
}
