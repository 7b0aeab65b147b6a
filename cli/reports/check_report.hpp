// What `bot --check` found, and how it is printed.
#pragma once

#include <vector>

#include "bot/check.hpp"

namespace letterpile::cli {

struct CheckReport {
  struct Game {
    Seat seat;  ///< The program's.
    int letters;
    BySeat<Score> scores;
    Score given_away;
    bool forfeited;
  };

  /// The turn to look at: that of the fault, or the dearest mistake of all the games.
  struct Exhibit {
    size_t game = 0;  ///< Counted from 1.
    Pile pile;
    bot::CheckedTurn turn;
  };

  /// Both are empty if the input could not be saved.
  struct Replay {
    std::string file;     ///< What the program was sent, as a word for the shell.
    std::string command;  ///< It feeds that file to the program.
  };

  std::vector<Game> games;
  bot::CheckedGame total;
  std::optional<Exhibit> exhibit;
  Replay replay;
  std::optional<bot::Mistake> smallest;
  Replay smallest_replay;
};

/// Prints a line at once.
void print_last_game(const CheckReport& report);
void print_check(const CheckReport& report);
std::string check_json(const CheckReport& report);

}  // namespace letterpile::cli
