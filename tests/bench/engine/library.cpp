// The parts that call the engine directly.
#include <algorithm>
#include <ctime>
#include <stdexcept>
#include <thread>

#include "engine/dealer/dealer.hpp"
#include "engine/search/kernels.hpp"
#include "engine/solve.hpp"
#include "tests/bench/engine/bench.hpp"
#include "tests/engine/ladder.hpp"

namespace letterpile::bench {
namespace {

void print_cost(int letters, int words, int deals) {
  Random random(static_cast<std::uint64_t>(letters) * 1000 + static_cast<std::uint64_t>(words));
  std::vector<double> milliseconds;
  std::vector<double> nodes;
  for (int count = 0; count < deals; ++count) {
    const Deal deal = invented_deal(random, letters, words);
    const std::clock_t start = std::clock();
    nodes.push_back(static_cast<double>(solve(deal, deal.start()).nodes));
    milliseconds.push_back(1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  fmt::print("{:7} {:6} {:10.3f} {:10.0f} {:6}\n", letters, words, median(milliseconds), median(nodes), deals);
}

void climb(std::string_view deals, const std::function<Deal()>& next_deal) {
  constexpr int pairs = 1000;
  Random random(1);
  std::array<test::Tally, all_levels.size()> tallies;
  for (int pair = 0; pair < pairs; ++pair) {
    const Deal deal = next_deal();
    for (size_t rung = 1; rung < all_levels.size(); ++rung) {
      test::play_pair(deal, all_levels[rung], all_levels[rung - 1], random, tallies[rung]);
    }
  }
  fmt::print("{} seat-swapped pairs, {}\n", pairs, deals);
  for (size_t rung = 1; rung < all_levels.size(); ++rung) {
    const test::Tally& tally = tallies[rung];
    fmt::print("  {:7} against {:6}  won {:4}, drew {:3}, lost {:3}: {:.1f}% of the points\n",
               level_name(all_levels[rung]), level_name(all_levels[rung - 1]), tally.won, tally.drawn, tally.lost,
               100 * tally.share());
  }
}

}  // namespace

Deal invented_deal(Random& random, int letters, int words, int longest) {
  std::string alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789abcdefghijklmnopqrstuvwxyz";
  alphabet.resize(static_cast<size_t>(letters));
  std::vector<Word> list;
  for (int count = 0; count < words; ++count) {
    random.shuffle(alphabet);
    const std::string word = alphabet.substr(0, static_cast<size_t>(random.between(2, longest)));
    list.push_back({word, word, random.between(1, 30)});
  }
  random.shuffle(alphabet);
  return {Pile::parse(alphabet).value(), Dictionary::make(std::move(list)).value()};
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

void print_signature() {
  Random random(1);
  std::uint64_t nodes = 0;
  for (int letters = 12; letters <= 44; ++letters) {
    for (const int words : {30, 100, 300}) {
      const Deal deal = invented_deal(random, letters, words);
      nodes += solve(deal, deal.start()).nodes;
    }
    const Deal sloped = builtin_dealer().deal({.kind = DealKind::contest, .letters = letters}, random.next()).value();
    nodes += solve(sloped, sloped.start()).nodes;
  }
  fmt::print("signature: {} nodes ({} kernels)\n", nodes, engine::instruction_set());
}

void print_growth() {
  fmt::print("letters  words  median ms      nodes  deals\n");
  print_cost(12, 24, 101);
  for (const int letters : {12, 20, 26, 32, 40, 48}) print_cost(letters, 200, 21);
  for (const int letters : {56, 62}) print_cost(letters, 200, 5);
  print_cost(62, 620, 3);
  for (const int letters : {26, 40}) {
    for (const int words : {10, 30, 100, 1000, 10000}) print_cost(letters, words, 7);
  }
}

void print_threads() {
  constexpr int deals = 12;
  constexpr int letters = 52;
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  Random random(1);
  std::array<std::chrono::duration<double>, 2> spent{};
  std::array<double, 2> cpu{};
  std::array<std::uint64_t, 2> nodes{};
  for (int count = 0; count < deals; ++count) {
    const Deal deal = builtin_dealer().deal({.kind = DealKind::contest, .letters = letters}, random.next()).value();
    std::array<Solution, 2> solutions;
    for (const int run : {0, 1}) {
      const auto start = std::chrono::steady_clock::now();
      const std::clock_t cpu_start = std::clock();
      solutions[run] = solve(deal, deal.start(), {.threads = run == 0 ? 1 : cores});
      cpu[run] += static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
      spent[run] += std::chrono::steady_clock::now() - start;
      nodes[run] += solutions[run].nodes;
    }
    if (solutions[0].line != solutions[1].line) throw std::runtime_error("the threads changed an answer");
  }
  fmt::print("{} contest deals of {} letters\n", deals, letters);
  for (const int run : {0, 1}) {
    fmt::print("  threads {}: {:.2f} s, {:.2f} s of CPU time, {} nodes\n", run == 0 ? 1 : cores, spent[run].count(),
               cpu[run], nodes[run]);
  }
  fmt::print("  {:.2f}x by the wall, and {:.2f}x by CPU time if each thread had a core\n", spent[0] / spent[1],
             cores * cpu[0] / cpu[1]);
}

void print_ladder() {
  Random random(1);
  climb("fair deals of the built-in list", [&] { return builtin_dealer().deal({}, random.next()).value(); });
  climb("26 letters and 100 random words", [&] { return invented_deal(random, 26, 100, 4); });
}

}  // namespace letterpile::bench
