// Short messages that show over any view: refusals, and news from elsewhere.
import { signal } from "@preact/signals";
import { sentence } from "../text";

export interface Notice {
  text: string;
  problem: boolean;
  /** The player whose absence it reports as a problem, or whose answer to an offer as news. */
  about?: string;
}

const newsMs = 8000;
const mostNotices = 3;

export const notices = signal<Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other !== notice);
}

function add(notice: Notice): Notice {
  notices.value = [...notices.value.filter((other) => other.text !== notice.text), notice].slice(-mostNotices);
  return notice;
}

/** News goes by itself. */
export function tell(text: string, about?: string): void {
  const notice = add({ text, problem: false, about: about?.toLowerCase() });
  setTimeout(() => dismiss(notice), newsMs);
}

/** A problem stays until it is dismissed, or the view changes. */
export function complain(problem: unknown): void {
  add({ text: explain(problem), problem: true });
}

/** This one also goes when the player is seen again. */
export function complainOfAbsence(text: string, absent: string): void {
  add({ text, problem: true, about: absent.toLowerCase() });
}

export function sawOnline(name = ""): void {
  for (const notice of notices.value) if (notice.problem && notice.about === name.toLowerCase()) dismiss(notice);
}

/** A new offer between the two outdates whatever was said of the last. */
export function forgetAbout(name = ""): void {
  for (const notice of notices.value) if (notice.about === name.toLowerCase()) dismiss(notice);
}

export function explain(problem: unknown): string {
  return sentence(problem instanceof Error ? problem.message : String(problem));
}

export function forgetProblems(): void {
  for (const notice of notices.value) if (notice.problem) dismiss(notice);
}
