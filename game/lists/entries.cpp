#include "game/lists/entries.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "game/lists/cells.hpp"
#include "game/lists/numbers.hpp"

namespace letterpile::lists {
namespace {

/// `word/FLAGS po:noun`. An indented line is a comment.
void read_hunspell(Rows rows, Collector& collector) {
  for (Row row; rows.next(row);) {
    if (row.text.starts_with('\t') || row.text.starts_with(' ') || row.text.starts_with('/')) continue;
    std::string_view word = row.text.substr(0, row.text.find_first_of("/\t"));
    if (const size_t colon = word.find(':'); colon != std::string_view::npos)
      word = word.substr(0, word.rfind(' ', colon));
    collector.take(row.line, trim(word), row.text);
  }
}

void read_all_words(Rows rows, char separator, Collector& collector) {
  for (Row row; rows.next(row);) {
    for (std::string_view rest = row.text; !rest.empty();) {
      const std::string_view cell = take_cell(rest, separator);
      if (!cell.empty()) collector.take(row.line, cell, cell);
    }
  }
}

class TableReader {
 public:
  TableReader(const Rows& rows, const Layout& layout, const ListOptions& options, Collector& collector,
              ListReport& report)
      : start_(rows),
        rows_(rows),
        layout_(layout),
        options_(options),
        collector_(collector),
        report_(report),
        decimal_mark_(options.decimal_mark) {}

  Result<void> read() {
    for (Row row; rows_.next(row);) {
      if (const auto done = read_row(row); !done) return fail("{}: {}", row.line, done.error().message);
    }
    return {};
  }

 private:
  Result<void> read_row(Row& row) {
    if (layout_.score_column && layout_.word_column + *layout_.score_column == 1) mend_pair(row);
    if (is_phrase(row) || !collector_.read(row.cell(layout_.word_column))) {
      collector_.skip(row.line, row.text);
      return {};
    }
    for (size_t column = layout_.unexpected_from; column < row.cells.size(); ++column) {
      if (!is_number(row.cells[column])) continue;
      return fail(
          "{} has a number in column {}, unlike the lines above; choose the score with --score-column N, or "
          "--score-column none",
          quote(trim(row.text)), column + 1);
    }
    std::optional<Score> score;
    if (layout_.score_column) {
      const auto read = score_of(row);
      if (!read) return fail(read.error());
      if (is_total(row, *read)) {
        report_.headings.push_back(excerpt(row.line, row.text));
        return {};
      }
      score = *read;
      total_ += static_cast<std::uint64_t>(*read);
    }
    if (collector_.keep(row.line, score)) return {};
    return fail(scores_past_limit());
  }

  /// In lists of words and scores that were typed, the odd line has another separator or the other order.
  void mend_pair(Row& row) const {
    const auto is_pair = [&](size_t word) {
      return row.cells.size() == 2 && is_number(row.cells[1 - word]) && looks_like_word(row.cells[word]);
    };
    if (row.cells.size() == 1 || (layout_.separator == blanks && !looks_like_word(row.cell(layout_.word_column)))) {
      const bool mended = std::ranges::any_of(separators, [&](const Separator& separator) {
        split(row, separator.byte);
        return is_pair(0) || is_pair(1);
      });
      if (!mended) split(row, layout_.separator);
    }
    if (is_pair(*layout_.score_column)) std::swap(row.cells[0], row.cells[1]);
  }

  /// Between blanks, the words of a phrase look like further cells.
  bool is_phrase(const Row& row) const {
    const size_t next = layout_.word_column + 1;
    if (layout_.separator != blanks || row.cells.size() <= next) return false;
    if (layout_.score_column >= next) {
      const auto later = std::span(row.cells).subspan(next);
      return !is_number(later.front()) && !is_number(row.cell(*layout_.score_column)) &&
             std::ranges::any_of(later, is_number);
    }
    return !layout_.definitions && (!options_.score_column || !is_number(row.cells[next]));
  }

  /// A spreadsheet's last row, which sums the others.
  bool is_total(const Row& row, Score score) const {
    if (static_cast<std::uint64_t>(score) != total_) return false;
    const auto name = fold_case(row.cell(layout_.word_column));
    Row later;
    return (name == "total" || name == "totals" || name == "sum" || name == "summe") && !Rows(rows_).next(later);
  }

  Result<Score> score_of(const Row& row) {
    const std::string_view cell = row.cell(*layout_.score_column);
    const auto word = [&] { return quote(row.cell(layout_.word_column)); };
    if (!decimal_mark_ && cell.find_first_of(".,") != std::string_view::npos && is_number(cell)) {
      decimal_mark_ = find_decimal_mark(cell);
      if (!decimal_mark_) {
        return fail(
            "the score {} may have decimals or thousands; say which mark starts a fraction with --decimal-mark "
            "point or --decimal-mark comma",
            quote(cell));
      }
    }
    const auto number = parse_number(cell, decimal_mark_.value_or('.'));
    if (!number && is_number(cell)) {
      return fail("the score {} is no number where a {} starts a fraction; correct it, or set --decimal-mark",
                  quote(cell), decimal_mark_ == ',' ? "comma" : "point");
    }
    if (!number) {
      return fail("{}; correct the line, or score every word by its length with --score-column none",
                  cell.empty() ? fmt::format("{} has no score in column {}", word(), *layout_.score_column + 1)
                               : fmt::format("the score of {} must be a number, not {}", word(), quote(cell)));
    }
    return whole_score(*number, options_.score_scale, cell, row.cell(layout_.word_column));
  }

  /// The mark that the first score with only one reading shows. Failing that, `1,234` has thousands, except between
  /// semicolons, which spreadsheets write where a comma starts a fraction.
  std::optional<char> find_decimal_mark(std::string_view first_marked) const {
    Rows rows = start_;
    for (Row row; rows.next(row);) {
      const std::string_view cell = row.cell(*layout_.score_column);
      const bool by_point = parse_number(cell, '.').has_value();
      if (by_point != parse_number(cell, ',').has_value()) return by_point ? '.' : ',';
    }
    const bool comma = first_marked.find(',') != std::string_view::npos;
    return comma && layout_.separator != ';' ? std::optional('.') : std::nullopt;
  }

  const Rows start_;
  Rows rows_;
  const Layout& layout_;
  const ListOptions& options_;
  Collector& collector_;
  ListReport& report_;
  std::optional<char> decimal_mark_;
  std::uint64_t total_ = 0;  // Unsigned, since repeated words can take it past any limit.
};

}  // namespace

Result<void> read_entries(std::string_view text, const Layout& layout, const ListOptions& options, Collector& collector,
                          ListReport& report) {
  const Rows rows(text, layout.separator, layout.first_line);
  if (layout.format == Layout::Format::table) return TableReader(rows, layout, options, collector, report).read();
  if (layout.format == Layout::Format::hunspell) {
    read_hunspell(rows, collector);
  } else {
    read_all_words(rows, layout.separator, collector);
  }
  return {};
}

}  // namespace letterpile::lists
