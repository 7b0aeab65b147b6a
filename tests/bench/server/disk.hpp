// What the disk alone would do to a move's latency.
#pragma once

#include "tests/bench/server/crowd.hpp"

namespace letterpile::bench {

/// For ten seconds, a record is due every 2 ms. All that are due are written in one block of 64 kB, about a commit
/// under load, and synced. Gives the time from each record's due time to the end of its sync.
Latencies measure_disk();

}  // namespace letterpile::bench
