// What the ladder's views ask of the server.
import type { Ladder, Language, Version } from "@proto/ladder_pb";
import { useReply, type Answer } from "../hooks";
import { session } from "../net/session";
import "../net/whole_schema";
import { ownName } from "../state/account";
import { isHost } from "../state/host";
import { challenge } from "../state/offers";

export const refreshMs = 2000;
/** A hosted program takes no challenge without a clock. */
const challengeClock = { baseMs: 180_000, incrementMs: 2000 };

export const useLadder = (key?: unknown): Answer<Ladder> =>
  useReply({ case: "getLadder", value: {} }, "ladder", refreshMs, key);

/** The workers bring the languages, so this asks again when `ladder` gains or loses its workers. */
export const useLanguages = (ladder: Ladder | undefined): Language[] | undefined =>
  useReply({ case: "getLanguages", value: {} }, "languages", undefined, ladder?.slots).value?.languages;

export const listVersions = async (author: string): Promise<Version[]> =>
  (await session.ask({ case: "listVersions", value: { author } }, "versions")).versions;

/** Whether the server shows this connection the source and the words of `author`'s programs. */
export const seesInside = (author: string): boolean => isHost() || ownName() === author;

export const challengeHosted = (author: string): void =>
  challenge({ opponent: `${author}@ladder`, timeControl: challengeClock });
