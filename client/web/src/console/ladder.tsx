// The host's side of the ladder: its authors and their programs, its workers, and the final.
import { strToU8, zipSync } from "fflate";
import type { JSX } from "preact";
import { Warnings } from "../ladder/final";
import { authorPath, troubleOf } from "../ladder/text";
import { StateTag } from "../ladder/versions";
import { session } from "../net/session";
import { Card, Row, Rows, Waiting } from "../parts/common";
import { Figures } from "../parts/figures";
import { download } from "../parts/files";
import { tell } from "../state/notices";
import { capital, count, date, dotted } from "../text";
import { ActionButton, AskButton, ask, refreshMs, useFresh } from "./actions";
import { Field, dateIn } from "./fields";
import { Finals } from "./final";
import { CsvButton } from "./spreadsheet";

const listEntries = (frozen: boolean) =>
  session.ask({ case: "listEntries", value: { frozen, everyone: true } }, "versions");

async function downloadPrograms(frozen: boolean): Promise<void> {
  const { versions, entrants } = await listEntries(frozen);
  if (versions.length === 0) throw new Error("nobody has such a version");
  const files: Record<string, Uint8Array> = {};
  const starts = new Map<string, string | undefined>();
  for (const { author, number } of versions) {
    const { bundle } = await session.ask(
      { case: "getVersion", value: { author, number, withBundle: true } },
      "version",
    );
    for (const { path, content } of bundle?.files ?? []) files[`${author}/${path}`] = content;
    starts.set(author, bundle?.files.find((file) => file.starts)?.path);
  }
  // `letterpile grade` reads this list, and so has a row and an id for everyone.
  const roll = entrants.map(({ name, fullName, id, problem }) => [name, fullName, id, problem, starts.get(name)]);
  files[".letterpile-class"] = strToU8(roll.map((cells) => `${cells.join("\t")}\n`).join(""));
  download(frozen ? "frozen-entries.zip" : "entries.zip", [zipSync(files)]);
}

async function askToRemove(form: FormData): Promise<void> {
  const submittedBefore = dateIn(form, "before");
  const remove = (dryRun: boolean) =>
    session.ask({ case: "removeVersions", value: { submittedBefore, dryRun } }, "removedVersions");
  const { versions } = await remove(true);
  if (versions === 0) throw new Error(`no version that can go was handed in before ${date(submittedBefore)}`);
  ask({
    title: `Remove the files of ${count(versions, "version")} for good?`,
    body: `Source and logs go, of what was handed in before ${date(submittedBefore)}. Results and ratings stay.`,
    yes: "Remove for good",
    action: () => remove(false).then((gone) => tell(`The files of ${count(gone.versions, "version")} are removed.`)),
  });
}

/** Those who are off the ladder come first, since no other view leads to them. */
function Authors(): JSX.Element {
  const { value, problem } = useFresh(() => listEntries(false), 3 * refreshMs);
  const versions = [...(value?.versions ?? [])].sort(
    (a, b) => Number(a.current) - Number(b.current) || a.author.localeCompare(b.author),
  );
  return (
    <Card title="Authors">
      <p class="note">On an author’s page you see their source and logs, and can withdraw or choose their version.</p>
      {!value && <Waiting problem={problem} />}
      {value?.versions.length === 0 && <p class="empty">Nobody has handed anything in yet.</p>}
      <ul class="rows versions">
        {versions.map((version) => (
          <li key={version.author}>
            <a class="row" href={authorPath(version.author)}>
              <span class="grow">
                <b dir="auto">{version.author}</b> <span class="rating">v{version.number}</span>{" "}
                <StateTag version={version} />
                <small class="faulty">{troubleOf(version)}</small>
              </span>
              {!version.current && <span class="note">off the ladder</span>}
            </a>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Workers(): JSX.Element {
  const { value, problem } = useFresh(() => session.ask({ case: "listWorkers", value: {} }, "workers"), refreshMs);
  return (
    <Card title="Workers">
      <Warnings warnings={value?.warnings ?? []} />
      <Rows problem={problem}>
        {value?.workers.map(({ name, address, languages, jobs, jobsDone, slots, lastFailure }, place) => {
          const note = (
            <>
              {dotted([address, languages.join(", "), `${count(jobsDone, "job")} done`])}
              {lastFailure && <small class="faulty">Last failure: {lastFailure}</small>}
            </>
          );
          return (
            <Row key={place} name={name} note={note}>
              <span class="note">{`${jobs} of ${count(slots, "slot")} busy`}</span>
            </Row>
          );
        })}
      </Rows>
    </Card>
  );
}

function Missing({ frozen }: { frozen: boolean }): JSX.Element | null {
  // The server may not have reached the freeze yet.
  const { value } = useFresh(() => listEntries(frozen).catch(() => listEntries(false)), 5 * refreshMs);
  const missing = value?.entrants.filter(({ problem }) => problem) ?? [];
  if (missing.length === 0) return null;
  const when = frozen ? " at the freeze" : "";
  return (
    <Card title={`${count(missing.length, "person", "people")} without an accepted version${when}`}>
      <div class="scrolls" role="group" aria-label="Who and why" tabIndex={0}>
        <Rows>
          {missing.map(({ name, fullName, problem }) => (
            <Row key={name} href={authorPath(name)} name={fullName || name} note={capital(problem)} />
          ))}
        </Rows>
      </div>
    </Card>
  );
}

export function LadderSection(): JSX.Element {
  const { value: ladder, problem } = useFresh(() => session.ask({ case: "getLadder", value: {} }, "ladder"), refreshMs);
  if (!ladder) return <Waiting problem={problem} />;
  // A minute's grace, so that a freeze "now" counts as past in a browser whose clock is behind the server's.
  const frozen = ladder.freezeAt > 0 && ladder.freezeAt <= Date.now() / 1000 + 60;
  return (
    <div class="halves">
      <div class="stack">
        <Missing key={frozen} frozen={frozen} />
        <Card title="Programs" tools={<a href="/ladder">The ladder’s page</a>}>
          <Figures
            figures={[
              ["Authors", ladder.entries.length],
              ["Games", ladder.games],
            ]}
          />
          <div class="buttons" role="group" aria-label="Download">
            <b>Download</b>
            <CsvButton label="Ranks" name="ladder" subject={{ case: "ladder", value: ladder }} />
            <ActionButton label="Programs" action={() => downloadPrograms(false)} />
            {frozen && <ActionButton label="Frozen programs" action={() => downloadPrograms(true)} />}
          </div>
          <AskButton
            label="Remove old versions"
            title="Which versions?"
            body={
              <>
                <p>Those that are on the ladder, frozen, waiting or in a final are always kept.</p>
                <Field label="Those that were handed in before" name="before" type="date" required />
              </>
            }
            yes="Count them"
            harmless
            action={askToRemove}
          />
        </Card>
        <Workers />
        <Authors />
      </div>
      <Finals ladder={ladder} frozen={frozen} />
    </div>
  );
}
