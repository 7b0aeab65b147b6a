// Perfect play. Like the rest of the engine, it keeps no state and may be called from any number of threads.
#pragma once

#include <functional>
#include <vector>

#include "engine/budget.hpp"
#include "game/deal.hpp"

namespace letterpile {

struct Solution {
  /// The letters taken from the given position to the end. Ties go to the first letter on offer.
  std::vector<int> line;
  /// The final scores of that line.
  BySeat<Score> scores;
  /// False if the budget ran out: the line is then good play, not proven best.
  bool exact = true;
  /// How many letters ahead the first move was chosen by.
  int depth = 0;
  std::uint64_t nodes = 0;
};

/// How a long solve stands.
struct Progress {
  int depth = 0;    ///< The deepest look finished, in letters.
  int letter = 0;   ///< Its best letter.
  Score value = 0;  ///< Its estimate of the final margin of the seat to move.
  std::uint64_t nodes = 0;
};

/// Exact, however long that takes.
Solution solve(const Deal& deal, const Position& position);

/// `report` is called about ten times a second, on the caller's thread.
Solution solve(const Deal& deal, const Position& position, const Budget& budget,
               const std::function<void(const Progress&)>& report = {});

}  // namespace letterpile
