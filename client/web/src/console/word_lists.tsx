// The word lists that the server offers, and uploading another: the host sees how it is read before it is kept.
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { WordListOptionsSchema, WordListReport } from "@proto/console_pb";
import { ErrorCode } from "@proto/envelope_pb";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { errorOf, session } from "../net/session";
import { Card, Refusal, Row, Rows } from "../parts/common";
import { Figures } from "../parts/figures";
import { FileButton, bytesOf } from "../parts/files";
import { randomHex } from "../state/identity";
import { explain, tell } from "../state/notices";
import { count, dotted, number } from "../text";
import { AskButton, useAction, useFresh } from "./actions";
import { EncodingChoice, withEncodingLabel } from "./encodings";
import { Choice, Field, Form, Notices, numberIn, textIn } from "./fields";

const partBytes = 256_000;
const small = { type: "number", min: 0, max: 1_000_000, placeholder: "Detected" } as const;

/** The fields that stand for the flags of `letterpile dictionary`, which the server's sentences name. */
const labels = {
  "keep-letters": "Accents to keep",
  "skip-lines": "Lines to skip",
  "word-column": "Word column",
  "score-column": "Score column",
  "score-scale": "Score multiplier",
  "decimal-mark": "Decimal mark",
};

const withLabels = (text: string): string =>
  Object.entries(labels).reduce(
    (result, [flag, label]) => result.replaceAll(`--${flag}`, `“${label}”`),
    withEncodingLabel(text).replace(/-column (none|all)\b/g, "-column 0"),
  );

interface Upload {
  file: File;
  key: string;
}

function optionsIn(form: FormData): MessageInitShape<typeof WordListOptionsSchema> {
  const scale = numberIn(form, "scoreScale");
  return {
    keepLetters: textIn(form, "keepLetters"),
    encoding: textIn(form, "encoding"),
    skipLines: numberIn(form, "skipLines"),
    wordColumn: numberIn(form, "wordColumn"),
    scoreColumn: numberIn(form, "scoreColumn"),
    scoreScale: scale === undefined ? undefined : BigInt(scale),
    decimalMark: textIn(form, "decimalMark"),
  };
}

async function send({ file, key }: Upload): Promise<void> {
  if (file.size === 0) throw new Error("the file is empty");
  for (let offset = 0; offset < file.size; offset += partBytes) {
    const data = await bytesOf(new File([file.slice(offset, offset + partBytes)], file.name));
    await session.ask({ case: "uploadPart", value: { key, offset, data } }, "ok");
  }
}

/**
 * Sends the file when the server does not hold it: at first, after ten minutes, and after a restart. The server keeps
 * only a list that is given a name.
 */
async function read(upload: Upload, form: FormData, listName?: string): Promise<WordListReport> {
  const value = { key: upload.key, listName, options: optionsIn(form), dryRun: listName === undefined };
  const reply = await session.request({ case: "addWordList", value });
  if (reply.case === "wordListReport") return reply.value;
  if (reply.case !== "error" || reply.value.code !== ErrorCode.NOT_FOUND) throw errorOf(reply);
  await send(upload);
  return session.ask({ case: "addWordList", value }, "wordListReport");
}

function Report({ report }: { report: WordListReport }): JSX.Element {
  const words = report.words.map(({ letters, spelling, score }) => `${spelling || letters}\u00a0${number(score)}`);
  const lines = [
    ["Read as", dotted([report.format, report.encoding, report.columns])],
    ["Letters", report.alphabet],
    ["First words", words.join(", ")],
  ];
  return (
    <div class="report stack" role="group" aria-label="How it was read">
      <Figures
        figures={[
          ["Words", report.kept],
          ["Repeats", report.repeatedEntries],
          ["Left out", report.skipped],
        ]}
      />
      {lines.map(([label, text]) => (
        <p key={label}>
          <b>{label}:</b> <bdi>{text}</bdi>
        </p>
      ))}
      <Notices notices={report.notices.map(withLabels)} />
    </div>
  );
}

function Uploading(): JSX.Element {
  const [upload, setUpload] = useState<Upload>();
  const [{ report, problem }, setResult] = useState<{ report?: WordListReport; problem?: string }>({});
  const { busy, run } = useAction((why) => setResult((result) => ({ ...result, problem: withLabels(explain(why)) })));
  const [edited, setEdited] = useState(false);
  const form = useRef<HTMLFormElement>(null);
  const entered = (): FormData => new FormData(form.current ?? undefined);
  const look = (chosen: Upload, options: FormData): void =>
    run(async () => {
      setUpload(chosen);
      setEdited(false);
      setResult({});
      setResult({ report: await read(chosen, options) });
    });
  const lookAgain = (event?: Event): void => {
    event?.preventDefault();
    if (upload) look(upload, entered());
  };
  /** Only a reading that the host has seen is offered. */
  const offer = (named: FormData): void => {
    if (!upload || !report || edited) return lookAgain();
    const name = textIn(named, "name");
    run(async () => {
      const { kept } = await read(upload, entered(), name);
      setUpload(undefined);
      tell(`The server now offers ${name}, with ${count(kept, "word")}.`);
    });
  };
  const stem = upload?.file.name.replace(/\..*/, "").replace(/[^\w-]+/g, "-");
  return (
    <Card title="Add a word list">
      <p class="note">A text file with a word on each line, a table of words and scores, JSON or a Hunspell list.</p>
      <FileButton
        label={upload ? "Choose another file" : "Choose a word list"}
        onChoose={([file]) => file && look({ file, key: randomHex(8) }, new FormData())}
      />
      {upload && (
        <form ref={form} key={upload.key} onSubmit={lookAgain} onInput={() => setEdited(true)}>
          {busy && <p class="empty">Reading {upload.file.name}…</p>}
          {report && <Report report={report} />}
          <Refusal problem={problem} />
          <EncodingChoice onChange={() => lookAgain()} />
          <details>
            <summary>Read it another way</summary>
            <div class="form-grid">
              <Field label={labels["keep-letters"]} name="keepLetters" placeholder="Such as ÄÖÜ" />
              <Field label={labels["skip-lines"]} name="skipLines" {...small} />
              <Field label={labels["word-column"]} name="wordColumn" {...small} />
              <Field label={labels["score-column"]} name="scoreColumn" {...small} />
              <Field label={labels["score-scale"]} name="scoreScale" {...small} min={1} max={1e12} />
              <Choice
                label={labels["decimal-mark"]}
                name="decimalMark"
                initial=""
                options={[
                  ["", "Detected"],
                  [".", "Point"],
                  [",", "Comma"],
                ]}
              />
            </div>
            <button aria-disabled={busy}>Read it again</button>
          </details>
        </form>
      )}
      {upload && (
        <Form key={`name ${upload.key}`} onSend={offer}>
          <Field label="Name of the list" name="name" required initial={stem} />
          <button class="primary" aria-disabled={busy}>
            {report && !edited ? "Offer this list" : "Show how it is read"}
          </button>
        </Form>
      )}
    </Card>
  );
}

export function WordLists(): JSX.Element {
  const { value, problem } = useFresh(() => session.ask({ case: "listWordLists", value: {} }, "wordLists"));
  return (
    <div class="split aside-first">
      <Card title="Word lists">
        <Rows problem={problem}>
          {value?.lists.map(({ name, wordCount, uploaded }) => (
            <Row key={name} name={name} note={count(wordCount, "word")}>
              {uploaded && (
                <AskButton
                  label="Remove"
                  about={name}
                  title={`Remove ${name}?`}
                  body="Nobody can ask for a deal from it any more. Matches keep their words."
                  action={() => session.ask({ case: "removeWordList", value: { listName: name } }, "ok")}
                />
              )}
            </Row>
          ))}
        </Rows>
      </Card>
      <Uploading />
    </div>
  );
}
