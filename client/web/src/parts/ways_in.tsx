// The ways in to a name: a code for another device, a code to keep, and the token.
import type { SignInCode, WaysIn } from "@proto/accounts_pb";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { act } from "../state/actions";
import { login } from "../state/identity";
import { sharedUrl } from "../state/links";
import { mayBeForgotten, waysChanged } from "../state/ways_in";
import { CopyButton } from "./common";
import { QrCode } from "./qr_code";

/** A code is made only when `make` is called, and leaves the screen when it runs out. */
function useCode(lasting: boolean): [code: SignInCode | undefined, make: () => void] {
  const [code, setCode] = useState<SignInCode>();
  useEffect(() => {
    const timer = code?.expiresInMs ? setTimeout(() => setCode(undefined), code.expiresInMs) : undefined;
    return () => clearTimeout(timer);
  }, [code]);
  const make = async (): Promise<void> => {
    const reply = await act("Making a code", { case: "makeSignInCode", value: { lasting } });
    if (reply?.case !== "signInCode") return;
    setCode(reply.value);
    waysChanged();
  };
  return [code, () => void make()];
}

function Code({ code, note }: { code: string; note: string }): JSX.Element {
  return (
    <div class="device">
      <QrCode text={`${sharedUrl.value}/signin#${code}`} label="A link that signs in, as a QR code" />
      <div>
        <p class="note">
          Scan this, or open <b>{sharedUrl.value.replace(/^http:\/\//, "")}/signin</b> and type:
        </p>
        <p class="code">{code}</p>
        <p class="note">{note}</p>
      </div>
    </div>
  );
}

function Token(): JSX.Element {
  const [shown, setShown] = useState(false);
  const token = login.value?.token ?? "";
  return (
    <div class="with-button">
      <input readOnly aria-label="Your token" value={shown ? token : "•".repeat(token.length)} />
      <button onClick={() => setShown(!shown)}>{shown ? "Hide" : "Show"}</button>
      <CopyButton text={token} label="Copy" look="plain" />
    </div>
  );
}

export function OtherDevice(): JSX.Element {
  const [code, make] = useCode(false);
  return (
    <details>
      <summary>Play on another device</summary>
      {code && <Code code={code.code} note={`It works once, for ${Math.round(code.expiresInMs / 60_000)} minutes.`} />}
      <button onClick={make}>{code ? "New code" : "Show a code"}</button>
      <p class="note">A program takes this browser’s token instead. Keep it secret: whoever has it plays as you.</p>
      <Token />
    </details>
  );
}

export function KeptCode({ ways }: { ways: WaysIn }): JSX.Element {
  const [code, make] = useCode(true);
  const [offered] = useState(mayBeForgotten(ways));
  return (
    <details open={offered}>
      <summary>Keep a way back in</summary>
      {code ? (
        <Code
          code={code.code}
          note="Write it down and keep it secret. It works any number of times, and is not shown again."
        />
      ) : (
        <p class="note">
          {ways.keptCode
            ? "You have a code to keep. A new one replaces it."
            : "A browser can forget your name, as Safari may after a week away. A code that you keep signs you in again."}
        </p>
      )}
      {!code && <button onClick={make}>Make a code to keep</button>}
    </details>
  );
}
