// A Letterpile bot to start from: it takes the letter that does the most for the words that it can still make.
//
//     letterpile bot --check --sandbox greedy.c
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef uint64_t Letters;  // Bit i stands for the i-th letter of the pile.

static int letter_count, word_count;
static char pile[64][8];  // A letter may be several bytes of UTF-8.
static struct Word {
  Letters needs;
  double score;
}* words;

static Letters letters_in(const char* text) {
  Letters set = 0;
  for (int place = 0; place < letter_count; ++place) {
    if (strstr(text, pile[place])) set |= (Letters)1 << place;
  }
  return set;
}

// What a hand may come to: each word's score, halved for every letter that it still lacks.
static double promise(Letters hand, Letters left) {
  double total = 0;
  for (int index = 0; index < word_count; ++index) {
    const Letters lacks = words[index].needs & ~hand;
    if ((lacks & ~left) == 0) total += words[index].score / (double)((Letters)1 << __builtin_popcountll(lacks));
  }
  return total;
}

static double margin(Letters letter, Letters left, Letters mine, Letters theirs) {
  return promise(mine | letter, left ^ letter) - promise(theirs, left ^ letter);
}

int main(void) {
  // The deal: "N Q", the pile, then Q lines of "WORD score".
  char text[3][1024];
  if (scanf("%d %d", &letter_count, &word_count) != 2) return 1;
  for (int place = 0; place < letter_count; ++place) {
    if (scanf("%7s", pile[place]) != 1) return 1;
  }
  words = calloc(word_count + 1, sizeof *words);
  for (int index = 0; index < word_count; ++index) {
    if (scanf("%1023s %lf", text[0], &words[index].score) != 2) return 1;
    words[index].needs = letters_in(text[0]);
  }

  // One line for each turn, until the match ends: the pile, my hand, theirs, and the milliseconds left.
  while (scanf("%1023s %1023s %1023s%*[^\n]", text[0], text[1], text[2]) == 3) {
    const Letters left = letters_in(text[0]), mine = letters_in(text[1]), theirs = letters_in(text[2]);
    const Letters first = left & -left, second = (left ^ first) & -(left ^ first);
    const int better = second && margin(second, left, mine, theirs) > margin(first, left, mine, theirs);
    // To debug, write to standard error: fprintf(stderr, "the pile is %s\n", text[0]);
    puts(pile[__builtin_ctzll(better ? second : first)]);
    fflush(stdout);  // Without the flush, it is never sent.
  }
  return 0;
}
