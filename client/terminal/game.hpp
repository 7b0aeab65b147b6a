// Playing and watching at a terminal: on the full screen, or in plain lines.
#pragma once

#include "client/matchmaker.hpp"

namespace letterpile::client {

struct GameHooks {
  /// Called for each match that ended, in order; on the full screen, once the terminal is restored.
  std::function<void(const v1::MatchSummary&)> ended;
  /// The text of the server's review, for plain lines.
  std::function<Result<std::string>(const MatchView&, const v1::Analysis&)> review;
  /// The Challenge to an opponent picked in the lobby; with no name, an invitation.
  std::function<Result<v1::ClientMessage>(const std::string& opponent, std::optional<Seat> seat)> challenge;
  /// The Seek for any opponent.
  std::function<Result<v1::ClientMessage>()> seek;
  std::optional<Seat> seat;
  /// Show the review as soon as a match ends. Otherwise only a person at a terminal is offered it.
  bool always_review = false;
  /// Whether the server has other people on it, and outlives this program.
  bool shared = true;
};

/// One match, or those of a tournament. It reads the moves from standard input, one letter a line. The board and the
/// prompts go to standard error, which leaves standard output to the result.
Result<void> play_in_lines(Login login, MatchPlan plan, GameHooks hooks);
Result<void> watch_in_lines(Login login, MatchId match, GameHooks hooks);

/// A plan that waits for a challenge starts in the lobby. If a signal ends it, this does not return: once the terminal
/// is restored and the results are out, the signal takes its course.
Result<void> play_on_screen(Login login, MatchPlan plan, GameHooks hooks);

/// With 0 for the match, it starts at the list of live ones.
Result<void> watch_on_screen(Login login, MatchId match, GameHooks hooks);

}  // namespace letterpile::client
