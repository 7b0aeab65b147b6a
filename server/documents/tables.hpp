// The tables that the commands print with `--csv` and the console downloads.
#pragma once

#include <string>
#include <vector>

#include "proto/protocol.hpp"

namespace letterpile::server {

/// Whether the standings say how each player did against each other one.
bool has_cross_table(const v1::Tournament& tournament);

/// With `decimal_comma`, semicolons part the cells. `more` adds columns of numbers or plain words: a row of headings,
/// and a row for each player.
std::string standings_csv(const v1::Tournament& tournament, bool decimal_comma,
                          const std::vector<std::vector<std::string>>& more = {});
std::string ladder_csv(const v1::Ladder& ladder, bool decimal_comma);
std::string cards_csv(const v1::Enrolment& enrolment, bool decimal_comma);

}  // namespace letterpile::server
