// Marks submissions: builds each in the sandbox, and puts the exam to it. docs/teaching.md is the manual.
#pragma once

#include <functional>

#include "bot/program/sandbox/build.hpp"
#include "bot/smallest_mistake.hpp"
#include "local/grading/asking.hpp"

namespace letterpile::local {

struct GradingOptions {
  /// A submission may lose this many times `time` in faults. Longer piles are asked until all of its answers have
  /// taken that long.
  static constexpr int answers_in_total_time = 10;
  /// One that has this many faults before its first answer is not asked again.
  static constexpr int faults_before_an_answer = 3;

  std::uint64_t seed = 1;
  /// The CPU time for one answer.
  Millis time{1'000};
  /// How many programs run at once.
  int jobs = 1;
  /// Programs that every author could have had, such as the starters. A copy of one is said to be.
  bot::ProgramFiles shipped;
  /// If set, it is called after each submission is built and after each is marked, by one thread at a time.
  std::function<void(std::string_view stage, size_t count)> progress;
  std::stop_token stop;
};

/// A position that a program got wrong.
struct Miss {
  /// All that it was sent.
  std::string input;
  /// Its fault; or, if this is empty, the two letters and what its own gave away.
  std::string fault;
  std::string taken;
  std::string best;
  Score given_away = 0;
};

/// Its text is safe to print.
struct Marks {
  std::string language;
  /// Whether it was not built only because this machine lacks that language.
  bool language_missing = false;
  /// Nothing if it could not be built.
  std::optional<ProgramKind> kind;
  std::string build_log;

  /// The counted positions, those in which it took the better letter, and those that it was never asked.
  int choices = 0;
  int best_choices = 0;
  int unasked = 0;
  /// A position without an answer gives away as much as its worse letter.
  Score given_away = 0;
  int faults = 0;
  /// Whether one of those came in the whole game that a bot plays.
  bool failed_game = false;
  /// Of a puzzle program's answers to counted positions, those whose scores differ by another margin than perfect
  /// play's.
  int wrong_scores = 0;
  /// The longest pile up to which it took the better letter every time, or 0, and what it missed on the next.
  int longest_pile = 0;
  std::optional<Miss> next_miss;
  /// Its first fault, or else the counted mistake that cost the most, or else `next_miss`.
  std::optional<Miss> worst;
  /// Set if it took the worse letter in a counted position.
  std::optional<bot::Mistake> smallest;
  /// The name of the shipped program that has the same source, or else the first earlier submission that has.
  std::string copy_of_shipped;
  std::optional<size_t> copy_of;

  /// How many best moves a program gets without searching to the end of any pile.
  int unearned_choices() const { return choices * Exam::right_by_short_search / Exam::counted_of_a_length; }
  /// From 0, for no more than those, to 100.
  int mark() const;
  double optimal() const { return static_cast<double>(best_choices) / choices; }
  /// Whether there is no longer pile for its kind.
  bool reached_the_end() const {
    return longest_pile == (kind == ProgramKind::puzzle ? Exam::longest_puzzle : Exam::lengths.back());
  }
};

/// Marks one program, and does not look for copies. An error is this machine's fault, or means a stop.
Result<Marks> mark(const bot::Build& build, const Exam& exam, const GradingOptions& options);

/// A submission is its files, or why they could not be read. An error of the whole is this machine's fault.
Result<std::vector<Marks>> grade(const std::vector<Result<bot::ProgramFiles>>& submissions,
                                 const bot::Languages& languages, const GradingOptions& options);

}  // namespace letterpile::local
