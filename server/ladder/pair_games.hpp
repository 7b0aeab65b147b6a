// A pair of games between two versions as a worker's task, for the ladder and for its final.
#pragma once

#include "server/ladder/workers.hpp"
#include "server/matches/referee.hpp"

namespace letterpile::server {

struct PairOrder {
  std::array<VersionId, 2> versions{};  ///< Side 0 moves first in the first game.
  SeededDeal deal;
  TimeControl clock;
  v1::MatchPurpose purpose = v1::MATCH_PURPOSE_LADDER;
};

class PairGames {
 public:
  /// Gets the score of the two games, whose matches are saved together with what it changes, or nothing if the pair
  /// was not played.
  using Done = std::function<void(const std::optional<PairingScore>&)>;

  PairGames(Context& context, Programs& programs, Referee& referee)
      : context_(context), programs_(programs), referee_(referee) {}

  /// Whether the worker may be given this version now.
  bool can_play(const Worker& worker, VersionId id);
  /// A result that comes when `wanted` says no is dropped.
  Task task(const PairOrder& order, const Done& done, std::function<bool()> wanted = {});

 private:
  MatchRecord new_match(const PairOrder& order, size_t first_side, const SharedDeal& deal);
  Refusable<PairingScore> record(const PairOrder& order, const v1::PairReport& report, const SharedDeal& deal);

  Context& context_;
  Programs& programs_;
  Referee& referee_;
};

}  // namespace letterpile::server
