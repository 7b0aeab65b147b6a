// The field for pasted code, with a starter for each language. A draft outlasts a reload of its tab.
import type { Language } from "@proto/ladder_pb";
import type { JSX } from "preact";
import { Confirm } from "../parts/common";
import { savedInTab } from "../state/storage";
import type { Picked } from "./program_files";

export function setDraft(language: string, code: string | undefined): void {
  savedInTab.set("draft.language", language);
  savedInTab.set("draft.code", code);
}

export function Editor(props: {
  languages: Language[];
  busy: boolean;
  onSubmit: (file: Picked, language: string) => void;
}): JSX.Element {
  // A language without a starter has no name for the file of pasted code.
  const languages = props.languages.filter(({ starter }) => starter?.path);
  const named = (name: string | undefined) => languages.find((language) => language.name === name);
  const language = named(savedInTab.get("draft.language")) ?? named("python") ?? languages[0];
  if (!language?.starter) {
    return <p class="empty">The starters come with the first worker. Until then, hand in a file.</p>;
  }
  const { path, content } = language.starter;
  const starter = new TextDecoder().decode(content);
  const code = savedInTab.get("draft.code") ?? starter;
  const submit = (): void => props.onSubmit({ path, file: new File([code], path) }, language.name);
  return (
    <>
      <div class="buttons editor-bar">
        <label for="language">Language</label>
        <select
          id="language"
          value={language.name}
          onChange={(event) => setDraft(event.currentTarget.value, code === starter || !code ? undefined : code)}
        >
          {languages.map(({ name, title }) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </select>
      </div>
      <textarea
        class="listing"
        aria-label="Your code"
        rows={20}
        wrap="off"
        autocomplete="off"
        autocapitalize="none"
        autocorrect="off"
        spellcheck={false}
        value={code}
        onInput={(event) => setDraft(language.name, event.currentTarget.value)}
      />
      <div class="buttons">
        <button class="primary" aria-disabled={props.busy} onClick={submit}>
          Hand in this code
        </button>
        <span class="note grow">
          as <code>{path}</code>
        </span>
        {code !== starter && (
          <Confirm label="Back to the starter" onConfirm={() => setDraft(language.name, undefined)} />
        )}
      </div>
    </>
  );
}
