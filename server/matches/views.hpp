// The server's state, as messages.
#pragma once

#include "proto/protocol.hpp"
#include "server/matches/match.hpp"

namespace letterpile::server {

/// A time as a message holds it.
std::uint32_t to_ms(Millis time);

/// `kind` is the rating at stake.
Participant participant_of(const Account& account, RatingKind kind = RatingKind::fair, std::string key = "");
v1::Player player_view(const Participant& participant);
v1::Player player_view(const Account& account);
v1::Standing standing_view(const Account& account, RatingKind kind = RatingKind::fair);

v1::Deal deal_view(const PackedDeal& deal);
/// Of a match that has ended, with the words that each seat made.
v1::Outcome outcome_view(const MatchRecord& record);
/// The snapshot for `viewer`, who is 0 if the connection plays as nobody.
v1::Match match_view(const Match& match, PlayerId viewer, Time now);
v1::MatchSummary summary_view(const MatchRecord& record, int letters);
v1::MatchSummary summary_view(const Match& match);
/// Sets every field, so that a message can be used again.
void fill_turn(const Match& match, Time now, v1::YourTurn& turn);

/// The event that tells others of a new name.
v1::OtherRenamed other_renamed(const Account& account, const std::string& old_name);

}  // namespace letterpile::server
