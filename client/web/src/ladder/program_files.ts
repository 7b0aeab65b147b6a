// Turns what an author drops or chooses into a Submit. The server chooses the files, as project.proto describes.
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { SubmitSchema } from "@proto/ladder_pb";
import { EntryKind } from "@proto/project_pb";
import { session } from "../net/session";
import { bytesOf } from "../parts/files";

export type Submission = MessageInitShape<typeof SubmitSchema>;

/** A file, or a folder with the number of its entries as its size. */
export interface Entry {
  name: string;
  size: number;
  isLink?: boolean;
  read?: () => Uint8Array | Promise<Uint8Array>;
  inside?: () => Entry[] | Promise<Entry[]>;
}

/** Either what to hand in, with notes for its author, or the files of which the author must name one. */
export type Gathered = { submission: Submission; notes: string[] } | { possibleStarts: string[] };

/** The top entries, from files whose names are whole paths. */
function inFolders(files: Entry[]): Entry[] {
  const top: Entry[] = [];
  const folders = new Map<string, Entry[]>();
  for (const file of files) {
    const [name = "", ...rest] = file.name.split(/[/\\]/).filter((part) => part && part !== ".");
    if (rest.length === 0) top.push({ ...file, name });
    else (folders.get(name) ?? folders.set(name, []).get(name))?.push({ ...file, name: rest.join("/") });
  }
  for (const [name, inner] of folders) {
    const size = new Set(inner.map((file) => file.name.split("/")[0])).size;
    top.push({ name, size, inside: () => inFolders(inner) });
  }
  return top;
}

export const chosenFiles = (files: File[]): Entry[] =>
  inFolders(
    files.map((file) => ({ name: file.webkitRelativePath || file.name, size: file.size, read: () => bytesOf(file) })),
  );

async function droppedEntry(entry: FileSystemEntry): Promise<Entry> {
  const { name } = entry;
  if (entry.isFile) {
    const file = await new Promise<File | undefined>((resolve) =>
      (entry as FileSystemFileEntry).file(resolve, () => resolve(undefined)),
    );
    return file ? { name, size: file.size, read: () => bytesOf(file) } : { name, size: 0, isLink: true };
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const inner: FileSystemEntry[] = [];
  // A reader gives a folder in batches, and then an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve) => reader.readEntries(resolve, () => resolve([])));
    if (batch.length === 0) return { name, size: inner.length, inside: () => Promise.all(inner.map(droppedEntry)) };
    inner.push(...batch);
  }
}

/** Call it during the event, whose items do not outlast it. */
export async function droppedFiles(drop: DataTransfer): Promise<Entry[]> {
  const entries = Array.from(drop.items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return chosenFiles(Array.from(drop.files));
  return Promise.all(entries.map(droppedEntry));
}

async function opened(entry: Entry): Promise<Entry[]> {
  if (!entry.read) return (await entry.inside?.()) ?? [];
  const { listArchive } = await import("./archives");
  return inFolders(listArchive(entry.name, await entry.read()));
}

export async function gatherProject(top: Entry[], language = "", start = ""): Promise<Gathered> {
  const known = new Map(top.map((entry) => [entry.name, entry]));
  const contents = new Map<string, Uint8Array | undefined>();
  const read = async (path: string): Promise<void> => {
    if (!contents.has(path)) contents.set(path, (await known.get(path)?.read?.()) ?? new Uint8Array());
  };
  for (;;) {
    const entries = Array.from(known, ([path, entry]) => {
      const kind = entry.inside ? EntryKind.FOLDER : entry.isLink ? EntryKind.LINK : EntryKind.UNSPECIFIED;
      return { path, kind, size: BigInt(entry.size), content: contents.get(path) };
    });
    const choice = await session.ask({ case: "chooseFiles", value: { entries, start, language } }, "fileChoice");
    if (choice.possibleStarts.length > 0) return { possibleStarts: choice.possibleStarts };
    for (const path of choice.open) {
      const entry = known.get(path);
      known.delete(path);
      for (const inner of entry ? await opened(entry) : []) known.set(`${path}/${inner.name}`, inner);
    }
    await Promise.all([...choice.read, ...choice.kept.map(({ entry }) => entry)].map(read));
    const files = choice.kept.map(({ entry, path, starts }) => ({ path, starts, content: contents.get(entry) }));
    if (files.length > 0) return { submission: { files, language }, notes: choice.notes };
  }
}
