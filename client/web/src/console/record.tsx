// The record of the host's actions, and the browsers that are signed in to the console.
import type { HostAction } from "@proto/console_pb";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { session } from "../net/session";
import { Card, Row, Rows } from "../parts/common";
import { capital, date, dotted } from "../text";
import { AskButton, refreshMs, useFresh } from "./actions";
import { Pager } from "./fields";

/** "match_id=7" becomes "match 7", and "base_ms=60000" "base 60 s". */
const spaced = (text: string): string =>
  text.replace(/_ms=(\d+)/, (_, ms: string) => ` ${Number(ms) / 1000}\u00a0s`).replace(/_id=|[_=]/g, " ");

function actionName({ request, details }: HostAction): string {
  const names: Record<string, string> = {
    set_ban: details.includes("banned") ? "Ban" : "Lift a ban",
    set_token: "Reissue",
    abort_match: "Call off a match",
    leave_tournament: "Withdraw a player",
    prepare_backup: "Download a backup",
    revoke_console_session: "End a console session",
  };
  return names[request] ?? capital(spaced(request));
}

function Action({ action }: { action: HostAction }): JSX.Element {
  const when = new Date(action.at * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  const by = action.consoleSession ? `session ${action.consoleSession}` : "the command line";
  const name = (
    <>
      <b>{actionName(action)}</b> <bdi>{action.players.join(", ")}</bdi>{" "}
      {action.failed && <span class="tag bad">failed</span>}
    </>
  );
  return <Row name={name} note={dotted([when, by, ...action.details.map(spaced)])} />;
}

function Actions(): JSX.Element {
  const [beforeId, setBeforeId] = useState(0);
  const ask = () => session.ask({ case: "listHostActions", value: { beforeId } }, "hostActions");
  const { value, problem } = useFresh(ask, 2 * refreshMs, beforeId);
  const oldest = value?.actions.at(-1)?.id ?? 0;
  return (
    <Card title="What the host has done">
      <Rows problem={problem} empty="There is nothing more.">
        {value?.actions.map((action) => (
          <Action key={action.id} action={action} />
        ))}
      </Rows>
      <Pager of="actions" at={beforeId} older={oldest > 1 ? oldest : 0} onTurn={setBeforeId} />
    </Card>
  );
}

function Sessions(): JSX.Element {
  const ask = () => session.ask({ case: "listConsoleSessions", value: {} }, "consoleSessions");
  const { value, problem } = useFresh(ask, 2 * refreshMs);
  return (
    <Card title="Signed in to the console">
      <Rows problem={problem}>
        {value?.sessions.map(({ id, openedAt, expiresAt, address }) => (
          <li class="row" key={id}>
            <span class="grow">
              <b>Session {id}</b>{" "}
              {id === session.welcome?.consoleSession?.id && <span class="tag good">this browser</span>}
              <small>
                {openedAt ? `from ${address}` : "a link that nobody has opened"} · until {date(expiresAt)}
              </small>
            </span>
            <AskButton
              label="Revoke"
              about={`session ${id}`}
              title={`Revoke session ${id}?`}
              body="That browser is signed out of the console at once, and needs a new link to come back."
              action={() => session.ask({ case: "revokeConsoleSession", value: { id } }, "ok")}
            />
          </li>
        ))}
      </Rows>
    </Card>
  );
}

export function RecordSection(): JSX.Element {
  return (
    <div class="split">
      <Actions />
      <Sessions />
    </div>
  );
}
