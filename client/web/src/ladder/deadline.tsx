// What the freeze of the final's entries means to an author who is about to hand in.
import type { Ladder, Version } from "@proto/ladder_pb";
import type { JSX } from "preact";
import { date } from "../text";
import { isPending } from "./text";

export function Deadline({ ladder, versions }: { ladder: Ladder; versions: Version[] }): JSX.Element | null {
  const { freezeAt } = ladder;
  if (!freezeAt) return null;
  const frozen = versions.find((version) => version.frozen);
  if (!frozen && freezeAt > Date.now() / 1000) {
    return (
      <p class="caution">
        <b>The deadline for the final is {date(freezeAt)}.</b> The version that you have on the ladder then plays in it.
        One that is handed in by then counts, even if it is built later.
      </p>
    );
  }
  const waiting = versions.find((version) => isPending(version) && version.submittedAt <= freezeAt);
  return (
    <p class="caution">
      <b>The deadline for the final was {date(freezeAt)}.</b> What you hand in now plays on the ladder only.{" "}
      {waiting
        ? `Version ${waiting.number} was in time, and waits for its build.`
        : frozen
          ? `Your entry for the final is version ${frozen.number}.`
          : versions.length > 0 && "You have no entry for the final."}
    </p>
  );
}
