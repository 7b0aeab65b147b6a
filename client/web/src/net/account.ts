// Whether this tab plays, and as whom. It only watches, without a name, until there is a reason to play: a playing
// connection claims its name for good, and displaces any other of that name.
import { ErrorCode } from "@proto/envelope_pb";
import { changed } from "../changes";
import { claimedName, rememberName, suggestedName, tokenOf } from "../identity";
import { complain } from "../notices";
import { saved } from "../storage";
import { sentence } from "../text";
import { session } from "./session";

interface Login {
  name: string;
  token: string;
}

interface Account {
  /** Set while this tab plays, also across a break in the connection. */
  playing?: Login;
  /** Another tab or device has taken over. */
  displaced: boolean;
  /** Set while the dialog about the name is open, with why the last name was refused. */
  naming?: { name: string; problem?: string; taken?: boolean };
  /** Set while a private server waits for its join code. */
  locked?: { wrong: boolean };
  /** Why the server will not even be watched. */
  shutOut?: string;
}

export const account: Account = { displaced: false };

/** The login that the server has yet to answer, and what to do once it is accepted. */
let attempt: Login | undefined;
let afterwards: (() => void) | undefined;
/** Once the server has refused the name, only the person asks again. */
let refused = false;

/** The name that this tab plays under, if it is this person's already. */
export const ownName = (): string | undefined => account.playing?.name ?? claimedName();
export const shownName = (): string => ownName() ?? suggestedName();

export function connect(): void {
  account.shutOut = undefined;
  session.open({ ...(attempt ?? account.playing), joinCode: saved.get("join-code") });
}

export function signIn(name: string, token = tokenOf(name)): void {
  attempt = { name, token };
  connect();
}

/** Plays under the name that this browser already has, unless that would take it back from another tab. */
export function resumePlaying(): boolean {
  const name = claimedName();
  if (name === undefined || account.playing || attempt || account.displaced || refused) return false;
  signIn(name);
  return true;
}

/** Does something that needs a name, claiming one first if need be. */
export function asPlayer(action?: () => void): void {
  if (account.playing) return action?.();
  afterwards = action;
  if (!attempt) signIn(shownName());
}

export function giveJoinCode(code: string): void {
  saved.set("join-code", code);
  connect();
}

export function openNaming(): void {
  account.naming = { name: shownName() };
  changed();
}

export function closeNaming(): void {
  account.naming = afterwards = undefined;
  changed();
}

function nameRefused(login: Login, code: ErrorCode, message: string): void {
  const taken = code === ErrorCode.NAME_TAKEN;
  if (taken && !account.naming && claimedName() === undefined) return signIn(suggestedName(true));
  if (!attempt) account.playing = undefined;
  attempt = undefined;
  refused = true;
  account.naming = { name: login.name, problem: sentence(message, login.name), taken };
  connect();
}

session.listen({
  welcomed({ you }) {
    account.locked = undefined;
    if (!attempt || !you) return;
    const action = afterwards;
    account.playing = { name: you.name, token: attempt.token };
    rememberName(you.name, attempt.token);
    account.displaced = refused = false;
    account.naming = attempt = afterwards = undefined;
    // After the other listeners have caught up with the new connection.
    if (action) queueMicrotask(action);
  },

  turnedAway({ code, message }) {
    const login = attempt ?? account.playing;
    if (code === ErrorCode.JOIN_CODE) {
      account.locked = { wrong: saved.get("join-code") !== undefined };
      saved.set("join-code", undefined);
    } else if (!login) {
      account.shutOut = sentence(message);
    } else if (code === ErrorCode.DISPLACED) {
      account.displaced = true;
      account.playing = undefined;
      connect();
    } else if ([ErrorCode.BAD_NAME, ErrorCode.NAME_TAKEN, ErrorCode.NOT_ADMITTED, ErrorCode.INVALID].includes(code)) {
      nameRefused(login, code, message);
    } else {
      complain(message);
      refused = true;
      account.playing = attempt = afterwards = undefined;
      connect();
    }
  },
});
