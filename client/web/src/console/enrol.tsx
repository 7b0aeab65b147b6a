// Enrolling a class from typed names or from a file. The host sees how it was read before anything is reserved.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { session } from "../net/session";
import { FileButton, bytesOf } from "../parts/files";
import { explain } from "../state/notices";
import { go } from "../state/router";
import { count } from "../text";
import { ask, useAction } from "./actions";
import { cardsPath } from "./cards";
import { EncodingChoice, withEncodingLabel } from "./encodings";
import { Card, Notices, Refusal, textIn } from "./fields";

/** What the envelope and the file's name may take of a message. */
const envelopeBytes = 1024;
/** More would make too long an address, so the sheet then has everyone. */
const mostNamesInAPath = 40;

async function preview(file: File, encoding: string): Promise<void> {
  const room = (session.welcome?.maxMessageBytes ?? 0) - envelopeBytes;
  if (file.size > room) throw new Error(`the file has more than ${count(room, "byte")}; is it a list of names?`);
  const value = { file: await bytesOf(file), fileName: file.name, encoding };
  const { cards, notices } = await session.ask({ case: "enrol", value: { ...value, dryRun: true } }, "enrolment");
  const added = cards.filter((card) => card.added).map((card) => card.name);
  const people = count(added.length, "person", "people");
  ask({
    title: added.length > 0 ? `Enrol ${people}?` : "Everyone is enrolled already",
    body: (
      <>
        <Notices notices={notices} />
        <div class="scrolls" role="group" aria-label="The names as they were read" tabIndex={0}>
          <table class="plain">
            <thead>
              <tr>
                <th>In the list</th>
                <th>Plays as</th>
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
                </tr>
              ))}
            </tbody>
          </table>
        </div>
        <p class="note">
          Once anyone is enrolled, the server takes no other new names, unless it runs with --admit anyone.
        </p>
      </>
    ),
    yes: added.length > 0 ? `Enrol ${people}` : undefined,
    harmless: true,
    async action() {
      await session.ask({ case: "enrol", value }, "enrolment");
      go(cardsPath(added.length <= mostNamesInAPath ? added : []));
    },
  });
}

export function Enrol(): JSX.Element {
  const [problem, setProblem] = useState<string>();
  /** The file that the server could not read as Unicode. */
  const [foreign, setForeign] = useState<File>();
  const { busy, run } = useAction((why) => setProblem(withEncodingLabel(explain(why))));
  const read = (file: File | undefined, encoding = ""): void => {
    setProblem(undefined);
    if (file !== foreign) setForeign(undefined);
    const refused = (why: unknown): never => {
      if (explain(why).includes("--encoding")) setForeign(file);
      throw why;
    };
    if (file) run(() => preview(file, encoding).catch(refused));
  };
  const submit = (event: Event & { currentTarget: HTMLFormElement }): void => {
    event.preventDefault();
    read(new File([textIn(new FormData(event.currentTarget), "names")], "the list"));
  };
  const readAgain = (event: Event & { currentTarget: HTMLFormElement }): void => {
    event.preventDefault();
    read(foreign, textIn(new FormData(event.currentTarget), "encoding"));
  };
  return (
    <Card title="Enrol a class">
      <p class="note">
        Each person gets a name and a card to sign in with. Enrol again for the late ones: nobody else changes.
      </p>
      <form onSubmit={submit}>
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
        <p class="note">A class list is a CSV or text file, as Moodle or a spreadsheet exports it.</p>
      </form>
      <Refusal problem={problem} />
      {foreign && (
        <form onSubmit={readAgain}>
          <EncodingChoice />
          <button aria-disabled={busy}>Show the names</button>
        </form>
      )}
    </Card>
  );
}
