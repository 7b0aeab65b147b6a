// Turns a JSON value into the line that `--json` prints. nlohmann's header is slow to compile, so only the .cpp files
// of this folder include this one, and they give their callers text.
#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace letterpile::cli {

/// An object keeps its keys in the order in which they were added.
using Json = nlohmann::ordered_json;

/// `value` if it is `present`, and otherwise null.
template <typename T>
Json or_null(bool present, const T& value) {
  return present ? Json(value) : Json();
}

/// Null for an empty text.
inline Json or_null(const std::string& text) { return or_null(!text.empty(), text); }

/// One line, without its newline. An infinity is `null`, and every control character is escaped. A string that is not
/// UTF-8 is written as `printable` shows it.
std::string json_line(Json value);

}  // namespace letterpile::cli
