// The ladder proper: it pairs the current versions, has their ratings fitted, and shows them.
#pragma once

#include "server/ladder/finals.hpp"

namespace letterpile::server {

class Standings {
 public:
  Standings(Context& context, Programs& programs, LadderDeals& deals, Workers& workers, PairGames& pairs,
            const Finals& finals);

  /// A source of work.
  void claim(std::vector<Claim>& claims);
  /// Whether the store's budget allows another pair.
  bool has_room_to_play();
  /// Has the ratings fitted again, if there are new games and the last fit is not too recent.
  void refit();
  /// Call it when an author has gone, so that the next reply is made afresh.
  void forget_view() { view_revision_ = 0; }

  Later<v1::Ladder> show(const Request& request, const v1::GetLadder& query);
  Later<v1::Ladder> freeze(const Request& request, const v1::FreezeLadder& order);
  Refusable<v1::LadderHistory> history(const Request& request, const v1::GetLadderHistory& query);

 private:
  bool take_pair(Version& seeker, Worker& worker);
  std::optional<PairOrder> choose_pair(const Version& seeker, const Worker& worker);
  /// Best first; those without a game come last.
  std::vector<Version*> ranked();
  const v1::Ladder& view();

  Context& context_;
  Programs& programs_;
  LadderDeals& deals_;
  Workers& workers_;
  PairGames& pairs_;
  const Finals& finals_;
  Random random_;
  /// Pairs that a worker did not finish. Each is its seeker's next.
  std::multimap<VersionId, PairOrder> unfinished_;

  bool stale_;  ///< There are games that no fit has been given.
  bool fitting_ = false;
  bool fitted_;  ///< Until the first fit after a start, every version would seem to need games.
  std::vector<Later<v1::Ladder>> awaiting_fit_;
  Time next_fit_{0};

  v1::Ladder view_;  ///< As last shown.
  std::uint64_t view_revision_ = 0;
  Time view_time_{0};
};

v1::FittedRating rating_view(const Strength& strength);

}  // namespace letterpile::server
