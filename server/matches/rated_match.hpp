// Which matches count for which rating, and what their ends do to two accounts.
#pragma once

#include "server/core/context.hpp"

namespace letterpile::server {

/// The rating that a rated match on this deal counts for. `spec` is what the server was asked to deal, if known.
RatingKind rating_kind_of(const v1::DealSpec* spec, const PackedDeal& deal);

/// Whether the deals of this spec are of a kind and size that a rating is kept for.
bool counts_for_a_rating(const DealSpec& spec);

/// Why a match that a player asks for as rated would not measure their strength, if it would not.
WhyUnrated why_unrated(const Context& context, const v1::DealSpec& spec, const PackedDeal& deal,
                       const TimeControl& clock, bool against_house);
/// For people. Empty for `none`.
std::string explain_unrated(WhyUnrated why);

/// Changes both careers and saves them. Gives the changes as players see them.
BySeat<int> rate_match(Players& players, const MatchRecord& record, BySeat<Player*> seated, const Outcome& outcome);

/// Counts it against the player if `overdue` calls a rated match off for their missing first move. Gives the outcome
/// that stands: once walk-outs are no longer excused, that is a forfeit.
Outcome count_walkout(Context& context, const MatchRecord& record, BySeat<Player*> seated, Outcome overdue);
/// Refuses a player whose rated matches are paused for their walk-outs.
Handled require_unpaused(const Player& player, Time now);

}  // namespace letterpile::server
