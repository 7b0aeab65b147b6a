// Tries a program against perfect play, with no server.
#pragma once

#include <optional>
#include <vector>

#include "bot/program/program_mover.hpp"
#include "bot/smallest_mistake.hpp"

namespace letterpile::bot {

/// What a program's games have shown so far.
struct Check {
  struct Game {
    Seat seat;  ///< The program's.
    int letters = 0;
    BySeat<Score> scores;
    Score given_away = 0;
    bool forfeited = false;
  };

  std::vector<Game> games;
  /// Of the turns with a choice, those that could be solved, and those of them where it took the worse letter.
  int choices = 0;
  int mistakes = 0;
  int unsolved = 0;  ///< The other turns with a choice.
  Score given_away = 0;
  /// What ended the last game early.
  std::optional<Error> fault;
  /// The turn of the fault, which has no letter and no values, or else the mistake that cost the most.
  std::optional<Mistake> worst;
  size_t worst_game = 0;  ///< Counted from 1.
  /// The mistake with the fewest letters left.
  std::optional<Mistake> smallest;
};

/// Plays one more game. No process is left when it returns. It fails if this machine cannot start a process.
Result<void> check_game(ProgramSettings settings, const Deal& deal, Seat seat, TimeControl clock, Check& check);

/// Looks for a smaller mistake than `known`, with a new process for each position. They leave no log and no trace.
Result<Mistake> check_small_positions(ProgramSettings settings, const Mistake& known, TimeControl clock);

}  // namespace letterpile::bot
