// The engine's slow twin: every line of play, and nothing clever.
#pragma once

#include <algorithm>
#include <vector>

#include "game/deal.hpp"

namespace letterpile::test {

/// The final margin of the seat to move if it takes `letter` and both then play perfectly.
inline Score exhaustive_value(const Deal& deal, const Position& position, int letter) {
  const Seat seat = position.to_move();
  const Position next = position.after(letter);
  if (next.over()) return deal.score(next.hand(seat)) - deal.score(next.hand(other(seat)));
  const Score first = exhaustive_value(deal, next, next.first_choice());
  if (next.first_choice() == next.second_choice()) return -first;
  return -std::max(first, exhaustive_value(deal, next, next.second_choice()));
}

/// The letters of perfect play, with ties going to the first letter.
inline std::vector<int> exhaustive_line(const Deal& deal, Position position) {
  std::vector<int> line;
  for (; !position.over(); position = position.after(line.back())) {
    const int first = position.first_choice();
    const int second = position.second_choice();
    line.push_back(exhaustive_value(deal, position, second) > exhaustive_value(deal, position, first) ? second : first);
  }
  return line;
}

}  // namespace letterpile::test
