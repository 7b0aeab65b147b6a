// The store as a whole: a backup to download, and removing old matches, ratings or a name.
import type { JSX } from "preact";
import { session } from "../net/session";
import { Card } from "../parts/common";
import { download } from "../parts/files";
import { tell } from "../state/notices";
import { count, date } from "../text";
import { ActionButton, AskButton, ask } from "./actions";
import { askToErase } from "./erase";
import { Field, dateIn, localTime, textIn } from "./fields";

async function downloadBackup(say: (progress: string) => void): Promise<void> {
  say("The server is making the copy…");
  const { id, size } = await session.ask({ case: "prepareBackup", value: {} }, "backupFile");
  const parts: Uint8Array[] = [];
  for (let offset = 0n; offset < size;) {
    say(`Downloading: ${(100n * offset) / size}%`);
    const { data } = await session.ask({ case: "getBackupPart", value: { id, offset } }, "backupPart");
    if (data.length === 0) throw new Error("the backup ended early; try again");
    parts.push(data);
    offset += BigInt(data.length);
  }
  download(`letterpile-${localTime(Date.now() / 1000).slice(0, 10)}.db`, parts);
}

async function askToRemove(form: FormData): Promise<void> {
  const endedBefore = dateIn(form, "before");
  const remove = (dryRun: boolean) =>
    session.ask({ case: "removeMatches", value: { endedBefore, dryRun } }, "removedMatches");
  const { matches, keptForTournaments } = await remove(true);
  const kept = keptForTournaments ? ` Unfinished tournaments keep ${keptForTournaments} more.` : "";
  if (matches === 0) throw new Error(`no match that can go ended before ${date(endedBefore)}.${kept}`);
  ask({
    title: `Remove ${count(matches, "match", "matches")} for good?`,
    body: `They ended before ${date(endedBefore)}. No rating or standing changes.${kept}`,
    yes: "Remove for good",
    action: () => remove(false).then(() => tell("The old matches are removed.")),
  });
}

async function startSeason(key: string): Promise<void> {
  const { number } = await session.ask({ case: "startSeason", value: { key } }, "season");
  tell(`Season ${number} has begun.`);
}

export function Store(): JSX.Element {
  return (
    <div class="halves even pairs">
      <Card title="Backup">
        <p>One file with every name, match, tournament and program. Keep it as private as a class list.</p>
        <ActionButton label="Download a backup" look="primary" action={downloadBackup} />
      </Card>
      <Card title="Old matches">
        <p>Remove the matches that ended before a date. Ratings and standings stay as they are.</p>
        <AskButton
          label="Remove old matches"
          title="Which matches?"
          body={<Field label="Those that ended before" name="before" type="date" required />}
          yes="Count them"
          harmless
          action={askToRemove}
        />
      </Card>
      <Card title="Seasons">
        <p>Start everyone’s rating afresh, as for a new term. Matches, tournaments and the ladder stay.</p>
        <AskButton
          label="Start a new season"
          title="Start a new season?"
          body="Everyone’s rating and counts of results start afresh. It cannot be undone."
          yes="Start the season"
          action={(_, key) => startSeason(key)}
        />
      </Card>
      <Card title="Erasing">
        <p>Erase a person for good, or find the copies of the store that still hold someone who was erased.</p>
        <AskButton
          label="Look up a name"
          title="Whom?"
          body={<Field label="Name" name="name" required maxLength={64} />}
          yes="Look it up"
          harmless
          action={(form) => askToErase(textIn(form, "name"))}
        />
      </Card>
    </div>
  );
}
