// Checking a whole store, without a server and without changing it.
#pragma once

#include <functional>
#include <string>

#include "base/result.hpp"

namespace letterpile::server {

struct CheckedStore {
  std::string path;  ///< Of the database.
  size_t players = 0;
  size_t matches = 0;
  size_t tournaments = 0;
};

/// Hears now and then how many of the matches have been read.
using CheckProgress = std::function<void(size_t done, size_t all)>;

/// `place` is a data directory, which a server may be using, or a database such as a backup. It reads everything that a
/// server ever would, from a temporary copy. The error is the first fault found.
Result<CheckedStore> check_store(const std::string& place, const CheckProgress& progress = {});

}  // namespace letterpile::server
