// Reading a user's file whole, within a size limit, and writing one; and what the system says.
#pragma once

#include <string>

#include "base/result.hpp"

namespace letterpile {

inline constexpr size_t max_file_bytes = size_t{64} << 20;

/// The bytes of the file at `path`, or of standard input for `-`. An error starts with the file's name.
Result<std::string> read_file(const std::string& path);

// The errors of these two give only the cause.
Result<std::string> read_bytes(const std::string& path, size_t most_bytes);
Result<void> write_bytes(const std::string& path, std::string_view bytes);

/// What `errno` says.
Error last_error();

/// Empty if the variable is not set.
std::string environment_value(const std::string& variable);

/// How messages name `path`.
std::string file_label(const std::string& path);

}  // namespace letterpile
