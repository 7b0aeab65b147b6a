// Where an author writes their program, from a starter or from a copy of one of their versions.
import type { Language } from "@proto/ladder_pb";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { onDemand } from "../on_demand";
import { Confirm, Refusal, optionsOf } from "../parts/common";
import { mustSignIn, openNaming, ownName } from "../state/account";
import type { CodeProps } from "./code_field";
import { nextDraft, ownDraft, type Draft } from "./draft";
import { languageName } from "./text";

function PlainField({ code, onChange }: CodeProps): JSX.Element {
  return (
    <textarea
      class="listing code-field"
      aria-label="Your code"
      wrap="off"
      autocapitalize="none"
      autocorrect="off"
      spellcheck={false}
      value={code}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

/** Under the page's Content-Security-Policy, CodeMirror gets its styles only where a script can make style sheets. */
const CodeField =
  "adoptedStyleSheets" in document ? onDemand(async () => (await import("./code_field")).CodeField) : PlainField;

/** A language without a starter has no name for the file of its code. */
const startersOf = (languages: Language[]): Draft[] =>
  languages.flatMap(({ name, starter }) =>
    starter?.path ? { language: name, path: starter.path, code: new TextDecoder().decode(starter.content) } : [],
  );

function replaceDraft(draft: Draft | undefined): void {
  if (draft) ownDraft.set(draft);
  nextDraft.set(undefined);
}

function ReplaceQuestion(props: { draft: Draft; next: Draft; starterOf?: string }): JSX.Element {
  const { draft, next, starterOf } = props;
  const what = starterOf
    ? `the starter for ${starterOf}`
    : next.version
      ? `a copy of version ${next.version}`
      : "the code that you wrote before you signed in";
  return (
    <div class="caution buttons" role="alert">
      <b class="grow">Replace your draft with {what}?</b>
      <button onClick={() => replaceDraft(undefined)}>Keep my draft</button>
      {starterOf && (
        <button onClick={() => replaceDraft({ ...next, code: draft.code })}>Keep it, as {starterOf}</button>
      )}
      <button class="danger" onClick={() => replaceDraft(next)}>
        Replace it
      </button>
    </div>
  );
}

export function Editor(props: {
  languages: Language[];
  busy: boolean;
  /** The line to go to, each time that this is another object. */
  goTo: CodeProps["goTo"];
  onTest: (draft: Draft, marks: boolean) => void;
  onSubmit: (draft: Draft) => void;
}): JSX.Element {
  const { languages } = props;
  const starters = startersOf(languages);
  const starterFor = (name: string | undefined) => starters.find(({ language }) => language === name);
  const isStarter = ({ code }: Draft): boolean => starters.some((starter) => starter.code === code);
  const [own, next] = [ownDraft.get(), nextDraft.get()];
  const asks = own && next && own.code.trim() !== "" && !isStarter(own) && own.code !== next.code;
  useLayoutEffect(() => {
    if (next && !asks) replaceDraft(next);
  });

  // Or the next person at this computer would find it.
  if (mustSignIn()) {
    return (
      <p class="empty">
        <button class="link" onClick={openNaming}>
          Sign in
        </button>{" "}
        to write code here. Your draft is kept under your name.
      </p>
    );
  }
  const draft = (asks ? own : (next ?? own)) ?? starterFor("python") ?? starters[0];
  if (!draft) return <p class="empty">The starters come with the first worker. Until then, hand in a file.</p>;
  const starter = starterFor(draft.language);
  return (
    <>
      <div class="buttons editor-bar">
        <label for="language">Language</label>
        <select
          id="language"
          value={draft.language}
          onChange={({ currentTarget }) => nextDraft.set(starterFor(currentTarget.value))}
        >
          {!starter && <option value={draft.language}>{draft.language}</option>}
          {optionsOf(languages.filter(({ name }) => starterFor(name)).map(({ name, title }) => [name, title]))}
        </select>
        {starter && draft.code !== starter.code && (
          <Confirm label="Back to the starter" onConfirm={() => replaceDraft(starter)} />
        )}
      </div>
      {asks && (
        <ReplaceQuestion
          draft={draft}
          next={next}
          starterOf={isStarter(next) && !next.version ? languageName(languages, next.language) : undefined}
        />
      )}
      <CodeField
        // What one author could undo must not be there for the next.
        key={ownName()}
        code={draft.code}
        language={draft.language}
        goTo={props.goTo}
        onChange={(code) => ownDraft.set({ ...draft, code })}
      />
      {!ownDraft.outlastsPage() && (
        <Refusal problem="This browser will not store your draft. Copy it elsewhere, or hand it in, before you close the tab." />
      )}
      <div class="buttons">
        <button aria-disabled={props.busy} onClick={() => props.onTest(draft, false)}>
          Test run
        </button>
        <button aria-disabled={props.busy} onClick={() => props.onTest(draft, true)}>
          Try the marks
        </button>
        <button class="primary" aria-disabled={props.busy} onClick={() => props.onSubmit(draft)}>
          Hand in this code
        </button>
        <span class="note grow">
          as <code>{draft.path}</code>
        </span>
      </div>
    </>
  );
}
