// What dealing and reading lists cost, and how long the engine takes to solve contest deals.
// Usage: bench_dealer [SECONDS]     with the time that the engine gets for each contest deal (default: 1)
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ctime>

#include "base/text.hpp"
#include "engine/dealer/dealer.hpp"
#include "engine/solve.hpp"
#include "game/random.hpp"
#include "game/word_list.hpp"

namespace letterpile {
namespace {

constexpr double target_median_ms = 5;

/// Processor time, which other work on the machine hardly changes.
template <typename Work>
double milliseconds(Work work) {
  const std::clock_t start = std::clock();
  work();
  return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// Prints one row, and gives the median.
double time_deals(std::string_view name, const Dealer& dealer, const DealSpec& spec, std::uint64_t count) {
  std::vector<double> times;
  times.reserve(count);
  int refused = 0;
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    times.push_back(milliseconds([&] { refused += dealer.deal(spec, seed) ? 0 : 1; }));
  }
  std::ranges::sort(times);
  fmt::print("{:<44}{:>7}{:>9}{:>11.2f}{:>11.2f}\n", name, count, refused, times[count / 2], times.back());
  return times[count / 2];
}

/// The built-in words with scores that leave no move worth making, so that every bound on effort is reached.
Dealer hopeless_dealer() {
  const auto source = builtin_dealer().dictionary().words();
  std::vector<Word> words(source.begin(), source.end());
  for (Word& word : words) word.score = 0;
  return Dealer(Dictionary::make(std::move(words)).value());
}

bool bench_deals() {
  fmt::print("the built-in list is ready in {:.1f} ms\n\n", milliseconds(builtin_dealer));
  const Dealer& english = builtin_dealer();
  fmt::print("{:<44}{:>7}{:>9}{:>11}{:>11}\n", "deal", "seeds", "refused", "median ms", "worst ms");
  const double median = time_deals("fair, 12 letters", english, {}, 1000);
  time_deals("winnable, 12 letters", english, {.kind = DealKind::winnable}, 1000);
  time_deals("fair, 8 letters", english, {.letters = 8}, 100);
  time_deals("fair, 26 letters", english, {.letters = 26}, 20);
  time_deals("random, 26 letters, all words", english, {.letters = 26, .all_words = true}, 20);
  time_deals("contest", english, {.kind = DealKind::contest}, 20);
  const Dealer hopeless = hopeless_dealer();
  time_deals("fair, 12 letters, all scores 0", hopeless, {}, 3);
  time_deals("fair, 26 letters, 100 words, all scores 0", hopeless, {.letters = 26, .words = 100}, 3);
  return median < target_median_ms;
}

/// Words of 3 to 12 letters from the 26 that start at `first_letter`.
std::string invented_list(int count, char32_t first_letter, bool scored) {
  Random random(1);
  std::string text;
  for (int word = 0; word < count; ++word) {
    for (int left = random.between(3, 12); left > 0; --left) {
      text += encode_utf8(first_letter + static_cast<char32_t>(random.below(26)));
    }
    text += scored ? fmt::format(",{}\n", random.below(1000)) : "\n";
  }
  return text;
}

void bench_reading() {
  fmt::print("\n{:<20}{:>16}{:>18}{:>7}\n", "list", "100,000 words", "1,000,000 words", "ratio");
  const auto row = [](std::string_view name, char32_t first_letter, bool scored) {
    const auto time = [&](int count) {
      const std::string text = invented_list(count, first_letter, scored);
      return milliseconds([&] { parse_word_list(text, "list").value(); });
    };
    const double small = time(100'000);
    const double large = time(1'000'000);
    fmt::print("{:<20}{:>13.0f} ms{:>15.0f} ms{:>7.1f}\n", name, small, large, large / small);
  };
  row("bare ASCII", U'a', false);
  row("CSV with scores", U'a', true);
  row("bare Cyrillic", U'а', false);
}

void bench_contests(std::chrono::seconds allowed) {
  constexpr std::uint64_t seeds = 3;
  fmt::print("\n{:<20}{:>20}{:>12}{:>15}\n", "contest deal", fmt::format("solved in {} s", allowed.count()),
             "median ms", "deepest look");
  for (const int letters : {32, 38, 44, 50, 62}) {
    std::vector<double> times;
    int solved = 0;
    int depth = 0;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      const Deal deal = builtin_dealer().deal({.kind = DealKind::contest, .letters = letters}, seed).value();
      Solution solution;
      times.push_back(milliseconds([&] { solution = solve(deal, deal.start(), {.time = allowed}); }));
      solved += solution.exact ? 1 : 0;
      depth = std::max(depth, solution.depth);
    }
    std::ranges::sort(times);
    fmt::print("{:<20}{:>20}{:>12.0f}{:>15}\n", fmt::format("{} letters", letters),
               fmt::format("{} of {}", solved, seeds), times[seeds / 2], depth);
  }
}

}  // namespace
}  // namespace letterpile

int main(int count, char** arguments) {
  using namespace letterpile;
  try {
    const std::chrono::seconds allowed(count > 1 ? std::max(1, std::atoi(arguments[1])) : 1);
    const bool quick = bench_deals();
    bench_reading();
    bench_contests(allowed);
    fmt::print("\nthe median of a default deal is {} {} ms\n", quick ? "under" : "NOT under", target_median_ms);
    return quick ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
  }
}
