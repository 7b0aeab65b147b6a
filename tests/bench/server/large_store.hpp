// A data directory as it would be after a term's use, written straight to the store.
#pragma once

#include <string>
#include <string_view>

namespace letterpile::bench {

struct StoreSize {
  int people = 0;   ///< They are called person1, person2 and so on.
  int authors = 0;  ///< The first of the people.
  int versions_each = 0;
  /// Four in five are the ladder's. They end a few seconds apart, from the first of January 2020.
  int matches = 0;
};

/// The token of every person.
inline constexpr std::string_view stored_token = "the benchmark's token";
/// The language of every version.
inline constexpr std::string_view stored_language = "script";

void fill_used_store(const std::string& directory, const StoreSize& size);

}  // namespace letterpile::bench
