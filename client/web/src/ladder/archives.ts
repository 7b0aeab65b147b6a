// Lists the files of a zip or a tar archive, in the browser, since a whole project may be larger than any message.
import { gunzipSync, unzipSync } from "fflate";
import type { Entry } from "./program_files";

/** Its name is its whole path. */
type Packed = Entry & { read: () => Uint8Array };

const dosLetters = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿";

/** A name that is not marked as UTF-8 comes as bytes: UTF-8 all the same from macOS, and MS-DOS's from Explorer. */
function zipName(name: string): string {
  const points = Array.from(name, (character) => character.codePointAt(0) ?? 0);
  if (points.some((point) => point > 0xff)) return name;
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.from(points));
  } catch {
    return String.fromCodePoint(...points.map((point) => dosLetters.codePointAt(point - 0x80) ?? point));
  }
}

function listZip(bytes: Uint8Array): Packed[] {
  const files: Packed[] = [];
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    const read = (): Uint8Array => unzipSync(bytes, { filter: (file) => file.name === name })[name] ?? new Uint8Array();
    if (!/[/\\]$/.test(name)) files.push({ name: zipName(name), size: originalSize, read });
    return false;
  };
  unzipSync(bytes, { filter });
  const hasPassword = ((bytes[6] ?? 0) & 1) !== 0;
  if (hasPassword) throw new Error("it has a password; pack it without one");
  return files;
}

function listTar(bytes: Uint8Array): Packed[] {
  const block = 512;
  const text = (from: number, length: number): string =>
    new TextDecoder().decode(bytes.subarray(from, from + length)).split("\0")[0] ?? "";
  const files: Packed[] = [];
  let longName: string | undefined;
  for (let at = 0; bytes[at];) {
    const [start, size, type] = [at + block, parseInt(text(at + 124, 12), 8), text(at + 156, 1)];
    if (!(size >= 0 && start + size <= bytes.length)) throw new Error("it is damaged");
    const folder = text(at + 257, 6) === "ustar" ? text(at + 345, 155) : "";
    const name = longName ?? `${folder}/${text(at, 100)}`;
    // These two hold the name of the next entry: GNU's way, and that of POSIX.
    longName =
      type === "L" ? text(start, size) : type === "x" ? /^\d+ path=(.*)$/m.exec(text(start, size))?.[1] : undefined;
    if (/^[0-46]?$/.test(type)) {
      files.push({ name, size, isLink: Number(type) > 0, read: () => bytes.subarray(start, start + size) });
    }
    at = start + Math.ceil(size / block) * block;
  }
  return files;
}

export function listArchive(name: string, bytes: Uint8Array): Packed[] {
  const isZip = /\.zip$/i.test(name);
  const explained = <Value>(work: () => Value): Value => {
    try {
      return work();
    } catch (problem) {
      throw new Error(`the ${isZip ? "zip" : "tar"} archive cannot be read: ${(problem as Error).message}`);
    }
  };
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const files = explained(() => (isZip ? listZip(bytes) : listTar(isGzip ? gunzipSync(bytes) : bytes)));
  return files.map((file) => ({ ...file, read: () => explained(file.read) }));
}
