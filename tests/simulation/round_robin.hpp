// A tournament among all the actors, beside their other matches.
#pragma once

#include "server/store/store.hpp"

namespace letterpile::simulation {

/// Puts tournament 1 into an empty store.
void plan_round_robin(server::Store& store, int crowd);

/// Throws unless it has finished, with each game played once and with standings that fit the matches.
void check_round_robin(server::Store& store, int crowd);

}  // namespace letterpile::simulation
