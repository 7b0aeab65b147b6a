// An hour in the life of a server, to show that nothing grows.
#pragma once

namespace letterpile::bench {

/// Keeps a ladder and tournaments going while crowds come and vanish, and prints a row for each minute. Throws if
/// anything fails, or does not stay level.
void soak();

}  // namespace letterpile::bench
