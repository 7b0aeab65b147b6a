// The Swiss format: a fixed number of rounds, in which players meet those whose points are close.
#pragma once

#include "server/tournaments/schedule.hpp"

namespace letterpile::server {

struct SwissPlayer {
  EntryId entry = 0;
  double points = 0;
  std::uint32_t byes = 0;
  std::vector<EntryId> met;
};

/// Makes as many pairs as there can be without a second meeting, of players whose points are close. Everyone else has
/// a bye, which is a pairing with themselves. Byes go to those who have had the fewest, and among them to the one with
/// the fewest points. `seed` orders players with equal points.
std::vector<PairingId> pair_swiss(std::vector<SwissPlayer> players, std::uint64_t seed);

std::unique_ptr<Schedule> swiss_schedule(const SavedTournament& saved);

}  // namespace letterpile::server
