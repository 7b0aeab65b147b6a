// Saying who one is: a new name, a sign-in code, a token, and the join code of a private server.
import type { ComponentChildren, JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { useTitle } from "../hooks";
import { session } from "../net/session";
import { onDemand } from "../on_demand";
import {
  account,
  claim,
  closeNaming,
  giveJoinCode,
  mustSignIn,
  openNaming,
  ownName,
  shownName,
  signIn,
  signInByCode,
  signInByToken,
} from "../state/account";
import { isOutOfReach } from "../state/actions";
import { forgetToken, spareLogins } from "../state/identity";
import { mayBeForgotten, useWaysIn } from "../state/ways_in";
import { Modal } from "./modal";
import { SigningOut } from "./sign_out";

const Profile = onDemand(async () => (await import("./profile")).Profile);

/** For names and secrets, which a phone must not correct. */
const verbatim = { autocomplete: "off", autocapitalize: "none", autocorrect: "off", spellcheck: false } as const;

export function PlayingAs(): JSX.Element {
  const fixed = session.welcome?.you && !session.welcome.mayRename;
  return (
    <p class="playing-as">
      {mustSignIn() ? (
        "This server is for the host’s players."
      ) : (
        <>
          You play as <b dir="auto">{shownName()}</b>.
        </>
      )}{" "}
      <button class="link" onClick={openNaming}>
        {mustSignIn() ? "Sign in" : fixed ? "Not you?" : "Change name"}
      </button>
    </p>
  );
}

/** For someone who has a name. */
export function KeepOffer(): JSX.Element | null {
  const ways = useWaysIn();
  if (!ways || !mayBeForgotten(ways)) return null;
  return (
    <p class="playing-as">
      A browser can forget it.{" "}
      <button class="link" onClick={openNaming}>
        Get a code to keep
      </button>
    </p>
  );
}

interface EntryProps {
  label: string;
  button: string;
  note?: string;
  initial?: string;
  /** Why the last answer was refused, and one that would do. */
  refusal?: { problem: string; suggestion?: string };
  onSubmit: (text: string) => void;
  children?: ComponentChildren;
}

/** A form that asks for one name or code. */
export function Entry({ label, button, note, initial = "", refusal, onSubmit, children }: EntryProps): JSX.Element {
  const [text, setText] = useState(initial);
  const id = useId();
  const submit = (event: Event, answer: string): void => {
    event.preventDefault();
    setText(answer);
    if (!isOutOfReach()) onSubmit(answer.trim());
  };
  const offline = isOutOfReach() ? { problem: "The server is out of reach. Try again when it is back." } : undefined;
  const { problem, suggestion } = { ...refusal, ...offline };
  return (
    <form onSubmit={(event) => submit(event, text)}>
      <label for={id}>{label}</label>
      <div class="with-button">
        <input
          {...verbatim}
          id={id}
          required
          pattern=".*\S.*"
          maxLength={1000}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          aria-describedby={`${id}-note`}
          aria-invalid={!!problem}
        />
        <button class="primary">{button}</button>
      </div>
      <p id={`${id}-note`} key={problem} class={problem ? "problem" : "note"} role={problem ? "alert" : undefined}>
        {problem ?? note}
      </p>
      {suggestion && (
        <button type="button" onClick={(event) => submit(event, suggestion)}>
          Use <bdi>{suggestion}</bdi>
        </button>
      )}
      {children}
    </form>
  );
}

function NameEntry(): JSX.Element {
  const [token, setToken] = useState("");
  const refusal = account.refusal.value?.ofCode ? undefined : account.refusal.value;
  const [taken, setTaken] = useState(false);
  if (refusal?.taken && !taken) setTaken(true);
  return (
    <Entry
      label="Name"
      button="Use this name"
      initial={mustSignIn() ? "" : shownName()}
      note={
        mustSignIn() ? "As it is on the host’s list." : "There is no password: this browser keeps the name for you."
      }
      refusal={refusal}
      onSubmit={(name) => (token.trim() ? signInByToken({ name, token: token.trim() }) : claim(name))}
    >
      <details open={taken}>
        <summary>I have a token for this name</summary>
        <label>
          Token, from your other device or from the host
          <input {...verbatim} maxLength={256} value={token} onInput={(e) => setToken(e.currentTarget.value)} />
        </label>
      </details>
    </Entry>
  );
}

export function CodeEntry({ then }: { then?: () => void }): JSX.Element {
  return (
    <Entry
      label="Sign-in code"
      button="Sign in"
      note={`It is ${session.welcome?.enrolment === false ? "" : "on your card, or "}under your name on your other device. A code that you have kept works too.`}
      refusal={account.refusal.value?.ofCode ? account.refusal.value : undefined}
      onSubmit={(code) => signInByCode(code, then)}
    />
  );
}

function SpareLogins(): JSX.Element | null {
  const logins = spareLogins();
  if (logins.length === 0) return null;
  return (
    <details>
      <summary>Earlier names in this browser</summary>
      <ul class="rows">
        {logins.map((login) => (
          <li class="row" key={login.name}>
            <bdi class="grow">{login.name}</bdi>
            <button onClick={() => signIn(login)}>Use</button>
            <button onClick={() => forgetToken(login.name)}>Forget</button>
          </li>
        ))}
      </ul>
    </details>
  );
}

/** The way that most take on this server comes first. */
export function SignIn(): JSX.Element {
  const byCard = session.welcome?.enrolment;
  return (
    <div class="stack sign-in">
      {byCard ? <CodeEntry /> : <NameEntry />}
      <details>
        <summary>{byCard ? "I have no code" : "I have a sign-in code"}</summary>
        {byCard ? <NameEntry /> : <CodeEntry />}
      </details>
      <SpareLogins />
    </div>
  );
}

export function NameDialog(): JSX.Element {
  const name = ownName();
  const title = name ?? (mustSignIn() ? "Who are you?" : "Your name");
  return (
    <Modal title={title} focus=".sign-in input" onClose={closeNaming}>
      {name === undefined ? (
        <SignIn />
      ) : (
        <div class="stack profile">
          <Profile name={name} />
          <SigningOut name={name} />
        </div>
      )}
    </Modal>
  );
}

export function JoinCode({ wrong }: { wrong: boolean }): JSX.Element {
  useTitle("Join code");
  return (
    <section class="card narrow sign-in">
      <h1>This server is private</h1>
      <Entry
        label="Join code"
        button="Come in"
        note="Ask the host for it."
        refusal={wrong ? { problem: "That join code is wrong." } : undefined}
        onSubmit={giveJoinCode}
      />
      <details open={account.refusal.value?.ofCode}>
        <summary>I have a card with a sign-in code</summary>
        <CodeEntry />
      </details>
    </section>
  );
}
