// The name that this browser holds, and its secret token.
import { computed } from "@preact/signals";
import { pageUrl } from "../prefix";
import { saved } from "./storage";

const moods =
  "amber bold brisk calm clever dapper eager fair gentle jolly keen lucky merry nimble plucky quiet swift witty";
const animals = "badger crane finch fox gecko hare heron ibis lark lynx marten newt otter owl puffin robin seal wren";

/** `crypto.randomUUID` is withheld over plain HTTP; `getRandomValues` is not. */
export function randomHex(bytes: number): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (n) => n.toString(16).padStart(2, "0")).join("");
}

function pick(list: string): string {
  const words = list.split(" ");
  return words[Math.floor(Math.random() * words.length)] ?? "";
}

/** The name offered to a guest, the same until `another` is asked for. */
export function suggestedName(another = false): string {
  const name =
    (another ? undefined : saved.get("suggestion")) ??
    `${pick(moods)}-${pick(animals)}${another ? 10 + Math.floor(Math.random() * 90) : ""}`;
  saved.set("suggestion", name);
  return name;
}

export interface Login {
  name: string;
  token: string;
}

const tokenPrefix = "token.";
const tokenKey = (name: string): string => tokenPrefix + name.normalize().toLowerCase();

function loginOf(name: string | undefined): Login | undefined {
  const token = name && saved.get(tokenKey(name));
  return name && token ? { name, token } : undefined;
}

/** Who this browser is signed in as. */
export const login = computed(() => loginOf(saved.get("name")));

/** Those that the server has refused, and any that an older page has left. Typing their names does not use them. */
export const spareLogins = (): Login[] =>
  saved
    .keys(tokenPrefix)
    .filter((key) => key !== tokenKey(saved.get("name") ?? ""))
    .flatMap((key) => loginOf(key.slice(tokenPrefix.length)) ?? []);

/** For a name that is new to this browser. It is saved first, so that a lost reply to a hello cannot lose the name. */
export function newToken(): string {
  const token = saved.get("new-token") ?? randomHex(16);
  saved.set("new-token", token);
  return token;
}

/** Safari deletes what a script has stored after seven days without a visit, but not a cookie that the server
 * set. The server sets it only over HTTPS, and otherwise clears it. */
let cookieWork = Promise.resolve<string | undefined>(undefined);
const cookiePatienceMs = 5000;

/** Reads the cookie, or sets it to `value`, or with "-" deletes it. Gives nothing if the server was not reached. */
function cookie(value?: string): Promise<string | undefined> {
  const exchange = async (): Promise<string | undefined> => {
    const patience = new AbortController();
    setTimeout(() => patience.abort(), cookiePatienceMs);
    const headers = value ? { "Letterpile-Keep": value } : undefined;
    const response = await fetch(`${pageUrl}/keep/login`, { headers, signal: patience.signal });
    return response.ok ? response.text() : undefined;
  };
  return (cookieWork = cookieWork.then(exchange).catch(() => undefined));
}

/** Until that has worked, the cookie must not bring the name back. */
async function deleteCookie(): Promise<void> {
  saved.set("stale-cookie", "yes");
  if ((await cookie("-")) !== undefined) saved.set("stale-cookie", undefined);
}

/** For a browser whose storage has no name. */
export async function restoreLogin(): Promise<void> {
  if (saved.get("stale-cookie")) return deleteCookie();
  const kept = new URLSearchParams(decodeURIComponent((await cookie()) ?? ""));
  const [name, token, joinCode] = ["name", "token", "join-code"].map((key) => kept.get(key));
  if (!name || !token || login.value) return;
  if (joinCode) saved.set("join-code", joinCode);
  saveLogin({ name, token });
}

/** The keys of the tokens that this browser has given up, until the server has been told to end them. */
export const signingOut = (): string[] => saved.get("signing-out")?.split(" ") ?? [];

export function signedOut(keys: string[]): void {
  saved.set(
    "signing-out",
    signingOut()
      .filter((key) => !keys.includes(key))
      .join(" ") || undefined,
  );
}

/** The token goes at once, and only the key that ends it stays. */
export function giveUpToken({ name }: Login): void {
  const key = saved.get("sign-out-key");
  if (key) saved.set("signing-out", [...signingOut(), key].join(" "));
  saved.set("sign-out-key", undefined);
  forgetToken(name);
}

/** Replaces the login before it. Under the same token it is a rename, and what is kept by name moves along. */
export function saveLogin({ name, token }: Login): void {
  const before = login.value;
  if (before && before.token !== token) giveUpToken(before);
  if (token === saved.get("new-token")) saved.set("new-token", undefined);
  saved.set(tokenKey(name), token);
  saved.set("name", name);
  if (before?.token === token && before.name !== name) {
    if (tokenKey(before.name) !== tokenKey(name)) forgetToken(before.name);
    for (const kind of ["tournament", "draft", "next-draft"]) saved.move(`${kind}.${before.name}`, `${kind}.${name}`);
  }
  // A guest's draft of a program goes to the first name that follows. ladder/draft.ts has the keys.
  if (!before) saved.move("draft.", `next-draft.${name}`);
  const kept = new URLSearchParams({ name, token, "join-code": saved.get("join-code") ?? "" });
  void cookie(encodeURIComponent(kept.toString()));
}

export function forgetToken(name: string): void {
  saved.set(tokenKey(name), undefined);
}

/** The token stays, as a spare login. */
export function forgetName(): void {
  saved.set("name", undefined);
  saved.set("sign-out-key", undefined);
  saved.set("suggestion", undefined);
  void deleteCookie();
}
