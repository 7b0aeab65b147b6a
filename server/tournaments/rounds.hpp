// What the formats share that pair their players as they go: the meetings so far, and the wait for those who are away.
#pragma once

#include "server/tournaments/running.hpp"

namespace letterpile::server {

class Rounds : public Schedule {
 public:
  explicit Rounds(const SavedTournament& saved);

  EntryId opponent_count(EntryId entry, EntryId entries) const final;
  EntryId opponent(EntryId entry, EntryId index) const final { return of(entry).opponents[index]; }
  std::uint32_t pairs(PairingId pairing) const final;
  std::uint32_t pairs_of(EntryId entry, EntryId /*entries*/) const final { return of(entry).meetings * pairs_; }
  std::uint64_t pairs_in_all(EntryId /*entries*/) const final { return meetings_ * pairs_; }
  bool has_rounds_left() const final { return true; }
  bool ranks_by_total() const final { return true; }
  bool forfeits_absence() const final { return true; }
  std::uint32_t round() const final { return round_; }
  std::optional<EntryId> last_opponent(EntryId entry) const final { return of(entry).last_opponent; }

  void keep_up(Running& running) final;
  std::optional<Time> explain_wait(const Running& running, EntryId entry, v1::NextGame& next) const override;

 protected:
  struct Player {
    std::vector<EntryId> opponents;
    std::uint32_t meetings = 0;
    std::optional<EntryId> last_opponent;
    std::uint32_t last_round = 0;  ///< Of the meeting with that opponent.
    std::uint32_t byes = 0;
    std::uint32_t last_bye = 0;      ///< Its round.
    std::optional<Time> away_since;  ///< Whatever their connections do.
  };

  /// The players who have not withdrawn.
  struct Field {
    std::vector<EntryId> all;
    std::vector<EntryId> there;
    bool open = false;        ///< Others can still enter.
    bool house_only = false;  ///< Only house bots play, and nobody else can enter.
    bool quorum = false;      ///< Two are there, and not house bots that could wait for someone else.
  };

  /// For a tournament that does not wait for the host, and has two players or may yet get them.
  virtual bool is_ready_to_start(const Running& running, const Field& field) = 0;
  /// Adds a round or ends the rounds, if either is due.
  virtual void pair_players(Running& running, const Field& field) = 0;

  /// A bye is a pairing of a player with themselves.
  void add_round(Tournament& tournament, const std::vector<PairingId>& pairings);
  std::uint32_t games_in_a_meeting() const { return 2 * pairs_; }
  const Player& of(EntryId entry) const;
  /// Whether a wait for players that began then is over.
  static bool is_overdue(const Running& running, std::optional<Time> since);

 private:
  const RoundRecord& add(PairingId pairing, std::uint32_t round, std::uint32_t meetings);
  Field call_roll(const Running& running);
  void forfeit_the_absent(Running& running, const Field& field) const;

  TournamentId tournament_;
  std::uint32_t pairs_;
  std::uint32_t round_ = 0;
  std::uint64_t meetings_ = 0;
  std::map<PairingId, RoundRecord> records_;
  std::vector<Player> players_;
};

}  // namespace letterpile::server
