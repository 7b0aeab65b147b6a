// The console's first section: the server's health and address, and the live matches.
import { ErrorCode } from "@proto/envelope_pb";
import type { MatchSummary } from "@proto/match_pb";
import type { JSX } from "preact";
import { errorOf, session } from "../net/session";
import { Card, CopyButton, Rows, Waiting } from "../parts/common";
import { Figures } from "../parts/figures";
import { QrCode } from "../parts/qr_code";
import { clockName, count } from "../text";
import { AskButton, refreshMs, useFresh } from "./actions";
import { Notices } from "./fields";

const matchesShown = 200;

export function size(bytes: bigint): string {
  const power = Math.min(Math.max(Math.floor(Math.log10(Number(bytes)) / 3), 1), 4);
  return `${Number((Number(bytes) / 1000 ** power).toPrecision(3))}\u00a0${" kMGT".charAt(power)}B`;
}

function uptime(seconds: number): string {
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return seconds < 172_800 ? count(Math.floor(seconds / 3600), "hour") : count(Math.floor(seconds / 86_400), "day");
}

function backupDay(seconds: number): string {
  if (seconds === 0) return "none";
  return new Date(seconds * 1000).toLocaleDateString(undefined, { month: "short", day: "numeric" });
}

async function callOff(matchId: number): Promise<void> {
  const reply = await session.request({ case: "abortMatch", value: { matchId } });
  // It is no longer live, as when this request was sent twice.
  const gone = reply.case === "error" && reply.value.code === ErrorCode.NOT_FOUND;
  if (reply.case !== "ok" && !gone) throw errorOf(reply);
}

export function LiveMatches({ matches, problem }: { matches?: MatchSummary[]; problem?: string }): JSX.Element {
  return (
    <Rows problem={problem} empty="No match is being played.">
      {matches?.map(({ matchId, first, second, plies, letters, timeControl }) => (
        <li class="row" key={matchId}>
          <span class="grow">
            <a href={`/match/${matchId}`}>
              <bdi>{first?.name}</bdi> v <bdi>{second?.name}</bdi>
            </a>
            <small>
              match {matchId} · move {Math.min(plies + 1, letters)} of {letters} · {clockName(timeControl)}
            </small>
          </span>
          <AskButton
            label="Call off"
            about={`match ${matchId}`}
            title={`Call off match ${matchId}?`}
            body={`The match of ${first?.name ?? ""} and ${second?.name ?? ""} ends with no winner and no change of rating.`}
            yes="Call it off"
            action={() => callOff(matchId)}
          />
        </li>
      ))}
    </Rows>
  );
}

export function Overview(): JSX.Element {
  const { value: health, problem } = useFresh(() => session.ask({ case: "getHealth", value: {} }, "health"), refreshMs);
  const live = useFresh(() => session.ask({ case: "listLiveMatches", value: {} }, "liveMatches"), refreshMs);
  if (!health) return <Waiting problem={problem} />;
  const matches = live.value?.matches.slice(0, matchesShown);
  return (
    <>
      <div class="halves even">
        <Card title="Health" tools={health.warnings.length === 0 && <span class="tag good">all is well</span>}>
          <Notices notices={health.warnings} />
          <Figures
            figures={[
              ["Online", health.playersOnline],
              ["Live matches", health.liveMatches],
              ["Connections", health.connections],
              ["Running for", uptime(health.uptimeSeconds)],
              ["Store", size(health.storeBytes)],
              ["Free on disk", size(health.freeDiskBytes)],
              ["Last backup", backupDay(health.lastBackupAt)],
            ]}
          />
        </Card>
        <Card title="Where to play" tools={<CopyButton text={health.pageUrl} />}>
          <div class="buttons address">
            <QrCode text={health.pageUrl} label="QR code of the address" />
            <b>{health.pageUrl}</b>
          </div>
        </Card>
      </div>
      <Card title="Live matches">
        <LiveMatches matches={matches} problem={live.problem} />
        {matches && matches.length > 0 && health.liveMatches > matchesShown && (
          <p class="note">These are the oldest {matches.length}.</p>
        )}
      </Card>
    </>
  );
}
