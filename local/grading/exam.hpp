// The positions on which every submission is marked. cli/details/grade.txt says how they are chosen.
#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "bot/smallest_mistake.hpp"

namespace letterpile::local {

using bot::Question;

/// The same choice in the middle of a match: `taken` more letters lie on top of the pile and are in the hands already,
/// and some words need them. `start` must be the start of its deal, and `taken` is 2 or 3.
Question in_mid_game(const Question& start, int taken);

/// Each question is the start of a deal, and has a better letter. The same seed gives the same ones on every machine.
/// For any number of threads.
class Exam {
 public:
  /// They are even, as the original exercise's are.
  static constexpr std::array lengths{4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 30, 34, 38};
  /// The piles up to this length make the mark. The longer ones only show how far a program can go.
  static constexpr int longest_counted = 14;
  /// The original exercise has no longer pile.
  static constexpr int longest_puzzle = 26;
  static constexpr int counted_of_a_length = 8;
  /// Of those, a search that stops short of the end should get this many.
  static constexpr int right_by_short_search = 5;
  static constexpr int others_of_a_length = 4;

  explicit Exam(std::uint64_t seed) : seed_(seed) {}

  /// Those of `lengths[step]`. They are made at the first call.
  const std::vector<Question>& questions(size_t step) const;
  /// The start of a short pile of odd length, for a bot to play to its last letter.
  Question whole_game() const;

 private:
  std::uint64_t seed_;
  mutable std::array<std::once_flag, lengths.size()> made_;
  mutable std::array<std::vector<Question>, lengths.size()> questions_;
};

}  // namespace letterpile::local
