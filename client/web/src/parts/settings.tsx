// The form for the deal, the seat and the clock, folded away behind a line that sums it up.
import { DealKind } from "@proto/deal_pb";
import type { JSX } from "preact";
import { useAnswer } from "../hooks";
import { session } from "../net/session";
import { choose, chosenDeal, parseClock, setting, soughtDeal, type Setting } from "../state/settings";
import { capital, clockName, count, dotted } from "../text";
import { optionsOf, type Option } from "./common";

const letterCounts = ["6", "8", "10", "12", "14", "16", "20", "26", "40", "62"];
const wordCounts = ["10", "20", "40", "60", "100", "1000", "all"];
const clocks = ["0+0", "30+1", "60+1", "180+2", "300+5", "600+10"];

const kindNotes = new Map([
  [DealKind.FAIR, "Perfect play on both sides ends level."],
  [DealKind.WINNABLE, "You have a forced win, but greedy play misses it."],
  [DealKind.RANDOM, "Any words that the pile can spell; one seat may have the better of it."],
  [DealKind.CONTEST, "Invented words, and at full size too many to solve."],
]);

/** What the server says of the chosen deal, and of the sizes that could be chosen with it. */
export interface Choices {
  letters: string[];
  words: string[];
  kind?: DealKind;
  /** Whether a seek on it, or a rated challenge, counts for a rating. */
  counts: boolean;
}

const dealKey = (): string => JSON.stringify(chosenDeal());

/** A size that no longer fits, after another choice or on another list, goes back to the usual. */
async function askForChoices(): Promise<Choices> {
  const asked = dealKey();
  const specs = [
    chosenDeal(),
    soughtDeal(),
    ...letterCounts.map((letters) => chosenDeal({ letters, words: "" })),
    ...wordCounts.map((words) => chosenDeal({ words })),
  ];
  const [chosen, sought, ...sizes] = (await session.ask({ case: "checkDeals", value: { specs } }, "dealChecks")).checks;
  const letters = letterCounts.filter((_, place) => !sizes[place]?.problem);
  const words = wordCounts.filter((_, place) => !sizes[letterCounts.length + place]?.problem);
  if (chosen?.problem && asked === dealKey()) {
    const lettersFit = !setting("letters") || letters.includes(setting("letters"));
    choose(!lettersFit ? "letters" : setting("words") ? "words" : "kind", undefined);
  }
  return { letters, words, kind: chosen?.kind, counts: sought?.counts ?? true };
}

export function useChoices(): Choices {
  return useAnswer(askForChoices, dealKey()).value ?? { letters: [], words: [], counts: true };
}

function fields({ letters, words }: Choices): [name: Setting, label: string, options: Option[]][] {
  const rated = setting("rated") !== "";
  const [builtIn = "english", ...lists] = session.welcome?.dictionaries ?? [];
  const named = (...values: string[]): Option[] => values.map((value) => [value, capital(value)]);
  const usual: Option = ["", "Usual"];
  return [
    ["kind", "Deal", [usual, ...named("fair", ...(rated ? [] : ["winnable"]), "random", "contest")]],
    ["letters", "Letters", [usual, ...named(...letters)]],
    ["words", "Words", [usual, ...words.map((value): Option => [value, value === "all" ? "All in the list" : value])]],
    [
      "list",
      "Word list",
      setting("kind") === "contest" ? [["", "Invented words"]] : [["", capital(builtIn)], ...named(...lists)],
    ],
    ["seat", "Your seat", rated ? [["", "Drawn"]] : [["", "Either"], ...named("first", "second")]],
    ["clock", "Clock", [usual, ...clocks.map((clock): Option => [clock, capital(clockName(parseClock(clock)))])]],
  ];
}

function summary(choices: Choices): string {
  const chosen = fields(choices).flatMap(([name, , options]) => {
    const [value, label] = options.find(([value]) => value === setting(name)) ?? [];
    if (!value || !label) return [];
    const phrases: Partial<Record<Setting, string>> = {
      letters: `${value} letters`,
      words: value === "all" ? "all words" : count(Number(value), "word"),
      seat: `you move ${value}`,
    };
    return [phrases[name] ?? label.toLowerCase()];
  });
  return dotted([...chosen, setting("rated") && (choices.counts ? "rated" : "will not count for a rating")]);
}

export function Settings({ choices }: { choices: Choices }): JSX.Element {
  const rated = setting("rated") !== "";
  const depends = !setting("kind") && !rated && choices.kind === DealKind.FAIR;
  const reset = (): void => {
    for (const [name] of fields(choices)) choose(name, undefined);
    choose("rated", undefined);
  };
  return (
    <details class="card settings">
      <summary>
        <b>Deal, seat and clock</b> <span class="note">{summary(choices) || "the usual"}</span>
      </summary>
      <div class="fields">
        {fields(choices).map(([name, label, options]) => (
          <div key={name}>
            <label for={`setting-${name}`}>{label}</label>
            <select
              id={`setting-${name}`}
              value={options.some(([value]) => value === setting(name)) ? setting(name) : ""}
              disabled={options.length === 1}
              onChange={(event) => choose(name, event.currentTarget.value)}
            >
              {optionsOf(options)}
            </select>
          </div>
        ))}
      </div>
      <p class="note">
        {depends ? "Winnable against the house, and fair against people." : choices.kind && kindNotes.get(choices.kind)}{" "}
        {!setting("clock") &&
          `People play with ${clockName(session.welcome?.defaultTimeControl)}; a casual game against the house has no clock.`}
      </p>
      <div class="buttons">
        <label class="check grow">
          <input
            type="checkbox"
            checked={rated}
            onChange={(event) => choose("rated", event.currentTarget.checked ? "yes" : undefined)}
          />
          Rated: no hints, and the seat is drawn
        </label>
        {summary(choices) && (
          <button class="link" onClick={reset}>
            Back to the usual
          </button>
        )}
      </div>
      {rated && !choices.counts && (
        <p class="caution" role="status">
          A match on this deal will not count for a rating: only fair deals and full-size contest deals do.
        </p>
      )}
    </details>
  );
}
