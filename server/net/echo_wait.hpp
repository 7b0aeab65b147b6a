// Whether one connection's echoes wait for its next write, and for how long.
//
// An echo tells a player only of their own move. It saves a write if the opponent answers soon. If it has to go out
// alone after all, then the opponent is slow, or the client does nothing until it has its `ok`. Each such wait in vain
// lets more of the following echoes go at once.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace letterpile::server {

class EchoWait {
 public:
  /// An echo waits for one or two of these.
  static constexpr std::chrono::milliseconds period{10};

  /// A move's echo has been queued. Says whether it waits.
  bool begin() {
    if (waiting()) return true;
    if (skips_ > 0) {
      --skips_;
      return false;
    }
    periods_left_ = 2;
    return true;
  }

  bool waiting() const { return periods_left_ > 0; }

  /// The connection's queue is being written.
  void end() {
    if (waiting()) next_skips_ = static_cast<std::uint16_t>(std::max(next_skips_ / 2, 1));
    periods_left_ = 0;
  }

  /// A period has ended. Says whether the echo must now go out alone.
  bool expire() {
    if (!waiting() || --periods_left_ > 0) return false;
    skips_ = next_skips_;
    next_skips_ = static_cast<std::uint16_t>(std::min(next_skips_ * 4, most_skips));
    return true;
  }

 private:
  static constexpr int most_skips = 256;

  std::uint16_t skips_ = 0;  ///< So many echoes go at once, before another may wait.
  std::uint16_t next_skips_ = 1;
  std::uint8_t periods_left_ = 0;
};

}  // namespace letterpile::server
