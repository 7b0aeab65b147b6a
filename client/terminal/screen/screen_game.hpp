// Playing and watching on the full screen: the lobby, any number of matches, and their reviews.
#pragma once

#include "client/matchmaker.hpp"

namespace letterpile::client {

struct ScreenGameHooks {
  /// Called for each match that ended, in order, once the terminal is restored.
  std::function<void(const v1::MatchSummary&)> ended;
  /// The Challenge to an opponent picked in the lobby; with no name, an invitation.
  std::function<Result<v1::ClientMessage>(const std::string& opponent, std::optional<Seat> seat)> challenge;
  /// The Seek for any opponent.
  std::function<Result<v1::ClientMessage>()> seek;
  std::optional<Seat> seat;
  /// Open the review as soon as a match ends.
  bool always_review = false;
  /// Whether the server has other people on it, and outlives this program.
  bool shared = true;
};

/// A plan that waits for a challenge starts in the lobby. If a signal ends it, this does not return: once the terminal
/// is restored and the results are out, the signal takes its course.
Result<void> play_on_screen(Login login, MatchPlan plan, ScreenGameHooks hooks);

/// With 0 for the match, it starts at the list of live ones.
Result<void> watch_on_screen(Login login, MatchId match, ScreenGameHooks hooks);

}  // namespace letterpile::client
