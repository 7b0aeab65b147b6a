// The practical limit: a bare Asio server that pairs connections as they come, and answers each frame with as many
// bytes as Letterpile sends for a move. It parses nothing and saves nothing.
#pragma once

#include <cstddef>

namespace letterpile::bench {

/// The sizes of a move's messages halfway through the benchmark's deal.
struct MoveSizes {
  size_t move;
  size_t ok;
  size_t moved;
  size_t your_turn;
};

MoveSizes move_sizes();

/// Serves until it is killed. Unless `both_ways`, the mover hears nothing.
void run_relay(bool both_ways);

}  // namespace letterpile::bench
