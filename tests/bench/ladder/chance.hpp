// Random numbers for simulated players.
#pragma once

#include <cmath>
#include <numbers>

#include "game/random.hpp"

namespace letterpile::bench {

inline double uniform(Random& random) { return std::ldexp(static_cast<double>(random.next() >> 11), -53); }

inline double normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - uniform(random)));
  return radius * std::cos(2 * std::numbers::pi * uniform(random));
}

}  // namespace letterpile::bench
