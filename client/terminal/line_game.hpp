// Playing or watching one match, or the matches of a tournament, in plain lines. The board and the prompts go to
// standard error, which leaves standard output to the result.
#pragma once

#include "client/matchmaker.hpp"

namespace letterpile::client {

struct LineGameHooks {
  /// Called once a match has ended.
  std::function<void(const MatchView&)> ended;
  /// The text of the server's review.
  std::function<Result<std::string>(const MatchView&, const v1::Analysis&)> review;
  /// Show the review without asking. Otherwise only a person at a terminal is offered it.
  bool always_review = false;
  /// Whether the server outlives this program, so that a match that is left can be resumed.
  bool resumable = true;
};

/// Reads the moves from standard input, one letter a line.
Result<void> play_in_lines(Login login, MatchPlan plan, LineGameHooks hooks);

Result<void> watch_in_lines(Login login, MatchId match, LineGameHooks hooks);

}  // namespace letterpile::client
