// The host's console. Its query names the section: /console?people, /console?tournaments=3.
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Questions } from "../console/actions";
import { Cards } from "../console/cards";
import { LadderSection } from "../console/ladder";
import { Overview } from "../console/overview";
import { People } from "../console/people";
import { RecordSection } from "../console/record";
import { Store } from "../console/store";
import { Tournaments } from "../console/tournaments";
import { WordLists } from "../console/word_lists";
import { useTitle } from "../hooks";
import { session } from "../net/session";
import { Refusal, Waiting } from "../parts/common";
import { tryTo } from "../state/actions";
import { hostRefusal } from "../state/host";
import { forgetProblems } from "../state/notices";
import { address } from "../state/router";

/** Each gets the value of its key in the query. One without a label has no tab. */
const sections: [key: string, label: string, draw: (value: string, query: URLSearchParams) => JSX.Element][] = [
  ["overview", "Overview", () => <Overview />],
  ["people", "People", () => <People />],
  ["cards", "", (names) => <Cards names={names.split(",").filter(Boolean)} />],
  ["tournaments", "Tournaments", (which, query) => <Tournaments which={which} editing={query.has("edit")} />],
  ["ladder", "Ladder", () => <LadderSection />],
  ["words", "Word lists", () => <WordLists />],
  ["store", "Data", () => <Store />],
  ["record", "Record", () => <RecordSection />],
];

function SignedOut(): JSX.Element {
  return (
    <section class="card narrow">
      <h1>The host’s console</h1>
      <Refusal problem={hostRefusal.value} />
      <p>
        To sign in, run <code>letterpile admin</code> on the server’s machine, and open the link that it prints. Each
        link works once.
      </p>
    </section>
  );
}

export function ConsoleView(): JSX.Element {
  const { search, searchParams: query } = address.value;
  const [name = "overview"] = Array.from(query.keys());
  const tab = name === "cards" ? "people" : name;
  const own = session.welcome?.consoleSession;
  useTitle("Console");
  useLayoutEffect(() => {
    forgetProblems();
    scrollTo(0, 0);
  }, [search]);
  if (!own) return session.state === "connecting" ? <Waiting /> : <SignedOut />;

  // The server ends the session with a Goodbye, whatever becomes of the reply.
  const signOut = (): void => void tryTo("Signing out", { case: "revokeConsoleSession", value: { id: own.id } });
  const tabs = sections.filter(([key, label]) => label && (key !== "ladder" || session.welcome?.ladder));
  return (
    <div class="stack console">
      <div class="heading screen-only">
        <h1>Console</h1>
        <button class="quiet" onClick={signOut}>
          Sign out of the console
        </button>
      </div>
      <nav class="buttons tabs screen-only" aria-label="Console">
        {tabs.map(([key, label]) => (
          <a key={key} href={`/console?${key}`} aria-current={key === tab ? "page" : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <div class="stack" key={search}>
        {sections.find(([key]) => key === name)?.[2](query.get(name) ?? "", query) ?? <Overview />}
        <Questions />
      </div>
    </div>
  );
}
