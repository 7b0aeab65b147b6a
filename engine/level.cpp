#include "engine/level.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "engine/search/deepen.hpp"
#include "game/random.hpp"

namespace letterpile {
namespace {

using namespace engine;
using std::chrono::milliseconds;

/// How a level falls short.
struct Sight {
  int depth;               ///< How many letters ahead it plans.
  int overlooked_percent;  ///< The chance that it overlooks a word of three letters; higher for longer words.
  int slope_percent;       ///< The chance, at each move, that it heeds the letters' own scores where all have one.
};

Sight sight_of(Level level) {
  if (level == Level::easy) return {2, 85, 60};
  if (level == Level::medium) return {4, 55, 100};
  return {6, 25, 100};
}

/// Depends on the word and not on the position, so that a word stays overlooked for the whole match.
bool overlooks(const Entry& entry, const Sight& sight, std::uint64_t seed) {
  constexpr int longest_counted = 5;
  const int length = std::min(std::popcount(entry.needs), longest_counted);
  return Random(Random(seed).next() ^ entry.needs).chance(sight.overlooked_percent * (length + 3) / 6);
}

/// The words that a level plans with. Where every letter is a word, it sees all of those or none: to miss one would be
/// to take a dear letter for a worthless one, which is worse than not looking.
std::vector<Entry> words_seen(const Deal& deal, const Sight& sight, std::uint64_t seed, Random& coin) {
  LetterSet scoring_alone = 0;
  for (const Entry& entry : deal.entries()) scoring_alone |= std::has_single_bit(entry.needs) ? entry.needs : 0;
  const bool sloped = scoring_alone == deal.pile().all();
  const bool heeds_slope = coin.chance(sight.slope_percent);
  std::vector<Entry> seen(deal.entries().begin(), deal.entries().end());
  std::erase_if(seen, [&](const Entry& entry) {
    return sloped && std::has_single_bit(entry.needs) ? !heeds_slope : overlooks(entry, sight, seed);
  });
  return seen;
}

}  // namespace

std::string_view level_name(Level level) {
  constexpr std::array<std::string_view, all_levels.size()> names{"random", "easy", "medium", "hard", "perfect"};
  return names.at(static_cast<size_t>(level));
}

Result<Level> parse_level(std::string_view name) {
  for (const Level level : all_levels) {
    if (fold_case(name) == level_name(level)) return level;
  }
  return fail("{} is not a level; choose random, easy, medium, hard or perfect", quote(name));
}

int choose_letter(const Deal& deal, const Position& position, Level level, std::uint64_t seed, const Budget& budget) {
  assert(!position.over());
  const int first = position.first_choice();
  const int second = position.second_choice();
  if (first == second) return first;
  Random coin(Random(seed).next() + static_cast<std::uint64_t>(position.ply()));
  const int by_chance = coin.chance(50) ? first : second;
  if (level == Level::random) return by_chance;

  Meter meter(budget);
  if (level == Level::perfect) {
    const Estimate estimate = deepen(subgame_of(deal.entries(), position), Ask::move, meter);
    return estimate.answer.best.moves[0] == Take::first ? first : second;
  }
  const Sight sight = sight_of(level);
  const Answer answer = glance(subgame_of(words_seen(deal, sight, seed, coin), position), sight.depth, meter).answer;
  if (answer.best.value == answer.other.value) return by_chance;
  return answer.best.moves[0] == Take::first ? first : second;
}

milliseconds time_for_move(const Position& position, std::optional<milliseconds> left, milliseconds increment) {
  constexpr milliseconds untimed{2000};
  constexpr milliseconds longest{30000};
  /// Kept for each move still to be made: the network, the server's commit and a busy machine are on the clock too.
  constexpr milliseconds lag{50};
  /// Once about this many letters are left a move takes little time, so the time is spread over the moves before that.
  constexpr int easy_letters = 54;
  constexpr int fewest_parts = 4;
  if (!left) return untimed;

  const int letters = std::popcount(position.left());
  const int moves = (letters + 1) / 2;
  const milliseconds lag_to_come = lag + std::max(lag - increment, milliseconds(0)) * moves;
  // On a clock too short for that reserve, a small part of it still buys perfect play on a short pile.
  const milliseconds spare = std::max({*left - lag_to_come, *left / 16, milliseconds(0)});
  const int parts = fewest_parts + std::max(letters - easy_letters, 0) / 2;
  return std::min({spare / parts + increment * 3 / 4, spare / 2, longest});
}

}  // namespace letterpile
