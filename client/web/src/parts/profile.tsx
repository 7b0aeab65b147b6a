// The dialog of someone who has a name: their ratings, a rename, another device, and signing out.
import type { Standing } from "@proto/history_pb";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAnswer } from "../hooks";
import { session } from "../net/session";
import { pageUrl } from "../prefix";
import { account, closeNaming, rename, signOut } from "../state/account";
import { login } from "../state/identity";
import { isOwnLive, matches } from "../state/matches";
import { tell } from "../state/notices";
import { cancel, ownOffers } from "../state/offers";
import { go, playerPath } from "../state/router";
import { rating } from "../text";
import { CopyButton, Waiting } from "./common";
import { Entry } from "./identity";
import { QrCode } from "./qr_code";

function Ratings({ name }: { name: string }): JSX.Element {
  const ask = () => session.ask({ case: "getHistory", value: { player: name, limit: 1 } }, "history");
  const { value } = useAnswer(ask, name);
  const shown = (standing?: Standing): string => (standing?.player ? rating(standing.player) : "–");
  return (
    <p class="buttons">
      <span class="grow">
        Rating <b>{shown(value?.player)}</b> · Contest <b>{shown(value?.contest)}</b>
      </span>
      <a href={playerPath(name)} onClick={closeNaming}>
        Your matches
      </a>
    </p>
  );
}

function Token(): JSX.Element {
  const token = login.value?.token ?? "";
  return (
    <div class="copy">
      <input readOnly aria-label="Your token" value={token} onFocus={(event) => event.currentTarget.select()} />
      <CopyButton text={token} label="Copy" look="plain" />
    </div>
  );
}

function DeviceCode(): JSX.Element {
  const [round, setRound] = useState(0);
  const { value, problem } = useAnswer(() => session.ask({ case: "makeSignInCode", value: {} }, "signInCode"), round);
  if (!value) return <Waiting problem={problem} />;
  return (
    <div class="device">
      <QrCode text={`${pageUrl}/signin#${value.code}`} label="A link that signs in, as a QR code" />
      <div>
        <p class="note">
          Scan this, or open <b>{pageUrl.replace(/^http:\/\//, "")}/signin</b> and type:
        </p>
        <p class="code">{value.code}</p>
        <p class="note">
          It works once, for {Math.round(value.expiresInMs / 60_000)} minutes.{" "}
          <button class="link" onClick={() => setRound(round + 1)}>
            New code
          </button>
        </p>
      </div>
    </div>
  );
}

function OtherDevice(): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Play on another device</summary>
      {open && <DeviceCode />}
      <p class="note">A program takes your token instead. Keep it secret: whoever has it plays as you.</p>
      <Token />
    </details>
  );
}

/** What is lost when this browser forgets the name. */
export function LeavingWarning({ name }: { name: string }): JSX.Element {
  return (
    <>
      {matches.all.some(isOwnLive) && (
        <p class="problem">You are in a match. You lose it unless you come back in time.</p>
      )}
      <p class="note">
        This browser will forget <b dir="auto">{name}</b>. To come back you need{" "}
        {session.welcome?.enrolment ? "your card" : "another device that is signed in, or the host’s help"}.
      </p>
    </>
  );
}

export function Profile({ name }: { name: string }): JSX.Element {
  const leave = (): void => {
    ownOffers.all.forEach(cancel);
    signOut();
    go("/");
    tell(`${name} is signed out.`);
  };
  return (
    <div class="stack profile">
      <Ratings name={name} />
      {session.welcome?.you && !session.welcome.mayRename ? (
        <p class="note">On this server, only the host changes names.</p>
      ) : (
        <Entry
          label="Name"
          button="Use this name"
          initial={name}
          note="Your rating, your matches and your invitations stay yours."
          refusal={account.refusal.value}
          onSubmit={(newName) => (newName === name ? closeNaming() : void rename(newName))}
        />
      )}
      <OtherDevice />
      <details>
        <summary>Sign out of this browser</summary>
        <LeavingWarning name={name} />
        <button class="danger" onClick={leave}>
          Sign out
        </button>
      </details>
    </div>
  );
}
