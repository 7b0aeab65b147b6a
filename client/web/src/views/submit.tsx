// Testing a program and handing it in to the ladder: written here, chosen or dropped. What becomes of it shows beside the code.
import { VersionState, type Ladder, type SubmitLimits, type Version } from "@proto/ladder_pb";
import type { TestRun } from "@proto/test_run_pb";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useAnswer, useEvent, useTitle } from "../hooks";
import { Deadline } from "../ladder/deadline";
import { ownDraft, type Draft } from "../ladder/draft";
import { Editor } from "../ladder/editor";
import { Guide } from "../ladder/guide";
import { Output, Reason, type Sources } from "../ladder/output";
import { chosenFiles, droppedFiles, gatherProject, type Entry, type Submission } from "../ladder/program_files";
import { listVersions, refreshMs, useLadder, useLanguages } from "../ladder/requests";
import { TestResult } from "../ladder/test_result";
import { TestTermsCard, firstTerms, orderOf, type TestTerms } from "../ladder/test_terms";
import { authorPath, fitted, gameCount, isPending, troubleOf } from "../ladder/text";
import { VersionList, useWholeVersion } from "../ladder/versions";
import { session } from "../net/session";
import { Card, classes, Problem, Refusal, Waiting } from "../parts/common";
import { FileButton } from "../parts/files";
import { PlayingAs } from "../parts/identity";
import { asPlayer, ownName } from "../state/account";
import { explain } from "../state/notices";
import { count } from "../text";

const versionsShown = 5;

interface Sent {
  /** What is being done, for people. */
  busy?: string;
  problem?: string;
  /** Which of these files starts the program? */
  question?: { files: string[]; answer: (file: string) => void };
  version?: Version;
  test?: { run: TestRun; program: Program };
  notes?: string[];
}

/** What the author gave. It has a draft if it is the editor's code. */
interface Program {
  entries: Entry[];
  draft?: Draft;
  /** The file that starts it, once they have been asked. */
  start?: string;
}

type Use = "hand in" | "test" | "marks";

const programOf = (draft: Draft): Program => ({ entries: chosenFiles([new File([draft.code], draft.path)]), draft });

/** Takes files that are dropped anywhere, since a browser would leave the page to show them. Says if some are over it. */
function useDrop(onDrop: (drop: DataTransfer) => void): boolean {
  const [over, setOver] = useState(false);
  const listener = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") onDrop(event.dataTransfer);
  };
  useEvent("dragover", listener);
  useEvent("dragleave", listener);
  useEvent("drop", listener);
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
  edited: Sources["edited"];
}): JSX.Element {
  const { version } = props;
  const whole = useWholeVersion(version, !isPending(version)).value;
  const edited = ownDraft.get()?.version === version.number ? props.edited : undefined;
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
      {log && rejected && <Reason text={log} of={whole} edited={edited} />}
      {log && <Output label="What the compiler and the check said" text={log} of={whole} edited={edited} />}
    </section>
  );
}

function HandIn({ ladder, limits }: { ladder: Ladder; limits: SubmitLimits }): JSX.Element {
  const languages = useLanguages(ladder);
  const author = ownName();
  const [sent, setSent] = useState<Sent>({});
  const list = async () => ({ author, versions: author ? await listVersions(author) : [] });
  const { value: answer, key } = useAnswer(list, sent, refreshMs / 2);
  const versions = answer && answer.author === author ? answer.versions : [];
  // A list from before the reply would tell of the last try with the same files.
  const listed = key === sent && versions.find(({ number }) => number === sent.version?.number);
  const replied = sent.version?.author === author ? sent.version : undefined;
  const version =
    listed || (sent.problem || sent.busy || sent.question || sent.test ? undefined : (replied ?? versions[0]));

  const [terms, setTerms] = useState(firstTerms);
  const [filesUse, setFilesUse] = useState<Use>("hand in");

  const refused = (problem: unknown): void => setSent({ problem: explain(problem) });
  const deliver = async (program: Program, value: Submission, use: Use, on: TestTerms): Promise<Sent> => {
    if (use !== "hand in") {
      const order = { program: value, ...(use === "marks" ? { marks: true } : orderOf(on)) };
      return { test: { program, run: await session.ask({ case: "runTest", value: order }, "testRun") } };
    }
    const { draft } = program;
    const version = await session.ask({ case: "submit", value }, "version");
    if (draft && ownDraft.get()?.code === draft.code) ownDraft.set({ ...draft, version: version.number });
    return { version };
  };
  const send = (program: Program, use: Use, on = terms): void => {
    if (sent.busy) return;
    if (program.draft) ownDraft.set(program.draft);
    const busy = { "hand in": "Handing in…", test: "Playing a pair of games…", marks: "Marking…" }[use];
    setSent({ busy });
    gatherProject(program.entries, program.draft?.language, program.start).then((gathered) => {
      if ("possibleStarts" in gathered) {
        const answer = (start: string): void => send({ ...program, start }, use, on);
        setSent({ question: { files: gathered.possibleStarts, answer } });
        return;
      }
      const { submission, notes } = gathered;
      const action = (): void => {
        setSent({ busy });
        deliver(program, submission, use, on).then((done) => setSent({ ...done, notes }), refused);
      };
      setSent({});
      if (session.welcome?.you) action();
      else asPlayer(action);
    }, refused);
  };
  const sendFiles = (entries: Entry[]): void => send({ entries }, filesUse);
  const over = useDrop((drop) => void droppedFiles(drop).then(sendFiles, refused));
  const draft = ownDraft.get();
  const testDraft = (on: TestTerms): void => {
    setTerms(on);
    if (draft) send(programOf(draft), "test", on);
  };
  // A link from a game's log starts a test run, as soon as the author is known.
  const onArrival = useRef<() => void>();
  onArrival.current = terms.deal === "match" ? () => testDraft(terms) : undefined;
  useEffect(() => void (author && onArrival.current?.()), [author]);

  const [goTo, setGoTo] = useState<{ line: number }>();
  const edited = draft && { path: draft.path, showLine: (line: number) => setGoTo({ line }) };
  const result = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (sent.version ?? sent.test ?? sent.problem ?? sent.question)
      result.current?.scrollIntoView({ block: "nearest" });
  }, [sent]);

  return (
    <div class="split workbench">
      <div class="stack">
        <Deadline ladder={ladder} versions={versions} />
        <section class="card" aria-label="Editor">
          {languages ? (
            <Editor
              languages={languages}
              busy={!!sent.busy}
              goTo={goTo}
              onTest={(code, marks) => send(programOf(code), marks ? "marks" : "test")}
              onSubmit={(code) => send(programOf(code), "hand in")}
            />
          ) : (
            <Waiting />
          )}
        </section>
      </div>
      <div class="stack">
        <div ref={result} class="result-place">
          {sent.busy && (
            <p class="card verdict" role="status">
              {sent.busy}
            </p>
          )}
          <Refusal problem={sent.problem} />
          {sent.question && (
            <Card title="Which file starts the program?">
              <div class="buttons">
                {sent.question.files.map((file) => (
                  <button type="button" key={file} onClick={() => sent.question?.answer(file)}>
                    {file}
                  </button>
                ))}
              </div>
            </Card>
          )}
          {version && (
            <Verdict key={version.number} version={version} versions={versions} ladder={ladder} edited={edited} />
          )}
          {sent.test && (
            <TestResult
              run={sent.test.run}
              edited={sent.test.program.draft && edited}
              onSameDeal={(seed) => testDraft({ ...terms, deal: "seed", number: seed })}
              onHandIn={() => sent.test && send(sent.test.program, "hand in")}
            />
          )}
        </div>
        <TestTermsCard terms={terms} ladder={ladder} versions={versions} onChange={setTerms} />
        <section class={classes({ card: true, buttons: true, drop: true, over })} aria-label="Files">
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
            <select
              aria-label="What to do with the files"
              value={filesUse}
              onChange={(event) => setFilesUse(event.currentTarget.value as Use)}
            >
              <option value="hand in">Hand them in</option>
              <option value="test">Test run only</option>
              <option value="marks">Try the marks only</option>
            </select>
            <FileButton label="Choose files" takes="files" onChoose={(files) => sendFiles(chosenFiles(files))} />
            <FileButton label="Choose a folder" takes="folder" onChoose={(files) => sendFiles(chosenFiles(files))} />
          </div>
        </section>
        {author && versions.length > 0 && (
          <Card
            title="Your versions"
            tools={versions.length > versionsShown && <a href={authorPath(author)}>See all</a>}
          >
            <VersionList versions={versions.slice(0, versionsShown)} languages={languages} />
          </Card>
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
