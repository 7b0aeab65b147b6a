// Counts the results of an arena as they come in.
#pragma once

#include "local/arena/arena.hpp"
#include "local/arena/game.hpp"
#include "server/tournaments/scoreboard.hpp"

namespace letterpile::local {

/// It holds exactly the matches that it was given, so its results agree with them wherever the run is stopped.
class ArenaLedger {
 public:
  /// The bots must be in their order of entry.
  explicit ArenaLedger(const ArenaPlan& plan);

  /// Refuses a game that it has had, or whose players do not meet.
  Result<void> add(const ArenaGame& game);
  /// Takes what each seat of such a game gave away against perfect play.
  void add_review(const BySeat<std::string>& names, BySeat<Score> given_away);

  /// Whether the test has its verdict, or cannot have one.
  bool decided() const;
  bool complete() const { return scoreboard_.games_played() == scoreboard_.games_total(); }
  const server::PlayedGames& played() const { return played_; }
  ArenaResults results() const;

 private:
  struct Entry {
    std::string name;
    server::PairCounts pairs{};
    double given_away = 0;
    std::uint32_t reviewed = 0;
    bool has_moved = false;
    std::uint32_t faults = 0;
    std::string first_fault;

    bool never_ran() const { return faults > 0 && !has_moved; }
  };

  /// One game of a pair, for the earlier side.
  struct Half {
    size_t half_points = 0;
    Score margin = 0;
    int fault_lead = 0;  ///< 1 if the later side had a fault, and -1 if this one had.
  };

  /// What the earlier side has of a pair, from 0 to 4. A test gives all to the side with fewer faults, or else with
  /// the greater sum of margins, in which the deal's luck cancels. Any other arena counts the games.
  size_t result_of(const Half& one, const Half& twin) const;
  server::EntryId entry_of(const std::string& name) const;

  std::vector<Entry> entries_;
  server::Scoreboard scoreboard_;
  server::PlayedGames played_;
  /// The games whose twin, with the seats swapped, is still to come.
  std::map<server::PairId, Half> halves_;
  bool gauntlet_;
  std::optional<server::Sprt> test_;
};

}  // namespace letterpile::local
