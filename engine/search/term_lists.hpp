// For each letter that the search takes, the list of the terms that need it, and sets of those as bits.
//
// The lists lie end to end, each padded to whole blocks, and a *mask* has a bit for each place in all of them. So the
// terms of a letter that a side can still finish are a few words of one mask, and a move updates that with an AND.
#pragma once

#include <vector>

#include "engine/search/kernels.hpp"

namespace letterpile::engine {

class TermLists {
 public:
  using Mask = const std::uint64_t*;

  struct List {
    size_t first_word = 0;  ///< In a mask.
    size_t words = 0;       ///< Without the padding.
    size_t first_term = 0;  ///< In `terms`.
    size_t above_tail = 0;  ///< How many of its terms need listed letters only. They come first.
  };

  /// Lists the letters up to and including `last_letter`.
  TermLists(const Subgame& game, int last_letter);

  /// The list after the last is empty, and starts where a mask ends.
  const List& list(int letter) const { return lists_[letter]; }
  size_t mask_words() const { return mask_words_; }
  /// Of all the lists, without padding.
  std::span<const Term* const> terms() const { return terms_; }

  Mask needing(int letter) const { return &needing_[static_cast<size_t>(letter) * mask_words_]; }
  /// The terms that need a listed letter after `letter`.
  Mask needing_after(int letter) const { return &needing_after_[static_cast<size_t>(letter) * mask_words_]; }
  /// The terms that `side` can finish at the start.
  Mask open_to(int side) const { return open_to_[side].data(); }

 private:
  std::array<List, Pile::max_size + 1> lists_{};
  size_t mask_words_ = 0;
  std::vector<const Term*> terms_;
  std::vector<std::uint64_t> needing_;
  std::vector<std::uint64_t> needing_after_;
  std::array<std::vector<std::uint64_t>, 2> open_to_;
};

}  // namespace letterpile::engine
