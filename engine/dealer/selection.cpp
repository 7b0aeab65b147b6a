#include "engine/dealer/selection.hpp"

#include <algorithm>
#include <numeric>

namespace letterpile {
namespace {

constexpr size_t words_per_prize = 8;
constexpr size_t most_spares_compared = 200;

/// A radix sort, which keeps the order of equals.
template <typename Key>
void sort_keeping_order(std::vector<Entry>& entries, Key key) {
  constexpr int digit_bits = 6;
  constexpr size_t digits = size_t{1} << digit_bits;
  std::uint64_t all = 0;
  for (const Entry& entry : entries) all |= key(entry);
  std::vector<Entry> sorted(entries.size());
  for (int shift = 0; shift < static_cast<int>(std::bit_width(all)); shift += digit_bits) {
    std::array<size_t, digits + 1> starts{};
    for (const Entry& entry : entries) ++starts[(key(entry) >> shift) % digits + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const Entry& entry : entries) sorted[starts[(key(entry) >> shift) % digits]++] = entry;
    entries.swap(sorted);
  }
}

}  // namespace

size_t count_letter_sets(std::vector<Entry> words) {
  sort_keeping_order(words, [](const Entry& entry) { return entry.needs; });
  size_t count = 0;
  for (LetterSet previous = 0; const Entry& word : words)
    count += static_cast<size_t>(std::exchange(previous, word.needs) != word.needs);
  return count;
}

Selection::Tier Selection::tier_of(const Entry& entry) {
  static constexpr std::array by_letters{leftover, core, core, prize, long_word};
  return by_letters[std::min(static_cast<size_t>(std::popcount(entry.needs)), by_letters.size()) - 1];
}

Selection::Selection(std::vector<Entry> spelled, size_t count, Random& random) {
  // After the shuffle, the first word of each set of letters is a random one, and it stands for the set.
  random.shuffle(spelled);
  sort_keeping_order(spelled, [](const Entry& entry) { return entry.needs; });
  for (auto& tier : spare_) tier.reserve(spelled.size());
  LetterSet previous = 0;
  for (const Entry& entry : spelled) {
    const Tier tier = tier_of(entry);
    spare_[entry.needs == previous ? leftover : tier].push_back(entry);
    previous = entry.needs;
  }
  for (auto& tier : spare_) random.shuffle(tier);
  // Words are taken from the back, so there go those with the fewest letters.
  sort_keeping_order(spare_[long_word],
                     [](const Entry& entry) { return static_cast<std::uint64_t>(std::popcount(~entry.needs)); });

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
  Score total = 0;
  for (const Entry& entry : chosen_) total += lead_from(entry, hands);
  std::vector<std::pair<size_t, size_t>> exchanges;
  exchanges.reserve(most_spares_compared);
  std::array<std::vector<Score>, tier_count> leads;
  for (size_t place = 0; place < chosen_.size(); ++place) {
    const Tier tier = tier_of(chosen_[place]);
    if (leads[tier].empty()) {
      leads[tier].resize(std::min(spare_[tier].size(), most_spares_compared));
      for (size_t index = 0; index < leads[tier].size(); ++index)
        leads[tier][index] = lead_from(spare_[tier][index], hands);
    }
    const Score wanted = lead_from(chosen_[place], hands) - total;
    for (size_t index = 0; index < leads[tier].size(); ++index) {
      if (leads[tier][index] == wanted) exchanges.emplace_back(place, index);
    }
  }
  if (exchanges.empty()) return false;
  std::tie(last_place_, last_spare_) = random.pick(exchanges);
  exchange();
  return true;
}

void Selection::exchange() { std::swap(chosen_[last_place_], spare_[tier_of(chosen_[last_place_])][last_spare_]); }

}  // namespace letterpile
