/*! This part of Letterpile's page includes CodeMirror and Lezer, copyright 2016-2024 Marijn Haverbeke and others, under
 * the MIT licence: https://codemirror.net */
// The field for code. It lives in a shadow root, where CodeMirror makes its style sheet by script: the page's
// Content-Security-Policy would refuse a <style> element.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  HighlightStyle,
  StreamLanguage,
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { c, cpp, java } from "@codemirror/legacy-modes/mode/clike";
import { go } from "@codemirror/legacy-modes/mode/go";
import { javascript } from "@codemirror/legacy-modes/mode/javascript";
import { python } from "@codemirror/legacy-modes/mode/python";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import { Compartment } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export interface CodeProps {
  code: string;
  /** A Language.name. One that a host has added is not highlighted. */
  language: string;
  goTo?: { line: number };
  onChange: (code: string) => void;
}

const modes = new Map(
  Object.entries({ c, cpp, go, java, javascript, python, rust }).map(([name, mode]) => [
    name,
    StreamLanguage.define(mode),
  ]),
);

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: "var(--near)", fontWeight: "600" },
  { tag: [tags.string, tags.number, tags.atom, tags.bool], color: "var(--far)" },
  {
    tag: [tags.typeName, tags.definition(tags.variableName), tags.standard(tags.variableName)],
    color: "var(--accent)",
  },
  { tag: tags.comment, color: "var(--soft)", fontStyle: "italic" },
  { tag: tags.invalid, color: "var(--bad)" },
]);

const look = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "inherit", lineHeight: "inherit" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { border: "none", background: "var(--page)", color: "var(--soft)" },
  ".cm-activeLine": { background: "none" },
  // It lets the selection show through.
  "&.cm-focused .cm-activeLine": { background: "#8882" },
});

const dialect = new Compartment();

/** The code's own step, so that new lines match the old. */
const indentOf = (code: string): string => /^(\t| {2}| {4})(?=\S)/m.exec(code)?.[1] ?? "    ";

export function CodeField({ code, language, goTo, onChange }: CodeProps): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>();
  const latest = useRef({ code, onChange });
  latest.current = { code, onChange };

  useLayoutEffect(() => {
    const view = new EditorView({
      parent: frame.current?.attachShadow({ mode: "open" }),
      doc: latest.current.code,
      extensions: [
        look,
        lineNumbers(),
        EditorView.lineWrapping,
        highlightActiveLine(),
        highlightSpecialChars(),
        syntaxHighlighting(colours),
        bracketMatching(),
        indentOnInput(),
        history(),
        dialect.of([]),
        keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
        EditorView.contentAttributes.of({ "aria-label": "Your code", tabindex: "0" }),
        // The page hands in a dropped file, so it must not land in the draft as well.
        EditorView.domEventHandlers({ drop: ({ dataTransfer }) => dataTransfer?.types.includes("Files") }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          const shownOnly = transactions.every((change) => change.isUserEvent("show"));
          if (docChanged && !shownOnly) latest.current.onChange(state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || view.state.toText(code).eq(view.state.doc)) return;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: code }, userEvent: "show" });
  }, [code]);

  const indent = indentOf(code);
  useLayoutEffect(() => {
    editor.current?.dispatch({ effects: dialect.reconfigure([modes.get(language) ?? [], indentUnit.of(indent)]) });
  }, [language, indent]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !goTo) return;
    const { from, text } = view.state.doc.line(Math.min(goTo.line, view.state.doc.lines));
    const anchor = from + text.length - text.trimStart().length;
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.focus();
  }, [goTo]);

  return (
    <>
      <div ref={frame} class="code-field" />
      <p class="note keys">Tab indents. To leave the code, press Escape and then Tab.</p>
    </>
  );
}
