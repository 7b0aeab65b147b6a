// The results of a tournament so far, and the standings with their tie-breaks.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "server/model/limits.hpp"
#include "server/tournaments/schedule.hpp"

namespace letterpile::server {

/// Adds `games` to `sum`, whose side 0 is their side `side`.
void accumulate(PairingScore& sum, const PairingScore& games, size_t side);

/// One game as a score, where the side `first_side` moved first. The game must not be an aborted one.
PairingScore score_game(size_t first_side, v1::EndReason reason, std::optional<Seat> winner, BySeat<Score> scores);

/// One game or a pair, none of them aborted, where the side `first_side` moved first in the first.
PairingScore score_games(std::span<const MatchRecord> games, size_t first_side = 0);
/// The score of a pair with both games given to its winner: the side with fewer faults, or without a fault the one with
/// the greater sum of scores. So the luck of the deal cancels out.
PairingScore decide_pair(const PairingScore& games);

class Scoreboard {
 public:
  /// The schedule says how many games are due. If `pairs_decide`, the standings count pairs.
  explicit Scoreboard(std::shared_ptr<const Schedule> schedule, bool pairs_decide = false)
      : schedule_(std::move(schedule)), games_in_a_result_(pairs_decide ? 2 : 1) {}

  EntryId add_entry();
  /// Adds newly settled games, and gives the pairing's whole score.
  const PairingScore& add(PairingId pairing, const PairingScore& games);

  /// Whether the pairing's score can hold this result.
  bool holds(PairingId pairing, const PairingScore& game) const;
  /// Makes such a game unsettled again.
  const PairingScore& take_back(PairingId pairing, const PairingScore& game);
  void set_disqualified(EntryId entry, bool disqualified);
  void schedule_changed() { ranking_.reset(); }

  EntryId size() const { return static_cast<EntryId>(totals_.size()); }

  const PairingScore& score(PairingId pairing) const;
  /// Whether any game of the pairing counts, or may yet.
  bool has_games(PairingId pairing) const { return score(pairing).dropped < 2 * schedule_->pairs(pairing); }
  bool has_dropped_games() const { return dropped_ > 0; }
  /// Games that are not settled.
  std::uint32_t games_left(PairingId pairing) const { return 2 * schedule_->pairs(pairing) - score(pairing).settled(); }
  std::uint32_t games_left(EntryId entry) const {
    return 2 * schedule_->pairs_of(entry, size()) - totals_[entry].settled();
  }
  std::uint32_t games_played(EntryId entry) const { return totals_[entry].results(); }
  std::uint32_t games_played() const { return played_; }
  /// Those of them that were forfeited without a match.
  std::uint32_t games_unplayed() const { return unplayed_games_; }
  std::uint32_t games_total() const {
    return static_cast<std::uint32_t>(2 * schedule_->pairs_in_all(size())) - dropped_;
  }

  /// As in the standings, but always for games.
  double points(EntryId entry) const;

  /// Adds a line for each entry to `view`, best first, and gives the entries in that order. The lines do not say who
  /// their players are.
  std::vector<EntryId> add_standings(v1::Tournament& view) const;

 private:
  void add_forfeits(v1::Tournament& view) const;
  const PairingScore& count(PairingId pairing, const PairingScore& games);
  /// The same as it counts: whoever is disqualified has lost every game.
  PairingScore counted_score(PairingId pairing) const;
  double points(EntryId entry, const PairingScore& total) const;
  double buchholz(EntryId entry, const std::vector<PairingScore>& totals) const;
  /// For each entry, a value that is greater for a better one, and equal only where no tie-break parts them.
  std::vector<std::array<double, 3>> merits(const std::vector<PairingScore>& totals) const;

  struct Ranking {
    std::vector<PairingScore> totals;  ///< As `totals_`, of the counted scores.
    std::vector<EntryId> order;
    std::vector<std::uint32_t> ranks;  ///< For each place in `order`.
  };
  /// It takes time in proportion to the pairings, so it is made once for each change.
  const Ranking& ranking() const;

  std::shared_ptr<const Schedule> schedule_;
  std::uint32_t games_in_a_result_;
  mutable std::optional<Ranking> ranking_;
  std::map<PairingId, PairingScore> pairings_;
  /// For each entry: itself as side 0, against all the others.
  std::vector<PairingScore> totals_;
  std::set<EntryId> disqualified_;
  std::set<PairingId> unplayed_;  ///< Those with a result for which no match was played.
  std::uint32_t played_ = 0;
  std::uint32_t unplayed_games_ = 0;
  std::uint32_t dropped_ = 0;
};

}  // namespace letterpile::server
