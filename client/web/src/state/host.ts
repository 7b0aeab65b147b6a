// The browser's session of the host's console. While there is one, its token goes with every hello.
import { signal } from "@preact/signals";
import { session } from "../net/session";
import { sentence } from "../text";
import { randomHex } from "./identity";
import { route } from "./router";
import { saved, savedInTab } from "./storage";

/** Why the server last turned the console away. */
export const hostRefusal = signal<string>();

export const isHost = (): boolean => session.welcome?.consoleSession !== undefined;

/** A bad link must not cost a good session, so its token is kept apart until the server has accepted it. */
function takeLink(): boolean {
  const link = route.value.view === "console" && location.hash.slice(1);
  if (!link) return false;
  savedInTab.set("console-link", `${randomHex(32)} ${link}`);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

/** Takes a link's secret out of the address, now and whenever one is pasted over an open console. */
export function followConsoleLinks(reconnect: () => void): void {
  takeLink();
  addEventListener("hashchange", () => takeLink() && reconnect());
}

function openingLink(): { consoleToken: string; consoleLink: string } | undefined {
  const [consoleToken, consoleLink] = savedInTab.get("console-link")?.split(" ") ?? [];
  return consoleToken && consoleLink ? { consoleToken, consoleLink } : undefined;
}

session.pass = {
  hello: () => openingLink() ?? { consoleToken: saved.get("console") },
  refused(sent, message) {
    hostRefusal.value = sentence(message);
    if (sent.consoleLink) savedInTab.set("console-link", undefined);
    // Another tab may have opened a newer session meanwhile.
    else if (saved.get("console") === sent.consoleToken) saved.set("console", undefined);
  },
};

session.listen({
  welcomed({ consoleSession }) {
    const opened = openingLink();
    if (consoleSession) hostRefusal.value = undefined;
    if (!consoleSession || !opened) return;
    saved.set("console", opened.consoleToken);
    savedInTab.set("console-link", undefined);
  },
});
