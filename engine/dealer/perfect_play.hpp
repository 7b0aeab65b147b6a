// Perfect play for the dealer, which asks about many positions of one deal and then changes a word or two.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/search/kernels.hpp"

namespace letterpile {

/// For a short pile with small scores it keeps the value of every position, and scores only the words that have
/// changed.
class PerfectPlay {
 public:
  void set_deal(int letters, std::span<const Entry> words);

  /// The letters that are taken from `position` on. Ties go to the top letter.
  std::vector<int> line(const Position& position) const;
  /// The final margin of the first seat.
  Score margin(const Position& position) const;

 private:
  using Lane = std::int16_t;

  int letters_ = 0;
  std::vector<Entry> words_;
  std::vector<engine::Pattern<Lane>> changes_;  ///< Kept for its memory.
  std::optional<engine::Lanes<Lane>> lanes_;
  Lane* levels_ = nullptr;  ///< As `Kernels::back_up` has them. Null if the values are not kept.
};

}  // namespace letterpile
