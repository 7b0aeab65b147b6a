#include "cli/args/settings_file.hpp"

#include "base/ascii.hpp"
#include "base/file.hpp"
#include "game/encoding.hpp"

namespace letterpile::cli {
namespace {

constexpr std::string_view blanks = " \t";

std::string_view without_comment(std::string_view line) {
  char open_quote = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    const bool starts_word = at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t';
    if (line[at] == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && (line[at] == '"' || line[at] == '\'') && (starts_word || line[at - 1] == '=')) {
      open_quote = line[at];
    } else if (open_quote == 0 && line[at] == '#' && starts_word) {
      return line.substr(0, at);
    }
  }
  return line;
}

}  // namespace

Result<std::vector<Setting>> read_settings(const std::string& path) {
  const auto bytes = read_file(path);
  if (!bytes) return fail(bytes.error());
  const auto decoded = decode_text(*bytes, file_label(path), "", "save the file as UTF-8");
  if (!decoded) return fail(decoded.error());
  std::vector<Setting> settings;
  std::string_view rest = decoded->text();
  for (int number = 1; !rest.empty(); ++number) {
    const std::string_view text = ascii::trim(without_comment(ascii::take_line(rest)), blanks);
    if (text.empty()) continue;
    const std::string place = fmt::format("{}:{}", file_label(path), number);
    const size_t equals = text.find('=');
    const std::string name(ascii::trim(text.substr(0, equals), "- \t"));
    settings.push_back({place, name, std::nullopt});
    if (equals == std::string_view::npos) continue;
    std::string_view value = ascii::trim(text.substr(equals + 1), blanks);
    if (value.size() >= 2 && value.front() == value.back() && (value[0] == '"' || value[0] == '\'')) {
      value = value.substr(1, value.size() - 2);
    }
    if (value.empty()) return fail("{}: there is no value after the '='; put one that starts with # in quotes", place);
    settings.back().value = value;
  }
  return settings;
}

}  // namespace letterpile::cli
