// The ladder's figures as people read them, and the addresses of its views.
import { VersionState, type FittedRating, type GameCounts, type Language, type Version } from "@proto/ladder_pb";
import { number } from "../text";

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

export function stateName(version: Version): string {
  const names: Partial<Record<VersionState, string>> = {
    [VersionState.WAITING]: "waiting for a worker",
    [VersionState.BUILDING]: "being built",
    [VersionState.REJECTED]: "rejected",
  };
  return names[version.state] ?? (version.current ? "on the ladder" : "accepted");
}
