// Reads the values and the best moves out of what `Kernels::back_up` has filled.
#pragma once

#include <algorithm>

#include "engine/search/kernels.hpp"

namespace letterpile::engine {

template <typename Lane>
struct Levels {
  const Lane* lanes;
  int letters;

  /// The margin of side 0, banked points aside.
  Score value(const Place& place) const {
    if (place.held == place.ply) return lanes[level_start[place.ply] + place.index];
    const auto taken_at = [&](int ply) {
      return lanes[level_start[ply + 1] + place.index + index_gain(place.held, ply)];
    };
    Lane best = taken_at(letters - 1);
    for (int ply = letters - 2; ply >= place.ply; --ply) {
      best = ply % 2 == 0 ? std::max(best, taken_at(ply)) : std::min(best, taken_at(ply));
    }
    return best;
  }

  /// The best move from a place whose value is `known`.
  Take choose(const Place& place, Score known) const {
    return value(place.after(Take::first)) == known ? Take::first : Take::second;
  }
};

}  // namespace letterpile::engine
