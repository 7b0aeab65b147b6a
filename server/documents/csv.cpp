#include "server/documents/csv.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "proto/name.hpp"

namespace letterpile::server {
namespace {

std::string doubled_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : text) quoted.append(byte == '"' ? 2 : 1, byte);
  return quoted + '"';
}

}  // namespace

void Csv::add_row(const std::vector<std::string>& cells) {
  text_ += fmt::format("{}\r\n", fmt::join(cells, decimal_comma_ ? ";" : ","));
}

std::string Csv::number(std::string text) const {
  // The quotes keep a number whole where commas part cells too, as LibreOffice's import suggests.
  const size_t point = text.find('.');
  return decimal_comma_ && point != std::string::npos ? doubled_quotes(text.replace(point, 1, ",")) : text;
}

std::string text_cell(std::string_view text) {
  // A spreadsheet that expects the other separator cuts cells even inside quotes, so no formula may start there.
  std::string safe;
  for (const char byte : printable(text)) {
    if (std::string_view("=+-@\"").find(byte) != std::string_view::npos && (safe.ends_with(',') || safe.ends_with(';')))
      safe += ' ';
    safe += byte;
  }
  return safe.empty() ? "" : doubled_quotes(safe);
}

/// A spreadsheet reads 007, 1E5, MAR1 or TRUE as a value even between quotes, but leaves ="007" as it is written.
std::string name_cell(const std::string& name) {
  constexpr std::array truth_values{"true", "false", "wahr", "falsch", "vrai", "faux", "vero", "falso", "verdadero"};
  const std::string key = name_key(name);
  const bool plain =
      std::ranges::all_of(key, [](char byte) { return (byte >= 'a' && byte <= 'z') || byte == '_' || byte == '-'; });
  if (name.empty() || (plain && check_name(name) && std::ranges::count(truth_values, key) == 0)) return name;
  return doubled_quotes("=" + text_cell(name));
}

}  // namespace letterpile::server
