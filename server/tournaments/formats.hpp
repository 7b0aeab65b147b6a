// The formats of tournaments: what each allows of the rules, and its schedule.
#pragma once

#include "server/core/refusal.hpp"
#include "server/tournaments/schedule.hpp"

namespace letterpile::server {

/// Checks the rules that depend on the format, and fills in their defaults.
Handled complete_format(v1::TournamentRules& rules);

std::unique_ptr<Schedule> schedule_for(const SavedTournament& saved);
/// Of so many players who all stay, as far as the rules tell it before the start.
std::uint64_t games_planned(const v1::TournamentRules& rules, EntryId players);

}  // namespace letterpile::server
