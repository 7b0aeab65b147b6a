// Short messages that show over any view: refusals, and news from elsewhere.
import { changed } from "./changes";
import { sentence } from "./text";

export interface Notice {
  text: string;
  problem: boolean;
}

const newsMs = 8000;
const mostNotices = 3;

export let notices: Notice[] = [];

export function dismiss(notice: Notice): void {
  notices = notices.filter((other) => other !== notice);
  changed();
}

function add(notice: Notice): Notice {
  notices = [...notices.filter((other) => other.text !== notice.text), notice].slice(-mostNotices);
  changed();
  return notice;
}

/** News goes by itself. */
export function tell(text: string): void {
  const notice = add({ text, problem: false });
  setTimeout(() => dismiss(notice), newsMs);
}

/** A problem stays until it is dismissed, or the view changes. */
export function complain(problem: unknown): void {
  add({ text: explain(problem), problem: true });
}

export function explain(problem: unknown): string {
  return sentence(problem instanceof Error ? problem.message : String(problem));
}

export function forgetProblems(): void {
  for (const notice of notices) if (notice.problem) dismiss(notice);
}
