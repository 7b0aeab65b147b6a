// The code that an author is writing. The browser keeps it under their name, so it outlasts the tab, and whoever signs in
// next has their own. state/identity.ts moves it along with a new name.
import { ownName } from "../state/account";
import { saved } from "../state/storage";

export interface Draft {
  /** A Language.name. */
  language: string;
  /** What it is handed in as. */
  path: string;
  code: string;
  /** The version that it was last handed in as, or was copied from. */
  version?: number;
}

function kept(kind: string) {
  const key = (): string => `${kind}.${ownName() ?? ""}`;
  return {
    get(): Draft | undefined {
      const text = saved.get(key());
      return text ? (JSON.parse(text) as Draft) : undefined;
    },
    set: (draft: Draft | undefined): void => saved.set(key(), draft && JSON.stringify(draft)),
    /** False if the browser's storage is blocked or full. */
    outlastsPage: (): boolean => saved.outlastsPage(key()),
  };
}

export const ownDraft = kept("draft");
/** What is to take the draft's place. If the author's work would go, it waits here until they agree. */
export const nextDraft = kept("next-draft");
