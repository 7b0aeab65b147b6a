// Finds a position on which a program errs, and that is small enough for its author to trace by hand.
#pragma once

#include <functional>
#include <memory>

#include "engine/analysis.hpp"

namespace letterpile::bot {

/// A choice between two letters.
struct Question {
  std::shared_ptr<const Deal> deal;
  Position position;
  Hint values;

  /// What the worse letter gives away.
  Score stake() const { return std::abs(values.first.value - values.second.value); }
};

inline Question question_at(const Deal& deal, const Position& position) {
  return {std::make_shared<const Deal>(deal), position, hint(deal, position, {})};
}

/// A position in which a program took the worse letter.
struct Mistake {
  std::shared_ptr<const Deal> deal;
  Position position;
  Hint values;
  int taken = 0;
  /// All that the program was sent.
  std::string input;

  /// How many were left.
  int letters() const { return std::popcount(position.left()); }
  Score given_away() const { return values.value_of(values.best) - values.value_of(taken); }
};

struct Answer {
  std::string input;
  /// The letter that the program took, or its fault.
  Result<int> letter;
};

/// Puts one position to a new process of the program. An error is this machine's fault.
using AskProgram = std::function<Result<Answer>(const Question&)>;

struct MistakeScope {
  /// No position with fewer letters left is tried.
  int least_letters = 2;
  /// Whether the program takes only what the original exercise has: the start of an even pile.
  bool only_puzzles = false;
};

/// It tries a few traps of each size below that of `known`, smallest first, and then takes words away for as long as
/// the program still errs. The same answers give the same result. It gives up after three faults.
Result<Mistake> smallest_mistake(Mistake known, const AskProgram& ask, MistakeScope scope);

}  // namespace letterpile::bot
