#include "engine/dealer/contest.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace letterpile {
namespace {

constexpr int shortest_word = 3;
constexpr int longest_word = 7;
/// With the usual number of words. A gentler one is easier to solve. A steeper one is no harder, and ties more pairs.
constexpr int usual_slope = 25;

int shortest_for(int letters) { return std::min(shortest_word, letters); }

int choose(int count, int chosen) {
  std::int64_t ways = 1;
  for (int step = 0; step < chosen; ++step) ways = ways * (count - step) / (step + 1);
  return static_cast<int>(ways);
}

/// What the first seat would win by, as measured between equal players: half of the slope for each letter and a little
/// for the first choice, and the words of its extra letter in an odd pile.
Score first_seat_lead(int letters, int words, int slope) {
  return slope * (letters + 5) / 2 + (letters % 2 == 0 ? 0 : 4 * words / (letters + 18));
}

/// The last letter in an even place also scores `lead`, since the second seat has it on offer first. A letter at the
/// top would do as well, but would settle the first moves, which are the hardest.
std::vector<Word> letter_words(const Pile& pile, int slope, Score lead) {
  const int letters = pile.size();
  std::vector<Word> words;
  words.reserve(static_cast<size_t>(letters));
  for (int place = 0; place < letters; ++place) {
    words.push_back({pile.letter(place), pile.letter(place), Score{slope} * (letters - place)});
  }
  words[static_cast<size_t>(letters - 1) / 2 * 2].score += lead;
  return words;
}

}  // namespace

int contest_word_room(int letters) {
  int sets = 0;
  for (int length = shortest_for(letters); length <= longest_word; ++length) sets += choose(letters, length);
  return (sets + 1) / 2;  // With half of the sets left free, drawing an unused one takes few tries.
}

int usual_contest_words(int letters) {
  return std::min(contest_words_per_letter * letters, contest_word_room(letters));
}

int contest_slope(int letters, int words) {
  if (words < 2 * letters) return 0;
  // What the words make of a letter varies as the root of their number.
  return static_cast<int>(std::lround(usual_slope * std::sqrt(1.0 * words / (contest_words_per_letter * letters))));
}

Deal contest_deal(int letters, int words, int slope, Random& random) {
  assert(words <= contest_word_room(letters) && (slope == 0 || words > letters));
  std::u32string order(contest_alphabet.begin(), contest_alphabet.begin() + letters);
  random.shuffle(order);
  Pile pile = Pile::make(std::move(order)).value();

  std::set<LetterSet> used;
  std::vector<Word> invented;
  if (slope != 0) invented = letter_words(pile, slope, first_seat_lead(letters, words, slope));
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
