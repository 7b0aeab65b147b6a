// The flags that choose between a table to read, one for a spreadsheet, and JSON.
#pragma once

#include "cli/args/command_line.hpp"

namespace letterpile::cli {

struct CsvFlags {
  bool on = false;
  bool decimal_comma = false;
};

/// Declares `--csv`, which it gives, and `--decimal-comma`. The command must have `--json` already.
inline Flag add_csv_flags(Command command, CsvFlags& flags, const std::string& help) {
  const Flag csv = command.toggle("--csv", flags.on, help).excludes(command.flag("--json"));
  command.toggle("--decimal-comma", flags.decimal_comma, "Write 8,5 for 8.5, with semicolons between the cells")
      .needs(csv);
  return csv;
}

}  // namespace letterpile::cli
