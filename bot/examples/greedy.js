// A Letterpile bot to start from: it takes the letter that does the most for the words that it can still make.
//
//     letterpile bot --check --sandbox greedy.js
const words = [];
let wordCount = 0;
let lineNumber = 0;

// What a hand may come to: each word's score, halved for every letter that it still lacks.
function promise(hand, left) {
  let total = 0;
  for (const { letters, score } of words) {
    const lacks = letters.filter((letter) => !hand.includes(letter));
    if (lacks.every((letter) => left.includes(letter))) total += score / 2 ** lacks.length;
  }
  return total;
}

function choose(pile, mine, theirs) {
  const margin = (letter) => {
    const left = pile.replace(letter, "");
    return promise(mine + letter, left) - promise(theirs, left);
  };
  // To debug, write to standard error: console.error("the pile is", pile);
  const [first, second = first] = pile;
  return margin(second) > margin(first) ? second : first;
}

// The deal: "N Q", the pile, then Q lines of "WORD score". Then one line for each turn, until the match ends: the
// pile, my hand, theirs, and the milliseconds left.
function read(line) {
  const fields = line.split(" ");
  lineNumber += 1;
  if (lineNumber === 1) wordCount = Number(fields[1]);
  else if (lineNumber > wordCount + 2) console.log(choose(...fields));
  else if (lineNumber > 2) words.push({ letters: [...new Set(fields[0])], score: Number(fields[1]) });
}

import("node:readline").then(({ createInterface }) => createInterface({ input: process.stdin }).on("line", read));
