#include "game/lists/summary.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace letterpile {
namespace {

std::string describe_fields(const ListReport& report) {
  if (report.score_column != ListOptions::no_column) return "an object from word to score";
  return fmt::format(
      "{}; {}", report.word_field.empty() ? "words alone" : "words in the field " + quote(report.word_field),
      report.score_field.empty() ? "a word scores its length" : "scores in the field " + quote(report.score_field));
}

}  // namespace

std::u32string alphabet_of(const Dictionary& dictionary) {
  std::vector<bool> seen(0x110000);
  std::u32string alphabet;
  const auto add = [&](char32_t point) {
    if (!seen[point]) alphabet.push_back(point);
    seen[point] = true;
  };
  for (const Word& word : dictionary.words()) {
    if (std::ranges::all_of(word.letters, [](char byte) { return (byte & 0x80) == 0; })) {
      std::ranges::for_each(word.letters, add);
    } else {
      std::ranges::for_each(*decode_utf8(word.letters), add);
    }
  }
  std::ranges::sort(alphabet);
  return alphabet;
}

std::string describe_columns(const ListReport& report) {
  if (report.format == "json") return describe_fields(report);
  const std::string scores = report.score_column == ListOptions::no_column
                                 ? "a word scores its length"
                                 : fmt::format("scores in column {}", report.score_column);
  if (report.separator.empty()) return "one word a line; " + scores;
  const bool all = report.word_column == ListOptions::all_columns;
  return fmt::format("split at each {}; words in {}; {}", report.separator,
                     all ? "every column" : fmt::format("column {}", report.word_column), scores);
}

std::vector<std::string> doubts_of(const ListReport& report) {
  std::vector<std::string> doubts;
  if (report.skipped > 0) {
    const ListLine& first = report.first_skipped.front();
    doubts.push_back(
        fmt::format("skipped {} {} {} on line {}", report.skipped,
                    report.skipped == 1 ? "entry that is no single word:" : "entries that are no single word, such as",
                    quote(first.text), first.number));
  }
  if (report.rescored > 0) {
    doubts.push_back(fmt::format(
        "ignored {} {} {} on line {}", report.rescored,
        report.rescored == 1 ? "later score for a repeated word:" : "later scores for repeated words, such as",
        quote(report.first_rescored.text), report.first_rescored.number));
  }
  if (const auto& heading = report.doubtful_heading) {
    doubts.push_back(fmt::format("took {} on line {} for a heading (--skip-lines {} reads it)", quote(heading->text),
                                 heading->number, heading->number - 1));
  }
  return doubts;
}

}  // namespace letterpile
