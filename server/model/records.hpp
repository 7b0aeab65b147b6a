// What the store keeps, and the batches in which it changes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/secret.hpp"
#include "letterpile/v1/lobby.pb.h"
#include "letterpile/v1/match.pb.h"
#include "proto/time_control.hpp"
#include "server/model/console_records.hpp"
#include "server/model/correction_records.hpp"
#include "server/model/ladder_records.hpp"
#include "server/model/packed_deal.hpp"
#include "server/model/tournament_records.hpp"
#include "server/ratings/career.hpp"
#include "server/ratings/walkouts.hpp"

namespace letterpile::server {

/// Seconds since 1970. For the record only: no clock runs on it.
using Date = std::uint32_t;

/// What the host's enrolment adds to an account.
struct Enrolment {
  std::string full_name;
  std::string salt;    ///< Of the card's secrets. Empty if the name has no card.
  Digest code_hash{};  ///< Zero likewise.
  std::string id;      ///< The ID or e-mail address of the class list, if it has one.
};

struct Account {
  PlayerId id = 0;
  std::string name;
  Digest token_hash{};  ///< Zero for a house bot, whose credential lasts one run.
  bool bot = false;
  bool banned = false;
  Career fair;
  Career contest;
  Walkouts walkouts;
  std::vector<std::string> old_names;  ///< Oldest first. They stay reserved, and lead to this account.
  std::vector<Digest> device_tokens;   ///< The hashes of the tokens that came in with a sign-in code, oldest first.
  PlayerId owner = 0;                  ///< The author of a further bot.
  std::shared_ptr<const Enrolment> enrolment;
  bool token_ended = false;  ///< The token of `token_hash` has signed out. The hash stays, for the fingerprints.
  Digest kept_code_hash{};   ///< Of the player's code to keep; zero without one.

  Career& career(RatingKind kind) { return kind == RatingKind::fair ? fair : contest; }
  const Career& career(RatingKind kind) const { return kind == RatingKind::fair ? fair : contest; }
  bool operator==(const Account&) const = default;
};

/// A player as they were when a match began.
struct Participant {
  PlayerId id = 0;
  std::string name;
  bool bot = false;
  int rating = 0;
  bool provisional = false;
  std::string key;                    ///< Of the offer of theirs that led to the match.
  std::optional<int> contest_rating;  ///< Set in a match that counts for it.
  bool contest_provisional = false;

  bool operator==(const Participant&) const = default;
};

struct Outcome {
  v1::EndReason reason = v1::END_REASON_FINISHED;
  std::optional<Seat> winner;
  std::string detail;  ///< With `detail_names` set, "{}" in it stands for the name of that seat's player.
  BySeat<Score> scores;
  BySeat<int> rating_changes;
  Date date = 0;
  std::optional<Seat> detail_names;
  v1::Annulment annulment = v1::ANNULMENT_UNSPECIFIED;

  bool operator==(const Outcome&) const = default;
};

/// Why a match that was asked for as rated is not. The store keeps these numbers.
enum class WhyUnrated : std::uint8_t { none = 0, deal = 1, clock = 2, house_time = 3, house_busy = 4 };

/// As the protocol's MatchOrigin.
struct Origin {
  v1::MatchPurpose purpose = v1::MATCH_PURPOSE_UNSPECIFIED;
  std::optional<Seat> chosen_first;
  std::shared_ptr<const v1::DealSpec> spec;  ///< Null for a player's own deal, and where it is not known.
};

/// A match keeps these from its beginning, whatever the server's limits become. One that was stored before they were
/// recorded has neither.
struct MoveTimes {
  std::optional<std::uint32_t> allowance_ms;
  std::optional<std::uint32_t> first_move_ms;
};

struct MatchRecord {
  MatchId id = 0;
  BySeat<Participant> players;
  SharedDeal deal;
  TimeControl time_control;
  bool rated = false;
  WhyUnrated why_unrated = WhyUnrated::none;
  bool practice = false;  ///< A person's unrated game against a house bot.
  TournamentId tournament = 0;
  Date started_at = 0;
  int opening_plies = 0;
  std::vector<int> moves;                  ///< Places in the pile.
  BySeat<Millis> clocks;                   ///< After each seat's last move.
  std::shared_ptr<const Outcome> outcome;  ///< Null while it is live.
  Origin origin;
  /// In milliseconds, as the protocol's Match.move_clocks_ms: the last belongs to the last move.
  std::vector<std::uint32_t> move_clocks;
  MoveTimes times;

  bool daily() const { return origin.purpose == v1::MATCH_PURPOSE_DAILY; }
  /// Of a rated match, and so of its outcome's `rating_changes`.
  RatingKind rating_kind() const { return players.first.contest_rating ? RatingKind::contest : RatingKind::fair; }
};

struct MoveRecord {
  MatchId match = 0;
  std::uint8_t ply = 0;
  std::uint8_t letter = 0;
  Millis clock{0};  ///< The mover's, after the move.
};

/// An open invitation. Saving one without a deal deletes it.
struct InvitationRecord {
  std::uint32_t id = 0;
  PlayerId player = 0;
  std::uint64_t fingerprint = 0;
  Date expires_at = 0;
  v1::Challenge terms;  ///< As they were settled. Of the deal they hold only the spec, if the server dealt it.
  Seat seat = Seat::first;
  bool winnable = false;
  std::shared_ptr<const v1::DealSpec> earlier_spec;
  PlayerId earlier_first = 0;
  SharedDeal deal;
};

/// Days since 1970, each beginning at midnight UTC.
using Day = std::uint32_t;

/// A player's latest try at a daily deal, and the run of days that it ends.
struct DailyTry {
  PlayerId player = 0;
  Day day = 0;
  MatchId match = 0;
  std::uint32_t streak = 0;
  std::uint32_t wins_before = 0;  ///< In a row, up to the day before. A try counts as one until it ends.
  bool won = false;
};

struct DailyDeal {
  Day day = 0;
  SharedDeal deal;
};

/// Only the latest deal is kept, and each player's latest try.
struct DailyRecords {
  std::optional<DailyDeal> deal;
  std::vector<DailyTry> tries;
};

/// Changes that are saved all together or not at all, in the order of the members.
struct Batch {
  std::vector<Account> accounts;
  std::vector<MatchRecord> begun;
  std::vector<MoveRecord> moves;
  std::vector<MatchRecord> ended;
  TournamentChanges tournaments;
  LadderChanges ladder;
  DailyRecords daily;
  CorrectionChanges corrections;
  ConsoleChanges console;
  std::vector<InvitationRecord> invitations;
};

/// What a server starts from.
struct Saved {
  std::vector<Account> accounts;
  std::vector<MatchRecord> live;
  /// The last matches to have ended, oldest first and without their deals: a client may still resend their keys.
  std::vector<MatchRecord> recent;
  /// The highest ids ever given out, whether or not their rows are still there.
  PlayerId last_player = 0;
  MatchId last_match = 0;
  SavedTournaments tournaments;
  SavedLadder ladder;
  DailyRecords daily;
  std::vector<SeasonRecord> seasons;
  SavedConsole console;
  std::vector<InvitationRecord> invitations;

  /// The accounts are in the order of their ids.
  bool has_player(PlayerId id) const { return std::ranges::binary_search(accounts, id, {}, &Account::id); }
};

}  // namespace letterpile::server
