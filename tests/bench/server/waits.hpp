// How long people wait for each command and each view of the page, on a small server and a large one.
#pragma once

#include <string>

#include "tests/support/process.hpp"

namespace letterpile::bench {

struct WaitsOptions {
  std::string program = test::executable();
  /// If set, the filled stores are kept in this folder, and a later run copies them instead of filling its own.
  std::string stores;
  /// If set, a file of steps in place of waits.txt.
  std::string steps;
};

void measure_waits(bool large, const WaitsOptions& options);

}  // namespace letterpile::bench
