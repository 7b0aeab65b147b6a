// Whether a version needs more games on the ladder, and whom it plays: one of a near rating.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "game/random.hpp"

namespace letterpile::server {

struct Candidate {
  double rating = 0;
  /// As in `Strength`, and the pairs of games that it rests on.
  double information = 0;
  std::uint32_t fitted_pairs = 0;
  /// With those that are being played, or have ended since the fit.
  std::uint32_t pairs = 0;
  /// An anchor plays only when it is chosen as an opponent.
  bool anchor = false;

  /// Whether it needs no more games.
  bool settled() const;
};

/// The place of one of `opponents`, if there is any. `pairs_against` says how many pairs the seeker has played against
/// the one at a place.
std::optional<size_t> choose_opponent(const Candidate& seeker, std::span<const Candidate> opponents,
                                      const std::function<std::uint32_t(size_t)>& pairs_against, Random& random);

}  // namespace letterpile::server
