// How hard the ladder's default deal is: how long it takes to solve, how fair it is, and what more search is worth.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <functional>
#include <memory>

#include "engine/level.hpp"
#include "engine/solve.hpp"
#include "server/core/options.hpp"
#include "server/model/seeded_deal.hpp"
#include "tests/bench/ladder/parts.hpp"
#include "tests/bench/ladder/plain_search.hpp"

namespace letterpile::bench {
namespace {

/// Gives a letter, and should take no longer than it is told.
using Chooser = std::function<int(const Position&, Millis)>;
/// Makes the chooser for one game.
using Entrant = std::function<Chooser(const Deal&, std::uint64_t seed)>;

/// The deal was tuned on lower seeds.
Deal default_ladder_deal(std::uint64_t number) {
  constexpr std::uint64_t first_seed = 100'000;
  return server::SeededDeal::usual(server::LadderOptions().letters, first_seed + number).make()->unpack();
}

double cpu_seconds_since(std::clock_t start) { return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC; }

Entrant engine_with(Level level, std::uint64_t nodes) {
  return [=](const Deal& deal, std::uint64_t seed) {
    return
        [=](const Position& position, Millis) { return choose_letter(deal, position, level, seed, {.nodes = nodes}); };
  };
}

/// The engine's own limit on time is by the wall, so it gets the nodes that this machine searches in its time.
Entrant engine_on_the_clock() {
  const Deal sample = default_ladder_deal(0);
  const std::clock_t start = std::clock();
  const std::uint64_t searched = solve(sample, sample.start(), {.nodes = 1'000'000}).nodes;
  const auto each_ms = static_cast<std::uint64_t>(static_cast<double>(searched) / cpu_seconds_since(start) / 1000);
  fmt::print("the engine searches {} nodes in a millisecond\n", each_ms);
  return [=](const Deal& deal, std::uint64_t seed) {
    return [=](const Position& position, Millis time) {
      const Budget budget{.nodes = each_ms * static_cast<std::uint64_t>(time.count())};
      return choose_letter(deal, position, Level::perfect, seed, budget);
    };
  };
}

Chooser plain_chooser(const Deal& deal, std::uint64_t /*seed*/) {
  return std::bind_front(&PlainSearch::choose, std::make_shared<PlainSearch>(deal));
}

Chooser top_chooser(const Deal& /*deal*/, std::uint64_t /*seed*/) {
  return [](const Position& position, Millis) { return position.first_choice(); };
}

/// The first seat's margin, on the ladder's clock.
Score margin_of_game(const Deal& deal, const Entrant& first, const Entrant& second, std::uint64_t seed) {
  const TimeControl clock = server::LadderOptions().clock;
  const BySeat<Chooser> choosers{first(deal, seed), second(deal, seed)};
  BySeat<Millis> left{clock.base, clock.base};
  Position position = deal.start();
  while (!position.over()) {
    const Seat seat = position.to_move();
    const std::clock_t start = std::clock();
    position = position.after(choosers[seat](position, time_for_move(position, left[seat], clock.increment)));
    left[seat] += clock.increment - Millis(std::lround(1000 * cpu_seconds_since(start)));
  }
  const auto [own, theirs] = deal.scores(position);
  return own - theirs;
}

struct MarginTally {
  int won = 0;
  int tied = 0;
  int lost = 0;

  void add(Score margin) { ++(margin > 0 ? won : margin == 0 ? tied : lost); }
  int count() const { return won + tied + lost; }
  double share() const { return (won + tied / 2.0) / count(); }

  /// With the half-width of the share's 95% interval.
  void print(std::string_view title) const {
    const double variance = (won + tied / 4.0) / count() - share() * share();
    fmt::print("{:<44} won {:4}, tied {:3}, lost {:3}: {:5.1f}% ± {:.1f}\n", title, won, tied, lost, 100 * share(),
               196 * std::sqrt(variance / count()));
    std::fflush(stdout);
  }
};

/// A pair goes to the entrant whose margins on the deal, from both seats, add up to more.
MarginTally tally_pairs(std::string_view title, const Entrant& one, const Entrant& another, std::uint64_t pairs) {
  MarginTally tally;
  for (std::uint64_t number = 0; number < pairs; ++number) {
    const Deal deal = default_ladder_deal(number);
    tally.add(margin_of_game(deal, one, another, number) - margin_of_game(deal, another, one, number));
  }
  tally.print(title);
  return tally;
}

bool is_fair(std::string_view condition, const Entrant& equal, std::uint64_t games) {
  MarginTally first_seat;
  for (std::uint64_t number = 0; number < games; ++number) {
    first_seat.add(margin_of_game(default_ladder_deal(number), equal, equal, number));
  }
  first_seat.print(fmt::format("the first seat's games, {}", condition));
  return std::abs(first_seat.share() - 0.5) <= 0.05;
}

}  // namespace

bool bench_solving() {
  constexpr size_t hash_mb = 256;
  constexpr double wanted_seconds = 20;
  std::array<double, 9> seconds{};
  for (size_t number = 0; number < seconds.size(); ++number) {
    const Deal deal = default_ladder_deal(number);
    const std::clock_t start = std::clock();
    solve(deal, deal.start(), {.hash_mb = hash_mb});
    seconds.at(number) = cpu_seconds_since(start);
  }
  std::ranges::sort(seconds);
  const double median = seconds[seconds.size() / 2];
  fmt::print("{} deals solved on one thread: median {:.1f} s, from {:.1f} to {:.1f}\n", seconds.size(), median,
             seconds.front(), seconds.back());
  return median > wanted_seconds;
}

bool bench_seats() {
  constexpr std::uint64_t pairs = 200;
  bool met = is_fair("at 5,000 nodes each", engine_with(Level::perfect, 5'000), 1'000);
  met &= is_fair("on the clock", engine_on_the_clock(), 400);
  for (const Level level : all_levels) {
    const std::string title = fmt::format("pairs of {} against the top letter", level_name(level));
    met &= tally_pairs(title, engine_with(level, 1), top_chooser, pairs).share() > 0.5 || level <= Level::easy;
  }
  return met;
}

bool bench_search() {
  /// The last is what the ladder's clock buys for a first move.
  constexpr std::array<std::uint64_t, 5> budgets{2'000, 8'000, 32'000, 128'000, 512'000};
  constexpr std::uint64_t pairs = 100;
  bool met = true;
  for (size_t step = 1; step < budgets.size(); ++step) {
    const std::uint64_t more = budgets.at(step);
    const std::uint64_t fewer = budgets.at(step - 1);
    const std::string title = fmt::format("pairs of {} nodes a move against {}", more, fewer);
    met &=
        tally_pairs(title, engine_with(Level::perfect, more), engine_with(Level::perfect, fewer), pairs).share() >= 0.6;
  }
  return met;
}

bool bench_plain() {
  constexpr int pairs = 30;
  return tally_pairs("pairs against a plain alpha-beta", engine_on_the_clock(), plain_chooser, pairs).tied < pairs / 10;
}

}  // namespace letterpile::bench
