// A tournament's standings as text.
#pragma once

#include "client/terminal/columns.hpp"
#include "letterpile/v1/tournament.pb.h"

namespace letterpile::cli {

/// A row of headings and a row for each player, for the caller to add columns to.
client::Rows standings_rows(const v1::Tournament& tournament);
inline constexpr std::string_view standings_alignment = "rlrrrrrr";

/// Each row's points against each column. Empty if the standings hold none.
std::string format_cross_table(const v1::Tournament& tournament);

/// All that `tournament show` prints.
std::string format_tournament(const v1::Tournament& tournament);
/// The table has no room to say that the tournament still runs, so this says it on standard error.
std::string format_standings_csv(const v1::Tournament& tournament, bool decimal_comma);
std::string format_tournament_list(const v1::Tournaments& list);

}  // namespace letterpile::cli
