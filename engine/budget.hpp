// What a search may spend.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stop_token>

namespace letterpile {

/// The limits of one call. When one is reached the call gives the best that it has, marked as not exact. A look at the
/// next dozen letters is always finished, so there is an answer under any budget.
struct Budget {
  static constexpr size_t default_hash_mb = 64;

  std::optional<std::chrono::milliseconds> time;
  /// Bounds the effort by count, so that the answer is the same on every run. Such a search uses one thread.
  std::optional<std::uint64_t> nodes;
  /// The most memory for remembered positions. A short pile takes only what it needs.
  size_t hash_mb = default_hash_mb;
  /// Threads beyond the caller's start only once a search has proved long.
  int threads = 1;
  std::stop_token stop;
};

}  // namespace letterpile
