// What more search is worth on the ladder's default deal, and how much of such a game the engine plays perfectly.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>

#include "engine/analysis.hpp"
#include "engine/level.hpp"
#include "server/core/options.hpp"
#include "tests/bench/ladder/parts.hpp"

namespace letterpile::bench {
namespace {

constexpr std::uint64_t search_deals = 100;
/// Nodes for each move. The last is enough to solve the deal from its first move.
constexpr std::array<std::uint64_t, 5> node_budgets{300, 1'250, 5'000, 20'000, 1'000'000};

Deal default_ladder_deal(std::uint64_t seed) {
  return server::SeededDeal{server::LadderOptions().letters, seed}.make()->unpack();
}

/// The first seat's points.
double play_with_nodes(const Deal& deal, BySeat<std::uint64_t> nodes) {
  Position position = deal.start();
  while (!position.over()) {
    position = position.after(choose_letter(deal, position, Level::perfect, 0, {.nodes = nodes[position.to_move()]}));
  }
  const auto winner = leader(deal.scores(position));
  return !winner ? 0.5 : winner == Seat::first ? 1 : 0;
}

/// Whether each budget beats the one below it.
bool print_odds() {
  bool wins = true;
  fmt::print("{:>14}{:>10}{:>8}{:>9}\n", "nodes a move", "against", "games", "points");
  for (size_t index = 1; index < node_budgets.size(); ++index) {
    const std::uint64_t more = node_budgets.at(index);
    const std::uint64_t fewer = node_budgets.at(index - 1);
    double points = 0;
    for (std::uint64_t seed = 0; seed < search_deals; ++seed) {
      const Deal deal = default_ladder_deal(seed);
      points += play_with_nodes(deal, {more, fewer}) + 1 - play_with_nodes(deal, {fewer, more});
    }
    fmt::print("{:>14}{:>10}{:>8}{:>8.1f}%\n", more, fewer, 2 * search_deals, 50 * points / search_deals);
    wins &= points > search_deals;
  }
  return wins;
}

/// The moves of a game in which the engine has both seats. It raises `most_used` to the most time that a seat took.
std::vector<int> play_on_the_clock(const Deal& deal, const TimeControl& control, Millis& most_used) {
  BySeat<Millis> left{control.base, control.base};
  BySeat<Millis> used;
  std::vector<int> moves;
  for (Position position = deal.start(); !position.over(); position = position.after(moves.back())) {
    const Seat seat = position.to_move();
    const Budget budget{.time = time_for_move(position, left[seat], control.increment)};
    const std::clock_t start = std::clock();
    moves.push_back(choose_letter(deal, position, Level::perfect, 0, budget));
    const Millis spent((std::clock() - start) * 1000 / CLOCKS_PER_SEC);
    left[seat] += control.increment - spent;
    most_used = std::max(most_used, used[seat] += spent);
  }
  return moves;
}

void print_perfection() {
  constexpr std::uint64_t games = 30;
  fmt::print("\n{:>14}{:>10}{:>16}{:>15}{:>22}\n", "clock", "moves", "gave nothing", "perfect games",
             "most ms for a seat");
  for (const TimeControl& control : {server::LadderOptions().clock, TimeControl{Millis(200), Millis(5)}}) {
    size_t moves = 0;
    size_t mistakes = 0;
    int perfect = 0;
    Millis most_used{0};
    for (std::uint64_t seed = 0; seed < games; ++seed) {
      const Deal deal = default_ladder_deal(seed);
      const Analysis review = analyse(deal, play_on_the_clock(deal, control, most_used), {});
      const auto wrong = std::ranges::count_if(review.plies, [](const PlyAnalysis& ply) { return ply.given_away > 0; });
      moves += review.plies.size();
      mistakes += static_cast<size_t>(wrong);
      perfect += wrong == 0 ? 1 : 0;
    }
    fmt::print("{:>14}{:>10}{:>16}{:>15}{:>22}\n",
               fmt::format("{}+{} ms", control.base.count(), control.increment.count()), moves, moves - mistakes,
               fmt::format("{} of {}", perfect, games), most_used.count());
  }
}

}  // namespace

bool bench_search() {
  const bool wins = print_odds();
  print_perfection();
  return wins;
}

}  // namespace letterpile::bench
