// Plays a program with no server, as plain blocking code: for the ladder's workers, for `bot --check` and for marks.
#pragma once

#include <stop_token>
#include <vector>

#include "bot/program/program_mover.hpp"

namespace letterpile::bot {

struct Turn {
  Position position;
  /// The letter taken, or the fault that loses the game.
  Result<int> letter;
  /// Whether that fault is that a sandboxed program took more CPU time than it had.
  bool late = false;

  // The rest is empty for a player that is no program.
  std::string line;    ///< What it was sent, with the line's end.
  Millis used{0};      ///< CPU time in a sandbox, and real time outside one.
  Millis charge{0};    ///< The part of that which its clock loses.
  std::string errors;  ///< The end of what it wrote to its standard error.
};

/// It lasts for one game. A call blocks until the turn is over; `clock` is nothing in an untimed game. An error is this
/// machine's fault, or means that the game was stopped.
using SeatedPlayer = std::function<Result<Turn>(const Position& position, std::optional<Millis> clock)>;

struct GameTerms {
  std::shared_ptr<const Deal> deal;
  TimeControl clock;
  /// How much of a program's standard error its turns keep in all.
  size_t kept_error_bytes = 0;
  std::stop_token stop;
  /// With a program's name, it names the game in traces and logs.
  client::MatchId number = 0;
};

/// For an author's program that others run: no fault quotes its standard error.
ProgramSettings hosted_program(std::shared_ptr<const SandboxSpec> sandbox, Millis start_time);

/// Starts the program. A sandbox is set up in the background, and its program first runs at its first turn. When the
/// last copy of the player has gone, so has every process.
Result<SeatedPlayer> seat_program(ProgramSettings settings, const GameTerms& terms, const std::string& name = "");
/// A player whose turns take no time.
SeatedPlayer seat_function(std::function<int(const Position&)> choose);

/// Plays from `start` until the pile is empty or a turn loses the game.
Result<std::vector<Turn>> play_game(const BySeat<SeatedPlayer>& players, const Position& start, const GameTerms& terms);

}  // namespace letterpile::bot
