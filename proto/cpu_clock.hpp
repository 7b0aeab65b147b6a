// The rule by which a program's turn is charged, for the worker that runs it and the server that judges it.
// worker.proto gives it in words.
#pragma once

#include <algorithm>

#include "proto/time_control.hpp"

namespace letterpile {

/// A program's clock as a turn begins.
struct CpuClock {
  Millis left{0};
  /// What is not charged, since the program must also start. Zero after a process's first turn.
  Millis start_time{0};

  /// The most that the turn may take.
  Millis allowance() const { return left + start_time; }
  bool overrun_by(Millis used) const { return used > allowance(); }
  Millis charge_for(Millis used) const { return std::clamp(used - start_time, Millis(0), left); }
};

}  // namespace letterpile
