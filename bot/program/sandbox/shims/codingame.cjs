// Runs before a sandboxed program, and gives it the global functions that JavaScript has on CodinGame.
const { readSync } = require("node:fs");

let pending = Buffer.alloc(0);

/** The next line of standard input, or null after the last. */
globalThis.readline = () => {
  let end;
  while ((end = pending.indexOf("\n")) < 0) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    const size = readSync(0, chunk);
    if (size === 0 && pending.length === 0) return null;
    pending = Buffer.concat([pending, size > 0 ? chunk.subarray(0, size) : Buffer.from("\n")]);
  }
  const line = pending.toString("utf8", 0, end);
  pending = pending.subarray(end + 1);
  return line;
};
globalThis.print = console.log;
globalThis.printErr = console.error;
