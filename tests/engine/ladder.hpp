// Matches between levels.
#pragma once

#include "engine/level.hpp"
#include "game/random.hpp"

namespace letterpile::test {

struct Tally {
  int won = 0;
  int drawn = 0;
  int lost = 0;

  double share() const { return (won + drawn / 2.0) / (won + drawn + lost); }
};

/// Plays `deal` once from each seat, and counts the results of `level`.
inline void play_pair(const Deal& deal, Level level, Level rival, Random& random, Tally& tally) {
  for (const Seat seat : both_seats) {
    const BySeat<std::uint64_t> seeds{random.next(), random.next()};
    Position position = deal.start();
    while (!position.over()) {
      const Seat mover = position.to_move();
      position = position.after(choose_letter(deal, position, mover == seat ? level : rival, seeds[mover], {}));
    }
    const auto winner = leader(deal.scores(position));
    ++(!winner ? tally.drawn : winner == seat ? tally.won : tally.lost);
  }
}

}  // namespace letterpile::test
