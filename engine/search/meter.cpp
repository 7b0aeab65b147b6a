#include "engine/search/meter.hpp"

#include <algorithm>

namespace letterpile::engine {

using std::chrono::duration_cast;
using std::chrono::milliseconds;

constexpr milliseconds tick_interval{100};

Meter::Meter(Budget budget, std::function<void()> tick) : budget_(std::move(budget)), tick_(std::move(tick)) {}

bool Meter::spend(std::uint64_t nodes) {
  const std::uint64_t spent = nodes_.fetch_add(nodes, std::memory_order_relaxed) + nodes;
  if (budget_.stop.stop_requested() || (budget_.nodes && spent >= *budget_.nodes)) return false;
  if (!budget_.time && !tick_) return true;
  const auto now = Clock::now();
  if (tick_ && std::this_thread::get_id() == owner_ && now - last_tick_ >= tick_interval) {
    last_tick_ = now;
    tick_();
  }
  return !budget_.time || duration_cast<milliseconds>(now - start_) < *budget_.time;
}

bool Meter::half_spent() const {
  return (budget_.nodes && nodes() > *budget_.nodes / 2) ||
         (budget_.time && duration_cast<milliseconds>(Clock::now() - start_) > *budget_.time / 2);
}

Budget Meter::share(int parts) const {
  Budget part = budget_;
  if (part.time) {
    const auto used = std::chrono::ceil<milliseconds>(Clock::now() - start_);
    part.time = (std::max(*part.time, used) - used) / parts;
  }
  if (part.nodes) part.nodes = (*part.nodes - std::min(*part.nodes, nodes())) / static_cast<std::uint64_t>(parts);
  return part;
}

}  // namespace letterpile::engine
