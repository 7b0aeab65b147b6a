// The dealer's index of words, against a plain look at every word.
#include "engine/dealer/word_index.hpp"

#include <gtest/gtest.h>

#include <tuple>

#include "base/text.hpp"

namespace letterpile {
namespace {

Dictionary invented_words(char32_t first_letter, int alphabet, int count, Random& random) {
  std::vector<Word> words;
  while (std::ssize(words) < count) {
    std::string text;
    for (int left = random.between(1, 7); left > 0; --left)
      text += encode_utf8(static_cast<char32_t>(first_letter + random.between(0, alphabet - 1)));
    words.push_back({text, text, random.between(-9, 9)});
  }
  return Dictionary::make(std::move(words)).value();
}

auto comparable(std::span<const Entry> entries) {
  std::vector<std::tuple<std::uint32_t, LetterSet, Score>> rows;
  for (const Entry& entry : entries) rows.emplace_back(entry.word, entry.needs, entry.score);
  return rows;
}

TEST(WordIndex, FindsJustTheWordsThatAPileSpells) {
  Random random(1);
  size_t found = 0;
  // The index has a bit for each of 64 letters, and takes the words 64 at a time.
  for (const auto& [first_letter, alphabet] :
       {std::pair(U'a', 26), std::pair(U'\u4e00', 64), std::pair(U'\u4e00', 65), std::pair(U'\u4e00', 150)}) {
    for (const int count : {1, 63, 64, 65, 128, 1000}) {
      const WordIndex index(invented_words(first_letter, alphabet, count, random));
      for (int size = Pile::min_size; size <= std::min<int>(index.alphabet_size(), Pile::max_size); ++size) {
        const Deal deal(index.draw_pile(size, random).value(), index.dictionary());
        ASSERT_EQ(comparable(index.spelled_by(deal.pile(), WordIndex::Reach::all_words)), comparable(deal.entries()))
            << count << " words of " << alphabet << " letters, and the pile " << deal.pile().text();
        found += deal.entries().size();
      }
    }
  }
  EXPECT_GT(found, 10'000U);
}

}  // namespace
}  // namespace letterpile
