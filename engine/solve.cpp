#include "engine/solve.hpp"

#include <algorithm>

namespace letterpile {
namespace {

/// The final margin of the seat to move, clamped to the window.
Score search(const Deal& deal, const Position& position, Score alpha, Score beta) {
  const Seat seat = position.to_move();
  if (position.over()) return deal.score(position.hand(seat)) - deal.score(position.hand(other(seat)));
  alpha = std::max(alpha, -search(deal, position.after(position.first_choice()), -beta, -alpha));
  if (alpha >= beta || position.first_choice() == position.second_choice()) return alpha;
  return std::max(alpha, -search(deal, position.after(position.second_choice()), -beta, -alpha));
}

}  // namespace

Solution solve(const Deal& deal, const Position& position) {
  Solution solution;
  Position now = position;
  while (!now.over()) {
    const auto value = [&](int letter) { return -search(deal, now.after(letter), -score_limit, score_limit); };
    const bool second = value(now.second_choice()) > value(now.first_choice());
    solution.line.push_back(second ? now.second_choice() : now.first_choice());
    now = now.after(solution.line.back());
  }
  solution.scores = deal.scores(now);
  return solution;
}

}  // namespace letterpile
