// The small pieces of text that the full screen, the plain lines and the commands' reports share.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "game/deal.hpp"

namespace letterpile::client {

/// A margin with its sign: `+3`, `-3`, `0`; an estimate is `~+3`.
std::string format_margin(Score value, bool exact = true);

/// The words of `deal` that `letter` completes in `hand`, which may already hold it.
std::vector<Word> words_completed(const Deal& deal, LetterSet hand, int letter);

/// `SE 4, RE 1 and 5 more`: at most `most` of `words`, which are the first of `count`.
std::string list_words(std::span<const Word> words, size_t most, size_t count);

}  // namespace letterpile::client
