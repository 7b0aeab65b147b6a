// What the store keeps of the ladder.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "letterpile/v1/match.pb.h"
#include "server/model/seeded_deal.hpp"
#include "server/model/tournament_records.hpp"

namespace letterpile::server {

/// Versions are numbered in the order in which they were first handed in. The ids below `first_version_id` are anchors.
using VersionId = std::uint32_t;
inline constexpr VersionId first_version_id = 100;
inline constexpr VersionId anchor_count = 8;
/// From 1, in the order in which they were made.
using DealId = std::uint32_t;

/// When an author acted.
struct Moment {
  std::uint32_t date = 0;   ///< In seconds since 1970.
  std::uint32_t order = 0;  ///< From 1, over all authors.
};

struct VersionRecord {
  /// The numbers are stored.
  enum class State { waiting = 1, accepted = 3, rejected = 4 };

  VersionId id = 0;
  PlayerId author = 0;
  PlayerId player = 0;  ///< Whom it plays as.
  std::uint32_t number = 0;
  std::string hash;
  std::string language;
  State state = State::waiting;
  Moment submitted;
  VersionId previous = 0;
  std::chrono::milliseconds pair_time{0};  ///< About how long it holds a slot in a pair of games; 0 if unknown.
};

/// An author handed a version in, put it back on the ladder, or withdrew.
struct ChoiceRecord {
  PlayerId author = 0;
  VersionId version = 0;
  Moment made;
  bool by_host = false;
};

struct LadderDealRecord {
  DealId id = 0;
  SeededDeal deal;
  /// The last version to have been handed in when it was made. It serves no later one.
  VersionId last_version = 0;
};

/// The games between two versions. Side 0 has the lower id.
struct MeetingRecord {
  std::array<VersionId, 2> versions{};
  std::array<std::uint32_t, 2> wins{};
  std::array<std::uint32_t, 2> faults{};
  std::uint32_t draws = 0;
  DealId last_deal = 0;  ///< The highest that they were given.
  /// Of side 0 in each rated pair, as in `PairMargin`. Pairs on deals from before the slope are not among them.
  std::vector<std::int32_t> margins;

  std::uint32_t games() const { return wins[0] + wins[1] + draws; }
};

/// What a hosted program did in a match.
struct HostedGameRecord {
  MatchId match = 0;
  Seat seat = Seat::first;
  PlayerId author = 0;
  VersionId version = 0;
  VersionId opponent = 0;  ///< 0 for a challenger.
  v1::MatchPurpose purpose = v1::MATCH_PURPOSE_UNSPECIFIED;
  int half_points = 0;  ///< For its pair, if it has one.
  MatchId pair = 0;     ///< The first match of that pair.
  std::int64_t pair_margin = 0;
  /// Its turns are at every second ply from this one.
  int first_ply = 0;
  std::vector<std::uint32_t> cpu_ms;
  std::vector<std::string> errors;  ///< For each turn.
  bool errors_dropped = false;
};

struct LadderSettings {
  std::uint32_t freeze_at = 0;
  /// For a freeze "now": the last `Moment::order` before it, since a date cannot part one second.
  std::uint32_t freeze_order = 0;
  std::string languages;  ///< The protocol's Languages.
};

struct FinalRecord {
  std::uint32_t number = 0;
  std::string key;
  v1::TournamentRules rules;
  std::vector<VersionId> versions;  ///< One for each entry.
  std::vector<std::uint64_t> seeds;
  int slope = 0;  ///< Of its deals.
  TournamentId tournament = 0;

  /// Each round of a Swiss has its own.
  size_t deal_count() const { return size_t{rules.pairs()} * std::max(rules.rounds(), 1U); }
  SeededDeal deal(size_t index) const { return {static_cast<int>(rules.deal().letters()), seeds.at(index), slope}; }
};

struct LadderChanges {
  struct Bundle {
    std::string hash;
    std::string bytes;
  };
  struct Version {
    VersionRecord record;
    std::string log;
  };
  struct Dictionary {
    std::string hash;
    SeededDeal deal;
  };

  std::vector<Bundle> bundles;
  std::vector<Version> versions;
  std::vector<ChoiceRecord> choices;
  std::vector<LadderDealRecord> deals;
  std::vector<Dictionary> dictionaries;
  std::vector<MeetingRecord> meetings;
  std::vector<HostedGameRecord> games;
  std::vector<FinalRecord> finals;
  std::vector<std::pair<VersionId, std::chrono::milliseconds>> pair_times;
  std::vector<VersionId> removed_versions;
  std::optional<LadderSettings> settings;
};

/// Each list is in the order of its ids.
struct SavedLadder {
  std::vector<VersionRecord> versions;
  std::vector<ChoiceRecord> choices;
  std::vector<LadderDealRecord> deals;
  std::vector<MeetingRecord> meetings;
  std::vector<FinalRecord> finals;
  LadderSettings settings;
  VersionId last_version = 0;
};

}  // namespace letterpile::server
