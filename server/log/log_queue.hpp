// The lines that wait to be logged, and the count of those that were left out. It has no thread and no clock.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>

namespace letterpile::server {

class LogQueue {
 public:
  using Time = std::chrono::milliseconds;
  using CountsByEvent = std::map<std::string, std::uint64_t>;

  /// Whether a line of this event may be pushed now. If not, it is counted as dropped.
  bool admit(std::string_view event, Time now);
  void push(std::string line);

  bool empty() const { return lines_.empty(); }
  /// The oldest line. There must be one.
  std::string pop();
  /// A line that was popped could not be written.
  void count_lost() { ++dropped_; }

  bool has_unreported() const { return !unreported_.empty(); }
  /// The lines that `admit` has refused since the last call.
  CountsByEvent take_unreported();
  std::uint64_t dropped() const { return dropped_; }

 private:
  std::deque<std::string> lines_;
  size_t bytes_ = 0;
  /// For each event: when the lines that it has had so far will have been paid for, at the steady rate.
  std::map<std::string, Time, std::less<>> paid_until_;
  CountsByEvent unreported_;
  std::uint64_t dropped_ = 0;
};

}  // namespace letterpile::server
