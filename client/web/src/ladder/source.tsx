// A version's files, with their lines numbered. The address can mark a line: &file=main.py&line=12.
import type { SourceFile, Version } from "@proto/ladder_pb";
import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { ownName } from "../state/account";
import { address, go } from "../state/router";
import { count } from "../text";
import { nextDraft } from "./draft";

function Listing({ path, code, marked }: { path: string; code: string; marked: number }): JSX.Element {
  const lines = useMemo(() => code.match(/[^\n]*\n|[^\n]+/g) ?? [], [code]);
  const mark = useRef<HTMLElement>(null);
  const visit = address.value;
  useEffect(() => mark.current?.scrollIntoView({ block: "center" }), [visit]);
  return (
    <div class="listing numbered" role="group" aria-label={path} tabIndex={0}>
      <pre aria-hidden="true" data-numbers={lines.map((_, index) => index + 1).join("\n")} />
      {marked > 0 && marked <= lines.length ? (
        <pre>
          {lines.slice(0, marked - 1).join("")}
          <mark ref={mark}>{lines[marked - 1]}</mark>
          {lines.slice(marked).join("")}
        </pre>
      ) : (
        <pre>{code}</pre>
      )}
    </div>
  );
}

export function Source({ version, file }: { version: Version; file: SourceFile }): JSX.Element {
  const { path, content } = file;
  // Source in a legacy encoding is still worth reading, so only a zero byte marks a file as binary.
  const code = useMemo(() => (content.includes(0) ? undefined : new TextDecoder().decode(content)), [content]);
  const query = address.value.searchParams;
  const marked = query.get("file") === path ? Math.floor(Number(query.get("line"))) : 0;
  const edit = (code: string): void => {
    nextDraft.set({ language: version.language, path, code, version: version.number });
    go("/submit");
  };
  return (
    <details key={marked} open={marked > 0}>
      <summary>
        <code dir="auto">{path}</code> <small>{count(content.length, "byte")}</small>
      </summary>
      {code === undefined ? (
        <p class="empty">This is not text.</p>
      ) : (
        <Listing path={path} code={code} marked={marked} />
      )}
      {code !== undefined && ownName() === version.author && version.bundle?.files.length === 1 && (
        <button onClick={() => edit(code)}>Edit a copy</button>
      )}
    </details>
  );
}
