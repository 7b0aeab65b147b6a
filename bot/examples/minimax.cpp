// A Letterpile bot that looks twelve letters ahead, which is perfect play on the usual deal.
//
//     c++ -std=c++17 -O2 minimax.cpp -o minimax
//     letterpile bot --check --exec ./minimax
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

namespace {

using Letters = std::uint64_t;  // Bit i stands for the i-th letter of the pile.
using Score = std::int64_t;

constexpr int depth = 12;

struct Word {
  Letters needs;
  Score score;
};

std::vector<std::string> pile;  // A letter may be several bytes of UTF-8.
std::vector<Word> words;

Letters letters_in(const std::string& text) {
  Letters set = 0;
  for (size_t place = 0; place < pile.size(); ++place) {
    if (text.find(pile[place]) != std::string::npos) set |= Letters{1} << place;
  }
  return set;
}

Letters top(Letters left) { return left & (~left + 1); }

Score score_of(Letters hand) {
  Score total = 0;
  for (const Word& word : words) total += (word.needs & ~hand) == 0 ? word.score : 0;
  return total;
}

// The mover's margin after taking `letter`, if both sides then play their best.
Score value_of(Letters letter, Letters left, Letters mine, Letters theirs, int plies) {
  left ^= letter;
  mine |= letter;
  if (left == 0 || plies == 1) return score_of(mine) - score_of(theirs);
  Score reply = value_of(top(left), left, theirs, mine, plies - 1);
  if (const Letters second = top(left ^ top(left))) {
    reply = std::max(reply, value_of(second, left, theirs, mine, plies - 1));
  }
  return -reply;
}

}  // namespace

int main() {
  size_t letter_count = 0;
  size_t word_count = 0;
  std::cin >> letter_count >> word_count;
  pile.resize(letter_count);
  for (std::string& letter : pile) std::cin >> letter;
  words.resize(word_count);
  for (Word& word : words) {
    std::string letters;
    std::cin >> letters >> word.score;
    word.needs = letters_in(letters);
  }

  // One line for each turn, until the match ends. Whatever follows the hands is skipped.
  for (std::string left, mine, theirs, rest; std::cin >> left >> mine >> theirs && std::getline(std::cin, rest);) {
    const auto value = [&](Letters letter) {
      return value_of(letter, letters_in(left), letters_in(mine), letters_in(theirs), depth);
    };
    const Letters first = top(letters_in(left));
    const Letters second = top(letters_in(left) ^ first);
    const Letters choice = second != 0 && value(second) > value(first) ? second : first;
    size_t place = 0;
    while (Letters{1} << place != choice) ++place;
    std::cout << pile[place] << '\n' << std::flush;  // Without the flush, it is never sent.
  }
}
