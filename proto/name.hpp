// The rules for players' names.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace letterpile {

inline constexpr size_t max_name_length = 32;
/// No spelling of a name is longer, even with its accents written apart.
inline constexpr size_t max_name_bytes = 16 * max_name_length;
inline constexpr std::string_view house_prefix = "house-";
/// Results use these words in place of a winner.
inline constexpr std::array<std::string_view, 2> reserved_names{"draw", "none"};
/// An author's program on the ladder, and an anchor, play under a name with these endings. No hello can claim one.
inline constexpr std::string_view ladder_suffix = "@ladder";
inline constexpr std::string_view anchor_suffix = "@anchor";
/// So does a program in a test run, which has no account.
inline constexpr std::string_view test_suffix = "@test";
/// The games of someone who was erased stay under this and a number. No hello can claim that either.
inline constexpr std::string_view anonymous_prefix = "anonymous@";

/// The name with its accents composed, or why it cannot be one. A name is a single field of an output line, and is
/// never taken for a flag or a spreadsheet's formula.
Result<std::string> check_name(std::string_view name);

/// The one form of all the spellings of a name that count as the same.
std::string name_key(std::string_view name);

bool is_house_name(std::string_view name);
inline bool is_hosted_name(std::string_view name) {
  return name.ends_with(ladder_suffix) || name.ends_with(anchor_suffix) || name.ends_with(test_suffix);
}

inline bool is_anonymous_name(std::string_view name) {
  return name.starts_with(anonymous_prefix) && !is_hosted_name(name);
}

/// As `check_name`, but it also takes the name of a hosted player, for naming someone else.
Result<std::string> check_player_name(std::string_view name);

}  // namespace letterpile
