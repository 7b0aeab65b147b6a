// The parts of the ladder, wired to each other. They exist on a server without a ladder too, where no request reaches
// them, so that a challenge left from an earlier run is still called off.
#pragma once

#include "server/ladder/challenges.hpp"
#include "server/ladder/finals.hpp"
#include "server/ladder/standings.hpp"
#include "server/ladder/submissions.hpp"
#include "server/ladder/test_runs.hpp"

namespace letterpile::server {

class Ladder {
 public:
  Ladder(Context& context, Referee& referee, Reviews& reviews, Lobby& lobby, Director& director, SavedLadder saved);

  void tick();
  /// For the host: the work that waits for more than a free slot, and why.
  std::vector<std::string> warnings();
  /// A version that waits for a language is left to `warnings`, since any author can hand one in.
  v1::LadderHealth health();
  v1::Workers list_workers(const Request& request, const v1::ListWorkers& query);
  /// The versions that were last handed in before that date, and that nothing needs any more.
  std::vector<VersionId> unneeded_versions(Date before);

  Programs programs;
  LadderDeals deals;
  Workers workers;
  PairGames pairs;
  Submissions submissions;
  TestRuns test_runs;
  Challenges challenges;
  Finals finals;
  Standings standings;

 private:
  /// Stops the programs of an author who is banned or erased, and forgets an erased one's files. Their results stay.
  void remove(const Player& player);

  Context& context_;
  Time next_tick_{0};
};

}  // namespace letterpile::server
