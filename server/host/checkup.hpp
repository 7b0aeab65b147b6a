// How the server is: the one source of `admin health`, the console's overview, /healthz and /metrics' warnings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "letterpile/v1/console.pb.h"

namespace letterpile::server {

/// One thing that can go wrong, and what there is to say of it now.
struct Concern {
  std::string_view subject;
  /// Whether players and authors suffer from it, or soon will.
  bool reaches_users = false;
  /// For the host alone, since they may name people and paths.
  std::vector<std::string> warnings;
};

struct Checkup {
  v1::Health figures;             ///< Without its warnings.
  std::vector<Concern> concerns;  ///< The same subjects every time.
};

}  // namespace letterpile::server
