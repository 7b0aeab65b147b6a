#include "server/accounts/class_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "game/lists/cells.hpp"
#include "proto/name.hpp"

namespace letterpile::server {
namespace {

/// A header is looked for in this many rows.
constexpr size_t top_rows = 20;

using ClassColumns = std::map<ClassColumn, size_t>;

/// Each name stands between bars, without its spaces and punctuation.
constexpr std::array<std::pair<ClassColumn, std::string_view>, 8> class_headers{{
    {ClassColumn::login,
     "|username|usernames|login|loginid|sisloginid|loginname|nickname|benutzername|anmeldename|identifiant|"
     "nomdutilisateur|nombredeusuario|"},
    {ClassColumn::full_name, "|name|names|fullname|displayname|studentname|pupilname|playername|nom|nombre|naam|nome|"},
    {ClassColumn::first_name, "|firstname|first|givenname|forename|vorname|prénom|voornaam|"},
    {ClassColumn::last_name,
     "|lastname|last|surname|familyname|nachname|familienname|nomdefamille|apellido|apellidos|achternaam|cognome|"
     "sobrenome|apelido|"},
    {ClassColumn::email, "|email|emailaddress|mail|emailadresse|adressedecourriel|direccióndecorreo|endereçodeemail|"},
    {ClassColumn::id,
     "|id|idnumber|userid|sisuserid|studentid|studentnumber|studentno|orgdefinedid|idnummer|matrikelnummer|"
     "numérodidentification|númerodeid|matricola|matrícula|studentnummer|"},
    {ClassColumn::identifier, "|identifier|"},
    {ClassColumn::person, "|student|students|pupil|pupils|player|players|participant|participants|"},
}};

std::string heading_key(std::string_view heading) {
  std::string key = fold_case(heading).value_or("");
  if (const size_t curly = key.find("’"); curly != std::string::npos) key.erase(curly, std::string_view("’").size());
  std::erase_if(key, [](char byte) { return !ascii::is_letter_or_digit(byte) && !ascii::is_beyond(byte); });
  return key;
}

ClassColumns named_columns(const lists::Row& row) {
  ClassColumns columns;
  for (size_t place = 0; place < row.cells.size(); ++place) {
    const std::string key = heading_key(row.cells[place]);
    for (const auto& [column, names] : class_headers) {
      // Further right, `Student` is more likely somebody's role.
      if (column == ClassColumn::person && place > lists::first_text_column(row)) continue;
      if (names.find("|" + key + "|") == std::string_view::npos) continue;
      columns.emplace(column == ClassColumn::person ? ClassColumn::full_name : column, place);
    }
  }
  return columns;
}

/// Nothing unless the row has them all.
std::vector<size_t> places_of(const std::vector<std::string>& headings, const lists::Row& row) {
  std::vector<size_t> places;
  for (const std::string& heading : headings) {
    const auto found = std::ranges::find(row.cells, heading_key(heading), heading_key);
    if (found == row.cells.end()) return {};
    places.push_back(static_cast<size_t>(found - row.cells.begin()));
  }
  return places;
}

struct Reading {
  ClassTable table;
  size_t cut_rows = 0;  ///< Of the top ones, those in which the separator stands.

  auto merit() const { return std::tuple(table.name_places.size(), table.columns.size(), cut_rows); }
};

/// The header is the row that has the `headings`, or else names the most columns. Below a name, one such as `player`
/// alone is a name too.
Reading look_at_top(std::string_view text, char separator, const std::vector<std::string>& headings) {
  Reading reading{{.separator = separator}};
  lists::Rows rows(text, separator, 1);
  lists::Row row;
  bool below_name = false;
  for (size_t count = 0; count < top_rows && rows.next(row); ++count) {
    const auto cells = filled_cells(row);
    reading.cut_rows += row.text.find(separator) != std::string_view::npos ? 1 : 0;
    const bool apart = cells.size() > 1 || !below_name || (row.after_gap && count == 1);
    Reading below_this{{separator, row, named_columns(row), places_of(headings, row)}, reading.cut_rows};
    if (apart && below_this.merit() > reading.merit()) reading = std::move(below_this);
    below_name = below_name || (cells.size() == 1 && check_name(cells[0]));
  }
  return reading;
}

void settle_columns(ClassTable& table) {
  ClassColumns& columns = table.columns;
  // Beside one half of a name, `Name` is the other half.
  const bool has_first = columns.contains(ClassColumn::first_name);
  if (columns.contains(ClassColumn::full_name) && has_first != columns.contains(ClassColumn::last_name)) {
    columns[has_first ? ClassColumn::last_name : ClassColumn::first_name] = columns[ClassColumn::full_name];
    columns.erase(ClassColumn::full_name);
  }
  // Where nothing else tells people apart, the identifier is what the teacher knows each by.
  if (columns.contains(ClassColumn::identifier) && !columns.contains(ClassColumn::email)) {
    columns.emplace(ClassColumn::login, columns[ClassColumn::identifier]);
  }
  if (table.chosen) return;
  for (const ClassColumn part : {ClassColumn::first_name, ClassColumn::last_name, ClassColumn::full_name}) {
    if (columns.contains(part) && (part != ClassColumn::full_name || table.name_places.empty()))
      table.name_places.push_back(columns[part]);
  }
}

}  // namespace

std::string_view ClassTable::cell(const lists::Row& row, ClassColumn column) const {
  const auto found = columns.find(column);
  return found == columns.end() ? std::string_view() : row.cell(found->second);
}

bool ClassTable::knows(size_t place) const {
  return std::ranges::any_of(columns, [&](const auto& column) { return column.second == place; });
}

Result<ClassTable> find_class_table(std::string_view text, const std::vector<std::string>& name_columns) {
  std::vector<size_t> numbered;
  for (const std::string& column : name_columns) {
    if (const auto number = number_from<size_t>(column); number && *number > 0) numbered.push_back(*number - 1);
  }
  const auto headings = numbered.size() == name_columns.size() ? std::vector<std::string>() : name_columns;
  Reading best = look_at_top(text, ',', headings);
  for (const char separator : {';', '\t', '|'}) {
    if (Reading other = look_at_top(text, separator, headings); other.merit() > best.merit()) best = std::move(other);
  }
  ClassTable& table = best.table;
  if (table.name_places.size() != headings.size()) {
    return fail("1: no row at the top has the {} {}; check --name-column",
                headings.size() == 1 ? "heading" : "headings", quote(fmt::to_string(fmt::join(headings, ", "))));
  }
  if (headings.empty()) table.name_places = numbered;
  table.chosen = !name_columns.empty();
  settle_columns(table);
  return table;
}

std::vector<std::string_view> filled_cells(const lists::Row& row) {
  std::vector<std::string_view> cells = row.cells;
  std::erase(cells, "");
  return cells;
}

}  // namespace letterpile::server
