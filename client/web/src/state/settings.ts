// The deal, seat and clock that the person has chosen, and the requests that they make.
import { DealKind, Seat } from "@proto/deal_pb";
import { session } from "../net/session";
import { invite } from "./invitations";
import { challenge, seek, type ChallengeTerms } from "./offers";
import { saved } from "./storage";

export const levels = ["random", "easy", "medium", "hard", "perfect"] as const;
export const isHouse = (name: string): boolean => name.startsWith("house-");

/** An empty value leaves the choice to the server. */
const usual = { level: "easy", kind: "", letters: "", words: "", list: "", seat: "", clock: "", rated: "" };
export type Setting = keyof typeof usual;

export function setting(name: Setting): string {
  const value = saved.get(`setting.${name}`) ?? usual[name];
  // A rated match leaves the seats to chance, and favours nobody.
  if ((name === "seat" || (name === "kind" && value === "winnable")) && setting("rated")) return "";
  // A contest invents its words.
  if (name === "list" && setting("kind") === "contest") return "";
  // The host may have taken a list away since it was chosen.
  return name === "list" && !session.welcome?.dictionaries.includes(value) ? "" : value;
}

export function choose(name: Setting, value: string | undefined): void {
  saved.set(`setting.${name}`, value);
}

const kinds: Record<string, DealKind> = {
  fair: DealKind.FAIR,
  winnable: DealKind.WINNABLE,
  random: DealKind.RANDOM,
  contest: DealKind.CONTEST,
};

/** From "SECONDS+INCREMENT". */
export function parseClock(text: string): { baseMs: number; incrementMs: number } {
  const [base = 0, increment = 0] = text.split("+").map(Number);
  return { baseMs: base * 1000, incrementMs: increment * 1000 };
}

const chosenClock = (): ChallengeTerms["timeControl"] => (setting("clock") ? parseClock(setting("clock")) : undefined);

/** The deal of the settings, but for those in `instead`. */
export function chosenDeal(instead: Partial<Record<Setting, string>> = {}) {
  const value = (name: Setting): string => instead[name] ?? setting(name);
  const allWords = value("words") === "all";
  return {
    kind: kinds[value("kind")],
    dictionary: value("list"),
    letters: Number(value("letters")),
    words: allWords ? 0 : Number(value("words")),
    allWords,
  };
}

/** A seek favours nobody. */
export const soughtDeal = () => chosenDeal(setting("kind") === "winnable" ? { kind: "fair" } : {});

/** Challenges `opponent` on the chosen terms, or with none makes an invitation. */
export function offerMatch(opponent = ""): void {
  const rated = setting("rated") !== "";
  const practice = isHouse(opponent) && !rated;
  (opponent ? challenge : invite)({
    opponent,
    rated,
    seat: { first: Seat.FIRST, second: Seat.SECOND }[setting("seat")],
    deal: { source: { case: "spec", value: chosenDeal() } },
    // Nobody waits for a person who plays the house, so they need no clock unless they ask for one.
    timeControl: chosenClock() ?? (practice ? { baseMs: 0 } : undefined),
  });
}

export function seekMatch(): void {
  seek({ deal: soughtDeal(), timeControl: chosenClock() });
}
