// Text in aligned columns.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace letterpile::client {

using Rows = std::vector<std::vector<std::string>>;

/// A line for each row. `alignment` has an `l` or an `r` for each column.
std::string format_columns(const Rows& rows, std::string_view alignment, std::string_view indent = "");

}  // namespace letterpile::client
