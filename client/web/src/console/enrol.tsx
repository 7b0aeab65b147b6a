// Enrolling a class from typed names or from a file. The host sees how it was read before anything is reserved.
import type { Enrolment } from "@proto/accounts_pb";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { session } from "../net/session";
import { Card, Refusal } from "../parts/common";
import { FileButton, bytesOf } from "../parts/files";
import { explain } from "../state/notices";
import { go } from "../state/router";
import { count, sentence } from "../text";
import { ask, useAction } from "./actions";
import { cardsPath } from "./cards";
import { EncodingChoice, withEncodingLabel } from "./encodings";
import { Field, Form, Notices, textIn } from "./fields";

/** What the envelope and the file's name may take of a message. */
const envelopeBytes = 1024;
/** More would make too long an address, so the sheet then has everyone. */
const mostNamesInAPath = 40;

/** How to read a file, where the server cannot tell. */
interface Reading {
  encoding: string;
  nameColumns: string[];
}

/** The server's sentences name the command's flags. */
const withLabels = (text: string): string =>
  withEncodingLabel(text).replace(
    /(with |check )--name-column/,
    (_, word: string) => `${word === "with " ? "in " : word}“Name columns”`,
  );

/** What needs attention comes first, and what only explains the table comes after it, folded. */
function Preview({ enrolment: { cards, notices, warnings } }: { enrolment: Enrolment }): JSX.Element {
  const withIds = cards.some(({ id }) => id);
  return (
    <>
      {notices.slice(0, warnings).map((warning) => (
        <p key={warning} class="banner warning">
          {sentence(withLabels(warning).replace(/^took /, "Took "))}
        </p>
      ))}
      <div class="scrolls" role="group" aria-label="The names as they were read" tabIndex={0}>
        <table class="plain">
          <thead>
            <tr>
              <th>In the list</th>
              <th>Plays as</th>
              {withIds && <th>ID</th>}
            </tr>
          </thead>
          <tbody>
            {cards.map((card) => (
              <tr key={card.name}>
                <td>
                  <bdi>{card.fullName}</bdi>
                </td>
                <td>
                  <bdi>{card.name}</bdi> {!card.added && <span class="tag">enrolled already</span>}
                </td>
                {withIds && <td>{card.id}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {notices.length > warnings && (
        <details>
          <summary>How the list was read</summary>
          <Notices notices={notices.slice(warnings)} />
        </details>
      )}
      <p class="note">
        Once anyone is enrolled, the server takes no other new names, unless it runs with --admit anyone.
      </p>
    </>
  );
}

/** Gives what the server has warned of. */
async function preview(file: File, reading: Reading): Promise<string> {
  const room = (session.welcome?.maxMessageBytes ?? 0) - envelopeBytes;
  if (file.size > room) throw new Error(`the file has more than ${count(room, "byte")}; is it a list of names?`);
  const value = { file: await bytesOf(file), fileName: file.name, ...reading };
  const enrolment = await session.ask({ case: "enrol", value: { ...value, dryRun: true } }, "enrolment");
  const added = enrolment.cards.filter((card) => card.added).map((card) => card.name);
  const people = count(added.length, "person", "people");
  ask({
    title: added.length > 0 ? `Enrol ${people}?` : "Everyone is enrolled already",
    body: <Preview enrolment={enrolment} />,
    yes: added.length > 0 ? `Enrol ${people}` : undefined,
    harmless: true,
    async action() {
      await session.ask({ case: "enrol", value }, "enrolment");
      go(cardsPath(added.length <= mostNamesInAPath ? added : []));
    },
  });
  return enrolment.notices.slice(0, enrolment.warnings).join("\n");
}

export function Enrol(): JSX.Element {
  const [problem, setProblem] = useState<string>();
  /** The last file, and all that the server has said of it. That tells what to ask the host. */
  const [last, setLast] = useState<{ file: File; said: string }>();
  const { busy, run } = useAction((why) => setProblem(withLabels(explain(why))));
  const read = (file: File | undefined, reading: Reading = { encoding: "", nameColumns: [] }): void => {
    setProblem(undefined);
    if (!file) return;
    const hear = (text: string): void => setLast({ file, said: (file === last?.file ? last.said : "") + text });
    const refused = (why: unknown): never => {
      hear(explain(why));
      throw why;
    };
    run(() => preview(file, reading).then(hear, refused));
  };
  const [asksEncoding, asksColumns] = ["--encoding", "--name-column"].map((flag) => last?.said.includes(flag));
  const readAgain = (form: FormData): void => {
    const nameColumns = textIn(form, "columns")
      .split(/\s*[,;]\s*/)
      .filter(Boolean);
    read(last?.file, { encoding: textIn(form, "encoding"), nameColumns });
  };
  return (
    <Card title="Enrol a class">
      <p class="note">
        Each person gets a name and a card to sign in with. Enrol again for the late ones: nobody else changes.
      </p>
      <Form onSend={(form) => read(new File([textIn(form, "names")], "the list"))}>
        <label>
          Names, one a line
          <textarea name="names" required rows={5} placeholder={"Ann Lee\nBo Chen"} spellcheck={false} />
        </label>
        <div class="buttons">
          <button class="primary" aria-disabled={busy}>
            Enrol these
          </button>
          <FileButton label="Choose a class list" onChoose={([file]) => read(file)} />
        </div>
        <p class="note">A class list is a CSV or text file, as a course site or a spreadsheet exports it.</p>
      </Form>
      <Refusal problem={problem} />
      {(asksEncoding || asksColumns) && (
        <Form onSend={readAgain}>
          {asksEncoding && <EncodingChoice />}
          {asksColumns && <Field label="Name columns" name="columns" placeholder="Such as: First name, Surname" />}
          <button aria-disabled={busy}>Show the names</button>
        </Form>
      )}
    </Card>
  );
}
