#include "engine/dealer/selection.hpp"

#include <algorithm>

namespace letterpile {
namespace {

constexpr size_t words_per_prize = 8;
constexpr size_t most_spares_compared = 200;

/// A stable sort. GCC 12's own calls a deprecated function, which Clang reports.
template <typename Key>
void sort_keeping_order(std::vector<Entry>& entries, Key key) {
  std::vector<std::pair<std::invoke_result_t<Key, Entry>, size_t>> order;
  order.reserve(entries.size());
  for (const Entry& entry : entries) order.emplace_back(key(entry), order.size());
  std::ranges::sort(order);
  const std::vector<Entry> before = entries;
  for (size_t place = 0; place < order.size(); ++place) entries[place] = before[order[place].second];
}

}  // namespace

Selection::Tier Selection::tier_of(const Entry& entry) {
  const int letters = std::popcount(entry.needs);
  return letters == 1 ? leftover : letters <= 3 ? core : letters == 4 ? prize : long_word;
}

Selection::Selection(std::vector<Entry> spelled, size_t count, Random& random) {
  // After the shuffle, the first word of each set of letters is a random one, and it stands for the set.
  random.shuffle(spelled);
  sort_keeping_order(spelled, [](const Entry& entry) { return entry.needs; });
  LetterSet previous = 0;
  for (const Entry& entry : spelled) {
    spare_[entry.needs == previous ? leftover : tier_of(entry)].push_back(entry);
    previous = entry.needs;
  }
  for (auto& tier : spare_) random.shuffle(tier);
  // Words are taken from the back, so there go those with the fewest letters.
  sort_keeping_order(spare_[long_word], [](const Entry& entry) { return -std::popcount(entry.needs); });

  take(prize, count / words_per_prize);
  for (const Tier tier : {core, prize, long_word}) take(tier, count);
  take(leftover, count);
}

void Selection::take(Tier tier, size_t up_to) {
  for (auto& spare = spare_[tier]; chosen_.size() < up_to && !spare.empty(); spare.pop_back()) {
    chosen_.push_back(spare.back());
  }
}

bool Selection::swap_one(Random& random) {
  // Like for like, which keeps the mix of lengths.
  const auto has_spare = [&](const Entry& entry) { return !spare_[tier_of(entry)].empty(); };
  if (std::ranges::none_of(chosen_, has_spare)) return false;
  do {
    last_place_ = random.below(chosen_.size());
  } while (!has_spare(chosen_[last_place_]));
  last_spare_ = random.below(spare_[tier_of(chosen_[last_place_])].size());
  exchange();
  return true;
}

bool Selection::swap_to_level(const BySeat<LetterSet>& hands, Random& random) {
  const auto lead = [&](const Entry& entry) {
    return entry.made_by(hands.first) ? entry.score : entry.made_by(hands.second) ? -entry.score : 0;
  };
  Score total = 0;
  for (const Entry& entry : chosen_) total += lead(entry);
  std::vector<std::pair<size_t, size_t>> exchanges;
  for (size_t place = 0; place < chosen_.size(); ++place) {
    const std::vector<Entry>& spare = spare_[tier_of(chosen_[place])];
    const Score wanted = lead(chosen_[place]) - total;
    for (size_t index = 0; index < std::min(spare.size(), most_spares_compared); ++index) {
      if (lead(spare[index]) == wanted) exchanges.emplace_back(place, index);
    }
  }
  if (exchanges.empty()) return false;
  std::tie(last_place_, last_spare_) = random.pick(exchanges);
  exchange();
  return true;
}

void Selection::exchange() { std::swap(chosen_[last_place_], spare_[tier_of(chosen_[last_place_])][last_spare_]); }

}  // namespace letterpile
