#include "cli/reports/words_report.hpp"

#include "base/text.hpp"
#include "cli/reports/json_line.hpp"
#include "client/terminal/columns.hpp"
#include "game/lists/summary.hpp"

namespace letterpile::cli {
namespace {

void print_rows(std::span<const Word> shown) {
  if (shown.empty()) return;
  client::Rows rows{{"word", "letters", "score"}};
  for (const Word& word : shown) rows.push_back({word.spelling, word.letters, std::to_string(word.score)});
  fmt::print("\n{}", client::format_columns(rows, "lll"));
}

Json lines_json(const std::vector<ListLine>& lines) {
  Json array = Json::array();
  for (const ListLine& line : lines) array.push_back({{"line", line.number}, {"text", line.text}});
  return array;
}

Json words_json(std::span<const Word> words) {
  Json array = Json::array();
  for (const Word& word : words) {
    array.push_back({{"spelling", word.spelling}, {"letters", word.letters}, {"score", word.score}});
  }
  return array;
}

}  // namespace

void print_word_list(const WordList& list, std::span<const Word> shown) {
  const ListReport& report = list.report;
  const std::u32string alphabet = alphabet_of(list.dictionary);
  fmt::print("encoding  {}\nformat    {}\ncolumns   {}\n", printable(report.encoding), report.format,
             describe_columns(report));
  for (const ListLine& line : report.headings) fmt::print("heading   line {}: {}\n", line.number, quote(line.text));
  fmt::print("alphabet  {}{} ({})\n", encode_utf8(alphabet.substr(0, most_letters_shown)),
             alphabet.size() > most_letters_shown ? "..." : "", counted(alphabet.size(), "letter"));
  fmt::print("kept      {}\nrepeated  {}\nskipped   {}\n", list.dictionary.size(), report.repeated, report.skipped);
  for (const ListLine& line : report.first_skipped)
    fmt::print("          line {}: {}\n", line.number, quote(line.text));
  print_rows(shown);
}

std::string word_list_json(const WordList& list, std::span<const Word> shown) {
  const ListReport& report = list.report;
  return json_line({{"encoding", report.encoding},
                    {"format", report.format},
                    {"separator", or_null(report.separator)},
                    {"word_column", or_null(report.word_column > 0, report.word_column)},
                    {"score_column", or_null(report.score_column > 0, report.score_column)},
                    {"headings", lines_json(report.headings)},
                    {"alphabet", encode_utf8(alphabet_of(list.dictionary))},
                    {"kept", list.dictionary.size()},
                    {"repeated", report.repeated},
                    {"skipped", report.skipped},
                    {"first_skipped", lines_json(report.first_skipped)},
                    {"rows", words_json(shown)}});
}

std::string deal_json(const Deal& deal, const std::optional<DealOrigin>& origin) {
  // The seed is a string because many readers of JSON cannot hold 64 bits in a number.
  return json_line({{"kind", origin ? Json(to_string(origin->kind)) : Json()},
                    {"seed", origin ? Json(std::to_string(origin->seed)) : Json()},
                    {"pile", deal.pile().text()},
                    {"words", words_json(deal.dictionary().words())}});
}

}  // namespace letterpile::cli
