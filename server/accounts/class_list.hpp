// Reads a class: a list of names, or a table as a course site or a spreadsheet exports it. cli/details/admin.txt has
// the rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace letterpile::server {

struct ClassMember {
  std::string name;     ///< It passes `check_name`, and depends on no other row: `Ann.Lee`.
  std::string written;  ///< The person's full name if the file has it, or else the cell of `name`: `Ann Lee`. Any text.
  std::string id;       ///< Their ID, or else their e-mail address, or empty. Any text.

  bool operator==(const ClassMember&) const = default;
};

struct ClassList {
  std::vector<ClassMember> members;   ///< In the file's order; at least one. No two have the same `name_key`.
  std::vector<std::string> warnings;  ///< What may have been read wrongly. Printable.
  std::vector<std::string> notices;   ///< What else was changed or passed over. Printable.
};

struct ClassListOptions {
  std::string encoding;  ///< As for `decode_text`.
  /// The columns that make up the name, by their headings or their numbers from 1. If empty, they are recognised.
  std::vector<std::string> name_columns;
  /// Whether only the names matter, and not how many people have each.
  bool names_only = false;
};

/// The name for what someone wrote: `Ann O'Lee` gives `Ann.OLee`, and `ann@example.org` gives `ann`.
Result<std::string> name_from(std::string_view written);

/// An error reads `label:line: what is wrong`.
Result<ClassList> parse_class_list(std::string_view bytes, std::string_view label,
                                   const ClassListOptions& options = {});

}  // namespace letterpile::server
