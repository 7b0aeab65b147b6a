// Handing a program in to the ladder: written here, chosen or dropped. What becomes of it shows beside the code.
import { VersionState, type Ladder, type SubmitLimits, type Version } from "@proto/ladder_pb";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAnswer, useTitle } from "../hooks";
import { Deadline } from "../ladder/deadline";
import { ownDraft, type Draft } from "../ladder/draft";
import { Editor } from "../ladder/editor";
import { Guide } from "../ladder/guide";
import { Output, Reason } from "../ladder/output";
import {
  chosenFiles,
  droppedFiles,
  gatherProject,
  pickedFiles,
  type Entry,
  type Submission,
} from "../ladder/program_files";
import { listVersions, refreshMs, useLadder, useLanguages } from "../ladder/requests";
import { authorPath, fitted, gameCount, isPending, troubleOf } from "../ladder/text";
import { VersionList, useWholeVersion } from "../ladder/versions";
import { session } from "../net/session";
import { Problem, Waiting, classes } from "../parts/common";
import { FileButton } from "../parts/files";
import { PlayingAs } from "../parts/identity";
import { asPlayer, ownName } from "../state/account";
import { explain } from "../state/notices";
import { count } from "../text";

const versionsShown = 5;

interface Sent {
  busy?: boolean;
  problem?: string;
  /** Which of these files starts the program? */
  question?: { files: string[]; answer: (file: string) => void };
  version?: Version;
  notes?: string[];
}

/** Takes files that are dropped anywhere, since a browser would leave the page to show them. Says if some are over it. */
function useDrop(onDrop: (drop: DataTransfer) => void): boolean {
  const [over, setOver] = useState(false);
  const latest = useRef(onDrop);
  latest.current = onDrop;
  useLayoutEffect(() => {
    const types = ["dragover", "dragleave", "drop"] as const;
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop") latest.current(event.dataTransfer);
    };
    for (const type of types) addEventListener(type, listener);
    return () => types.forEach((type) => removeEventListener(type, listener));
  }, []);
  return over;
}

function news(version: Version, versions: Version[], ladder: Ladder): [headline: string, more: string] {
  const name = `Version ${version.number}`;
  const current = versions.find((other) => other.current);
  const entry = ladder.entries.find((line) => line.name === version.author && line.version === version.number);
  if (version.trouble) return [troubleOf(version), isPending(version) ? "You can leave: it keeps its place." : ""];
  if (version.removed) return [`The host has removed the files of version ${version.number}.`, ""];
  if (isPending(version)) {
    return ladder.slots === 0
      ? [`${name} waits for a worker.`, "None is connected now. You can leave: it is built when one comes."]
      : [`${name} is being built and checked…`, "You can leave: it goes on without you."];
  }
  if (version.state === VersionState.REJECTED) {
    return [`${name} was rejected.`, current ? `Version ${current.number} stays on the ladder.` : ""];
  }
  if (!version.current) return [`${name} was accepted.`, "It is not on the ladder now."];
  const games = gameCount(entry?.games);
  const rank = `Rank ${entry?.rank ?? 0} of ${ladder.entries.length}`;
  const standing = entry?.rating && games && `${rank}, rated ${fitted(entry.rating)} after ${count(games, "game")}.`;
  return [`${name} is on the ladder.`, standing || "Its first games are next."];
}

function Verdict(props: {
  version: Version;
  versions: Version[];
  ladder: Ladder;
  onLine: (line: number) => void;
}): JSX.Element {
  const { version } = props;
  const whole = useWholeVersion(version, !isPending(version)).value;
  const onLine = ownDraft.get()?.version === version.number ? props.onLine : undefined;
  const log = !isPending(version) && whole?.state === version.state && whole.log;
  const [headline, more] = news(version, props.versions, props.ladder);
  const rejected = version.state === VersionState.REJECTED;
  return (
    <section
      class={classes({ card: true, verdict: true, good: version.current && !version.trouble, bad: rejected })}
      aria-label="Result"
    >
      <div class="buttons">
        <p class="grow">
          <b role="status">{headline}</b> {more}
        </p>
        {version.state === VersionState.ACCEPTED && (
          <a class="button" href={authorPath(version.author, version.number)}>
            Its games
          </a>
        )}
      </div>
      {log && rejected && <Reason text={log} of={whole} onLine={onLine} />}
      {log && <Output label="What the compiler and the check said" text={log} of={whole} onLine={onLine} />}
    </section>
  );
}

function HandIn({ ladder, limits }: { ladder: Ladder; limits: SubmitLimits }): JSX.Element {
  const languages = useLanguages(ladder);
  const author = ownName();
  const [sent, setSent] = useState<Sent>({});
  const { value: answer } = useAnswer(
    async () => ({ author, sent, versions: author ? await listVersions(author) : [] }),
    sent,
    refreshMs / 2,
  );
  const versions = answer && answer.author === author ? answer.versions : [];
  // A list from before the reply would tell of the last try with the same files.
  const listed = answer?.sent === sent && versions.find(({ number }) => number === sent.version?.number);
  const replied = sent.version?.author === author ? sent.version : undefined;
  const version = listed || (sent.problem || sent.busy || sent.question ? undefined : (replied ?? versions[0]));

  const refused = (problem: unknown): void => setSent({ problem: explain(problem) });
  const send = (value: Submission, notes: string[], draft?: Draft): void => {
    setSent({ busy: true });
    session.ask({ case: "submit", value }, "version").then((version) => {
      if (draft && ownDraft.get()?.code === draft.code) ownDraft.set({ ...draft, version: version.number });
      setSent({ version, notes });
    }, refused);
  };
  const handIn = (entries: Entry[], draft?: Draft, start = ""): void => {
    if (sent.busy) return;
    setSent({ busy: true });
    gatherProject(entries, draft?.language ?? "", start).then((gathered) => {
      if ("possibleStarts" in gathered) {
        setSent({ question: { files: gathered.possibleStarts, answer: (file) => handIn(entries, draft, file) } });
        return;
      }
      const action = (): void => send(gathered.submission, gathered.notes, draft);
      setSent({});
      if (session.welcome?.you) action();
      else asPlayer(action);
    }, refused);
  };
  const over = useDrop((drop) => void droppedFiles(drop).then(handIn, refused));
  const handInDraft = (draft: Draft): void => {
    ownDraft.set(draft);
    handIn(pickedFiles([{ path: draft.path, file: new File([draft.code], draft.path) }]), draft);
  };
  const [goTo, setGoTo] = useState<{ line: number }>();
  const result = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (sent.version ?? sent.problem ?? sent.question) result.current?.scrollIntoView({ block: "nearest" });
  }, [sent]);

  return (
    <div class="split workbench">
      <div class="stack">
        <Deadline ladder={ladder} versions={versions} />
        <section class="card" aria-label="Editor">
          {languages ? (
            <Editor languages={languages} busy={!!sent.busy} goTo={goTo} onSubmit={handInDraft} />
          ) : (
            <Waiting />
          )}
        </section>
      </div>
      <div class="stack">
        <div ref={result} class="result-place">
          {sent.busy && <p class="card verdict">Handing in…</p>}
          {sent.problem && (
            <p class="problem" role="alert">
              {sent.problem}
            </p>
          )}
          {sent.question && (
            <section class="card" aria-labelledby="start">
              <h2 id="start">Which file starts the program?</h2>
              <div class="buttons">
                {sent.question.files.map((file) => (
                  <button type="button" key={file} onClick={() => sent.question?.answer(file)}>
                    {file}
                  </button>
                ))}
              </div>
            </section>
          )}
          {version && (
            <Verdict
              key={version.number}
              version={version}
              versions={versions}
              ladder={ladder}
              onLine={(line) => setGoTo({ line })}
            />
          )}
        </div>
        <section class={classes({ card: true, drop: true, over })} aria-label="Files">
          <p>
            <b>Or drop a file, a project’s folder, or a zip or tar archive here.</b>
            <small>
              Up to {count(limits.files, "file")} and {limits.bytes / 1024} KiB, {count(limits.perHour, "time")} an
              hour. Tests, documents and what your tools have made are left out, and do not count.
            </small>
            {sent.notes?.map((note) => (
              <small key={note}>{note}</small>
            ))}
          </p>
          <div class="buttons">
            <FileButton label="Choose files" takes="files" onChoose={(files) => handIn(chosenFiles(files))} />
            <FileButton label="Choose a folder" takes="folder" onChoose={(files) => handIn(chosenFiles(files))} />
          </div>
        </section>
        {author && versions.length > 0 && (
          <section class="card" aria-labelledby="versions">
            <div class="heading">
              <h2 id="versions">Your versions</h2>
              {versions.length > versionsShown && <a href={authorPath(author)}>See all</a>}
            </div>
            <VersionList versions={versions.slice(0, versionsShown)} languages={languages} />
          </section>
        )}
        <Guide ladder={ladder} />
      </div>
    </div>
  );
}

export function SubmitView(): JSX.Element {
  useTitle("Hand in a program");
  const { value: ladder, problem } = useLadder();
  if (!ladder?.limits) return problem ? <Problem title="No ladder">{problem}</Problem> : <Waiting />;
  return (
    <div class="stack">
      <div class="heading">
        <h1>Hand in a program</h1>
        <PlayingAs />
      </div>
      <HandIn ladder={ladder} limits={ladder.limits} />
    </div>
  );
}
