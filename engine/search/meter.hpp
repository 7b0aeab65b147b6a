// Counts the work of one call against its budget.
#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "engine/budget.hpp"

namespace letterpile::engine {

class Meter {
 public:
  using Clock = std::chrono::steady_clock;

  /// `tick` is called about ten times a second, on the thread that made the meter.
  explicit Meter(Budget budget, std::function<void()> tick = {});

  /// Counts work, from any thread, and says whether more may follow.
  bool spend(std::uint64_t nodes);

  std::uint64_t nodes() const { return nodes_.load(std::memory_order_relaxed); }
  /// Whether the work can be cut short.
  bool limited() const { return budget_.time || budget_.nodes || budget_.stop.stop_possible(); }
  bool half_spent() const;
  int threads() const { return budget_.nodes ? 1 : budget_.threads; }
  size_t hash_bytes() const { return budget_.hash_mb << 20; }
  /// One `parts`-th of what is left.
  Budget share(int parts) const;

 private:
  Budget budget_;
  std::function<void()> tick_;
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_tick_ = start_;
  std::atomic<std::uint64_t> nodes_ = 0;
};

}  // namespace letterpile::engine
