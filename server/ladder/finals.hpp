// The ladder's finals. Each is one of the director's tournaments, whose players are the frozen versions, and whose
// pairs the workers play. finals.cpp has them played, and final_requests.cpp answers the requests.
#pragma once

#include <deque>

#include "server/ladder/pair_games.hpp"
#include "server/tournaments/director.hpp"

namespace letterpile::server {

/// Of a Swiss. A sixth of a round robin finds most of the best ten; a small field needs about as many as a knock-out.
std::uint32_t usual_final_rounds(std::uint32_t entries);

class Finals {
 public:
  Finals(Context& context, Programs& programs, LadderDeals& deals, Workers& workers, PairGames& pairs,
         Director& director, SavedLadder& saved);

  Later<v1::Final> start(const Request& request, const v1::StartFinal& order);
  Later<v1::Final> stop(const Request& request, const v1::StopFinal& order);
  Later<v1::Final> show(Request request, v1::GetFinal query);
  Later<v1::Final> replay_forfeits(Request request, v1::ReplayForfeits order);

  /// A source of work.
  void claim(std::vector<Claim>& claims);
  /// Withdraws the authors who are kept out, and forfeits some games of the versions that no longer build.
  void keep_up();
  /// For people: what holds up the finals that are being played.
  std::vector<std::string> warnings();

  const std::deque<FinalRecord>& all() const { return finals_; }

 private:
  bool take_pair(const FinalRecord& final, EntryId entry, Worker& worker);
  void forfeit_pair(const FinalRecord& final, const Running& running, const Tournament::Pair& pair);
  static PairOrder order_of(const FinalRecord& final, const Running& running, const Tournament::Pair& pair);
  /// Null unless the pair is still being played.
  Tournament::Pair* find_active(const FinalRecord& final, const PairId& id);
  void take_result(const FinalRecord& final, const PairId& id, std::span<const MatchRecord> games);
  /// The versions that have games left in it.
  static std::vector<VersionId> still_playing(const FinalRecord& final, const Running& running);
  std::vector<std::string> warnings_for(const std::vector<VersionId>& versions);

  // final_requests.cpp
  Refusable<const FinalRecord*> require_final(std::uint32_t number) const;
  Refusable<std::vector<VersionId>> entries_for(const v1::StartFinal& order);
  Refusable<v1::TournamentRules> rules_for(const v1::StartFinal& order, size_t entries) const;
  /// Adds the time that it takes each version to play so many games.
  void estimate(const std::vector<std::pair<VersionId, std::uint32_t>>& games, v1::Final& view);

  Context& context_;
  Programs& programs_;
  LadderDeals& deals_;
  Workers& workers_;
  PairGames& pairs_;
  Director& director_;
  std::deque<FinalRecord> finals_;
};

}  // namespace letterpile::server
