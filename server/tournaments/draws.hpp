// The schedule of a Swiss or timed tournament: the meetings that have been drawn so far.
#pragma once

#include <optional>

#include "server/tournaments/schedule.hpp"

namespace letterpile::server {

/// Whether its meetings are drawn as it goes.
bool is_drawn(const v1::TournamentRules& rules);

class Draws final : public Schedule {
 public:
  struct Player {
    std::vector<EntryId> opponents;
    std::uint32_t meetings = 0;
    std::optional<EntryId> last_opponent;
    std::uint32_t last_round = 0;  ///< Of the meeting with that opponent.
    std::uint32_t byes = 0;
    std::uint32_t last_bye = 0;  ///< Its round.
  };

  explicit Draws(const SavedTournament& saved);

  /// One more meeting, or a bye. Gives the record to save.
  const RoundRecord& add(PairingId pairing, std::uint32_t round);
  void end() { over_ = true; }

  /// The last one drawn, or 0.
  std::uint32_t round() const { return round_; }
  const Player& of(EntryId entry) const;

  EntryId opponent_count(EntryId entry, EntryId entries) const override;
  EntryId opponent(EntryId entry, EntryId index) const override { return of(entry).opponents[index]; }
  std::uint32_t pairs(PairingId pairing) const override;
  std::uint32_t pairs_of(EntryId entry, EntryId /*entries*/) const override { return of(entry).meetings * pairs_; }
  std::uint64_t pairs_in_all(EntryId /*entries*/) const override { return meetings_ * pairs_; }
  bool has_rounds_left() const override { return !over_; }
  bool ranks_by_total() const override { return true; }
  std::optional<Byes> byes(EntryId entry) const override;

 private:
  const RoundRecord& add(PairingId pairing, std::uint32_t round, std::uint32_t meetings);

  TournamentId tournament_;
  std::uint32_t pairs_;
  bool swiss_;
  bool over_;
  std::uint32_t round_ = 0;
  std::uint64_t meetings_ = 0;
  std::map<PairingId, RoundRecord> records_;
  std::vector<Player> players_;
};

}  // namespace letterpile::server
