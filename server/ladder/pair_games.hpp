// A pair of games between two versions, for the ladder and for its final.
#pragma once

#include "server/ladder/turns.hpp"
#include "server/ladder/workers.hpp"
#include "server/matches/referee.hpp"

namespace letterpile::server {

struct PairOrder {
  std::array<VersionId, 2> versions{};  ///< Side 0 moves first in the first game.
  LadderDeal deal;
  TimeControl clock;
  TournamentId tournament = 0;  ///< Of a final.
};

/// The reason of a game that is forfeited for that. "{}" stands for the program's name.
inline constexpr std::string_view no_longer_builds = "{} no longer builds";

class PairGames {
 public:
  /// Gets the two matches, which are saved together with what it changes, or none if the pair was not played.
  using Done = std::function<void(std::span<const MatchRecord>)>;

  PairGames(Context& context, Programs& programs, Referee& referee)
      : context_(context), programs_(programs), referee_(referee) {}

  /// The pair is given up once an author is banned, or `wanted` says no.
  Task task(const PairOrder& order, const Done& done, std::function<bool()> wanted = {});
  /// Saves both games as lost by the sides that are `broken`, without a move. If both are, each loses one.
  std::vector<MatchRecord> forfeit(const PairOrder& order, const SharedDeal& deal, std::array<bool, 2> broken);

 private:
  MatchRecord new_match(const PairOrder& order, size_t first_side, const SharedDeal& deal);
  std::vector<MatchRecord> save(const PairOrder& order, std::vector<ReplayedGame> games);

  Context& context_;
  Programs& programs_;
  Referee& referee_;
};

}  // namespace letterpile::server
