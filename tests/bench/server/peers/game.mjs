// What both peers share: the rules, and the benchmark's commands on standard input.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

export const [role, puzzlePath, port] = process.argv.slice(2);

const lines = readFileSync(puzzlePath, "utf8").trim().split("\n");
export const pile = lines[1].replaceAll(" ", "");
export const words = lines.slice(2).map((line) => ({ letters: line.split(" ")[0], score: Number(line.split(" ")[1]) }));

export function score(dictionary, hand) {
  let total = 0;
  for (const word of dictionary) {
    if ([...word.letters].every((letter) => hand.includes(letter))) total += word.score;
  }
  return total;
}

export function onOffer(left, letter) {
  return typeof letter === "string" && letter.length === 1 && left.slice(0, 2).includes(letter);
}

export function choose(left) {
  return left[Math.floor(Math.random() * Math.min(2, left.length))];
}

export function checkResult(hands, scores) {
  const right = hands.join("").length === pile.length && hands.every((hand, seat) => score(words, hand) === scores[seat]);
  if (!right) throw new Error(`a wrong result: ${hands} scored ${scores}`);
}

// `joinMatch` gives an object with `play(plies)` and `leave()`.
export async function obey(joinMatch) {
  let matches = [];
  for await (const line of createInterface({ input: process.stdin })) {
    const [command, count] = line.split(" ");
    if (command === "join") {
      for (matches = []; matches.length < Number(count); ) {
        matches.push(...(await Promise.all(Array.from({ length: Math.min(50, count - matches.length) }, joinMatch))));
      }
    } else {
      await Promise.all(matches.map((match) => match[command](Number(count))));
    }
    console.log("done");
  }
  process.exit(0);
}
