// The moves from the start to where one searcher is, and what they have done to the terms.
//
// A move is only noted when it is made. Its terms are counted when a position below it has to be scored,
// which many never are, since the table answers for them.
#pragma once

#include <algorithm>
#include <cstring>
#include <limits>

#include "engine/search/term_lists.hpp"

namespace letterpile::engine {

template <typename Lane>
class Path {
 public:
  /// The lists end with letter `tail_ply`, the last that is on offer before the tail.
  Path(const Subgame& game, const TermLists& lists, int tail_ply)
      : lists_(lists),
        tail_ply_(tail_ply),
        most_load_(game.reach() <= lane_limit ? std::numeric_limits<Score>::max() : lane_limit),
        lanes_(rows_start + (static_cast<size_t>(tail_ply) + 1) * row_lanes + bin_lanes),
        masks_(static_cast<size_t>(tail_ply + 1) * lists.mask_words() + 1),
        patterns_(3 * game.terms.size() + 3) {
    for (const int side : {0, 1}) {
      listed_[side].reserve(lists.terms().size() + 1);
      for (const Term* term : lists.terms()) listed_[side].push_back(pattern(*term, side));
    }
    Step& start = steps_[0];
    start.open = {lists.open_to(0), lists.open_to(1)};
    start.row = row(0);
    size_t count = 0;
    for (const Term& term : game.terms) {
      if ((term.needs & first_letters(tail_ply + 1)) != 0) continue;
      for (const int side : {0, 1}) {
        patterns_[count] = pattern(term, side);
        start.load += patterns_[count].load;
        count += static_cast<size_t>(term.score[side] != 0);
      }
    }
    if (start.load <= most_load_) kernels_.add_patterns(row(0), row(0), tail_tilings, {patterns_.data(), count});
  }

  /// Notes a move from `place`, in place of any moves that followed it.
  void take(const Place& place, Take take) {
    Step& step = steps_[place.ply + 1];
    step.taken = place.letter(take);
    step.held = place.letter(other(take));
    masked_ = std::min(masked_, place.ply);
    scored_ = std::min(scored_, place.ply);
  }

  /// The final margin of the side to move at the tail, banked points aside. Nothing if it might not fit in a lane.
  std::optional<Score> solve_tail() {
    mask(tail_ply_);
    for (; scored_ + 1 < tail_ply_; ++scored_) {
      const int ply = scored_ + 1;
      Haul haul{.made = steps_[scored_].made, .load = steps_[scored_].load};
      collect_taken(ply, haul);
      if (haul.load > most_load_) return std::nullopt;
      Step& step = steps_[ply];
      step.made = haul.made;
      step.load = haul.load;
      step.row = haul.count == 0 ? steps_[scored_].row : row(ply);
      if (haul.count > 0) add(row(ply), steps_[scored_].row, haul.count, (tail_ply_ - ply) % 2 == 0 ? 0 : haul.count);
    }

    const Step& before = steps_[tail_ply_ - 1];
    Haul haul{.made = before.made, .load = before.load};
    collect_held(tail_ply_ % 2, haul);
    const size_t movers = haul.count;
    collect_held(1 - tail_ply_ % 2, haul);
    collect_taken(tail_ply_, haul);
    if (haul.load > most_load_) return std::nullopt;
    add(levels_ + level_start[tail_letters], before.row, haul.count, movers);
    kernels_.back_up_tail(levels_);
    return haul.made + levels_[0];
  }

 private:
  static constexpr size_t row_lanes = padded(tail_tilings);
  static constexpr size_t rows_start = level_start[tail_letters + 1] + lane_block;
  /// For each side. Up to this many are added faster one by one than through bins.
  static constexpr size_t few_patterns = 10;
  static constexpr Score lane_limit = std::numeric_limits<Lane>::max();

  /// A position, and the move that led to it. Margins are those of the side that moves first in the tail.
  struct Step {
    int taken = 0;
    int held = 0;
    /// By side, the terms that it can still finish. They hold for the letters that are left, and for `taken`.
    std::array<TermLists::Mask, 2> open{};
    Score made = 0;             ///< The margin from terms that need nothing from the tail.
    const Lane* row = nullptr;  ///< For each tiling of the tail, the margin from the terms that lack nothing else.
    Score load = 0;             ///< No margin in the row lies further from zero.
  };

  /// The first `count` of `patterns_`, and the totals of a step.
  struct Haul {
    size_t count = 0;
    Score made = 0;
    Score load = 0;
  };

  Lane* row(int ply) { return levels_ + rows_start + static_cast<size_t>(ply) * row_lanes; }

  /// Letter 0 of the tail is the one passed over, and is left out here.
  Pattern<Lane> pattern(const Term& term, int side) const {
    const auto needs = static_cast<Lane>(term.needs >> tail_ply_ & ~LetterSet{1});
    const auto load = static_cast<Lane>(needs == 0 ? 0 : std::abs(term.score[side]));
    if (side == tail_ply_ % 2) return {needs, needs, static_cast<Lane>(term.score[side]), load};
    return {needs, 0, static_cast<Lane>(-term.score[side]), load};
  }

  /// Brings `open` up to date as far as `ply`. A letter closes its terms to the side that did not take it.
  void mask(int ply) {
    for (; masked_ < ply; ++masked_) {
      Step& step = steps_[masked_ + 1];
      const int denied = 1 - masked_ % 2;
      std::uint64_t* open = &masks_[static_cast<size_t>(masked_) * lists_.mask_words()];
      const auto close = [&](size_t first, size_t end) {
        kernels_.clear(open + first, steps_[masked_].open[denied] + first, lists_.needing(step.taken) + first,
                       end - first);
      };
      close(lists_.list(step.held).first_word, lists_.list(step.held + 1).first_word);
      close(lists_.list(std::min(masked_ + 2, tail_ply_ + 1)).first_word, lists_.mask_words());
      step.open = steps_[masked_].open;
      step.open[denied] = open;
    }
  }

  /// Adds the terms of `letter` for which `chosen(word)` has a bit. Those with letters in the tail become patterns,
  /// which with `held` also ask for its letter 0. Gives the margin from the others.
  template <typename Chosen>
  Score collect(int letter, int side, Lane held, Chosen chosen, Haul& haul) {
    const TermLists::List& list = lists_.list(letter);
    using Packed [[gnu::vector_size(sizeof(Pattern<Lane>))]] = Lane;
    const Packed with_held{held, side == tail_ply_ % 2 ? held : Lane{0}, 0, 0};
    const Pattern<Lane>* listed = listed_[side].data() + list.first_term;
    Score made = 0;
    for (size_t word = 0; word * word_bits < list.above_tail; ++word) {
      const size_t count = std::min(list.above_tail - word * word_bits, word_bits);
      std::uint64_t bits = chosen(list.first_word + word) & first_letters(static_cast<int>(count));
      for (; bits != 0; bits &= bits - 1) made += listed[word * word_bits + std::countr_zero(bits)].score;
    }
    Pattern<Lane>* next = &patterns_[haul.count];
    Score load = 0;
    std::uint64_t in_tail = ~std::uint64_t{0} << list.above_tail % word_bits;
    for (size_t word = list.above_tail / word_bits; word < list.words; ++word, in_tail = ~std::uint64_t{0}) {
      for (std::uint64_t bits = chosen(list.first_word + word) & in_tail; bits != 0; bits &= bits - 1) {
        const Pattern<Lane>& found = listed[word * word_bits + std::countr_zero(bits)];
        Packed packed;
        std::memcpy(&packed, &found, sizeof(packed));
        packed |= with_held;
        std::memcpy(static_cast<void*>(next++), &packed, sizeof(packed));
        load += found.load;
      }
    }
    haul.count = static_cast<size_t>(next - patterns_.data());
    haul.load += load;
    return made;
  }

  /// The terms that the move to `ply` finished, or left to the tail.
  void collect_taken(int ply, Haul& haul) {
    const Step& step = steps_[ply];
    const int side = 1 - ply % 2;
    const auto chosen = [open = step.open[side], later = lists_.needing_after(ply), held = lists_.needing(step.held)](
                            size_t word) { return open[word] & ~(later[word] | held[word]); };
    haul.made += collect(step.taken, side, 0, chosen, haul);
  }

  /// The terms of the letter that is still passed over at the tail. Those that lack nothing else share one pattern.
  void collect_held(int side, Haul& haul) {
    const Step& step = steps_[tail_ply_];
    const Score alone = collect(step.held, side, 1, [open = step.open[side]](size_t word) { return open[word]; }, haul);
    patterns_[haul.count] = {1, static_cast<Lane>(side == tail_ply_ % 2), static_cast<Lane>(alone)};
    haul.count += static_cast<size_t>(alone != 0);
    haul.load += std::abs(alone);
  }

  /// Adds `count` patterns, of which the first `movers` are those of the side that moves first in the tail.
  void add(Lane* to, const Lane* from, size_t count, size_t movers) {
    const std::span<const Pattern<Lane>> patterns(patterns_.data(), count);
    const size_t sides = static_cast<size_t>(movers > 0) + static_cast<size_t>(movers < count);
    if (count <= sides * few_patterns) return kernels_.add_patterns(to, from, tail_tilings, patterns);
    kernels_.add_many(to, from, {patterns.first(movers), patterns.subspan(movers)}, row(tail_ply_ + 1));
  }

  const TermLists& lists_;
  int tail_ply_;
  Score most_load_;  ///< There is no limit if a lane holds every margin of the game.
  const Kernels<Lane>& kernels_ = kernels<Lane>();
  Lanes<Lane> lanes_;  ///< The levels of the tail, a row of its tilings for each ply, and the bins of `add_many`.
  Lane* levels_ = lanes_.data();
  std::vector<std::uint64_t> masks_;                  ///< One for each move.
  std::array<std::vector<Pattern<Lane>>, 2> listed_;  ///< By side, as `TermLists::terms`.
  std::vector<Pattern<Lane>> patterns_;
  std::array<Step, Pile::max_size> steps_{};  ///< By ply.
  int masked_ = 0;                            ///< The last ply whose `open` holds.
  int scored_ = 0;                            ///< The last ply whose `made`, `row` and `load` hold.
};

}  // namespace letterpile::engine
