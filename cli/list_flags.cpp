#include "cli/list_flags.hpp"

#include <cstdio>

#include "game/file.hpp"

namespace letterpile::cli {
namespace {

constexpr int last_column = 999;

Result<int> parse_score_column(const std::string& given) {
  if (given == "none") return ListOptions::no_column;
  int column = 0;
  const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), column);
  if (error == std::errc() && end == given.data() + given.size() && column >= 1 && column <= last_column) return column;
  return fail("{} is neither a column from 1 to {} nor 'none'", quote(given), last_column);
}

Result<char> parse_decimal_mark(const std::string& given) {
  if (given == "point" || given == ".") return '.';
  if (given == "comma" || given == ",") return ',';
  return fail("{} is neither 'point' nor 'comma'", quote(given));
}

}  // namespace

void add_list_flags(Command command, ListOptions& options) {
  command.text("--keep-letters", "LETTERS", options.keep_letters, "List: accented letters that are tiles of their own");
  command.text("--encoding", "NAME", options.encoding, "List: its encoding, such as KOI8-R (default: detected)");
  command.number("--skip-lines", "N", options.skip_lines, 0, 1'000'000, "List: lines at the top to pass over");
  command.number("--word-column", "N", options.word_column, 1, last_column, "List: the column of the words");
  command.parsed("--score-column", "N|none", options.score_column, parse_score_column,
                 "List: the column of the scores; with none, a word scores its length");
  command.number("--score-scale", "N", options.score_scale, Score{1}, Score{1'000'000'000'000},
                 "List: multiply scores by N and round them");
  command.parsed("--decimal-mark", "point|comma", options.decimal_mark, parse_decimal_mark,
                 "List: which mark starts a fraction; the other separates thousands");
}

Result<WordList> load_word_list(const std::string& path, const ListOptions& options) {
  auto list = read_word_list(path, options);
  if (list && list->report.skipped > 0) {
    const size_t count = list->report.skipped;
    const ListLine& first = list->report.first_skipped.front();
    fmt::print(stderr, "{}: skipped {} no single word{} {} on line {}\n", file_label(path),
               count == 1 ? "1 entry that is" : fmt::format("{} entries that are", count),
               count == 1 ? ":" : ", such as", quote(first.text), first.number);
  }
  return list;
}

}  // namespace letterpile::cli
