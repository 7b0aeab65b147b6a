// Whether this tab plays, and as whom. A name has one playing connection, so a tab that is opened to look at something
// plays only if no other does. Until the person has a name, it watches without one.
import { signal } from "@preact/signals";
import { ErrorCode } from "@proto/envelope_pb";
import { session, type Hello, type Refusal } from "../net/session";
import { sentence } from "../text";
import { isOutOfReach, outOfReach, tryTo } from "./actions";
import { away } from "./attention";
import {
  forgetName,
  giveUpToken,
  login,
  newToken,
  randomHex,
  restoreLogin,
  saveLogin,
  signedOut,
  signingOut,
  suggestedName,
  type Login,
} from "./identity";
import { complain } from "./notices";
import { saved, savedInTab } from "./storage";

export const account = {
  /** Whether this tab plays, also across a break in the connection. */
  playing: signal(false),
  /** Another tab or device has taken over. */
  displaced: signal(false),
  /** Whether the dialog about the name is open. */
  naming: signal(false),
  /** Why the last name or code that the person gave was refused. */
  refusal: signal<{ problem: string; ofCode?: boolean; taken?: boolean; suggestion?: string }>(),
  /** Set while a private server waits for its join code. */
  locked: signal<{ wrong: boolean }>(),
  /** Why the server will not even be watched. */
  shutOut: signal<string>(),
};

/** The hello that the server has yet to answer, and what to do once it is accepted. */
let attempt: (Hello & { madeUp?: boolean; resumed?: boolean }) | undefined;
let afterwards: (() => void) | undefined;
/** The saved token when this tab last connected. */
let connectedToken: string | undefined;
/** Once the server has refused the name for a passing reason, only the person asks again. */
let refused = false;
/** While the cookie may yet bring a name back, none is made up. */
let restoring = false;

/** The name that this tab plays under, if it is this person's already. */
export const ownName = (): string | undefined => login.value?.name;
/** Whether the server takes only the host's names, and this browser has none of them. */
export const mustSignIn = (): boolean => !!session.welcome?.privateNames && ownName() === undefined;
export const shownName = (): string => ownName() ?? suggestedName();

function hello(): Hello {
  const own = !refused && login.value && { ...login.value, readOnly: !account.playing.value, existingOnly: true };
  // A resumed attempt holds no token of its own, so that it cannot bring back one that another tab has given up.
  const who = attempt?.resumed ? { ...login.value, ...attempt } : (attempt ?? own);
  return { ...who, joinCode: saved.get("join-code"), signOutKeys: signingOut(), away: away.value };
}

export function connect(): void {
  account.shutOut.value = undefined;
  connectedToken = login.value?.token;
  session.open(hello);
}

function tryHello(next: typeof attempt): void {
  attempt = next;
  account.refusal.value = undefined;
  connect();
}

/** Claims a new name. */
export const claim = (name: string): void => tryHello({ name, token: newToken() });
/** Signs in to a name that exists, so that a mistyped one makes no account. */
export const signIn = (given: Login): void => tryHello({ ...given, existingOnly: true });

/** The same with a token from elsewhere. This browser keeps one of its own, so that signing out here ends no other. */
export const signInByToken = (given: Login): void =>
  tryHello({ ...given, existingOnly: true, deviceToken: newToken() });

export function signInByCode(signInCode: string, then?: () => void): void {
  afterwards = then ?? afterwards;
  tryHello({ signInCode, token: newToken() });
}

/** Plays under the name that this browser has. `ifFree` leaves it to any connection that plays already. */
function resume(ifFree: boolean): boolean {
  if (!login.value || account.playing.value || (attempt && (ifFree || !attempt.unlessPlaying))) return false;
  tryHello({ existingOnly: true, unlessPlaying: ifFree, resumed: true });
  return true;
}

/** The same, unless that would take the name back from a tab that has taken it from this one. */
export const resumePlaying = (ifFree = false): boolean => !account.displaced.value && !refused && resume(ifFree);

/** Finds a name for the action that waits, as soon as it is known where names come from. */
function findName(): void {
  if (!afterwards || resume(false) || attempt || restoring || !session.welcome || account.refusal.value) return;
  if (mustSignIn()) openNaming();
  else tryHello({ name: suggestedName(), token: newToken(), madeUp: true });
}

/** Does something that needs a name, claiming one or asking for it first if need be. */
export function asPlayer(action = (): void => undefined): void {
  if (isOutOfReach()) return complain(outOfReach);
  if (account.playing.value) return action();
  afterwards = action;
  account.refusal.value = undefined;
  findName();
}

const isLastToPlay = (): boolean => savedInTab.get("tab") === (saved.get("playing-tab") ?? "");

/** Makes the first connection. A tab that played before its reload goes on playing, whatever it shows. */
export function start(wish: () => "play" | "play if free" | "watch"): void {
  const begin = (): void => {
    if (wish() === "watch" || !resumePlaying(wish() === "play if free" && !isLastToPlay())) connect();
  };
  addEventListener("storage", () => {
    if ((!attempt || attempt.resumed) && login.value?.token !== connectedToken) followOtherTab();
  });
  addEventListener("focus", () => wish() === "watch" || resumePlaying(true));
  // In the back/forward cache a socket would live on, and with it a player who is not there.
  addEventListener("pagehide", () => session.close());
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    account.playing.value = false;
    if (attempt) connect();
    else begin();
  });
  begin();
  if (login.value) return;
  restoring = true;
  void restoreLogin()
    .catch(() => undefined)
    .then(() => {
      restoring = false;
      if (login.value && !attempt && !account.playing.value) begin();
      findName();
    });
}

/** Another tab has signed in or out. */
function followOtherTab(): void {
  attempt = afterwards = undefined;
  account.playing.value = account.displaced.value = account.naming.value = refused = false;
  connect();
}

export async function rename(newName: string): Promise<void> {
  const reply = await tryTo("Renaming", { case: "rename", value: { newName } });
  if (!reply) return;
  if (reply.case !== "error") return closeNaming();
  const { message, suggestedName: suggestion } = reply.value;
  account.refusal.value = { problem: sentence(message, newName), suggestion };
}

/** The name goes from this browser at once. The next hello that reaches the server ends its token. */
export function signOut(): void {
  if (login.value) giveUpToken(login.value);
  forgetName();
  followOtherTab();
}

export function giveJoinCode(code: string): void {
  saved.set("join-code", code);
  connect();
}

export function openNaming(): void {
  account.naming.value = true;
}

export function closeNaming(): void {
  account.naming.value = false;
  account.refusal.value = afterwards = undefined;
}

function takeName(name: string, token: string): void {
  saveLogin({ name, token });
  connectedToken = token;
}

const aboutTheName = [ErrorCode.BAD_NAME, ErrorCode.NAME_TAKEN, ErrorCode.NOT_ADMITTED, ErrorCode.NOT_FOUND];

/** The server no longer takes the login that this browser had. */
function lostName({ name, token }: Login, { code, message }: Refusal): void {
  account.playing.value = false;
  forgetName();
  const problem = code === ErrorCode.NOT_FOUND ? `This server no longer knows ${name}.` : sentence(message, name);
  if (code === ErrorCode.NOT_FOUND) saved.set("new-token", token);
  if (!afterwards) return complain(problem);
  account.refusal.value = { problem, taken: code === ErrorCode.NAME_TAKEN };
  openNaming();
}

function helloRefused(why: Refusal): void {
  const { code, message, suggestedName: suggestion } = why;
  const tried = attempt;
  const own = login.value;
  attempt = undefined;
  if (code === ErrorCode.DISPLACED) {
    account.displaced.value = account.playing.value;
    account.playing.value = false;
  } else if (tried?.madeUp && code === ErrorCode.NAME_TAKEN) {
    attempt = { ...tried, name: suggestedName(true) };
  } else if (tried && !tried.resumed) {
    const problem = sentence(message, tried.name);
    account.refusal.value = { problem, suggestion, ofCode: !!tried.signInCode, taken: code === ErrorCode.NAME_TAKEN };
    account.naming.value ||= !!tried.madeUp;
  } else if (own && aboutTheName.includes(code)) {
    lostName(own, why);
  } else {
    complain(message);
    refused = true;
    account.playing.value = false;
    afterwards = undefined;
  }
  connect();
}

session.listen({
  greeted: ({ signOutKeys = [] }) => signedOut(signOutKeys),

  welcomed({ you, signOutKey }) {
    account.locked.value = undefined;
    const token = attempt?.deviceToken ?? attempt?.token ?? login.value?.token;
    if (you && token) {
      takeName(you.name, token);
      saved.set("sign-out-key", signOutKey);
    }
    // The name has replaced another, whose token is still to be ended.
    if (signingOut().length > 0) queueMicrotask(connect);
    if (!you || !attempt) return queueMicrotask(findName);
    const action = afterwards;
    account.playing.value = true;
    if (!attempt.resumed) account.naming.value = false;
    account.displaced.value = refused = false;
    attempt = afterwards = undefined;
    const tab = randomHex(8);
    savedInTab.set("tab", tab);
    saved.set("playing-tab", tab);
    // After the other listeners have caught up with the new connection.
    if (action) queueMicrotask(action);
  },

  lost() {
    // A name or a code that the person has given is still on the screen, and goes on waiting there.
    if (!afterwards || account.naming.value || (attempt && !attempt.resumed && !attempt.madeUp)) return;
    afterwards = undefined;
    complain(outOfReach);
  },

  event(event) {
    const token = login.value?.token;
    if (event.case === "renamed" && event.value.player && token) takeName(event.value.player.name, token);
  },

  turnedAway(why) {
    const { name, signInCode } = hello();
    if (why.code === ErrorCode.JOIN_CODE) {
      account.locked.value = { wrong: saved.get("join-code") !== undefined };
      saved.set("join-code", undefined);
    } else if (name ?? signInCode) {
      helloRefused(why);
    } else {
      account.shutOut.value = sentence(why.message);
    }
  },
});
