// The file in which a host keeps settings: `--config`. It is UTF-8, or has a byte-order mark.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace letterpile::cli {

struct Setting {
  std::string place;  ///< `file:line`, for messages.
  std::string name;
  std::optional<std::string> value;  ///< Unset for a name that stands alone.
};

/// Lines of `name = value`. A `#` at the start of a line or after a space begins a comment, unless it is in quotes.
Result<std::vector<Setting>> read_settings(const std::string& path);

}  // namespace letterpile::cli
