#include "game/word_list.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "game/encoding.hpp"
#include "game/lists/entries.hpp"
#include "game/lists/json_list.hpp"
#include "game/puzzle.hpp"

namespace letterpile {
namespace {

/// Every line counts. The puzzle's own letters stay tiles, and so does case where its pile makes it matter.
Result<std::vector<Word>> puzzle_words(std::string_view text, std::string_view label, const ListOptions& options) {
  const auto deal = parse_puzzle(text, label);
  if (!deal) return fail(deal.error());
  auto folder = lists::Folder::make(options.keep_letters + deal->pile().text());
  if (!folder) return fail(folder.error());
  std::vector<Word> words(deal->dictionary().words().begin(), deal->dictionary().words().end());
  Word folded;
  std::string identity;
  for (Word& word : words) {
    if (!deal->pile().case_matters() && folder->fold(word.spelling, folded, identity)) word.letters = folded.letters;
    if (options.score_column == ListOptions::no_column) word.score = std::ssize(*decode_utf8(word.letters));
  }
  return words;
}

Result<std::vector<Word>> listed_words(std::string_view text, std::string_view label, const ListOptions& options,
                                       ListReport& report) {
  auto folder = lists::Folder::make(options.keep_letters);
  if (!folder) return fail(folder.error());
  const auto layout = lists::find_layout(text, label.ends_with(".dic") || label.ends_with(".DIC"), options, report);
  if (!layout) return fail("{}:{}", label, layout.error().message);
  lists::Collector collector(std::move(*folder), static_cast<size_t>(std::ranges::count(text, '\n')) + 1, report);
  const auto read = lists::read_entries(text, *layout, options, collector, report);
  if (!read) return fail("{}:{}", label, read.error().message);
  std::vector<Word> words = collector.take_words();
  if (words.empty() && report.skipped == 0) return fail("{}:{}: the list has no words", label, layout->first_line);
  // So few words among so many entries suggest the wrong column, or a file that is no list.
  if (words.empty() || (!options.word_column && report.skipped > 5 * (words.size() + report.repeated))) {
    const ListLine& first = report.first_skipped.front();
    return fail(
        "{}:{}: {} has no single word in column {}, and {} of {} entries are like it; name the column of the words "
        "with --word-column N",
        label, first.number, quote(first.text), layout->word_column + 1, report.skipped,
        report.skipped + words.size() + report.repeated);
  }
  return words;
}

/// Nothing if the text is to be read by its lines.
std::optional<Result<std::vector<Word>>> json_words(const DecodedText& decoded, std::string_view label,
                                                    const ListOptions& options, ListReport& report) {
  // Decoding turns Unicode's other line endings into line feeds, which a JSON string may not hold.
  const std::string_view whole = decoded.encoding == "UTF-8" ? decoded.original : decoded.text();
  const int first_line = options.skip_lines.value_or(0) + 1;
  const std::string_view text = lists::Rows(ascii::without_utf8_mark(whole), lists::blanks, first_line).rest();
  if (!lists::starts_like_json(text, label)) return std::nullopt;
  const auto root = lists::parse_json_tree({text.begin(), lists::trim(text).end()}, first_line);
  if (!root && lists::is_bracketed_column(text)) return std::nullopt;
  if (!root) return fail("{}:{}", label, root.error().message);
  auto folder = lists::Folder::make(options.keep_letters);
  if (!folder) return fail(folder.error());
  lists::Collector collector(std::move(*folder), root->items.size(), report);
  const auto read = lists::read_json_entries(*root, options, collector, report);
  if (!read) return fail("{}:{}", label, read.error().message);
  std::vector<Word> words = collector.take_words();
  if (!words.empty()) return words;
  if (report.skipped == 0) return fail("{}:{}: the JSON list has no words", label, root->line);
  const ListLine& first = report.first_skipped.front();
  return fail("{}:{}: {} is no single word, nor is any other entry of this JSON list", label, first.number,
              quote(first.text));
}

}  // namespace

Result<WordList> parse_word_list(std::string_view bytes, std::string_view label, const ListOptions& options) {
  const auto decoded = decode_text(bytes, label, options.encoding);
  if (!decoded) return fail(decoded.error());
  const std::string_view text = decoded->text();
  ListReport report{.encoding = decoded->encoding, .format = "words"};
  const bool puzzle = !options.skip_lines && !options.word_column && starts_like_puzzle(text);
  if (puzzle) {
    report.format = "puzzle";
    report.separator = "space";
    report.score_column = options.score_column == ListOptions::no_column ? ListOptions::no_column : 2;
  }
  auto json = json_words(*decoded, label, options, report);
  auto words = json     ? std::move(*json)
               : puzzle ? puzzle_words(text, label, options)
                        : listed_words(text, label, options, report);
  if (!words) return fail(words.error());
  auto dictionary = Dictionary::make(std::move(*words));
  if (!dictionary) return fail("{}: {}", label, dictionary.error().message);
  return WordList{std::move(*dictionary), std::move(report)};
}

Result<WordList> read_word_list(const std::string& path, const ListOptions& options) {
  const auto bytes = read_file(path);
  if (!bytes) return fail(bytes.error());
  return parse_word_list(*bytes, file_label(path), options);
}

}  // namespace letterpile
