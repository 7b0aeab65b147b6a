// The ladder's figures as people read them, and the addresses of its views.
import {
  VersionState,
  type Final,
  type FittedRating,
  type GameCounts,
  type Language,
  type Version,
} from "@proto/ladder_pb";
import { count, number } from "../text";

export const authorPath = (name: string, version?: number): string =>
  `/author/${encodeURIComponent(name)}${version ? `?version=${version}` : ""}`;

export const gameCount = (games: GameCounts | undefined): number =>
  games ? games.wins + games.draws + games.losses : 0;
export const fitted = (rating: FittedRating): string => `${number(rating.value)}\u00a0±${rating.interval}`;

/** Such as "C++", without the compiler that a title may name in brackets. */
export const languageName = (languages: Language[] | undefined, name: string): string =>
  languages?.find((language) => language.name === name)?.title.replace(/ \(.*/, "") ?? name;

export const isPending = ({ state }: Version): boolean =>
  state === VersionState.WAITING || state === VersionState.BUILDING;

/** Why a version waits or cannot play, as a sentence, or nothing. */
export const troubleOf = ({ number, trouble }: Pick<Version, "number" | "trouble">): string =>
  trouble && `Version ${number} ${trouble}.`;

/** How long a final's remaining games should take. */
export function expectedTime({ secondsLeft, slotSecondsLeft }: Final): string {
  const seconds = Math.max(secondsLeft ?? slotSecondsLeft, 1);
  const [unit, name] = seconds < 100 ? [1, "second"] : seconds < 100 * 60 ? [60, "minute"] : [3600, "hour"];
  return `about ${count(Math.round(seconds / unit), name)}${secondsLeft === undefined ? " of one slot’s time" : ""}`;
}

export function stateName(version: Version): string {
  if (version.removed) return "files removed";
  const names: Partial<Record<VersionState, string>> = {
    [VersionState.WAITING]: "waiting for a worker",
    [VersionState.BUILDING]: "being built",
    [VersionState.REJECTED]: "rejected",
  };
  return names[version.state] ?? (version.current ? "on the ladder" : "accepted");
}
