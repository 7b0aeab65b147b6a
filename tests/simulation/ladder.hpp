// One seeded run of a ladder: the real service and store, among authors, a host, and workers that die, hang and fail.
#pragma once

#include "tests/simulation/world.hpp"

namespace letterpile::simulation {

/// Throws when a promise is broken. `trace` prints every request.
Tally run_ladder(std::uint64_t seed, Planted planted, bool trace);

}  // namespace letterpile::simulation
