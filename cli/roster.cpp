#include "cli/roster.hpp"

#include "game/encoding.hpp"
#include "game/file.hpp"
#include "proto/name.hpp"

namespace letterpile::cli {

Result<std::set<std::string>> read_roster(const std::string& path) {
  const auto bytes = read_file(path);
  if (!bytes) return fail(bytes.error());
  const auto decoded = decode_text(*bytes, file_label(path));
  if (!decoded) return fail(decoded.error());

  // What a spreadsheet leaves round the cells of one column.
  constexpr std::string_view padding = " \t\",;";
  std::set<std::string> keys;
  std::string_view rest = decoded->text();
  for (int number = 1; !rest.empty(); ++number) {
    std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(line.size());
    rest.remove_prefix(std::min<size_t>(rest.starts_with("\r\n") ? 2 : 1, rest.size()));
    line = line.substr(0, line.find_last_not_of(padding) + 1);
    line.remove_prefix(std::min(line.find_first_not_of(padding), line.size()));
    if (line.empty() || line.starts_with('#')) continue;
    const auto name = check_name(line);
    if (!name) return fail("{}:{}: {}; a roster has one name a line", file_label(path), number, name.error().message);
    keys.insert(name_key(*name));
  }
  if (keys.empty()) return fail("{}: the roster holds no name", file_label(path));
  return keys;
}

}  // namespace letterpile::cli
