// What the server says of the ways in to our name, beside this browser.
import { signal } from "@preact/signals";
import type { WaysIn } from "@proto/accounts_pb";
import { useReply } from "../hooks";

const changes = signal(0);

export function waysChanged(): void {
  changes.value++;
}

/** Only for someone who has a name. */
export const useWaysIn = (): WaysIn | undefined =>
  useReply({ case: "getWaysIn", value: {} }, "waysIn", undefined, changes.value).value;

/** Over plain HTTP no cookie keeps the name, and Safari deletes the page's storage after a week. */
export const mayBeForgotten = ({ card, keptCode }: WaysIn): boolean =>
  location.protocol === "http:" && !card && !keptCode;
