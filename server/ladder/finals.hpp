// The ladder's finals: round robins of the frozen versions, in which every pairing plays the same deals.
#pragma once

#include <bitset>

#include "server/ladder/pair_games.hpp"
#include "server/tournaments/scoreboard.hpp"

namespace letterpile::server {

class Finals {
 public:
  Finals(Context& context, Programs& programs, Workers& workers, PairGames& pairs, SavedLadder& saved);

  Refusable<v1::Final> start(const Request& request, const v1::StartFinal& order);
  Refusable<v1::Final> stop(const Request& request, const v1::StopFinal& order);
  Refusable<v1::Final> show(const Request& request, const v1::GetFinal& query);

  /// Gives the opponents of a banned or erased author the pairs that it has left. No worker may hold one of them.
  void forfeit_removed();
  /// Call it when an author's name has changed.
  void forget_views();

  /// A source of work.
  std::optional<Task> next_pair(const Worker& worker);
  std::uint32_t count() const { return static_cast<std::uint32_t>(finals_.size()); }

 private:
  struct Final {
    FinalRecord record;
    Scoreboard scoreboard;
    std::optional<v1::Final> view;  ///< Until the next change.

    bool over() const { return record.stopped || scoreboard.games_played() == scoreboard.games_total(); }
  };

  Final& add(FinalRecord record);
  Final* running();
  /// Queues the pairs of the last final that are not among `played`.
  void queue_pairs(std::span<const FinalPairRecord> played);
  void add_result(Final& final, const PairId& id, const PairingScore& score);
  const v1::Final& view_of(Final& final);

  Context& context_;
  Programs& programs_;
  Workers& workers_;
  PairGames& pairs_;
  std::deque<Final> finals_;
  /// The pairings that have pairs left to hand out, with a bit for each of those. They take turns.
  std::deque<std::pair<PairingId, std::bitset<most_final_pairs>>> queue_;
};

}  // namespace letterpile::server
