// Signing out. It is part of the main script, since it must work while nothing more can be fetched.
import type { JSX } from "preact";
import { signOut } from "../state/account";
import { act } from "../state/actions";
import { isOwnLive, matches } from "../state/matches";
import { tell } from "../state/notices";
import { go } from "../state/router";
import { useWaysIn, waysChanged } from "../state/ways_in";
import { count } from "../text";

/** What is lost when this browser signs out. */
export function LeavingWarning({ name }: { name: string }): JSX.Element {
  const ways = useWaysIn();
  const way = ways?.card
    ? "your card"
    : ways?.keptCode
      ? "the code that you have kept"
      : !!ways?.otherDevices && "another device that is signed in";
  return (
    <>
      {matches.all.some(isOwnLive) && (
        <p class="problem">You are in a match. You lose it unless you come back in time.</p>
      )}
      <p class={way ? "note" : "problem"}>
        This browser will forget <b dir="auto">{name}</b>, and its token will stop working, for programs too.{" "}
        {way
          ? `To come back you need ${way}.`
          : `This ${ways ? "is" : "may be"} your only way in: without a code to keep, only the host can give you the name back.`}
      </p>
    </>
  );
}

export function SigningOut({ name }: { name: string }): JSX.Element {
  const ways = useWaysIn();
  const leave = (): void => {
    signOut();
    go("/");
    tell(`${name} is signed out.`);
  };
  const dismissOthers = async (): Promise<void> => {
    if (!(await act("Signing the others out", { case: "signOutOthers", value: {} }))) return;
    waysChanged();
    tell("All other devices are signed out.");
  };
  return (
    <>
      {ways && (ways.otherDevices > 0 || ways.keptCode) && (
        <details>
          <summary>Sign out everywhere else</summary>
          <p class="note">
            This signs out {count(ways.otherDevices, "other device or program", "other devices or programs")}, and ends
            the codes that you have made.{ways.card && " Your card still works, until the host reissues it."}
          </p>
          <button class="danger" onClick={() => void dismissOthers()}>
            Sign the others out
          </button>
        </details>
      )}
      <details>
        <summary>Sign out of this browser</summary>
        <LeavingWarning name={name} />
        <button class="danger" onClick={leave}>
          Sign out
        </button>
      </details>
    </>
  );
}
