// Reads word lists as people keep them. docs/words.md describes the formats.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "game/dictionary.hpp"

namespace letterpile {

/// What a file cannot say for itself. Each member is the flag of the same name, and columns count from 1.
struct ListOptions {
  static constexpr int no_column = 0;
  static constexpr int all_columns = -1;

  std::string keep_letters;          ///< Accented letters and ligatures that are tiles of their own, such as `ÑÅ`.
  std::string encoding;              ///< A name that iconv knows, or empty for UTF-8. A byte-order mark overrules it.
  std::optional<int> skip_lines;     ///< Lines at the top to pass over, in place of a guess at the titles.
  std::optional<int> word_column;    ///< With `all_columns`, every cell is a word.
  std::optional<int> score_column;   ///< With `no_column`, a word scores its length.
  std::optional<Score> score_scale;  ///< Scores are multiplied by this and rounded.
  std::optional<char> decimal_mark;  ///< `.` or `,`; the other one then separates thousands.

  bool operator==(const ListOptions&) const = default;
};

/// A line that gave no word.
struct ListLine {
  int number = 0;
  std::string text;
};

/// What the reader understood.
struct ListReport {
  std::string encoding;   ///< Such as `UTF-8`.
  std::string format;     ///< `words`, `table`, `json`, `hunspell` or `puzzle`.
  std::string separator;  ///< Such as `space` or `comma`; empty if there are no columns.
  int word_column = 1;
  int score_column = ListOptions::no_column;
  std::vector<ListLine> headings;            ///< Titles, headers and a row of totals.
  std::optional<ListLine> doubtful_heading;  ///< One of them that could have been an entry.
  size_t repeated = 0;                       ///< Entries that repeat an earlier word.
  size_t rescored = 0;                       ///< Those of them that give it another score. The first score counts.
  ListLine first_rescored;
  size_t skipped = 0;  ///< Entries that are no single word.
  std::vector<ListLine> first_skipped;
  /// In JSON, the fields of the words and the scores, if they have names. An object from word to score has its scores
  /// in column 2.
  std::string word_field;
  std::string score_field;
};

struct WordList {
  Dictionary dictionary;
  ListReport report;
};

/// An error reads `label:line: what is wrong`, and names the flag that settles it if one does.
Result<WordList> parse_word_list(std::string_view bytes, std::string_view label, const ListOptions& options = {});

/// The list in the file at `path`, or on standard input for `-`.
Result<WordList> read_word_list(const std::string& path, const ListOptions& options = {});

}  // namespace letterpile
