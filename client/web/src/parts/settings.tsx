// The form for the deal, the seat and the clock, folded away behind a line that sums it up.
import type { JSX } from "preact";
import { session } from "../net/session";
import { choose, parseClock, setting, type Setting } from "../settings";
import { capital, clockName, count } from "../text";

type Option = [value: string, label: string];

const kindNotes: Record<string, string> = {
  "": "Winnable against the house, and fair against people.",
  fair: "Perfect play on both sides ends level.",
  winnable: "You have a forced win, but greedy play misses it.",
  random: "Any words that the pile can spell, at any size.",
  contest: "Invented words, and up to 62 letters: too many to solve.",
};

const numbers = (...values: number[]): Option[] => values.map((value) => [String(value), String(value)]);

function fields(): [name: Setting, label: string, options: Option[]][] {
  const rated = setting("rated") !== "";
  const clocks = ["0+0", "30+1", "60+1", "180+2", "300+5", "600+10"];
  const kinds = Object.keys(kindNotes).filter((kind) => kind && !(rated && kind === "winnable"));
  const [builtIn = "english", ...lists] = session.welcome?.dictionaries ?? [];
  const named = (...values: string[]): Option[] => values.map((value) => [value, capital(value)]);
  return [
    ["kind", "Deal", [["", "Usual"], ...named(...kinds)]],
    ["letters", "Letters", [["", "Usual"], ...numbers(6, 8, 10, 12, 14, 16, 20, 26, 40, 62)]],
    ["words", "Words", [["", "Usual"], ...numbers(10, 20, 40, 60, 100, 1000), ["all", "All in the list"]]],
    ["list", "Word list", [["", capital(builtIn)], ...named(...lists)]],
    ["seat", "Your seat", [["", "Either"], ...(rated ? [] : named("first", "second"))]],
    [
      "clock",
      "Clock",
      [["", "Usual"], ...clocks.map((clock): Option => [clock, capital(clockName(parseClock(clock)))])],
    ],
  ];
}

function summary(): string {
  const chosen = fields().flatMap(([name, , options]) => {
    const [value, label] = options.find(([value]) => value === setting(name)) ?? [];
    if (!value || !label) return [];
    const phrases: Partial<Record<Setting, string>> = {
      letters: `${value} letters`,
      words: value === "all" ? "all words" : count(Number(value), "word"),
      seat: `you move ${value}`,
    };
    return [phrases[name] ?? label.toLowerCase()];
  });
  return [...chosen, ...(setting("rated") ? ["rated"] : [])].join(" · ");
}

export function Settings(): JSX.Element {
  const reset = (): void => {
    for (const [name] of fields()) choose(name, undefined);
    choose("rated", undefined);
  };
  return (
    <details class="card settings">
      <summary>
        <b>Deal, seat and clock</b> <span class="note">{summary() || "the usual"}</span>
      </summary>
      <div class="fields">
        {fields().map(([name, label, options]) => (
          <div key={name}>
            <label for={`setting-${name}`}>{label}</label>
            <select
              id={`setting-${name}`}
              value={options.some(([value]) => value === setting(name)) ? setting(name) : ""}
              onChange={(event) => choose(name, event.currentTarget.value)}
            >
              {options.map(([value, text]) => (
                <option key={value} value={value}>
                  {text}
                </option>
              ))}
            </select>
          </div>
        ))}
      </div>
      <p class="note">
        {kindNotes[setting("kind")]}{" "}
        {!setting("clock") &&
          `People play with ${clockName(session.welcome?.defaultTimeControl)}; a casual game against the house has no clock.`}
      </p>
      <div class="buttons">
        <label class="check grow">
          <input
            type="checkbox"
            checked={setting("rated") !== ""}
            onChange={(event) => choose("rated", event.currentTarget.checked ? "yes" : undefined)}
          />
          Rated: no hints, and the seat is drawn
        </label>
        {summary() && (
          <button class="link" onClick={reset}>
            Back to the usual
          </button>
        )}
      </div>
    </details>
  );
}
