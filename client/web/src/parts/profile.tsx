// The dialog of someone who has a name: their ratings, a rename, and their ways in.
import type { Standing } from "@proto/history_pb";
import type { JSX } from "preact";
import { useReply } from "../hooks";
import { session } from "../net/session";
import { account, closeNaming, rename } from "../state/account";
import { playerPath } from "../state/router";
import { useWaysIn } from "../state/ways_in";
import { rating } from "../text";
import { Entry } from "./identity";
import { KeptCode, OtherDevice } from "./ways_in";

function Ratings({ name }: { name: string }): JSX.Element {
  const { value } = useReply({ case: "getHistory", value: { player: name, limit: 1 } }, "history");
  const shown = (standing?: Standing): string => (standing?.player ? rating(standing.player) : "–");
  return (
    <p class="buttons">
      <span class="grow">
        Rating <b>{shown(value?.player)}</b> · Contest <b>{shown(value?.contest)}</b>
      </span>
      <a href={playerPath(name)} onClick={closeNaming}>
        Your matches
      </a>
    </p>
  );
}

export function Profile({ name }: { name: string }): JSX.Element {
  const ways = useWaysIn();
  return (
    <>
      <Ratings name={name} />
      {session.welcome?.you && !session.welcome.mayRename ? (
        <p class="note">On this server, only the host changes names.</p>
      ) : (
        <Entry
          label="Name"
          button="Use this name"
          initial={name}
          note="Your rating, your matches and your invitations stay yours."
          refusal={account.refusal.value}
          onSubmit={(newName) => (newName === name ? closeNaming() : void rename(newName))}
        />
      )}
      <OtherDevice />
      {ways && !ways.card && <KeptCode ways={ways} />}
    </>
  );
}
