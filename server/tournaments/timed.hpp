// The timed format: for so many minutes, players are paired as soon as they are free.
#pragma once

#include <optional>

#include "server/tournaments/schedule.hpp"

namespace letterpile::server {

struct TimedPlayer {
  EntryId entry = 0;
  double points = 0;
  std::chrono::milliseconds waited{0};
  /// Whom they would rather not meet: their last opponent, unless there is nobody else to wait for.
  std::optional<EntryId> avoids;
  /// It only stands in: two such never meet.
  bool stand_in = false;
};

/// Whoever has waited longest gets the opponent who is nearest in points. Two who avoid each other meet only after
/// `timed_rematch_wait`.
std::vector<PairingId> pair_timed(std::vector<TimedPlayer> players);

std::unique_ptr<Schedule> timed_schedule(const SavedTournament& saved);

}  // namespace letterpile::server
