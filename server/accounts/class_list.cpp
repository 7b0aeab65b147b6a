#include "server/accounts/class_list.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "game/encoding.hpp"
#include "game/lists/cells.hpp"
#include "proto/name.hpp"

namespace letterpile::server {
namespace {

constexpr size_t most_class_bytes = size_t{8} << 20;
/// A header is looked for in this many rows.
constexpr size_t top_rows = 20;

enum class ClassColumn { login, full_name, first_name, last_name, email, person };
using ClassColumns = std::map<ClassColumn, size_t>;

/// Each name stands between bars, without its spaces and punctuation.
constexpr std::array<std::pair<ClassColumn, std::string_view>, 6> class_headers{{
    {ClassColumn::login,
     "|username|usernames|login|loginid|sisloginid|loginname|nickname|benutzername|anmeldename|identifiant|"
     "nomdutilisateur|nombredeusuario|"},
    {ClassColumn::full_name, "|name|names|fullname|displayname|studentname|pupilname|playername|nom|nombre|naam|nome|"},
    {ClassColumn::first_name, "|firstname|first|givenname|forename|vorname|prénom|voornaam|"},
    {ClassColumn::last_name,
     "|lastname|last|surname|familyname|nachname|nomdefamille|apellido|apellidos|achternaam|cognome|"},
    {ClassColumn::email, "|email|emailaddress|mail|emailadresse|adressedecourriel|direccióndecorreo|"},
    {ClassColumn::person, "|student|students|pupil|pupils|player|players|participant|participants|"},
}};

ClassColumns named_columns(const lists::Row& row) {
  ClassColumns columns;
  for (size_t place = 0; place < row.cells.size(); ++place) {
    std::string key = fold_case(row.cells[place]).value_or("");
    if (const size_t curly = key.find("’"); curly != std::string::npos) key.erase(curly, std::string_view("’").size());
    std::erase_if(key, [](char byte) { return !ascii::is_letter_or_digit(byte) && !ascii::is_beyond(byte); });
    for (const auto& [column, names] : class_headers) {
      // Further right, `Student` is more likely somebody's role.
      if (column == ClassColumn::person && place > lists::first_text_column(row)) continue;
      if (names.find("|" + key + "|") == std::string_view::npos) continue;
      columns.emplace(column == ClassColumn::person ? ClassColumn::full_name : column, place);
    }
  }
  return columns;
}

std::vector<std::string_view> filled_cells(const lists::Row& row) {
  std::vector<std::string_view> cells = row.cells;
  std::erase(cells, "");
  return cells;
}

struct ClassTable {
  char separator = ',';
  std::optional<lists::Row> header;
  ClassColumns columns;
  size_t cut_rows = 0;  ///< Of the top ones, those in which the separator stands.
};

/// The header is the row that names the most columns. Below a name, one such as `player` alone is a name too.
ClassTable look_at_top(std::string_view text, char separator) {
  ClassTable table{.separator = separator};
  lists::Rows rows(text, separator, 1);
  lists::Row row;
  bool below_name = false;
  for (size_t count = 0; count < top_rows && rows.next(row); ++count) {
    const auto cells = filled_cells(row);
    table.cut_rows += row.text.find(separator) != std::string_view::npos ? 1 : 0;
    const bool apart = cells.size() > 1 || !below_name || (row.after_gap && count == 1);
    if (ClassColumns columns = named_columns(row); apart && columns.size() > table.columns.size()) {
      table.header = row;
      table.columns = std::move(columns);
    }
    below_name = below_name || (cells.size() == 1 && check_name(cells[0]));
  }
  return table;
}

ClassTable find_class_table(std::string_view text) {
  ClassTable best = look_at_top(text, ',');
  for (const char separator : {';', '\t', '|'}) {
    ClassTable table = look_at_top(text, separator);
    if (std::pair(table.columns.size(), table.cut_rows) > std::pair(best.columns.size(), best.cut_rows)) {
      best = std::move(table);
    }
  }
  // Beside one half of a name, `Name` is the other half.
  ClassColumns& columns = best.columns;
  const bool has_first = columns.contains(ClassColumn::first_name);
  if (columns.contains(ClassColumn::full_name) && has_first != columns.contains(ClassColumn::last_name)) {
    columns[has_first ? ClassColumn::last_name : ClassColumn::first_name] = columns[ClassColumn::full_name];
    columns.erase(ClassColumn::full_name);
  }
  return best;
}

/// What a row says of a person.
struct ClassRow {
  std::string source;  ///< The text that the name is made from.
  std::string written;
  bool is_login = false;  ///< It belongs to one person, however many rows have it.
};

ClassRow read_table_row(const lists::Row& row, const ClassColumns& columns) {
  const auto cell = [&](ClassColumn column) {
    const auto found = columns.find(column);
    return std::string(found == columns.end() ? std::string_view() : row.cell(found->second));
  };
  std::string full(ascii::trim(cell(ClassColumn::first_name) + " " + cell(ClassColumn::last_name)));
  if (full.empty()) full = cell(ClassColumn::full_name);
  std::string login = cell(ClassColumn::login);
  if (login.empty() && full.empty()) login = cell(ClassColumn::email);
  return {login.empty() ? full : login, full.empty() ? login : full, !login.empty()};
}

/// One name, perhaps after a bullet or the row's number.
Result<ClassRow> read_bare_row(const lists::Row& row) {
  const auto cells = filled_cells(row);
  if (cells.empty()) return ClassRow{};
  const bool numbered =
      cells.size() == 2 && (std::ranges::all_of(cells[0], ascii::is_digit) || lists::is_ordinal(cells[0]));
  if (cells.size() > 1 && !numbered) {
    return fail("{} has several cells; write one name a line, or add a header such as 'username,firstname,lastname'",
                quote(lists::trim(row.text)));
  }
  std::string_view text = cells.back();
  for (const std::string_view comment : {" #", "\t#"}) text = text.substr(0, text.find(comment));
  text = ascii::trim(text, " \t\",;");
  const std::string_view first = text.substr(0, text.find(' '));
  if (first != text && (lists::is_ordinal(first) || first == "-" || first == "*" || first == "•")) {
    text = lists::trim(text.substr(first.size()));
  }
  return ClassRow{std::string(text), std::string(text), check_name(text).has_value()};
}

class ClassReader {
 public:
  explicit ClassReader(std::string_view text) : text_(text), table_(find_class_table(text)) {}

  /// An error starts with its line number and a colon.
  Result<ClassList> read() {
    lists::Rows rows(text_, table_.separator, 1);
    for (lists::Row row; rows.next(row);) {
      if (const auto added = add(row); !added) return fail("{}: {}", row.line, added.error().message);
    }
    if (list_.members.empty()) return fail("1: the list holds no name");
    return std::move(list_);
  }

 private:
  struct FirstRow {
    int line;
    std::vector<std::string_view> cells;
    ClassRow person;
  };

  Result<void> add(const lists::Row& row) {
    const auto& header = table_.header;
    if (header && (row.line <= header->line || row.cells == header->cells)) {
      if (row.cells != header->cells || filled_cells(row).size() == 1) pass_over(row, "a heading");
      return {};
    }
    const auto person = header ? read_table_row(row, table_.columns) : read_bare_row(row);
    if (!person) return fail(person.error());
    const bool is_total = header && name_key(row.cell(0)) == "total";
    if (person->source.empty() || is_total) {
      pass_over(row, "a row without a name");
      return {};
    }
    const auto name = name_from(person->source);
    if (!name) return fail(name.error());
    const auto [first, added] = seen_.try_emplace(name_key(*name), FirstRow{row.line, row.cells, *person});
    if (!added) return check_repeat(row, *person, *name, first->second);
    if (*name != *compose(person->source)) {
      list_.notices.push_back(fmt::format("{} on line {} has the name {}", quote(person->source), row.line, *name));
    }
    list_.members.push_back({*name, person->written});
    return {};
  }

  /// Two people may not share a name. A number added to one would move to the other when the rows are sorted.
  Result<void> check_repeat(const lists::Row& row, const ClassRow& person, const std::string& name,
                            const FirstRow& first) {
    const bool same_login = person.is_login && name_key(person.source) == name_key(first.person.source) &&
                            name_key(person.written) == name_key(first.person.written);
    if (!same_login && row.cells != first.cells) {
      return fail("this line and line {} both give the name {}; give each person their own in a column 'username'",
                  first.line, name);
    }
    pass_over(row, fmt::format("a repeat of line {}", first.line));
    return {};
  }

  void pass_over(const lists::Row& row, std::string_view what) {
    list_.notices.push_back(fmt::format("took {} on line {} for {}", quote(lists::trim(row.text)), row.line, what));
  }

  std::string_view text_;
  ClassTable table_;
  ClassList list_;
  std::map<std::string, FirstRow> seen_;  // By `name_key`.
};

}  // namespace

Result<std::string> name_from(std::string_view written) {
  if (auto name = check_name(written)) return name;
  const auto composed = compose(written.substr(0, written.find('@')));
  if (!composed) return check_name(written);
  const std::u32string points = *decode_utf8(*composed);
  std::u32string name;
  for (const char32_t point : points) {
    if (is_space(point) || point == ',' || point == '(' || point == ')' || point == '.') {
      if (!name.empty() && name.back() != '.') name += '.';
    } else if (point != '\'' && point != U'’' && point != '"' && !name_key(encode_utf8(point)).empty()) {
      name += point;
    }
    if (name.size() == max_name_length) break;
  }
  if (name.ends_with('.')) name.pop_back();
  return check_name(name.empty() ? std::string(written) : encode_utf8(name));
}

Result<ClassList> parse_class_list(std::string_view bytes, std::string_view label, const std::string& encoding) {
  if (bytes.size() > most_class_bytes)
    return fail("{}:1: a list of names may be up to {} MB", label, most_class_bytes >> 20);
  const auto decoded = decode_text(bytes, label, encoding);
  if (!decoded) return fail(decoded.error());
  auto list = ClassReader(decoded->text()).read();
  if (!list) return fail("{}:{}", label, list.error().message);
  return list;
}

}  // namespace letterpile::server
