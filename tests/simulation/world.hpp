// One seeded run: the real service and store, among actors, a network and a machine that all misbehave.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "letterpile/v1/match.pb.h"

namespace letterpile::simulation {

/// A bug put in on purpose, to show that the checks would find it.
enum class Planted {
  none,
  early_ack,    ///< A commit is reported before it is made.
  lost_move,    ///< The store drops a move.
  stolen_time,  ///< The time of a commit is charged to whoever is to move.
  eager_flag,   ///< Deadlines are judged early.
  // For the ladder.
  endless_job,       ///< The server does not take a job back from a worker that hangs.
  lost_game,         ///< The store keeps only one pair of two versions.
  doubled_game,      ///< The store counts a pair twice.
  blamed_version,    ///< A worker's failure counts as the program's.
  forgotten_author,  ///< The store forgets that an author has played.
};

struct Tally {
  std::map<v1::EndReason, int> matches;
  int crashes = 0;
  int drops = 0;
};

/// Throws when a promise is broken. `trace` prints every event.
Tally run_world(std::uint64_t seed, Planted planted, bool trace);

}  // namespace letterpile::simulation
