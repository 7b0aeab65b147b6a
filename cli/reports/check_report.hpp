// What `bot --check` found, and how it is printed.
#pragma once

#include "bot/check.hpp"

namespace letterpile::cli {

struct CheckReport : bot::Check {
  /// Both are empty if the input could not be saved.
  struct Replay {
    std::string file;     ///< What the program was sent, as a word for the shell.
    std::string command;  ///< It feeds that file to the program.
  };

  Replay replay;  ///< Of the worst turn.
  Replay smallest_replay;
};

/// Prints a line at once.
void print_last_game(const CheckReport& report);
void print_check(const CheckReport& report);
std::string check_json(const CheckReport& report);

}  // namespace letterpile::cli
