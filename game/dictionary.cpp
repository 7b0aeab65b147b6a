#include "game/dictionary.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace letterpile {
namespace {

bool is_one_visible_word(std::string_view text) {
  if (ascii::is_alphanumeric(text)) return true;
  return printable(text) == text && std::ranges::none_of(*decode_utf8(text), is_space);
}

}  // namespace

Dictionary::Dictionary() : Dictionary(std::vector<Word>()) {}

Dictionary::Dictionary(std::vector<Word> words) : words_(std::make_shared<const std::vector<Word>>(std::move(words))) {}

Result<Dictionary> Dictionary::make(std::vector<Word> words) {
  Score room = score_limit;
  for (const Word& word : words) {
    if (word.letters.empty() || !is_all_letters(word.letters)) {
      return fail("the word {} must be made of letters or digits", quote(word.letters));
    }
    if (word.spelling.empty() || !is_one_visible_word(word.spelling)) {
      return fail("the spelling {} must be one word, without spaces or control characters", quote(word.spelling));
    }
    if (word.score >= room || word.score <= -room) {
      return fail("with the word {} the scores add up to 2^53 or more, signs aside", quote(word.spelling));
    }
    room -= std::abs(word.score);
  }
  return Dictionary(std::move(words));
}

}  // namespace letterpile
