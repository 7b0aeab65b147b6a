// The addresses to give other people. The one in this browser may lead nowhere else than on this machine.
import { computed } from "@preact/signals";
import { session } from "../net/session";
import { pageUrl } from "../prefix";

/** A server that does not know its name calls itself HOST. */
export const isLocal = (url: string): boolean => /^https?:\/\/(localhost|127\.[\d.]+|\[::1\]|HOST)(:|\/|$)/.test(url);

/** Where the server says that others find the page, without a last slash. */
export const publicUrl = computed(() => {
  const told = session.welcome?.pageUrl ?? "";
  return told.startsWith("http") && !isLocal(told) ? told.slice(0, -1) : pageUrl;
});

/** For a player's links: the address that has worked for them, unless it is local. */
export const sharedUrl = computed(() => (isLocal(pageUrl) ? publicUrl.value : pageUrl));
