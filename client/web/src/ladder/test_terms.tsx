// Against whom and on which deal a test run is played.
import { VersionState, type Ladder, type Version } from "@proto/ladder_pb";
import type { RunTest } from "@proto/test_run_pb";
import type { JSX } from "preact";
import { Card, optionsOf, type Option } from "../parts/common";
import { address } from "../state/router";

export interface TestTerms {
  /** As RunTest.opponent. */
  opponent: string;
  deal: "new" | "seed" | "match";
  /** The seed or the match, as it was typed. */
  number: string;
}

/** /submit?match=57 asks for the deal and the opponent of that match. */
export function firstTerms(): TestTerms {
  const number = address.value.searchParams.get("match") ?? "";
  return { opponent: "", deal: number ? "match" : "new", number };
}

/** It throws if the number is none. */
export function orderOf({ opponent, deal, number }: TestTerms): Partial<Pick<RunTest, "opponent" | "deal">> {
  if (deal === "new") return { opponent };
  const digits = number.trim();
  if (!/^\d+$/.test(digits) || BigInt(digits) >= 2n ** (deal === "seed" ? 64n : 32n)) {
    throw new Error(`Give the number of the ${deal}, or choose a new deal`);
  }
  return {
    opponent,
    deal: deal === "seed" ? { case: "seed", value: BigInt(digits) } : { case: "matchId", value: Number(digits) },
  };
}

export function TestTermsCard(props: {
  terms: TestTerms;
  ladder: Ladder;
  /** The author's own. */
  versions: Version[];
  onChange: (terms: TestTerms) => void;
}): JSX.Element {
  const { terms, ladder, versions } = props;
  const change = (part: Partial<TestTerms>): void => props.onChange({ ...terms, ...part });
  const own = versions.filter(({ state, removed }) => state === VersionState.ACCEPTED && !removed);
  const others = ladder.entries.filter(({ name }) => name !== versions[0]?.author);
  const groups: [label: string, choices: Option[]][] = [
    ["Your versions", own.map(({ author, number }) => [`${author}:${number}`, `version ${number}`])],
    ["Anchors, strongest first", ladder.anchors.map(({ player }) => [player, player])],
    ["The ladder", others.map(({ player, name, rank }) => [player, `${rank}. ${name}`])],
  ];
  return (
    <Card title="Test runs" look="test-terms">
      <p class="note">A test run plays a pair of games. Nothing counts, and nothing is handed in.</p>
      <div class="buttons">
        <label for="test-opponent">Against</label>
        <select
          id="test-opponent"
          value={terms.opponent}
          onChange={(event) => change({ opponent: event.currentTarget.value })}
        >
          <option value="">{terms.deal === "match" ? "my opponent in that match" : "the usual anchor"}</option>
          {groups.map(
            ([label, choices]) =>
              choices.length > 0 && (
                <optgroup key={label} label={label}>
                  {optionsOf(choices)}
                </optgroup>
              ),
          )}
        </select>
      </div>
      <div class="buttons">
        <label for="test-deal">Deal</label>
        <select
          id="test-deal"
          value={terms.deal}
          onChange={(event) => change({ deal: event.currentTarget.value as TestTerms["deal"], number: "" })}
        >
          <option value="new">a new one each time</option>
          <option value="seed">that of a seed</option>
          <option value="match">that of a match</option>
        </select>
        {terms.deal !== "new" && (
          <input
            aria-label={terms.deal === "seed" ? "Seed" : "Match"}
            inputMode="numeric"
            value={terms.number}
            onInput={(event) => change({ number: event.currentTarget.value })}
          />
        )}
      </div>
    </Card>
  );
}
