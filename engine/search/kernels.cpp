#include "engine/search/kernels.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace letterpile::engine {
namespace {

/// The hand of side 0 in each tiling, by index.
template <typename Lane>
alignas(64) constexpr auto first_hands = [] {
  std::array<Lane, padded(tilings[pattern_letters + 1])> hands{};
  hands[0] = static_cast<Lane>(natural_letters(0) & first_letters(pattern_letters));
  for (int cell = 0; cell < pattern_letters; ++cell) {
    const LetterSet domino = (LetterSet{3} << cell) & first_letters(pattern_letters);
    for (size_t index = 0; index < tilings[cell]; ++index) {
      hands[tilings[cell + 1] + index] = static_cast<Lane>(hands[index] ^ static_cast<Lane>(domino));
    }
  }
  return hands;
}();

/// The loops for vectors of `bytes` bytes. They are always inlined, so that the caller's instruction set applies.
template <typename Lane, size_t bytes>
struct Loops {
  using Vector [[gnu::vector_size(bytes)]] = Lane;
  static constexpr size_t width = bytes / sizeof(Lane);

  /// Keeps `count` vectors in registers while it goes through the patterns.
  template <size_t count>
  [[gnu::always_inline]] static void add_patterns_at(size_t at, Lane* to, const Lane* from,
                                                     std::span<const Pattern<Lane>> patterns) {
    Vector sums[count];
#pragma GCC unroll 8
    for (size_t each = 0; each < count; ++each) std::memcpy(&sums[each], from + at + each * width, bytes);
    for (const Pattern<Lane>& pattern : patterns) {
#pragma GCC unroll 8
      for (size_t each = 0; each < count; ++each) {
        Vector hands;
        std::memcpy(&hands, &first_hands<Lane>[at + each * width], bytes);
        sums[each] += ((hands & pattern.letters) == pattern.held) & pattern.score;
      }
    }
#pragma GCC unroll 8
    for (size_t each = 0; each < count; ++each) std::memcpy(to + at + each * width, &sums[each], bytes);
  }

  [[gnu::always_inline]] static void add_patterns(Lane* to, const Lane* from, size_t count,
                                                  std::span<const Pattern<Lane>> patterns) {
    size_t at = 0;
    for (; at + 6 * width <= padded(count); at += 6 * width) add_patterns_at<6>(at, to, from, patterns);
    for (; at + 3 * width <= padded(count); at += 3 * width) add_patterns_at<3>(at, to, from, patterns);
    for (; at < padded(count); at += width) add_patterns_at<1>(at, to, from, patterns);
  }

  // `add_many` splits the tail. Its first `low_letters` letters vary within a vector, and the others between vectors. A
  // pattern is added to one bin, that of its high letters, and each hand of high letters then sums the bins of its
  // subsets.
  static constexpr int low_letters = 9;
  static constexpr size_t bin_count = size_t{1} << (tail_letters - low_letters);
  /// A column is a vector of low tilings. They close within the low letters, or open a domino with the last of them.
  static constexpr size_t closed_columns = (tilings[low_letters] + width - 1) / width;
  static constexpr size_t columns = closed_columns + (tilings[low_letters - 1] + width - 1) / width;

  /// The last column of each kind overlaps the one before, so that none has a spare lane.
  static constexpr size_t column_start(size_t column) {
    if (column < closed_columns) return std::min(column * width, tilings[low_letters] - width);
    return tilings[low_letters] + std::min((column - closed_columns) * width, tilings[low_letters - 1] - width);
  }

  /// Bins that no hand reads are never emptied, so they may wrap around.
  using Sum [[gnu::vector_size(bytes), gnu::may_alias]] = std::make_unsigned_t<Lane>;

  /// The tilings of the high letters that can follow the low ones of a kind: the index of each, and side 0's hand.
  template <bool opened>
  static constexpr auto high_tilings = [] {
    std::array<std::pair<size_t, size_t>, tilings[tail_letters - low_letters - (opened ? 1 : 0)]> found{};
    size_t count = 0;
    const size_t first = opened ? tilings[low_letters] : 0;
    for (size_t index = 0; index < tail_tilings; ++index) {
      const auto hand = static_cast<size_t>(first_hands<std::int16_t>[index]) & first_letters(tail_letters);
      if (((hand ^ static_cast<size_t>(first_hands<std::int16_t>[first])) & first_letters(low_letters)) != 0) continue;
      found[count++] = {index - first, hand >> low_letters};
    }
    return found;
  }();

  /// The sum of the bins of `side` whose letters are `above`, and any of the lowest `letters` letters of `hand`. Hands
  /// that start alike have the same partial sums, which the compiler computes once.
  template <size_t hand, int letters, size_t above>
  [[gnu::always_inline]] static void sum_subsets(Sum& sum, const Sum* bins) {
    if constexpr (letters == 0) {
      sum = bins[above * columns];
    } else {
      constexpr size_t letter = size_t{1} << (letters - 1);
      sum_subsets<hand % letter, letters - 1, above>(sum, bins);
      if constexpr ((hand & letter) != 0) {
        Sum with;
        sum_subsets<hand % letter, letters - 1, above | letter>(with, bins);
        sum += with;
      }
    }
  }

  template <bool opened, int side>
  static constexpr size_t hand_of(size_t tiling) {
    return high_tilings<opened>[tiling].second ^ (side == 0 ? 0 : bin_count - 1);
  }

  template <bool opened, int side, size_t... tiling, size_t... bin>
  [[gnu::always_inline]] static void empty_bins(Sum* sums, Sum* bins, std::index_sequence<tiling...> /*tilings*/,
                                                std::index_sequence<bin...> /*bins*/) {
    Sum found[sizeof...(tiling)];
    (sum_subsets<hand_of<opened, side>(tiling), tail_letters - low_letters, 0>(found[tiling], bins), ...);
    ((sums[tiling] += found[tiling]), ...);
    constexpr auto is_read = [](size_t letters) { return (((letters & ~hand_of<opened, side>(tiling)) == 0) || ...); };
    ((is_read(bin) ? void(bins[bin * columns] = Sum{}) : void()), ...);
  }

  template <bool opened>
  [[gnu::always_inline]] static void add_column(size_t column, Lane* to, const Lane* from, Sum* bins,
                                                std::array<bool, 2> sides) {
    constexpr auto& high = high_tilings<opened>;
    constexpr auto each_tiling = std::make_index_sequence<high.size()>();
    constexpr auto each_bin = std::make_index_sequence<bin_count>();
    const size_t start = column_start(column);
    Sum sums[high.size()];
#pragma GCC unroll 32
    for (size_t each = 0; each < high.size(); ++each) std::memcpy(&sums[each], from + start + high[each].first, bytes);
    if (sides[0]) empty_bins<opened, 0>(sums, bins + column, each_tiling, each_bin);
    if (sides[1]) empty_bins<opened, 1>(sums, bins + bin_count * columns + column, each_tiling, each_bin);
#pragma GCC unroll 32
    for (size_t each = 0; each < high.size(); ++each) std::memcpy(to + start + high[each].first, &sums[each], bytes);
  }

  [[gnu::always_inline]] static void add_many(Lane* to, const Lane* from,
                                              std::array<std::span<const Pattern<Lane>>, 2> by_side, Lane* room) {
    static_assert(2 * bin_count * columns * width <= bin_lanes);
    Sum* const bins = reinterpret_cast<Sum*>(room);
    for (size_t side = 0; side < 2; ++side) {
      // The low letters that the side lacks.
      Vector lacking[columns];
#pragma GCC unroll 32
      for (size_t column = 0; column < columns; ++column) {
        std::memcpy(&lacking[column], &first_hands<Lane>[column_start(column)], bytes);
        lacking[column] =
            (side == 0 ? ~lacking[column] : lacking[column]) & static_cast<Lane>(first_letters(low_letters));
      }
      for (const Pattern<Lane>& pattern : by_side[side]) {
        Sum* const bin = bins + (side * bin_count + (static_cast<size_t>(pattern.letters) >> low_letters)) * columns;
        const Vector letters = Vector{} + pattern.letters;
        const Vector score = Vector{} + pattern.score;
#pragma GCC unroll 32
        for (size_t column = 0; column < columns; ++column)
          bin[column] += Sum(((lacking[column] & letters) == 0) & score);
      }
    }
    const std::array sides{!by_side[0].empty(), !by_side[1].empty()};
    for (size_t column = 0; column < closed_columns; ++column) add_column<false>(column, to, from, bins, sides);
    for (size_t column = closed_columns; column < columns; ++column) add_column<true>(column, to, from, bins, sides);
  }

  [[gnu::always_inline]] static void add(Lane* to, const Lane* from, size_t count) {
    size_t at = 0;
    for (; at + width <= count; at += width) {
      Vector sum;
      Vector more;
      std::memcpy(&sum, to + at, bytes);
      std::memcpy(&more, from + at, bytes);
      sum += more;
      std::memcpy(to + at, &sum, bytes);
    }
    for (; at < count; ++at) to[at] = static_cast<Lane>(to[at] + from[at]);
  }

  [[gnu::always_inline]] static void clear(std::uint64_t* to, const std::uint64_t* from, const std::uint64_t* cleared,
                                           size_t words) {
    for (size_t at = 0; at < words; at += bytes / sizeof(std::uint64_t)) {
      Vector kept;
      Vector gone;
      std::memcpy(&kept, from + at, bytes);
      std::memcpy(&gone, cleared + at, bytes);
      kept &= ~gone;
      std::memcpy(to + at, &kept, bytes);
    }
  }

  /// At each ply from `held` on, the mover either takes that letter, which leads to a level below, or leaves it.
  [[gnu::always_inline]] static void back_up_level(Lane* levels, int held, int letters) {
    for (size_t at = 0; at < tilings[held]; at += width) {
      Vector left;
      std::memcpy(&left, levels + level_start[letters] + index_gain(held, letters - 1) + at, bytes);
#pragma GCC unroll 16
      for (int ply = letters - 2; ply >= held; --ply) {
        Vector taken;
        std::memcpy(&taken, levels + level_start[ply + 1] + index_gain(held, ply) + at, bytes);
        left = ply % 2 == 0 ? (taken > left ? taken : left) : (taken < left ? taken : left);
      }
      std::memcpy(levels + level_start[held] + at, &left, bytes);
    }
  }

  [[gnu::always_inline]] static void back_up(Lane* levels, int letters) {
    for (int held = letters - 1; held >= 0; --held) back_up_level(levels, held, letters);
  }

  /// Spelled out level by level, so that every offset is a constant.
  template <int... done>
  [[gnu::always_inline]] static void back_up_tail(Lane* levels, std::integer_sequence<int, done...> /*levels*/) {
    (back_up_level(levels, tail_letters - 1 - done, tail_letters), ...);
  }
};

constexpr auto tail_levels = std::make_integer_sequence<int, tail_letters>();

/// SSE2 on x86-64, and NEON on ARM.
template <typename Lane>
struct Portable {
  using Loop = Loops<Lane, 16>;

  static void add_patterns(Lane* to, const Lane* from, size_t count, std::span<const Pattern<Lane>> patterns) {
    Loop::add_patterns(to, from, count, patterns);
  }
  static void add(Lane* to, const Lane* from, size_t count) { Loop::add(to, from, count); }
  static void back_up(Lane* levels, int letters) { Loop::back_up(levels, letters); }
  static void back_up_tail(Lane* levels) { Loop::back_up_tail(levels, tail_levels); }
  static void add_many(Lane* to, const Lane* from, std::array<std::span<const Pattern<Lane>>, 2> by_side, Lane* bins) {
    Loop::add_many(to, from, by_side, bins);
  }
  static void clear(std::uint64_t* to, const std::uint64_t* from, const std::uint64_t* cleared, size_t words) {
    Loop::clear(to, from, cleared, words);
  }
};

#if defined(__x86_64__)
template <typename Lane>
struct Wide {
  using Loop = Loops<Lane, 32>;

  [[gnu::target("avx2")]] static void add_patterns(Lane* to, const Lane* from, size_t count,
                                                   std::span<const Pattern<Lane>> patterns) {
    Loop::add_patterns(to, from, count, patterns);
  }
  [[gnu::target("avx2")]] static void add(Lane* to, const Lane* from, size_t count) { Loop::add(to, from, count); }
  [[gnu::target("avx2")]] static void back_up(Lane* levels, int letters) { Loop::back_up(levels, letters); }
  [[gnu::target("avx2")]] static void back_up_tail(Lane* levels) { Loop::back_up_tail(levels, tail_levels); }
  [[gnu::target("avx2")]] static void add_many(Lane* to, const Lane* from,
                                               std::array<std::span<const Pattern<Lane>>, 2> by_side, Lane* bins) {
    Loop::add_many(to, from, by_side, bins);
  }
  [[gnu::target("avx2")]] static void clear(std::uint64_t* to, const std::uint64_t* from, const std::uint64_t* cleared,
                                            size_t words) {
    Loop::clear(to, from, cleared, words);
  }
};

bool runs_wide() {
  static const bool wide = __builtin_cpu_supports("avx2") && std::getenv("LETTERPILE_PORTABLE") == nullptr;
  return wide;
}
#else
template <typename Lane>
using Wide = Portable<Lane>;

bool runs_wide() { return false; }
#endif

template <typename Lane, typename Set>
constexpr Kernels<Lane> kernels_of{Set::add_patterns, Set::add_many,     Set::add,
                                   Set::back_up,      Set::back_up_tail, Set::clear};

}  // namespace

template <typename Lane>
const Kernels<Lane>& kernels() {
  return runs_wide() ? kernels_of<Lane, Wide<Lane>> : kernels_of<Lane, Portable<Lane>>;
}

template const Kernels<std::int16_t>& kernels();
template const Kernels<std::int32_t>& kernels();
template const Kernels<std::int64_t>& kernels();

std::string_view instruction_set() { return runs_wide() ? "avx2" : "portable"; }

}  // namespace letterpile::engine
