// The inner loops, compiled for each instruction set and chosen at run time.
//
// They work on arrays that hold one value, a Lane of 16, 32 or 64 bits, for each tiling (engine/search/tiling.hpp).
#pragma once

#include <cstdlib>
#include <memory>
#include <new>
#include <span>
#include <string_view>

#include "engine/search/subgame.hpp"

namespace letterpile::engine {

/// Arrays are read and written in whole vectors, so each has room for a multiple of this many lanes.
inline constexpr size_t lane_block = 16;

constexpr size_t padded(size_t lanes) { return (lanes + lane_block - 1) / lane_block * lane_block; }

/// Where the values of the tilings of n letters start, in an array that holds those of every length.
inline constexpr auto level_start = [] {
  std::array<size_t, tilings.size()> starts{};
  for (size_t level = 1; level < starts.size(); ++level) starts[level] = starts[level - 1] + padded(tilings[level - 1]);
  return starts;
}();

/// The most letters that a pattern can speak of.
inline constexpr int pattern_letters = 15;
/// How many letters at the bottom of the pile the search leaves to `back_up_tail`.
inline constexpr int tail_letters = 14;
inline constexpr size_t tail_tilings = tilings[tail_letters];

/// The working space of `add_many`. It must be zeroed before the first call.
inline constexpr size_t bin_lanes = size_t{2} * 32 * 112;

/// Sets of terms are bits, in words, in blocks.
inline constexpr size_t word_bits = 64;
inline constexpr size_t block_words = 4;

/// A score for the tilings in which side 0 holds, of `letters`, exactly `held`.
template <typename Lane>
struct Pattern {
  Lane letters;
  Lane held;
  Lane score;
  Lane load = 0;  ///< For the search: the score without its sign, if the pattern has a letter.
};

/// Zeroed lanes that start on a cache line. calloc leaves a large block untouched, so that the work of clearing it
/// falls within the search, where it can be cut short.
template <typename Lane>
class Lanes {
 public:
  explicit Lanes(size_t count) : store_(std::calloc(count * sizeof(Lane) + line_bytes, 1), std::free) {
    if (!store_) throw std::bad_alloc();
  }

  Lane* data() {
    void* start = store_.get();
    size_t room = line_bytes;
    return static_cast<Lane*>(std::align(line_bytes, 1, start, room));
  }

 private:
  static constexpr size_t line_bytes = 64;

  std::unique_ptr<void, void (*)(void*)> store_;
};

template <typename Lane>
struct Kernels {
  /// Sets the first `count` values of `to`, and the padding, to those of `from` plus the patterns that each matches.
  void (*add_patterns)(Lane* to, const Lane* from, size_t count, std::span<const Pattern<Lane>> patterns);
  /// The same for the tail, and faster from a dozen patterns on. Those of side 0 hold all their letters, and those of
  /// side 1 none. `to` and `from` must differ.
  void (*add_many)(Lane* to, const Lane* from, std::array<std::span<const Pattern<Lane>>, 2> by_side, Lane* bins);
  /// Adds exactly `count` values.
  void (*add)(Lane* to, const Lane* from, size_t count);
  /// Minimax. Given the level of `letters`, fills each level above it with the margins of side 0 in the positions
  /// where no letter has been passed over and left. Reads up to one block past the last level.
  void (*back_up)(Lane* levels, int letters);
  /// The same for `tail_letters`.
  void (*back_up_tail)(Lane* levels);
  /// Sets `to` to the bits of `from` that are not in `cleared`. `words` makes whole blocks.
  void (*clear)(std::uint64_t* to, const std::uint64_t* from, const std::uint64_t* cleared, size_t words);
};

/// The fastest that this processor runs. LETTERPILE_PORTABLE in the environment asks for those that all run.
template <typename Lane>
const Kernels<Lane>& kernels();

/// The name of the instruction set of `kernels`.
std::string_view instruction_set();

/// Calls `work` with a zero of the narrowest lane that holds every margin of `game`.
template <typename Work>
auto with_lane(const Subgame& game, Work work) {
  const Score reach = game.reach();
  if (reach <= INT16_MAX) return work(std::int16_t{});
  if (reach <= INT32_MAX) return work(std::int32_t{});
  return work(std::int64_t{});
}

}  // namespace letterpile::engine
