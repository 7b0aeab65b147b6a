// Deals for tests, written out or drawn from a seed.
#pragma once

#include <string_view>

#include "game/deal.hpp"
#include "game/random.hpp"

namespace letterpile::test {

/// The deal of a puzzle that the test knows to be right.
Deal deal_of(std::string_view puzzle);

/// `letters` of the 62 contest letters, and `words` words of one to four of them, scoring from `low` to `high`.
Deal random_deal(Random& random, int letters, int words, int low = -9, int high = 9);

/// `deal` with each letter as a word too, worth `slope` more than the letter beneath it.
Deal with_slope(const Deal& deal, Score slope);

/// Each pair of letters is worth far more than those beneath it, which is the worst case for the search: 62 letters
/// take it far longer than any test runs.
Deal hard_deal(int letters = 62);

/// The position after `plies` random moves.
Position random_position(Random& random, const Pile& pile, int plies);

}  // namespace letterpile::test
