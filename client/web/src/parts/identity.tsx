// Choosing a name, moving it to another device, and the join code of a private server.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useTitle } from "../hooks";
import { tokenOf } from "../identity";
import { closeNaming, giveJoinCode, openNaming, ownName, shownName, signIn } from "../net/account";
import { playerPath } from "../router";
import { CopyButton } from "./common";

/** For names and secrets, which a phone must not correct. */
const verbatim = { autocomplete: "off", autocapitalize: "none", autocorrect: "off", spellcheck: false } as const;

export function PlayingAs(): JSX.Element {
  return (
    <p class="playing-as">
      You play as <b dir="auto">{shownName()}</b>.{" "}
      <button class="link" onClick={openNaming}>
        Change name
      </button>
    </p>
  );
}

function OwnToken({ name }: { name: string }): JSX.Element {
  return (
    <details>
      <summary>Move to another device</summary>
      <p class="note">
        Enter <b dir="auto">{name}</b> and this token there. Keep it secret: whoever has it plays as you.
      </p>
      <div class="copy">
        <input readOnly aria-label="Your token" value={tokenOf(name)} onFocus={(e) => e.currentTarget.select()} />
        <CopyButton text={tokenOf(name)} label="Copy" look="plain" />
      </div>
    </details>
  );
}

export function NameDialog(props: { name: string; problem?: string; taken?: boolean }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [name, setName] = useState(props.name);
  const [token, setToken] = useState("");
  const own = ownName();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    const element = dialog.current;
    element?.showModal();
    element?.querySelector("input")?.select();
    return () => {
      element?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  const submit = (event: Event): void => {
    event.preventDefault();
    signIn(name.trim(), token.trim() || undefined);
  };
  return (
    <dialog ref={dialog} class="card" onCancel={closeNaming} aria-labelledby="naming">
      <form onSubmit={submit}>
        <h2 id="naming">Your name</h2>
        <label>
          Name
          <input
            {...verbatim}
            required
            pattern=".*\S.*"
            maxLength={64}
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
            aria-describedby="name-note"
            aria-invalid={props.problem !== undefined}
          />
        </label>
        {props.problem ? (
          <p id="name-note" class="problem" role="alert" key={props.problem}>
            {props.problem}
          </p>
        ) : (
          <p id="name-note" class="note">
            Letters, digits, “-”, “_” and “.”. There is no password: this browser keeps the name for you.
          </p>
        )}
        <details open={props.taken}>
          <summary>I have a token for this name</summary>
          <label>
            Token, from your other device or from the host
            <input {...verbatim} maxLength={256} value={token} onInput={(e) => setToken(e.currentTarget.value)} />
          </label>
        </details>
        {own !== undefined && <OwnToken name={own} />}
        <div class="buttons">
          <button class="primary">Use this name</button>
          <button type="button" onClick={closeNaming}>
            Cancel
          </button>
          {own !== undefined && (
            <a href={playerPath(own)} onClick={closeNaming}>
              Your matches
            </a>
          )}
        </div>
      </form>
    </dialog>
  );
}

export function JoinCode({ wrong }: { wrong: boolean }): JSX.Element {
  const [code, setCode] = useState("");
  useTitle("Join code");
  const submit = (event: Event): void => {
    event.preventDefault();
    giveJoinCode(code.trim());
  };
  return (
    <form class="card narrow" onSubmit={submit}>
      <h1>This server is private</h1>
      <p>Ask the host for the join code.</p>
      <label>
        Join code
        <input {...verbatim} required maxLength={1000} value={code} onInput={(e) => setCode(e.currentTarget.value)} />
      </label>
      {wrong && (
        <p class="problem" role="alert">
          That join code is wrong.
        </p>
      )}
      <button class="primary">Come in</button>
    </form>
  );
}
