#include "cli/flags/list_flags.hpp"

#include <fmt/ranges.h>
#include <sys/stat.h>

#include <cstdio>

#include "base/file.hpp"
#include "game/lists/summary.hpp"

namespace letterpile::cli {
namespace {

/// Reads a column's number, or `word` for the value `special`.
auto column_or(std::string_view word, int special) {
  return [word, special](const std::string& given) -> Result<int> {
    if (given == word) return special;
    if (const auto column = number_from<int>(given); column >= 1 && column <= last_list_column) return *column;
    return fail("{} is neither a column from 1 to {} nor '{}'", quote(given), last_list_column, word);
  };
}

Result<char> parse_decimal_mark(const std::string& given) {
  if (given == "point" || given == ".") return '.';
  if (given == "comma" || given == ",") return ',';
  return fail("{} is neither 'point' nor 'comma'", quote(given));
}

}  // namespace

Flag add_encoding_flag(Command command, std::string& encoding) {
  return command.text("--encoding", "NAME", encoding,
                      "The encoding of a file that is not Unicode, such as Windows-1250");
}

std::vector<Flag> add_shown_list_flags(Command command, ListOptions& options) {
  return {
      command.text("--keep-letters", "LETTERS", options.keep_letters, "Accented letters that are tiles of their own"),
      command.number("--skip-lines", "N", options.skip_lines, 0, most_skipped_lines, "Lines at the top to pass over"),
      command.parsed("--word-column", "N|all", options.word_column, column_or("all", ListOptions::all_columns),
                     "The column of the words"),
      command.parsed("--score-column", "N|none", options.score_column, column_or("none", ListOptions::no_column),
                     "The column of the scores; with none, a word scores its length"),
      command.number("--score-scale", "N", options.score_scale, Score{1}, largest_score_scale,
                     "Multiply scores by N and round them"),
      command.parsed("--decimal-mark", "point|comma", options.decimal_mark, parse_decimal_mark,
                     "Which mark starts a fraction; the other separates thousands"),
  };
}

void add_list_flags(Command command, ListOptions& options) {
  for (Flag flag : add_shown_list_flags(command, options)) flag.hidden();
  command.flag("--dictionary").remark("'letterpile help dictionary' has the flags for reading a file");
}

bool names_a_file(const std::string& list) {
  if (list == "-" || list.find_first_of("/.") != std::string::npos) return true;
  struct stat status = {};
  return stat(list.c_str(), &status) == 0 && !S_ISDIR(status.st_mode);
}

Result<void> check_list_flags(const std::string& list, ListOptions options, bool reads_puzzle) {
  if (reads_puzzle) options.encoding.clear();
  if (options == ListOptions() || names_a_file(list)) return {};
  if (list.empty()) return fail("the flags that say how to read a list need --dictionary FILE");
  return fail("the flags that say how to read a list need a file, and there is no file {} here", quote(list));
}

Result<WordList> load_word_list(const std::string& path, const ListOptions& options) {
  auto list = read_word_list(path, options);
  if (list) print_notice(path, fmt::format("{}", fmt::join(doubts_of(list->report), "; ")));
  return list;
}

Result<WordList> load_file_or_builtin(const std::string& list, const ListOptions& options) {
  if (list != builtin_list_name || names_a_file(list)) return load_word_list(list, options);
  return WordList{builtin_dealer().dictionary(), {.encoding = "UTF-8", .format = "words"}};
}

void print_notice(const std::string& path, const std::string& notice) {
  if (!notice.empty()) fmt::print(stderr, "{}: {}\n", file_label(path), notice);
}

Result<Dealer> load_dealer(const std::string& path, const ListOptions& options, const DealSpec& spec,
                           std::uint64_t seed) {
  auto list = load_word_list(path, options);
  if (!list) return fail(list.error());
  Dealer dealer(std::move(list->dictionary));
  print_notice(path, dealer.left_out());
  if (leaves_all_open(spec)) {
    if (const auto first = dealer.explained_deal(spec, seed)) print_notice(path, first->choice);
  }
  return dealer;
}

}  // namespace letterpile::cli
