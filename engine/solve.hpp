// Perfect play.
#pragma once

#include <vector>

#include "game/deal.hpp"

namespace letterpile {

struct Solution {
  /// The letters taken from the given position to the end. Ties go to the first letter on offer.
  std::vector<int> line;
  /// The final scores of that line.
  BySeat<Score> scores;
};

Solution solve(const Deal& deal, const Position& position);

}  // namespace letterpile
