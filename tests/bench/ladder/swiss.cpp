// How many of the best ten a Swiss final of the usual length finds among simulated entries.
#include "server/tournaments/swiss.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "server/ladder/finals.hpp"
#include "server/ratings/statistics.hpp"
#include "tests/bench/ladder/chance.hpp"
#include "tests/bench/ladder/parts.hpp"

namespace letterpile::bench {
namespace {

using namespace server;

constexpr EntryId field_size = 120;
constexpr int swiss_fields = 100;
constexpr size_t best = 10;
constexpr double target_found = 8;

/// The entries are numbered from the strongest.
size_t best_found(std::uint64_t seed, double deviation, std::uint32_t rounds) {
  Random random(seed);
  std::vector<double> truth(field_size);
  std::ranges::generate(truth, [&] { return deviation * normal(random); });
  std::ranges::sort(truth, std::greater());
  std::vector<SwissPlayer> players;
  players.reserve(field_size);
  for (EntryId entry = 0; entry < field_size; ++entry) players.push_back({entry});
  for (std::uint32_t round = 0; round < rounds; ++round) {
    for (const auto [one, another] : pair_swiss(players, random.next())) {
      players[one].met.push_back(another);
      players[another].met.push_back(one);
      for (std::uint32_t pair = 0; pair < default_final_pairs; ++pair) {
        ++players[uniform(random) < expected_share(truth[one] - truth[another]) ? one : another].points;
      }
    }
  }
  const auto merit = [&](EntryId entry) {
    double buchholz = 0;
    for (const EntryId opponent : players[entry].met) buchholz += players[opponent].points;
    return std::tuple(players[entry].points, buchholz, entry);  // A full tie goes to the weaker.
  };
  std::vector<EntryId> order(field_size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), merit);
  return static_cast<size_t>(
      std::count_if(order.begin(), order.begin() + best, [](EntryId entry) { return entry < best; }));
}

}  // namespace

bool bench_swiss() {
  const std::uint32_t rounds = usual_final_rounds(field_size);
  const double share = 1.0 * rounds / (field_size - 1);
  fmt::print(
      "a Swiss final of {} simulated entries has {} rounds, {:.3f} of a round robin's games (target: at most 1/6)\n",
      field_size, rounds, share);
  bool met = 6 * share <= 1;
  for (const double deviation : {200, 400}) {
    double found = 0;
    for (int seed = 0; seed < swiss_fields; ++seed) found += static_cast<double>(best_found(seed, deviation, rounds));
    found /= swiss_fields;
    fmt::print("with a deviation of {} Elo, it finds {:.2f} of the best {} (target: at least {})\n", deviation, found,
               best, target_found);
    met &= found >= target_found;
  }
  return met;
}

}  // namespace letterpile::bench
