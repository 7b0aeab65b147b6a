// How the network and the rules of hosting name a connection to each other.
#pragma once

#include <cstdint>

namespace letterpile::server {

/// Never used twice in a run, and never 0.
using ConnectionId = std::uint64_t;

}  // namespace letterpile::server
