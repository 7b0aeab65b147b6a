// The canonical text of a dictionary: what its hash is taken of, and what the store keeps.
#pragma once

#include <string>
#include <string_view>

#include "game/dictionary.hpp"

namespace letterpile {

/// One line `LETTERS SCORE SPELLING` for each word, in order.
std::string canonical_text(const Dictionary& dictionary);

/// `Dictionary::make` is left to check the words.
Result<std::vector<Word>> parse_canonical_text(std::string_view text);

}  // namespace letterpile
