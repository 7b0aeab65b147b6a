// Works out, from its first rows, where a list keeps its words and scores.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "game/lists/rows.hpp"
#include "game/word_list.hpp"

namespace letterpile::lists {

struct Separator {
  char byte;
  std::string_view name;
};

/// In order of preference.
inline constexpr std::array<Separator, 7> separators{{{'\t', "tab"},
                                                      {';', "semicolon"},
                                                      {',', "comma"},
                                                      {'|', "bar"},
                                                      {':', "colon"},
                                                      {'=', "equals"},
                                                      {blanks, "space"}}};

/// Columns count from 0 here.
struct Layout {
  enum class Format { table, hunspell, all_words };

  Format format = Format::table;
  char separator = blanks;
  int first_line = 1;  ///< Where the entries start.
  size_t word_column = 0;
  std::optional<size_t> score_column;
  /// Between blanks: whether text after a word is a definition, and not the rest of a phrase.
  bool definitions = false;
  /// From this column on a number is unexpected, and may be the real score or a part of it.
  size_t unexpected_from = most_cells;
};

/// Also fills in what `report` says of layout and headings. An error starts with its line number and a colon.
Result<Layout> find_layout(std::string_view text, bool named_dic, const ListOptions& options, ListReport& report);

}  // namespace letterpile::lists
