#include "base/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/ascii.hpp"

namespace letterpile {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

bool is_ascii(std::string_view text) { return std::ranges::none_of(text, ascii::is_beyond); }

utf8proc_category_t category_of(char32_t point) { return utf8proc_category(static_cast<utf8proc_int32_t>(point)); }

/// Takes one code point off the front of `text`. An invalid byte is taken too, and gives nothing.
std::optional<char32_t> take_point(std::string_view& text) {
  utf8proc_int32_t point = 0;
  const auto length = utf8proc_iterate(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &point);
  text.remove_prefix(length > 0 ? static_cast<size_t>(length) : 1);
  if (length <= 0) return std::nullopt;
  return static_cast<char32_t>(point);
}

/// Putting marks in order takes time with the square of their number, and no script needs more than a few in a row.
bool has_flood_of_marks(std::string_view text) {
  constexpr int most_in_a_row = 30;
  int row = 0;
  while (!text.empty() && row <= most_in_a_row) {
    const auto point = take_point(text);
    if (!point) return false;
    row = is_mark(*point) ? row + 1 : 0;
  }
  return row > most_in_a_row && decode_utf8(text);
}

std::optional<std::string> normalise(std::string_view text, int options) {
  if (has_flood_of_marks(text)) return std::string(text);
  utf8proc_uint8_t* mapped = nullptr;
  const auto length = utf8proc_map(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &mapped,
                                   static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  if (length < 0) return std::nullopt;
  return std::string(reinterpret_cast<const char*>(mapped), static_cast<size_t>(length));
}

}  // namespace

std::optional<std::u32string> decode_utf8(std::string_view text) {
  std::u32string points;
  points.reserve(text.size());
  while (!text.empty()) {
    const auto point = take_point(text);
    if (!point) return std::nullopt;
    points.push_back(*point);
  }
  return points;
}

std::string encode_utf8(char32_t point) {
  std::string bytes(4, '\0');
  const auto length =
      utf8proc_encode_char(static_cast<utf8proc_int32_t>(point), reinterpret_cast<utf8proc_uint8_t*>(bytes.data()));
  bytes.resize(static_cast<size_t>(length));
  return bytes;
}

std::string encode_utf8(std::u32string_view points) {
  std::string text;
  for (const char32_t point : points) text += encode_utf8(point);
  return text;
}

std::optional<std::string> compose(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  return normalise(text, 0);
}

std::optional<std::string> fold_case(std::string_view text) {
  if (!is_ascii(text)) return normalise(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  return ascii::lowered(text);
}

bool is_letter(char32_t point) {
  const auto category = category_of(point);
  return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) || category == UTF8PROC_CATEGORY_ND;
}

bool is_all_letters(std::string_view text) {
  if (ascii::is_alphanumeric(text)) return true;
  const auto points = decode_utf8(text);
  return points && std::ranges::all_of(*points, is_letter);
}

bool is_mark(char32_t point) {
  const auto category = category_of(point);
  return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC;
}

bool is_hidden(char32_t point) {
  const auto category = category_of(point);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

bool is_space(char32_t point) {
  if (point < 0x80) return point == ' ' || (point >= '\t' && point <= '\r');
  const auto category = category_of(point);
  return category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP;
}

char32_t to_upper(char32_t point) {
  if (point < 0x80) return point >= 'a' && point <= 'z' ? point - 'a' + 'A' : point;
  return static_cast<char32_t>(utf8proc_toupper(static_cast<utf8proc_int32_t>(point)));
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view before = text;
    const auto point = take_point(text);
    if (!point || (*point < 0x80 && is_hidden(*point))) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(before.front()));
    } else if (is_hidden(*point)) {
      shown += fmt::format("\\u{:04x}", static_cast<unsigned>(*point));
    } else {
      shown += before.substr(0, before.size() - text.size());
    }
  }
  return shown;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (size_t at = 0; (at = text.find(from)) != std::string_view::npos; text.remove_prefix(at + from.size())) {
    replaced.append(text.substr(0, at)).append(to);
  }
  return replaced.append(text);
}

std::string clip(std::string_view text, size_t most) {
  std::string_view rest = text;
  for (size_t taken = 0; taken < most && !rest.empty(); ++taken) take_point(rest);
  return printable(text.substr(0, text.size() - rest.size())) + (rest.empty() ? "" : "...");
}

std::string quote(std::string_view text) { return "'" + clip(text, 40) + "'"; }

int display_width(std::string_view text) {
  int width = 0;
  while (!text.empty()) {
    const auto point = take_point(text);
    width += point ? utf8proc_charwidth(static_cast<utf8proc_int32_t>(*point)) : 1;
  }
  return width;
}

std::string printable_lines(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const size_t end = std::min(bytes.find_first_of("\t\r\n"), bytes.size());
    text += printable(bytes.substr(0, end));
    if (end < bytes.size() && !bytes.substr(end).starts_with("\r\n")) text += bytes[end] == '\t' ? '\t' : '\n';
    bytes.remove_prefix(std::min(end + 1, bytes.size()));
  }
  return text;
}

std::string indented_lines(std::string_view text, std::string_view indent) {
  std::string shown;
  for (const char byte : printable_lines(text)) {
    if (shown.empty() || shown.ends_with('\n')) shown += indent;
    shown += byte;
  }
  return shown.empty() || shown.ends_with('\n') ? shown : shown + "\n";
}

}  // namespace letterpile
