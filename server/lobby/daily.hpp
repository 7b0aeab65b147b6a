// The daily deal: one winnable deal a day for everyone, one try for each player, and their streaks.
#pragma once

#include <unordered_map>

#include "server/lobby/dealing.hpp"
#include "server/matches/referee.hpp"

namespace letterpile::server {

class Daily {
 public:
  Daily(Context& context, Dealing& dealing, Referee& referee, DailyRecords saved);

  v1::Daily show(const Request& request, const v1::GetDaily& query);
  /// Needs a playing connection.
  Later<v1::Daily> play(Request request, v1::PlayDaily query);

  /// Whether this is today's deal, or a copy of it.
  bool is_todays(const PackedDeal& deal) const;
  /// Refuses anyone a look at a daily deal, or at a copy of it, before their own try at it has ended. `player` is null
  /// for someone without a name.
  Handled require_unspoiled(const Player* player, const PackedDeal& deal) const;

 private:
  Day today() const;
  /// The player's latest try, or an empty one.
  DailyTry latest(const Player* player) const;
  /// The player's tries that are live.
  std::vector<const MatchRecord*> live_tries(const Player& player) const;
  void ended(const MatchRecord& match);
  void save(const DailyTry& tried);

  Context& context_;
  Dealing& dealing_;
  Referee& referee_;
  std::optional<DailyDeal> deal_;
  std::unordered_map<PlayerId, DailyTry> tries_;
};

}  // namespace letterpile::server
