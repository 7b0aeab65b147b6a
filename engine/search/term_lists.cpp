#include "engine/search/term_lists.hpp"

namespace letterpile::engine {
namespace {

template <typename Visit>
void for_each_letter(LetterSet letters, Visit visit) {
  for (; letters != 0; letters &= letters - 1) visit(std::countr_zero(letters));
}

}  // namespace

TermLists::TermLists(const Subgame& game, int last_letter) {
  const LetterSet listed = first_letters(last_letter + 1);
  std::array<size_t, Pile::max_size> counts{};
  for (const Term& term : game.terms) for_each_letter(term.needs & listed, [&](int letter) { ++counts[letter]; });
  for (int letter = 0; letter <= last_letter; ++letter) {
    List& list = lists_[letter];
    list.words = (counts[letter] + word_bits - 1) / word_bits;
    mask_words_ += (list.words + block_words - 1) / block_words * block_words;
    lists_[letter + 1] = {.first_word = mask_words_, .first_term = list.first_term + counts[letter]};
  }

  // The spare word lets an empty mask have an address.
  const size_t masks = (static_cast<size_t>(last_letter) + 1) * mask_words_ + 1;
  terms_.resize(lists_[last_letter + 1].first_term);
  needing_.resize(masks);
  needing_after_.resize(masks);
  for (auto& open : open_to_) open.resize(mask_words_ + 1);

  counts = {};
  for (const Term& term : game.terms) {
    for_each_letter(term.needs & listed, [&](int letter) {
      const size_t place = counts[letter]++;
      const size_t word = lists_[letter].first_word + place / word_bits;
      const std::uint64_t bit = std::uint64_t{1} << place % word_bits;
      lists_[letter].above_tail += static_cast<size_t>((term.needs & ~listed) == 0);
      terms_[lists_[letter].first_term + place] = &term;
      for_each_letter(term.needs & listed,
                      [&](int needed) { needing_[static_cast<size_t>(needed) * mask_words_ + word] |= bit; });
      for (const int side : {0, 1}) open_to_[side][word] |= term.score[side] != 0 ? bit : 0;
    });
  }
  for (size_t at = static_cast<size_t>(last_letter) * mask_words_; at-- > 0;) {
    needing_after_[at] = needing_after_[at + mask_words_] | needing_[at + mask_words_];
  }
}

}  // namespace letterpile::engine
