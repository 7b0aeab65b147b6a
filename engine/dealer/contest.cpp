#include "engine/dealer/contest.hpp"

#include <algorithm>
#include <set>

namespace letterpile {
namespace {

constexpr int shortest_word = 2;
constexpr int longest_word = 5;

int choose(int count, int chosen) {
  int ways = 1;
  for (int step = 0; step < chosen; ++step) ways = ways * (count - step) / (step + 1);
  return ways;
}

}  // namespace

int contest_word_room(int letters) {
  int sets = 0;
  for (int length = shortest_word; length <= longest_word; ++length) sets += choose(letters, length);
  return (sets + 1) / 2;  // With half of the sets left free, drawing an unused one takes few tries.
}

Deal contest_deal(int letters, int words, Random& random) {
  assert(words <= contest_word_room(letters));
  std::u32string order(contest_alphabet.begin(), contest_alphabet.begin() + letters);
  random.shuffle(order);
  Pile pile = Pile::make(std::move(order)).value();

  std::set<LetterSet> used;
  std::vector<Word> invented;
  while (std::ssize(invented) < words) {
    const int length = random.between(shortest_word, std::min(longest_word, letters));
    LetterSet needs = 0;
    while (std::popcount(needs) < length) needs |= letter_bit(random.between(0, letters - 1));
    if (!used.insert(needs).second) continue;
    // Each further letter halves the chance of making a word, so it doubles the score: all lengths matter alike.
    const int least = 1 << length;
    const std::string spelling = pile.spell(needs);
    invented.push_back({spelling, spelling, random.between(least, 2 * least - 1)});
  }
  return {std::move(pile), Dictionary::make(std::move(invented)).value()};
}

}  // namespace letterpile
