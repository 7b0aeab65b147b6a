// The paths that the page draws itself. The server answers each with the page, and a link to one names that server.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace letterpile {

/// Whether the page draws this path itself, as client/web/src/state/router.ts lists them.
inline bool is_view(std::string_view path) {
  constexpr auto whole = std::to_array<std::string_view>(
      {"/", "/learn", "/history", "/leaderboard", "/tournaments", "/ladder", "/submit", "/console", "/signin"});
  constexpr auto starts = std::to_array<std::string_view>(
      {"/match/", "/review/", "/invite/", "/player/", "/tournament/", "/author/", "/log/"});
  return std::ranges::count(whole, path) > 0 ||
         std::ranges::any_of(starts, [&](std::string_view start) { return path.starts_with(start); });
}

}  // namespace letterpile
