// The ladder's deals. The store keeps only their seeds, since the words of one would fill as much as a hundred games.
#pragma once

#include <compare>
#include <cstdint>

#include "server/model/packed_deal.hpp"

namespace letterpile::server {

/// A contest deal. Stored games depend on each size, seed and slope giving the same deal in every later release, and a
/// test holds the dealer to that.
struct SeededDeal {
  int letters = 0;
  std::uint64_t seed = 0;
  int slope = 0;

  /// With the slope that new deals of that size have.
  static SeededDeal usual(int letters, std::uint64_t seed);
  /// The same with a seed from the system's random source, so that no deal tells anything of another.
  static SeededDeal fresh(int letters);
  /// Whether the dealer has that size and slope.
  bool possible() const;
  /// Takes some milliseconds, so it belongs off the I/O thread.
  SharedDeal make() const;

  auto operator<=>(const SeededDeal&) const = default;
};

}  // namespace letterpile::server
