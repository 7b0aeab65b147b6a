#include "server/accounts/class_list.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "game/encoding.hpp"
#include "game/lists/cells.hpp"
#include "proto/name.hpp"
#include "server/accounts/class_table.hpp"

namespace letterpile::server {
namespace {

constexpr size_t most_class_bytes = size_t{8} << 20;
constexpr std::string_view column_advice =
    "say which columns hold the name with --name-column: their headings, or their numbers if they have none";

/// What a row says of a person.
struct ClassRow {
  std::string source;  ///< The text that the name is made from.
  std::string written;
  std::string id;
  /// Their login, ID or address, which is one person's however many rows have it. Empty if the row has none.
  std::string key;
};

bool is_total(const lists::Row& row) { return name_key(row.cell(0)) == "total"; }

ClassRow read_table_row(const lists::Row& row, const ClassTable& table) {
  const auto first_of = [](std::initializer_list<std::string> texts) {
    const auto* const found = std::ranges::find_if_not(texts, &std::string::empty);
    return found == texts.end() ? "" : *found;
  };
  const auto cell = [&](ClassColumn column) { return std::string(table.cell(row, column)); };
  std::string full;
  for (const size_t place : table.name_places) full += " " + std::string(row.cell(place));
  full = first_of({std::string(ascii::trim(full)), cell(ClassColumn::full_name)});
  const std::string login = cell(ClassColumn::login);
  const std::string address = first_of({cell(ClassColumn::email), login.find('@') != std::string::npos ? login : ""});
  const std::string id = first_of({cell(ClassColumn::id), address, cell(ClassColumn::identifier)});
  return {first_of({table.chosen ? full : "", login, full, address}), first_of({full, login, address}), id,
          first_of({login, id})};
}

/// One name, perhaps after a bullet or the row's number.
Result<ClassRow> read_bare_row(const lists::Row& row) {
  const auto cells = filled_cells(row);
  if (cells.empty()) return ClassRow{};
  const bool numbered =
      cells.size() == 2 && (std::ranges::all_of(cells[0], ascii::is_digit) || lists::is_ordinal(cells[0]));
  if (cells.size() > 1 && !numbered) {
    return fail("{} has several cells; write one name a line, or {}", quote(lists::trim(row.text)), column_advice);
  }
  std::string_view text = cells.back();
  for (const std::string_view comment : {" #", "\t#"}) text = text.substr(0, text.find(comment));
  text = ascii::trim(text, " \t\",;");
  const std::string_view first = text.substr(0, text.find(' '));
  if (first != text && (lists::is_ordinal(first) || first == "-" || first == "*" || first == "•")) {
    text = lists::trim(text.substr(first.size()));
  }
  const std::string address(text.find('@') != std::string_view::npos ? text : "");
  return ClassRow{std::string(text), std::string(text), address, address};
}

/// A gradebook goes on below its header with rows such as `Points Possible` and `Date`. They are told from people by
/// filling one cell of the name and nothing else of a person, above rows that all have a login, an ID or an address.
/// Gives the line of the last.
int last_heading_line(std::string_view text, const ClassTable& table) {
  if (!table.header) return 0;
  const auto is_number = [](std::string_view cell) {
    return cell.find_first_not_of("0123456789.,") == std::string_view::npos;
  };
  int last = table.header->line;
  bool among_people = false;
  lists::Rows rows(text, table.separator, last + 1);
  for (lists::Row row; rows.next(row);) {
    const ClassRow person = read_table_row(row, table);
    if (person.source.empty() || is_total(row)) continue;
    if (among_people && person.key.empty()) return table.header->line;
    among_people = !person.key.empty();
    if (among_people) continue;
    const auto filled =
        std::ranges::count_if(table.columns, [&](const auto& column) { return !row.cell(column.second).empty(); });
    if (filled > 1) return table.header->line;
    if (table.columns.size() > 2 || std::ranges::any_of(filled_cells(row), is_number)) last = row.line;
  }
  return among_people ? last : table.header->line;
}

class ClassReader {
 public:
  ClassReader(std::string_view text, ClassTable table, bool names_only)
      : text_(text),
        table_(std::move(table)),
        last_heading_(last_heading_line(text, table_)),
        names_only_(names_only) {}

  /// An error starts with its line number and a colon.
  Result<ClassList> read() {
    if (table_.header && table_.name_places.empty() && !table_.columns.contains(ClassColumn::login) &&
        !table_.columns.contains(ClassColumn::email)) {
      return fail("{}: no heading of {} is known as that of a name; {}", table_.header->line,
                  quote(lists::trim(table_.header->text)), column_advice);
    }
    lists::Rows rows(text_, table_.separator, 1);
    for (lists::Row row; rows.next(row);) {
      if (const auto added = add(row); !added) return fail("{}: {}", row.line, added.error().message);
    }
    if (list_.members.empty()) return fail("1: the list holds no name");
    warn_of_half_names();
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
    if (header && (row.line <= last_heading_ || row.cells == header->cells)) {
      if (row.cells == header->cells && filled_cells(row).size() > 1) return {};
      return pass_over(row.line > header->line ? list_.warnings : list_.notices, row, "a heading");
    }
    const auto person = header || table_.chosen ? read_table_row(row, table_) : read_bare_row(row);
    if (!person) return fail(person.error());
    if (header && is_total(row)) return pass_over(list_.notices, row, "a row without a name");
    if (person->source.empty()) return pass_over(list_.warnings, row, "a row without a name");
    // Canvas adds this student to a course for the teacher to try things with.
    if (const std::string key = name_key(person->written);
        !person->id.empty() && (key == "student, test" || key == "test student")) {
      return pass_over(list_.warnings, row, "the course site's test student");
    }
    const auto name = name_from(person->source);
    if (!name) return fail(name.error());
    const auto [first, added] = seen_.try_emplace(name_key(*name), FirstRow{row.line, row.cells, *person});
    if (!added) return check_repeat(row, *person, *name, first->second);
    if (*name != *compose(person->source)) {
      list_.notices.push_back(fmt::format("{} on line {} has the name {}", quote(person->source), row.line, *name));
    }
    list_.members.push_back({*name, person->written, person->id});
    return {};
  }

  /// Two people may not share a name. A number added to one would move to the other when the rows are sorted.
  Result<void> check_repeat(const lists::Row& row, const ClassRow& person, const std::string& name,
                            const FirstRow& first) {
    const auto same = [&](std::string ClassRow::* part) {
      return name_key(person.*part) == name_key(first.person.*part);
    };
    if (same(&ClassRow::key) && same(&ClassRow::written) && same(&ClassRow::id) &&
        (names_only_ || !person.key.empty())) {
      return pass_over(list_.notices, row, fmt::format("a repeat of line {}", first.line));
    }
    return fail(
        "this line and line {} both give the name {}; if that is one person, remove a line, and if it is two, {}",
        first.line, name,
        table_.header && row.cells.size() > 1
            ? fmt::format("give each their own in a column 'username', or {}", column_advice)
            : "add a surname or an initial to each");
  }

  /// The rest of each name may stand in the next column, under a heading that is not known.
  void warn_of_half_names() {
    const bool single_words = std::ranges::all_of(
        list_.members, [](const ClassMember& member) { return member.written.find(' ') == std::string::npos; });
    if (!table_.header || table_.chosen || table_.name_places.size() != 1 || !single_words) return;
    for (const size_t place : {table_.name_places[0] + 1, table_.name_places[0] - 1}) {
      std::set<std::string_view> words;
      for (const auto& [key, row] : seen_) {
        const std::string_view cell = place < row.cells.size() ? row.cells[place] : "";
        if (cell.size() > 1 && std::ranges::none_of(cell, ascii::is_digit)) words.insert(cell);
      }
      if (2 * words.size() <= seen_.size() || table_.knows(place)) continue;
      list_.warnings.push_back(fmt::format("the names are single words; if the column {} has the rest of them, {}",
                                           quote(table_.header->cell(place)), column_advice));
    }
  }

  static Result<void> pass_over(std::vector<std::string>& notes, const lists::Row& row, std::string_view what) {
    notes.push_back(fmt::format("took {} on line {} for {}", quote(lists::trim(row.text)), row.line, what));
    return {};
  }

  std::string_view text_;
  ClassTable table_;
  int last_heading_;
  bool names_only_;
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

Result<ClassList> parse_class_list(std::string_view bytes, std::string_view label, const ClassListOptions& options) {
  if (bytes.size() > most_class_bytes)
    return fail("{}:1: a list of names may be up to {} MB", label, most_class_bytes >> 20);
  const auto decoded = decode_text(bytes, label, options.encoding);
  if (!decoded) return fail(decoded.error());
  auto list = find_class_table(decoded->text(), options.name_columns).and_then([&](ClassTable table) {
    return ClassReader(decoded->text(), std::move(table), options.names_only).read();
  });
  if (!list) return fail("{}:{}", label, list.error().message);
  return list;
}

}  // namespace letterpile::server
