// A word list arranged for drawing piles and finding the words that they spell.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "game/deal.hpp"
#include "game/random.hpp"

namespace letterpile {

class WordIndex {
 public:
  /// Words of two to this many distinct letters are short: a hand has a real chance of making them.
  static constexpr int short_word_letters = 5;

  /// The most words that `grow_pile` looks at for each letter.
  static constexpr size_t words_per_step = 2000;
  /// The same for `weave_pile`.
  static constexpr size_t words_per_weave = 300;

  enum class Reach { short_words, all_words };

  explicit WordIndex(Dictionary dictionary);

  const Dictionary& dictionary() const { return dictionary_; }
  /// The words with a letter outside the script of most words, by their places in the dictionary. No pile has them.
  const std::vector<std::uint32_t>& left_out() const { return left_out_; }
  int alphabet_size() const { return static_cast<int>(alphabet_.size()); }

  /// Letters drawn by their frequency, a third of them vowels in the scripts that have such. The alphabet must have
  /// `size` letters. Here and in `grow_pile`, a draw fails if its letters cannot share a pile.
  Result<Pile> draw_pile(int size, Random& random) const;
  /// The letters of words that overlap. It suits small lists and large alphabets, where drawn letters spell little.
  Result<Pile> grow_pile(int size, Random& random) const;
  /// A pile in which each seat is the first to be offered all the letters of some words, and so can make them whatever
  /// the other does. It suits lists of long words, which a seat can deny in nearly any other order.
  Result<Pile> weave_pile(int size, Reach reach, Random& random) const;

  /// The words that a pile of the alphabet's letters spells, in dictionary order.
  std::vector<Entry> spelled_by(const Pile& pile, Reach reach) const;
  /// A deal of some of those.
  Deal deal_of(const Pile& pile, std::span<const Entry> entries) const;
  /// How many words `spelled_by` looks at.
  size_t size(Reach reach) const { return rows(reach).size(); }

 private:
  struct Letter {
    char32_t point = 0;
    std::uint64_t weight = 0;
    bool vowel = false;
  };
  /// A word, with one bit set for each of its letters. Letters may share bits.
  struct Row {
    std::uint64_t signature = 0;
    Score score = 0;
    std::uint32_t word = 0;
  };
  struct Table {
    std::vector<Row> rows;
    /// For each 64 rows, and each bit of a signature, which of those rows have it.
    std::vector<std::array<std::uint64_t, 64>> blocks;

    void add(const Row& row);
  };

  const Table& table(Reach reach) const { return reach == Reach::short_words ? short_words_ : all_words_; }
  const std::vector<Row>& rows(Reach reach) const { return table(reach).rows; }
  void draw_letters(std::u32string& letters, int size, Random& random) const;
  bool grow_hand(std::u32string& hand, std::u32string_view taken, size_t room, Reach reach, Random& random) const;

  Dictionary dictionary_;
  std::vector<Letter> alphabet_;
  std::uint64_t signature_ = 0;  ///< Of the whole alphabet.
  Table all_words_;
  Table short_words_;
  std::vector<std::uint32_t> left_out_;
};

}  // namespace letterpile
