// The speed targets. Each time is a program's CPU time, less that of starting up.
#include <fmt/ranges.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <stdexcept>

#include "engine/analysis.hpp"
#include "engine/dealer/contest.hpp"
#include "engine/dealer/dealer.hpp"
#include "game/puzzle.hpp"
#include "tests/bench/engine/bench.hpp"
#include "tests/bench/engine/folder.hpp"
#include "tests/engine/exhaustive.hpp"

namespace letterpile::bench {
namespace {

Words lower_case_words(const std::string& path) {
  std::ifstream file(path);
  Words words;
  for (std::string word; file >> word;) {
    if (std::ranges::all_of(word, [](char byte) { return byte >= 'a' && byte <= 'z'; })) words.push_back(word);
  }
  if (words.empty()) throw std::runtime_error(path + " has no words; install wamerican, or give --words FILE");
  return words;
}

/// Every other deal has English words of 2 to 7 different letters, and the rest invented ones of 2 to 4.
std::vector<Deal> full_size_deals(Random& random, Words english) {
  std::erase_if(english, [](std::string word) {
    std::ranges::sort(word);
    return word.size() < 2 || word.size() > 7 || std::ranges::adjacent_find(word) != word.end();
  });
  if (english.empty()) throw std::runtime_error("the word list has no short words");
  std::vector<Deal> deals;
  while (deals.size() < 30) {
    deals.push_back(invented_deal(random, 26, 100, 4));
    std::vector<Word> words(100);
    for (Word& word : words) {
      word.spelling = random.pick(english);
      for (const char byte : word.spelling) word.letters += static_cast<char>(byte - 'a' + 'A');
      word.score = random.between(1, 30);
    }
    deals.emplace_back(invented_deal(random, 26, 0).pile(), Dictionary::make(std::move(words)).value());
  }
  return deals;
}

/// The exhaustive search takes the same time for every deal of a size, so one is enough.
double time_exhaustive(const Deal& deal) {
  const Position position = deal.start();
  const std::clock_t start = std::clock();
  const Score first = test::exhaustive_value(deal, position, position.first_choice());
  const Score second = test::exhaustive_value(deal, position, position.second_choice());
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  const Hint ours = hint(deal, position, {});
  if (ours.first.value != first || ours.second.value != second) throw std::runtime_error("the values differ");
  return seconds;
}

double time_baseline(const Folder& folder, const std::string& command, const Words& puzzles,
                     const std::string& answers) {
  std::string theirs;
  double seconds = 0;
  for (const std::string& puzzle : puzzles) {
    const Run run = folder.run({"/bin/sh", "-c", command}, puzzle);
    theirs += run.out.substr(0, run.out.find_first_of("\r\n")) + "\n";
    seconds += run.seconds - folder.run({"/bin/sh", "-c", command}, folder.trivial()).seconds;
  }
  if (theirs != answers) throw std::runtime_error("the answers differ:\n" + answers + "against\n" + theirs);
  return seconds / static_cast<double>(puzzles.size());
}

}  // namespace

void print_table(const std::string& baseline, const std::string& word_list) {
  Random random(1);
  Folder folder;
  const Words english = lower_case_words(word_list);

  const std::vector<Deal> deals = full_size_deals(random, english);
  Words puzzles;
  for (const Deal& deal : deals) puzzles.push_back(folder.write(format_puzzle(deal)));
  const double theirs = baseline.empty() ? time_exhaustive(deals[0])
                                         : time_baseline(folder, baseline, puzzles, folder.solve(puzzles).out);
  fmt::print("baseline ({}): {:.1f} ms for 26 letters and 100 words\n",
             baseline.empty() ? "the exhaustive search" : baseline, 1000 * theirs);
  fmt::print("{:34} {:>9} {:>16} {:>8}\n", "median of 21, on one thread", "ms", "baseline / ours", "peak MB");
  const auto print_median = [&](const std::string& work, size_t deals_in_a_run, const auto& next_arguments) {
    std::vector<double> seconds;
    double megabytes = 0;
    while (seconds.size() < 21) {
      const Run run = folder.solve(next_arguments());
      seconds.push_back(run.seconds / static_cast<double>(deals_in_a_run));
      megabytes = std::max(megabytes, run.megabytes);
    }
    fmt::print("{:34} {:9.3f} {:15.1f}x {:8.0f}\n", work, 1000 * median(seconds), theirs / median(seconds), megabytes);
  };
  Words repeated;
  for (int count = 0; count < 20; ++count) repeated.insert(repeated.end(), puzzles.begin(), puzzles.end());
  print_median("26 letters, 100 words", repeated.size(), [&] { return repeated; });
  const std::string list = folder.write(fmt::format("{}\n", fmt::join(english, "\n")));
  print_median(fmt::format("26 letters, {} words", english.size()), 1,
               [&] { return Words{"--pile", invented_deal(random, 26, 0).pile().text(), "--dictionary", list}; });
  constexpr size_t long_deals = 30;
  print_median("48 letters, 200 words", long_deals, [&] {
    Words arguments{"--hash", "64"};
    for (size_t count = 0; count < long_deals; ++count)
      arguments.push_back(folder.write(format_puzzle(invented_deal(random, 48, 200))));
    return arguments;
  });
}

void print_against(const std::string& earlier, const std::string& word_list) {
  if (earlier.empty()) throw std::runtime_error("name the other build with --earlier FILE");
  Random random(1);
  Folder folder;
  const std::array<std::string, 2> programs{earlier, LETTERPILE_EXECUTABLE};
  fmt::print("{:40} {:>11} {:>11} {:>8}\n", "mean, on one thread", "earlier ms", "ms", "ratio");
  const auto print_row = [&](std::string_view work, int runs, int deals_in_a_run, const auto& next_arguments) {
    std::array<double, 2> seconds{};
    for (int count = 0; count < runs; ++count) {
      const Words arguments = next_arguments();
      std::array<std::string, 2> answers;
      for (const int turn : {count % 2, 1 - count % 2}) {
        const Run run = folder.solve(arguments, programs.at(turn));
        answers.at(turn) = run.out;
        seconds.at(turn) += run.seconds / runs / deals_in_a_run;
      }
      if (answers[0] != answers[1]) throw std::runtime_error("the answers differ:\n" + answers[0] + answers[1]);
    }
    fmt::print("{:40} {:11.3f} {:11.3f} {:7.2f}x\n", work, 1000 * seconds[0], 1000 * seconds[1],
               seconds[0] / seconds[1]);
  };
  const auto print_deals = [&](std::string_view work, int runs, int deals_in_a_run, const auto& next_deal) {
    print_row(work, runs, deals_in_a_run, [&] {
      Words arguments{"--line"};
      for (int count = 0; count < deals_in_a_run; ++count)
        arguments.push_back(folder.write(format_puzzle(next_deal())));
      return arguments;
    });
  };
  print_deals("the default deal", 20, 4000, [&] { return builtin_dealer().deal({}, random.next()).value(); });
  print_deals("26 letters, 100 words", 20, 500, [&] { return invented_deal(random, 26, 100, 4); });
  const Words english = lower_case_words(word_list);
  const std::string list = folder.write(fmt::format("{}\n", fmt::join(english, "\n")));
  print_row(fmt::format("26 letters, {} words", english.size()), 100, 1,
            [&] { return Words{"--pile", invented_deal(random, 26, 0).pile().text(), "--dictionary", list}; });
  print_deals("48 letters, 200 words", 10, 50, [&] { return invented_deal(random, 48, 200); });
  const auto contest = [&](int letters, int slope) {
    return contest_deal(letters, usual_contest_words(letters), slope, random);
  };
  print_deals("62 letters, 6,200 words, no slope", 20, 2, [&] { return contest(62, 0); });
  for (const int letters : {48, 51, 54}) {
    print_deals(fmt::format("{} letters with a slope of 25", letters), 4, 1, [&] { return contest(letters, 25); });
  }
}

}  // namespace letterpile::bench
