// Who meets whom in a tournament, and for how many pairs of games. A format is an implementation of this.
#pragma once

#include <memory>
#include <optional>

#include "server/core/edge.hpp"

namespace letterpile::server {

struct Running;

/// Its answers may grow, as when someone enters or a round is added, but a pair of games is never taken back.
/// `entries` is how many have entered so far.
class Schedule {
 public:
  virtual ~Schedule() = default;

  virtual EntryId opponent_count(EntryId entry, EntryId entries) const = 0;
  /// `index` is below `opponent_count`.
  virtual EntryId opponent(EntryId entry, EntryId index) const = 0;

  /// The pairs of games between two opponents, played or not.
  virtual std::uint32_t pairs(PairingId pairing) const = 0;
  /// The sum of `pairs` over the entry's opponents.
  virtual std::uint32_t pairs_of(EntryId entry, EntryId entries) const = 0;
  virtual std::uint64_t pairs_in_all(EntryId entries) const = 0;

  /// Whether more pairings may come even after the entries have closed, until the tournament ends its rounds.
  virtual bool has_rounds_left() const { return false; }
  /// Whether everyone meets everyone, so that the games among tied players can break their tie.
  virtual bool all_meet() const { return false; }
  /// Whether players are ranked by all of their points, and not by their points for each opponent.
  virtual bool ranks_by_total() const { return false; }

  struct Byes {
    std::uint32_t rounds = 0;
    std::uint32_t points = 0;
  };
  /// Set in a Swiss, whose ties are broken by Buchholz's score.
  virtual std::optional<Byes> byes(EntryId /*entry*/) const { return std::nullopt; }
  /// An early end has dropped up to so many games from each meeting of the last round.
  virtual void cut_short(std::uint32_t /*games*/) {}
  virtual bool is_on_bye(EntryId /*entry*/) const { return false; }

  // A format that pairs its players as it goes overrides some of the rest.

  /// Whether a player who stays away loses their games. If so, `keep_up` must be called as time passes.
  virtual bool forfeits_absence() const { return false; }
  /// The last one so far, or 0.
  virtual std::uint32_t round() const { return 0; }
  virtual std::optional<EntryId> last_opponent(EntryId /*entry*/) const { return std::nullopt; }
  /// Starts the tournament, pairs its players, gives up on those who are away, and ends its rounds, as far as is due.
  virtual void keep_up(Running& /*running*/) {}
  /// For each player: the games of the rounds that are still to be added, if that is known.
  virtual std::uint32_t games_to_come(const Running& /*running*/) const { return 0; }
  /// Says how far the tournament has got.
  virtual void describe(const Running& /*running*/, v1::Tournament& /*view*/) const {}
  /// Says which of a player's games is next, and how many they have.
  virtual void number_game(const Running& running, EntryId entry, v1::NextGame& next) const;
  /// Says what a player without a game waits for, and gives the time at which that wait ends, if it has one.
  virtual std::optional<Time> explain_wait(const Running& running, EntryId entry, v1::NextGame& next) const;
};

/// Everyone meets everyone.
std::unique_ptr<Schedule> round_robin(std::uint32_t pairs);
/// Entry 0, the champion, meets everyone else.
std::unique_ptr<Schedule> gauntlet(std::uint32_t pairs);

}  // namespace letterpile::server
