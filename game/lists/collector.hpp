// Gathers the words of a list, once each, and keeps the counts of the report.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "game/lists/folding.hpp"
#include "game/word_list.hpp"

namespace letterpile::lists {

class Collector {
 public:
  /// `expected` is a guess at the number of words.
  Collector(Folder folder, size_t expected, ListReport& report);

  /// Whether `text` is a single word. If so it becomes the word that `keep` keeps.
  bool read(std::string_view text) { return folder_.fold(text, word_, identity_); }
  /// Keeps the word last read, unless it was kept before. Without a score it scores its length. False if the scores
  /// would reach `score_limit`.
  bool keep(int line, std::optional<Score> score = std::nullopt);
  /// Keeps `text` at the score of its length, or counts `entry` as no single word.
  void take(int line, std::string_view text, std::string_view entry) {
    read(text) ? void(keep(line)) : skip(line, entry);
  }
  /// Counts an entry that is no single word.
  void skip(int line, std::string_view text);

  std::vector<Word> take_words() { return std::move(words_); }

 private:
  /// A hash table by open addressing, which costs a tenth of what one of nodes does.
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t word = 0;  // One more than its index; 0 in an empty slot.
  };

  Slot& slot_for(std::uint32_t hash);
  static std::uint32_t hash_of(const std::string& identity);
  void grow();
  bool append();

  Folder folder_;
  ListReport& report_;
  std::vector<Word> words_;
  /// Empty for as long as the words come in order, since none can then be a repeat.
  std::vector<Slot> slots_;
  std::string last_identity_;
  Score room_ = score_limit;
  Word word_;
  std::string identity_;
};

/// A line for the report, cut to a length that can be shown.
ListLine excerpt(int line, std::string_view text);

}  // namespace letterpile::lists
