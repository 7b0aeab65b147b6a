// A Letterpile bot to start from: it takes the letter that does the most for the words that it can still make.
//
//     letterpile bot --check --sandbox greedy.cpp
#include <bitset>
#include <cmath>
#include <iostream>
#include <string>
#include <vector>

namespace {

using Letters = std::bitset<64>;  // Bit i stands for the i-th letter of the pile.

struct Word {
  Letters needs;
  double score = 0;
};

std::vector<std::string> pile;  // A letter may be several bytes of UTF-8.
std::vector<Word> words;

Letters letters_in(const std::string& text) {
  Letters set;
  for (size_t place = 0; place < pile.size(); ++place) set[place] = text.find(pile[place]) != std::string::npos;
  return set;
}

// What a hand may come to: each word's score, halved for every letter that it still lacks.
double promise(Letters hand, Letters left) {
  double total = 0;
  for (const Word& word : words) {
    const Letters lacks = word.needs & ~hand;
    if ((lacks & ~left).none()) total += std::ldexp(word.score, -static_cast<int>(lacks.count()));
  }
  return total;
}

}  // namespace

int main() {
  // The deal: "N Q", the pile, then Q lines of "WORD score".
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

  // One line for each turn, until the match ends: the pile, my hand, theirs, and the milliseconds left.
  for (std::string left, mine, theirs, rest; std::cin >> left >> mine >> theirs && std::getline(std::cin, rest);) {
    const auto margin = [&](size_t place) {
      const Letters after = letters_in(left).reset(place);
      return promise(letters_in(mine).set(place), after) - promise(letters_in(theirs), after);
    };
    std::vector<size_t> offer;
    for (size_t place = 0; place < pile.size() && offer.size() < 2; ++place) {
      if (left.find(pile[place]) != std::string::npos) offer.push_back(place);
    }
    const size_t choice = margin(offer.back()) > margin(offer.front()) ? offer.back() : offer.front();
    // To debug, write to standard error: std::cerr << "the pile is " << left << '\n';
    std::cout << pile[choice] << '\n' << std::flush;  // Without the flush, it is never sent.
  }
}
