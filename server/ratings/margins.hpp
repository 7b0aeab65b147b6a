// Strengths from the margins of pairs of games, which tell more than who won them. A rating still says how often one
// contender wins a pair against another.
#pragma once

#include "server/ratings/bradley_terry.hpp"

namespace letterpile::server {

/// The margin of a pair that the opponent lost by a fault. No margin counts for more.
inline constexpr std::int32_t margin_of_a_fault = INT32_MAX;

struct PairMargin {
  std::uint32_t one = 0;
  std::uint32_t another = 0;
  std::int32_t margin = 0;  ///< The sum of the margins of `one` in both games.
  /// For two who could agree on a result. Only its sign then counts.
  bool related = false;
};

/// One for each contender.
std::vector<Strength> fit_margins(std::span<const Contender> contenders, std::span<const PairMargin> pairs);

}  // namespace letterpile::server
