#include "bot/smallest_mistake.hpp"

#include <algorithm>
#include <map>

#include "bot/short_search.hpp"
#include "engine/tree.hpp"
#include "game/random.hpp"

namespace letterpile::bot {
namespace {

constexpr int most_probe_faults = 3;
/// The traps of one size are chosen from this many deals.
constexpr int trap_candidates = 240;
/// Up to this size, which is easy to trace, there are twice as many traps, from five times as many deals.
constexpr int traceable_letters = 5;
/// A trap has up to this many letters in the hands already.
constexpr int most_held_letters = 2;
/// Words are taken away only from a position that is solved at once, and in this many tries at most.
constexpr int most_thinned_letters = 14;
constexpr size_t most_thinned_words = 200;
constexpr int most_thinning_tries = 40;

/// A question that is made to mislead.
using Trap = Question;

/// How many short searches prefer the worse letter. Deep ones count the most, since smaller traps catch the others.
int victims_of(const Trap& trap) {
  const Hint& values = trap.values;
  const int worse = values.best == values.first.letter ? values.second.letter : values.first.letter;
  int count = 0;
  for (int plies = 1; plies < std::popcount(trap.position.left()); ++plies) {
    for (const Outlook outlook : {Outlook::complete_words, Outlook::likely_words}) {
      const auto value = [&](int letter) { return look_ahead(*trap.deal, trap.position, letter, plies, outlook); };
      count += value(worse) > value(values.best) ? 1 << (2 * plies) : 0;
    }
  }
  return count;
}

/// The pile is in the order of the alphabet, and its first `held` letters are taken.
Trap draw_trap(int letters, int held, Random& random) {
  const int size = letters + held;
  const Pile pile =
      Pile::parse(std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZ").substr(0, static_cast<size_t>(size))).value();
  std::map<LetterSet, Score> scores;
  // With few words, a search that misses only the last letter is almost never misled.
  for (int count = random.between(2 * size, 3 * size); count > 0; --count) {
    LetterSet needs = letter_bit(random.between(held, size - 1));
    for (int more = random.between(0, 2); more > 0; --more) needs |= letter_bit(random.between(0, size - 1));
    scores[needs] = random.between(1, 9);
  }
  std::vector<Word> words;
  words.reserve(scores.size());
  for (const auto& [needs, score] : scores) words.push_back({pile.spell(needs), pile.spell(needs), score});
  Position position(pile);
  while (position.ply() < held) position = position.after(position.first_choice());
  return question_at({pile, Dictionary::make(std::move(words)).value()}, position);
}

/// Takes words away for as long as the trap still `works`: halves at first, and then single words until none can go.
Trap thinned(Trap trap, const std::function<bool(const Trap&)>& works) {
  const auto word_count = [&] { return std::ssize(trap.deal->dictionary().words()); };
  for (std::ptrdiff_t run = word_count() / 2; run > 0;) {
    const std::ptrdiff_t before = word_count();
    for (std::ptrdiff_t start = 0; start < word_count();) {
      const auto all = trap.deal->dictionary().words();
      std::vector<Word> rest(all.begin(), all.end());
      rest.erase(rest.begin() + start, rest.begin() + std::min(start + run, word_count()));
      const Trap thinner = question_at({trap.deal->pile(), Dictionary::make(std::move(rest)).value()}, trap.position);
      if (thinner.stake() > 0 && works(thinner)) {
        trap = thinner;
      } else {
        start += run;
      }
    }
    if (run > 1 || word_count() == before) run /= 2;
  }
  return trap;
}

/// For each number of held letters and each better letter, the traps that the most short searches fall into,
/// with as few words as will do.
std::vector<Trap> traps_of(int letters, bool only_puzzles) {
  Random random(static_cast<std::uint64_t>(letters));
  const int effort = letters <= traceable_letters ? 5 : 1;
  const int hand_sizes = only_puzzles ? 1 : most_held_letters + 1;
  // Those of the first seat come first, since a tree has its values from that side.
  std::map<std::tuple<Seat, int, int>, std::multimap<int, Trap, std::greater<>>> sorts;
  for (int count = 0; count < effort * trap_candidates; ++count) {
    const Trap trap = draw_trap(letters, count % hand_sizes, random);
    if (trap.stake() > 0)
      sorts[{trap.position.to_move(), trap.position.ply(), trap.values.best}].emplace(victims_of(trap), trap);
  }
  const int of_a_sort = (letters <= traceable_letters ? 6 : 3) / hand_sizes;
  std::vector<Trap> traps;
  for (const auto& [sort, ranked] : sorts) {
    std::multimap<std::pair<int, size_t>, Trap> thin_ones;
    for (const auto& [victims, full] : ranked) {
      if (std::cmp_equal(thin_ones.size(), effort * of_a_sort)) break;
      // A large trap need only catch the deepest search.
      const int wanted = effort > 1 ? victims : static_cast<int>(std::bit_floor(static_cast<unsigned>(victims)));
      const int best = full.values.best;
      const Trap thin =
          thinned(full, [&](const Trap& trap) { return trap.values.best == best && victims_of(trap) >= wanted; });
      thin_ones.emplace(std::pair(-victims, thin.deal->dictionary().size()), thin);
    }
    for (int taken = 0; const auto& [rank, trap] : thin_ones) {
      if (taken++ < of_a_sort) traps.push_back(trap);
    }
  }
  return traps;
}

}  // namespace

Result<Mistake> smallest_mistake(Mistake known, const AskProgram& ask, MistakeScope scope) {
  int faults = 0;
  std::optional<Error> failure;
  const auto goes_on = [&] { return !failure && faults < most_probe_faults; };
  // If the program errs there, that becomes the known mistake.
  const auto catches = [&](const Trap& trap) {
    if (!goes_on()) return false;
    const Result<Answer> answer = ask(trap);
    if (!answer) failure = answer.error();
    if (answer && !answer->letter) ++faults;
    if (!answer || !answer->letter || *answer->letter == trap.values.best) return false;
    known = {trap.deal, trap.position, trap.values, *answer->letter, answer->input};
    return true;
  };

  for (int letters = scope.least_letters; letters < known.letters() && letters <= most_tree_letters; ++letters) {
    if (!goes_on() || (scope.only_puzzles && letters % 2 != 0)) continue;
    for (const Trap& trap : traps_of(letters, scope.only_puzzles)) {
      if (catches(trap)) break;
    }
  }
  if (known.letters() <= most_thinned_letters && known.deal->dictionary().size() <= most_thinned_words) {
    int tries = 0;
    thinned(question_at(*known.deal, known.position),
            [&](const Trap& trap) { return tries++ < most_thinning_tries && catches(trap); });
  }
  return failure ? Result<Mistake>(fail(*failure)) : known;
}

}  // namespace letterpile::bot
