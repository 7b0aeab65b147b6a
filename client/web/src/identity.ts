// The names that this browser holds, and their secret tokens.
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

const tokenKey = (name: string): string => `token.${name.normalize().toLowerCase()}`;

/** Makes and saves a token if the name has none, so that a lost reply to its first hello cannot lose the name. */
export function tokenOf(name: string): string {
  const token = saved.get(tokenKey(name)) ?? randomHex(16);
  saved.set(tokenKey(name), token);
  return token;
}

/** The name that the server last accepted from this browser. */
export const claimedName = (): string | undefined => saved.get("name");

export function rememberName(name: string, token: string): void {
  saved.set(tokenKey(name), token);
  saved.set("name", name);
}
