// Works out the layout of a class list: what parts its cells, where its header is, and what each column holds.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/result.hpp"
#include "game/lists/rows.hpp"

namespace letterpile::server {

enum class ClassColumn { login, full_name, first_name, last_name, email, id, identifier, person };

struct ClassTable {
  char separator = ',';
  std::optional<lists::Row> header;
  std::map<ClassColumn, size_t> columns;
  /// The columns that make up a person's full name, in order.
  std::vector<size_t> name_places;
  /// Whether the host has chosen those.
  bool chosen = false;

  /// Empty if the table has no such column.
  std::string_view cell(const lists::Row& row, ClassColumn column) const;
  /// Whether the column at this place has a heading that is known.
  bool knows(size_t place) const;
};

/// `name_columns` is as in `ClassListOptions`. The table refers to `text`. An error starts with a line's number and a
/// colon.
Result<ClassTable> find_class_table(std::string_view text, const std::vector<std::string>& name_columns);

std::vector<std::string_view> filled_cells(const lists::Row& row);

}  // namespace letterpile::server
