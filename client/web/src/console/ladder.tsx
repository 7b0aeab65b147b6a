// The host's side of the ladder: its workers, the freeze, the final, and everyone's programs as one download.
import type { Ladder } from "@proto/ladder_pb";
import { strToU8, zipSync } from "fflate";
import type { JSX } from "preact";
import { FinalStandings, isRunning, useFinal } from "../ladder/final";
import { authorPath } from "../ladder/text";
import { session } from "../net/session";
import { Waiting } from "../parts/common";
import { Figures } from "../parts/figures";
import { download } from "../parts/files";
import { randomHex } from "../state/identity";
import { capital, count, date } from "../text";
import { ActionButton, AskButton, ask, refreshMs, useFresh } from "./actions";
import { Card, Field, dateIn, numberIn } from "./fields";
import { CsvButton } from "./spreadsheet";

const listEntries = (frozen: boolean) =>
  session.ask({ case: "listEntries", value: { frozen, everyone: true } }, "versions");

async function downloadPrograms(frozen: boolean): Promise<void> {
  const { versions, entrants } = await listEntries(frozen);
  if (versions.length === 0) throw new Error("nobody has such a version");
  // `letterpile grade` reads this list, and so has a row and an id for everyone.
  const roll = entrants.map(({ name, fullName, id, problem }) => `${[name, fullName, id, problem].join("\t")}\n`);
  const files: Record<string, Uint8Array> = { ".letterpile-class": strToU8(roll.join("")) };
  for (const { author, number } of versions) {
    const { bundle } = await session.ask(
      { case: "getVersion", value: { author, number, withBundle: true } },
      "version",
    );
    for (const { path, content } of bundle?.files ?? []) files[`${author}/${path}`] = content;
  }
  download(frozen ? "frozen-entries.zip" : "entries.zip", [zipSync(files)]);
}

function askToStart(): void {
  const key = randomHex(8);
  ask({
    title: "Start the final?",
    body: (
      <>
        <p>The frozen versions all play each other, on the same deals, which are drawn now.</p>
        <Field
          label="Deals, each played from both seats"
          name="pairs"
          type="number"
          required
          min={1}
          max={1_000_000}
          initial={5}
        />
      </>
    ),
    yes: "Start the final",
    harmless: true,
    action: (form) =>
      session.ask({ case: "startFinal", value: { key, pairs: numberIn(form, "pairs") } }, "finalStandings"),
  });
}

function TheFinal({ ladder, frozen }: { ladder: Ladder; frozen: boolean }): JSX.Element {
  const final = useFinal(ladder.finals);
  const standings = final?.tournament;
  const running = isRunning(final);
  return (
    <Card title="The final">
      <p>
        {ladder.freezeAt
          ? `Entries ${frozen ? "were" : "will be"} frozen on ${date(ladder.freezeAt)}. The ladder itself goes on.`
          : "Freeze the entries first: the final takes each author’s version as it was at that moment."}
      </p>
      <div class="buttons">
        {frozen && !running && (
          <button class="primary" onClick={askToStart}>
            {final ? "Start another final" : "Start the final"}
          </button>
        )}
        {running && (
          <AskButton
            label="Stop the final"
            title="Stop the final?"
            body="Its standings stay as they are, and its other games are dropped."
            yes="Stop it"
            action={() => session.ask({ case: "stopFinal", value: {} }, "finalStandings")}
          />
        )}
        <AskButton
          label={ladder.freezeAt ? "Change the date" : "Freeze entries"}
          title="Freeze the entries"
          body={<Field label="When, past or future; empty for now" name="at" type="datetime-local" />}
          yes="Freeze"
          harmless
          action={async (form) => session.ask({ case: "freezeLadder", value: { at: dateIn(form, "at") } }, "ladder")}
        />
        {ladder.freezeAt > 0 && (
          <AskButton
            label="Thaw"
            title="Take the date away?"
            body="No version is frozen until you set a date again."
            yes="Thaw"
            action={() => session.ask({ case: "freezeLadder", value: { thaw: true } }, "ladder")}
          />
        )}
      </div>
      {final && <FinalStandings final={final} />}
      {standings && (
        <CsvButton label="Download the standings" name="final" subject={{ case: "standings", value: standings }} />
      )}
    </Card>
  );
}

function Workers(): JSX.Element {
  const { value, problem } = useFresh(() => session.ask({ case: "listWorkers", value: {} }, "workers"), refreshMs);
  return (
    <Card title="Workers">
      {!value && <Waiting problem={problem} />}
      {value?.workers.length === 0 && <p class="problem">No worker is connected, so no program is built or played.</p>}
      <ul class="rows">
        {value?.workers.map((worker, place) => (
          <li class="row" key={place}>
            <span class="grow">
              <b dir="auto">{worker.name}</b>
              <small>
                {[worker.address, worker.languages.join(", "), `${count(worker.jobsDone, "job")} done`].join(" · ")}
              </small>
              {worker.lastFailure && <small class="faulty">Last failure: {worker.lastFailure}</small>}
            </span>
            <span class="note">
              {worker.jobs} of {count(worker.slots, "slot")} busy
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Missing({ frozen }: { frozen: boolean }): JSX.Element | null {
  // The server may not have reached the freeze yet.
  const { value } = useFresh(() => listEntries(frozen).catch(() => listEntries(false)), 5 * refreshMs);
  const missing = value?.entrants.filter(({ problem }) => problem) ?? [];
  if (missing.length === 0) return null;
  return (
    <Card
      title={`${count(missing.length, "person", "people")} without an accepted version${frozen ? " at the freeze" : ""}`}
    >
      <div class="scrolls" role="group" aria-label="Who and why" tabIndex={0}>
        <ul class="rows">
          {missing.map(({ name, fullName, problem }) => (
            <li class="row" key={name}>
              <span class="grow">
                <a href={authorPath(name)} dir="auto">
                  {fullName || name}
                </a>
                <small>{capital(problem)}</small>
              </span>
            </li>
          ))}
        </ul>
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
          <p class="note">On the ladder’s page you see every author’s source and logs, and can withdraw a program.</p>
          <div class="buttons" role="group" aria-label="Download">
            <b>Download</b>
            <CsvButton label="Ranks" name="ladder" subject={{ case: "ladder", value: ladder }} />
            <ActionButton label="Programs" action={() => downloadPrograms(false)} />
            {frozen && <ActionButton label="Frozen programs" action={() => downloadPrograms(true)} />}
          </div>
        </Card>
        <Workers />
      </div>
      <TheFinal ladder={ladder} frozen={frozen} />
    </div>
  );
}
