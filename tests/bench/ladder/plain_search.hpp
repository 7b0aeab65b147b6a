// What an author writes in an evening: alpha-beta with a table, deepened until its time is up. It knows nothing of the
// game but its rules, and judges a position by the words that are complete.
#pragma once

#include <chrono>
#include <ctime>
#include <vector>

#include "game/deal.hpp"

namespace letterpile::bench {

class PlainSearch {
 public:
  /// The deal must outlive it.
  explicit PlainSearch(const Deal& deal);

  /// The best letter of the deepest search that `time` of the processor's lets it finish.
  int choose(const Position& position, std::chrono::milliseconds time);

 private:
  struct Slot {
    BySeat<LetterSet> hands;
    Score lower = -score_limit;
    Score upper = score_limit;
    int horizon = -1;  ///< The ply at which the search that gave the bounds stopped.
    int best = 0;
  };

  Slot& slot_of(const Position& position);
  /// What the seat to move gains on its opponent from here to the horizon.
  Score search(const Position& position, Score alpha, Score beta);

  int letters_;
  std::vector<std::vector<Entry>> words_with_;  ///< By letter.
  std::vector<Slot> table_;
  int horizon_ = 0;
  std::clock_t deadline_ = 0;
  std::uint64_t nodes_ = 0;
  bool late_ = false;
};

}  // namespace letterpile::bench
