#include "engine/dealer/contest.hpp"

#include <algorithm>
#include <set>

namespace letterpile {
namespace {

constexpr int shortest_word = 3;
constexpr int longest_word = 7;

int shortest_for(int letters) { return std::min(shortest_word, letters); }

int choose(int count, int chosen) {
  std::int64_t ways = 1;
  for (int step = 0; step < chosen; ++step) ways = ways * (count - step) / (step + 1);
  return static_cast<int>(ways);
}

}  // namespace

int contest_word_room(int letters) {
  int sets = 0;
  for (int length = shortest_for(letters); length <= longest_word; ++length) sets += choose(letters, length);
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
    const int length = random.between(shortest_for(letters), std::min(longest_word, letters));
    LetterSet needs = 0;
    while (std::popcount(needs) < length) needs |= letter_bit(random.between(0, letters - 1));
    if (!used.insert(needs).second) continue;
    // Each further letter halves the chance of making a word, so it doubles the score: all lengths matter alike.
    const int least = 2 << (length - shortest_for(letters));
    const std::string spelling = pile.spell(needs);
    invented.push_back({spelling, spelling, random.between(least, 2 * least - 1)});
  }
  return {std::move(pile), Dictionary::make(std::move(invented)).value()};
}

}  // namespace letterpile
