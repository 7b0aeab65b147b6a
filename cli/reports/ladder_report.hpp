// The ladder, its versions and their games, as text and JSON.
#pragma once

#include <string>

#include "letterpile/v1/ladder.pb.h"

namespace letterpile::cli {

std::string format_ladder(const v1::Ladder& ladder);
/// One line, without its newline.
std::string ladder_json(const v1::Ladder& ladder);

std::string format_versions(const v1::Versions& list);
std::string format_version_games(const v1::VersionGames& page);
std::string format_final(const v1::Final& final);
std::string format_workers(const v1::Workers& list);

}  // namespace letterpile::cli
