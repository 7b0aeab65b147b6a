// Finds what matters in the words of a compiler, of the check or of a program.

/** Of a rejected version's log: the line or two that say why. */
export function reasonIn(log: string): string {
  const lines = log.split("\n").filter((line) => line.trim());
  // As bot/worker/job.cpp words it. The program's standard error follows.
  const check = lines.findIndex((line) => line.startsWith("The check failed: "));
  if (check >= 0) {
    const thrown = lines
      .slice(check + 1)
      .filter((line) => /^\S.*(Error|Exception|panicked)|^(Error|Exception|panic)/.test(line));
    return [lines[check]?.replace(/^.*?\. (?=In its turn)/, ""), ...thrown.slice(-1)].join("\n");
  }
  const first = (pattern: RegExp) => lines.find((line) => pattern.test(line));
  return (
    first(/\berror(\[\w+\])?:|undefined reference|multiple definition/) ??
    first(/^\S+:\d+:\d+: (?!warning|note)/) ??
    lines.at(-1) ??
    ""
  );
}

/** A stretch of text. If it names a line of a program's file, as `bot.c:3:5` does, it has that place. */
export interface Piece {
  text: string;
  place?: { path: string; line: number };
}

/** Cuts `text` around the places that it names in the files with these `paths`. */
export function piecesOf(text: string, paths: string[]): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  for (const { 0: suffix, 1: number, index } of text.matchAll(/(?::|", line )([1-9]\d{0,6})(?::\d+)?/g)) {
    const before = text.slice(Math.max(done, index - 300), index);
    // A trace of Java's has only a file's own name.
    const found = paths
      .flatMap((path) => [path, path.slice(path.lastIndexOf("/") + 1)].map((name) => ({ path, name })))
      .filter(({ name }) => before.endsWith(name) && !/[\w.-]$|\/usr\/\S*$/.test(before.slice(0, -name.length)))
      .sort((a, b) => b.name.length - a.name.length || a.path.length - b.path.length)[0];
    if (!found) continue;
    pieces.push({ text: text.slice(done, index - found.name.length) });
    pieces.push({ text: found.name + suffix, place: { path: found.path, line: Number(number) } });
    done = index + suffix.length;
  }
  return [...pieces, { text: text.slice(done) }];
}
