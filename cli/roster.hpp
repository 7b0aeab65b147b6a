// The file of `serve --roster`: one name a line.
#pragma once

#include <set>
#include <string>

#include "game/result.hpp"

namespace letterpile::cli {

/// The `name_key`s of its names. Empty lines and those that start with `#` are passed over.
Result<std::set<std::string>> read_roster(const std::string& path);

}  // namespace letterpile::cli
