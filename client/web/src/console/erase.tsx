// Erasing a person: what would go, then the erasure, then the copies of the store that still hold them.
import type { Erasure } from "@proto/corrections_pb";
import { session } from "../net/session";
import { tell } from "../state/notices";
import { count, date } from "../text";
import { ask } from "./actions";
import { Check, textsIn } from "./fields";

const erase = (name: string, dryRun: boolean): Promise<Erasure> =>
  session.ask({ case: "erasePlayer", value: { name, dryRun } }, "erasure");

function askAboutCopies(news: string, { copies }: Erasure): void {
  if (copies.length === 0) return tell(news);
  ask({
    title: "Delete the older copies too?",
    body: (
      <>
        <p>{news} These copies of the store on the server’s machine are as they were. Tick those to delete:</p>
        {copies.map(({ path, migration, writtenAt, holdsName, problem }) => {
          const holds = problem || `it holds ${holdsName ? "this person" : "someone erased earlier"}`;
          const kind = migration ? "made before an upgrade" : "a backup";
          return <Check key={path} name="path" value={path} label={`${path}: ${kind}, ${date(writtenAt)}; ${holds}`} />;
        })}
      </>
    ),
    yes: "Delete these",
    async action(form) {
      const paths = textsIn(form, "path");
      if (paths.length === 0) throw new Error("no copy is ticked");
      await session.ask({ case: "deleteCopies", value: { paths } }, "ok");
      tell(`${count(paths.length, "copy was", "copies were")} deleted.`);
    },
  });
}

export async function askToErase(name: string): Promise<void> {
  const planned = await erase(name, true);
  if (planned.names.length === 0) return askAboutCopies(`The store does not hold the name ${name}.`, planned);
  const programs = planned.versions > 0 ? ` and ${count(planned.versions, "version")} of their programs` : "";
  ask({
    title: `Erase ${name} for good?`,
    body:
      `This removes ${planned.names.join(", ")}${programs}, and calls their live matches off. ` +
      "Their opponents keep their games, against an anonymous player. It cannot be undone.",
    yes: "Erase for good",
    action: async () =>
      askAboutCopies(
        "The person is erased. A backup that you downloaded or moved still holds them.",
        await erase(name, false),
      ),
  });
}
