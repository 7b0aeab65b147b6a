#include "client/terminal/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace letterpile::client {

std::string format_margin(Score value, bool exact) {
  return fmt::format("{}{}{}", exact ? "" : "~", value > 0 ? "+" : "", value);
}

std::vector<Word> words_completed(const Deal& deal, LetterSet hand, int letter) {
  std::vector<Word> words;
  for (const Entry& entry : deal.made(hand | letter_bit(letter))) {
    if ((entry.needs & letter_bit(letter)) != 0) words.push_back(deal.word(entry));
  }
  return words;
}

std::string list_words(std::span<const Word> words, size_t most, size_t count) {
  const size_t shown = std::min(words.size(), most);
  std::string text;
  for (const Word& word : words.first(shown)) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", printable(word.spelling), word.score);
  }
  return count > shown ? fmt::format("{} and {} more", text, count - shown) : text;
}

}  // namespace letterpile::client
