// What the store keeps of tournaments.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "letterpile/v1/tournament.pb.h"
#include "server/model/limits.hpp"
#include "server/model/packed_deal.hpp"

namespace letterpile::server {

using PlayerId = std::uint32_t;
using MatchId = std::uint32_t;
using TournamentId = std::uint32_t;
/// A player's place in the order of entry, from 0. A gauntlet's champion is 0.
using EntryId = std::uint32_t;

/// The numbers are stored.
enum class TournamentStage {
  open = 1,
  closed = 2,
  stopping = 3,  ///< The host has ended it, and its last pairs are being played.
  overdue = 4,   ///< The same, because its date has passed.
  finished = 5,
};

/// Who an entry is. The host may enter a name that nobody has claimed yet, and only then is a name kept.
struct Entrant {
  PlayerId player = 0;
  std::string unclaimed_name;
};

/// Its messages hold no names, so that a player's name can change or go.
struct TournamentRecord {
  TournamentId id = 0;
  std::string key;  ///< Of the request that created it.
  v1::TournamentRules rules;
  TournamentStage stage = TournamentStage::open;
  /// Once it has finished: its line in a list, and its whole view.
  v1::Tournament summary;
  v1::Tournament standings;
  std::vector<EntryId> ranking;  ///< The entry of each line of `standings`.
  Entrant champion;              ///< Once a gauntlet has finished: its entry 0.
  std::uint32_t started_at = 0;  ///< In seconds since 1970; 0 before the start.
  bool rounds_over = false;      ///< In a Swiss or timed one: nobody will be paired again.
  /// While it depends on the date: about when the server was last running, in seconds since 1970.
  std::uint32_t seen_at = 0;
  /// In a Swiss: the most games that an early end has dropped from a meeting of the last round.
  std::uint32_t cut_short_by = 0;
  std::uint32_t games_planned = 0;  ///< Set when the host ends it early.

  /// Whether it is one of the ladder's, whose pairs the workers play whole.
  bool is_final() const { return rules.final_number() != 0; }
  /// How many games a replay has.
  std::uint32_t games_in_a_replay() const { return is_final() ? 2 : 1; }
};

/// A tournament's message as it is stored.
inline v1::Tournament without_names(v1::Tournament view) {
  view.mutable_rules()->clear_champion();
  for (v1::TournamentStanding& line : *view.mutable_standings()) line.mutable_player()->clear_name();
  return view;
}

struct EntryRecord {
  TournamentId tournament = 0;
  EntryId id = 0;
  Entrant who;
  bool came = false;
  bool withdrawn = false;
  bool disqualified = false;
};

/// Two players who meet. Side 0 is the one who entered earlier.
struct PairingId {
  EntryId earlier = 0;
  EntryId later = 0;

  static PairingId of(EntryId one, EntryId another) {
    return one < another ? PairingId{one, another} : PairingId{another, one};
  }
  EntryId side(size_t index) const { return index == 0 ? earlier : later; }
  auto operator<=>(const PairingId&) const = default;
};

/// The games of a pairing that are settled.
struct PairingScore {
  std::array<std::uint32_t, 2> wins{};      ///< By side, forfeits included.
  std::array<std::uint32_t, 2> forfeits{};  ///< By side: the losses by a fault, on time or by absence.
  std::uint32_t draws = 0;
  std::uint32_t both_lost = 0;               ///< Forfeited by both.
  std::uint32_t dropped = 0;                 ///< Never played, through nobody's fault.
  std::uint32_t completed = 0;               ///< Played to the last letter.
  double margin = 0;                         ///< Side 0's score less side 1's, summed over the completed games.
  std::array<std::uint32_t, 2> walkovers{};  ///< By side: the wins for which no match was played.

  std::uint32_t results() const { return wins[0] + wins[1] + draws + both_lost; }
  std::uint32_t settled() const { return results() + dropped; }
};

struct PairingRecord {
  TournamentId tournament = 0;
  PairingId id;
  PairingScore score;
};

/// The meetings of two players in a Swiss or timed tournament. Byes are a player's meetings with themselves.
struct RoundRecord {
  TournamentId tournament = 0;
  PairingId id;
  std::uint32_t meetings = 0;
  std::uint32_t round = 0;  ///< Of the last one. In a timed tournament, each pairing of the free players is a round.
};

struct PairId {
  /// Numbers from here on are for games that replace annulled ones.
  static constexpr std::uint32_t first_replay = 1U << 30;

  PairingId pairing;
  std::uint32_t number = 0;  ///< Among the pairs of its pairing, from 0.

  bool is_replay() const { return number >= first_replay; }
  auto operator<=>(const PairId&) const = default;
};

/// For some pairs, by side: whether the game in which that side moves first has been played.
using PlayedGames = std::map<PairId, std::array<bool, 2>>;

/// Two games on one deal. It is kept from its scheduling until both games are settled.
struct PairRecord {
  TournamentId tournament = 0;
  PairId id;
  std::uint32_t games_left = 2;  ///< A live one included. Saving 0 deletes the record.
  MatchId deal_match = 0;        ///< Its first match, whose row holds the deal; 0 before that.
  MatchId live_match = 0;
  SharedDeal deal;  ///< Loaded from `deal_match`, unless a match is live.
};

/// Each record replaces the one of its id.
struct TournamentChanges {
  /// Deletes all that is stored of a tournament, or was about to be. Records that are added afterwards are saved.
  void remove(TournamentId id) {
    const auto is_its = [id](const auto& record) { return record.tournament == id; };
    std::erase_if(tournaments, [id](const TournamentRecord& record) { return record.id == id; });
    std::erase_if(entries, is_its);
    std::erase_if(pairings, is_its);
    std::erase_if(pairs, is_its);
    std::erase_if(rounds, is_its);
    removed.push_back(id);
  }

  std::vector<TournamentId> removed;
  std::vector<TournamentRecord> tournaments;
  std::vector<EntryRecord> entries;
  std::vector<PairingRecord> pairings;
  std::vector<PairRecord> pairs;
  std::vector<RoundRecord> rounds;
  std::vector<std::pair<MatchId, v1::Annulment>> annulments;
};

struct SavedTournament {
  TournamentRecord record;
  std::vector<EntryRecord> entries;
  std::vector<PairingRecord> pairings;
  std::vector<PairRecord> pairs;
  std::vector<RoundRecord> rounds;
};

struct SavedTournaments {
  std::vector<SavedTournament> unfinished;
  /// The newest, without their standings.
  std::vector<TournamentRecord> finished;
  TournamentId last = 0;
};

}  // namespace letterpile::server
