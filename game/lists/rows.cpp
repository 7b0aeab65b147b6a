#include "game/lists/rows.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"

namespace letterpile::lists {
namespace {

constexpr size_t npos = std::string_view::npos;

/// Zero bytes pad fixed-width exports, and old files end with Ctrl-Z.
bool is_blank(char byte) { return ascii::is_space(byte) || byte == 0 || byte == '\x1A'; }

bool is_content(char byte) { return ascii::is_letter_or_digit(byte) || ascii::is_beyond(byte); }

bool is_comment(std::string_view line) {
  if (is_content(line.front())) return line.size() == 5 && line.starts_with("sep=");  // Excel's hint.
  if (line.starts_with("; ") || line.starts_with(";; ") || line.starts_with(";;; ")) {
    return line.find(';', line.find(' ')) == npos;  // With more semicolons it is a row whose first cell is empty.
  }
  constexpr std::array<std::string_view, 5> openers{"#", "//", "%", "-- ", "```"};
  return std::ranges::any_of(openers, [&](std::string_view opener) { return line.starts_with(opener); });
}

/// A bullet before a word, or a dash between a word and what follows it.
bool is_ornament(std::string_view token) {
  if (token.size() == 1) return std::string_view("-*=:|,;").find(token[0]) != npos;
  return token == "–" || token == "—" || token == "•";
}

/// The place of the quote that closes the one at the front of `text`.
size_t closing_quote(std::string_view text) {
  size_t at = text.find('"', 1);
  while (at != npos && text.substr(at, 2) == "\"\"") at = text.find('"', at + 2);
  return at;
}

std::string_view unquote(std::string_view cell) {
  if (cell.empty() || ascii::is_letter_or_digit(cell.front())) return cell;
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> pairs{
      {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}}};
  for (const auto& [open, close] : pairs) {
    if (cell.size() >= open.size() + close.size() && cell.starts_with(open) && cell.ends_with(close)) {
      return trim(cell.substr(open.size(), cell.size() - open.size() - close.size()));
    }
  }
  return cell;
}

/// From the start of `first` to the end of `last`, which are parts of one text.
std::string_view through(std::string_view first, std::string_view last) { return {first.begin(), last.end()}; }

/// The length of the cell at the front of `text`, with its quotes and padding.
size_t cell_length(std::string_view text, char separator) {
  size_t at = 0;
  while (at < text.size() && is_blank(text[at]) && (separator == blanks || text[at] != separator)) ++at;
  if (at < text.size() && text[at] == '"') {
    if (const size_t close = closing_quote(text.substr(at)); close != npos) at += close;
  }
  if (separator != blanks) return std::min(text.find(separator, at), text.size());
  while (at < text.size() && !is_blank(text[at])) ++at;
  return at;
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view take_cell(std::string_view& text, char separator) {
  const size_t length = cell_length(text, separator);
  const std::string_view cell = text.substr(0, length);
  text.remove_prefix(std::min(length + 1, text.size()));
  return unquote(trim(cell));
}

void split(Row& row, char separator) {
  row.cells.clear();
  for (std::string_view rest = row.text; !rest.empty() && row.cells.size() < most_cells;) {
    std::string_view cell = take_cell(rest, separator);
    if (separator == blanks) {
      if (cell.starts_with('#') || cell == "//") return;
      if (cell.empty() || is_ornament(cell)) continue;
    } else if (rest.empty()) {
      cell = trim(cell.substr(0, cell.find(" # ")));
    }
    row.cells.push_back(cell);
  }
}

Rows::Rows(std::string_view text, char separator, int first_line) : rest_(text), separator_(separator) {
  while (line_ + 1 < first_line && !rest_.empty()) take_line();
}

std::string_view Rows::take_line() {
  ++line_;
  return ascii::take_line(rest_);
}

/// A quoted cell may run over several lines, if its quote closes soon and at the end of a cell.
void Rows::take_rest_of_quote(Row& row) {
  constexpr size_t longest_cell = 2000;
  if (std::ranges::count(row.text, '"') % 2 == 0) return;
  for (std::string_view cells = row.text; !cells.empty(); take_cell(cells, separator_)) {
    const std::string_view front = trim(cells);
    if (!front.starts_with('"') || closing_quote(front) != npos) continue;
    const std::string_view onward = through(front, rest_);
    const size_t close = closing_quote(onward.substr(0, longest_cell));
    if (close == npos) return;
    const char after = close + 1 < onward.size() ? onward[close + 1] : '\n';
    if (after != separator_ && after != '\n' && after != '\r') return;
    while (rest_.data() <= onward.data() + close) {
      row.text = through(row.text, take_line());
    }
    cells = through(front, row.text);
  }
}

bool Rows::next(Row& row) {
  row.after_gap = false;
  while (!rest_.empty()) {
    row.text = take_line();
    row.line = line_;
    if (!row.text.empty() && ascii::is_alphanumeric(row.text)) {
      row.cells.assign(1, row.text);
      return true;
    }
    if (std::ranges::none_of(row.text, is_content)) {
      row.after_gap = true;
    } else if (!is_comment(trim(row.text))) {
      if (separator_ != blanks) take_rest_of_quote(row);
      split(row, separator_);
      return true;
    }
  }
  return false;
}

}  // namespace letterpile::lists
