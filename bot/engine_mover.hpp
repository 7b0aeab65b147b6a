// Our own engine as a mover. It searches on other threads, and posts the letter back to the loop.
#pragma once

#include <atomic>
#include <optional>

#include "base/thread_pool.hpp"
#include "bot/mover.hpp"
#include "client/loop.hpp"
#include "engine/level.hpp"

namespace letterpile::bot {

struct EngineSettings {
  Level level = Level::perfect;
  /// With a seed, the same deal and seat give the same play. Without, each match draws its own.
  std::optional<std::uint64_t> seed;
  /// The longest that one move may take, however much the clock allows.
  std::optional<Millis> most_time;
  /// The most nodes for one move. Given time enough, the play then does not depend on the machine or its load.
  std::optional<std::uint64_t> nodes;
  size_t hash_mb = 16;  ///< For each search.
  int threads = 1;      ///< For each search.
};

/// The threads that any number of bots on one loop share. It must go after their movers, and before the loop.
class Engines {
 public:
  /// `beside_a_server` is for bots that share a machine with a server and play whoever comes. Their long searches then
  /// yield to everything else.
  explicit Engines(client::Loop& loop, bool beside_a_server = false);

  MoverFactory factory(const EngineSettings& settings);

 private:
  friend class EngineMover;

  /// Long searches run side by side, so that each keeps to its own clock; beyond this many they are cut short.
  static constexpr int long_searches = 16;

  client::Loop& loop_;
  bool beside_a_server_;
  std::atomic<int> long_running_ = 0;
  // Small positions have threads of their own, so that they never wait behind a large one.
  ThreadPool small_{2};
  ThreadPool cut_short_;
  ThreadPool long_;
};

}  // namespace letterpile::bot
