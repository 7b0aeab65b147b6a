// How the engine numbers positions.
//
// If both sides always take the top letter, letter i goes to side i % 2. Any other play swaps the owners of some pairs
// of neighbours, so the ways to share n letters are the tilings of n cells by squares (kept) and dominoes (swapped):
//
//     letter   0   1   2   3   4   5
//     tiles   [ ] [     ] [ ] [     ]
//     owner    0   0   1   1   1   0
//
// There are only Fibonacci(n + 1) of them, against 2^(n - 1) lines of play. A tiling's index is the sum of
// tilings[i + 1] over its dominoes (i, i + 1). Tilings that end alike are then neighbours in an array, which is what
// lets vector instructions back values up.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "game/pile.hpp"

namespace letterpile::engine {

/// How many ways there are to share the first n letters.
inline constexpr auto tilings = [] {
  std::array<std::uint64_t, Pile::max_size + 2> counts{1, 1};
  for (size_t cells = 2; cells < counts.size(); ++cells) counts[cells] = counts[cells - 1] + counts[cells - 2];
  return counts;
}();

/// What a tiling's index gains when the letter `held`, passed over until `ply`, is taken.
constexpr std::uint64_t index_gain(int held, int ply) {
  return tilings[ply + 1] - tilings[(ply - held) % 2 == 0 ? held + 1 : held];
}

/// The first `count` letters.
constexpr LetterSet first_letters(int count) { return count >= Pile::max_size ? ~LetterSet{0} : letter_bit(count) - 1; }

/// The letters that `side` gets when nobody passes over one.
constexpr LetterSet natural_letters(int side) { return LetterSet{0x5555555555555555} << side; }

/// Whether some tiling gives `side` all of `needs`. Each needed letter of the other side's must be swapped with a
/// neighbour that is not needed. One that cannot look left must look right, and so forces the next: the addition
/// carries that along.
constexpr bool can_finish(LetterSet needs, int side, int letters) {
  const LetterSet swapped = needs & ~natural_letters(side);
  const LetterSet blocked = (needs & natural_letters(side)) | ~first_letters(letters);
  const LetterSet runs = swapped | swapped << 1;
  const LetterSet forced = ((runs + (swapped & (blocked << 1 | 1))) ^ runs) & runs;
  return (forced & blocked) == 0;
}

/// Which of the two letters on offer a move takes.
enum class Take : std::uint8_t { first, second };

constexpr Take other(Take take) { return take == Take::first ? Take::second : Take::first; }

/// A position: the tiling of the letters before the top one. Those that were taken from beneath it went in turn.
struct Place {
  std::uint64_t index = 0;
  int held = 0;  ///< The top letter. The one beneath it is ply + 1.
  int ply = 0;

  constexpr int side() const { return ply % 2; }
  constexpr int letter(Take take) const { return take == Take::first ? held : ply + 1; }
  constexpr Place after(Take take) const {
    if (take == Take::second) return {index, held, ply + 1};
    return {index + index_gain(held, ply), ply + 1, ply + 1};
  }
};

}  // namespace letterpile::engine
