// Tries a program against perfect play, with no server.
#pragma once

#include <optional>
#include <string>

#include "bot/program/program_mover.hpp"
#include "bot/smallest_mistake.hpp"

namespace letterpile::bot {

/// One of the program's turns.
struct CheckedTurn {
  Position position;
  /// All that the program had been sent, up to this turn's line.
  std::string input;
  /// Unless the turn ended in a fault: its answer, and what the letters on offer were worth.
  int taken = 0;
  Hint values;

  Score given_away() const { return values.value_of(values.best) - values.value_of(taken); }
};

struct CheckedGame {
  BySeat<Score> scores;
  /// Of the turns with a choice, those that could be solved, and those of them where it took the worse letter.
  int choices = 0;
  int mistakes = 0;
  int unsolved = 0;  ///< The other turns with a choice.
  Score given_away = 0;
  /// What ended the game early.
  std::optional<Error> fault;
  /// The turn of the fault, or else the mistake that cost the most.
  std::optional<CheckedTurn> worst;
  /// The mistake with the fewest letters left.
  std::optional<Mistake> last_mistake;
};

/// Plays one game. `number` names it in traces and logs. No process is left when it returns. It fails if this
/// machine cannot start a process.
Result<CheckedGame> check_game(ProgramSettings settings, const Deal& deal, Seat seat, TimeControl clock, int number);

/// Looks for a smaller mistake than `known`, with a new process for each position. They leave no log and no trace.
Result<Mistake> check_small_positions(ProgramSettings settings, const Mistake& known, TimeControl clock);

}  // namespace letterpile::bot
