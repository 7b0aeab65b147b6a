// Where a sign-in link leads: /signin#CODE. Without a code, it asks for one.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useTitle } from "../hooks";
import { CodeEntry } from "../parts/identity";
import { LeavingWarning } from "../parts/sign_out";
import { account, ownName, signInByCode } from "../state/account";
import { tell } from "../state/notices";
import { go, route } from "../state/router";

/** The link's code, while someone who is signed in has yet to agree to it. */
const linkCode = signal("");

function arrive(): void {
  go("/", "replace");
  tell(`You are signed in as ${ownName() ?? ""}.`);
}

function acceptLink(): void {
  signInByCode(linkCode.value, arrive);
  linkCode.value = "";
}

/** Takes the code out of the address, and so out of the browser's history. */
export function followSignInLink(): void {
  if (route.value.view !== "signin" || !location.hash) return;
  linkCode.value = location.hash.slice(1);
  go("/signin", "replace");
  if (ownName() === undefined) acceptLink();
}

export function SignInView(): JSX.Element {
  useTitle("Sign in");
  const name = ownName();
  return (
    <section class="card narrow sign-in">
      <h1>{name === undefined ? "Sign in" : "Sign in as someone else?"}</h1>
      {name !== undefined && <LeavingWarning name={name} />}
      {linkCode.value ? (
        <div class="buttons">
          <button class="primary" onClick={acceptLink}>
            Sign in with this link
          </button>
          <a class="button" href="/" onClick={() => (linkCode.value = "")}>
            Stay <bdi>{name}</bdi>
          </a>
        </div>
      ) : (
        !account.naming.value && <CodeEntry then={arrive} />
      )}
    </section>
  );
}
