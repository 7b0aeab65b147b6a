// Tests and trimming that look at bytes alone, whatever the locale. They are safe on any UTF-8 text.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace letterpile::ascii {

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
constexpr bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
constexpr bool is_letter(char byte) { return is_lower(static_cast<char>(byte | 0x20)); }
constexpr bool is_letter_or_digit(char byte) { return is_letter(byte) || is_digit(byte); }
/// A space, a tab or a line ending.
constexpr bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
/// Whether `byte` is part of a character beyond ASCII.
constexpr bool is_beyond(char byte) { return static_cast<unsigned char>(byte) >= 0x80; }

/// Whether `text` has only letters and digits of ASCII.
constexpr bool is_alphanumeric(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return is_letter_or_digit(byte); });
}

constexpr char to_lower(char byte) { return is_upper(byte) ? static_cast<char>(byte - 'A' + 'a') : byte; }
constexpr char to_upper(char byte) { return is_lower(byte) ? static_cast<char>(byte - 'a' + 'A') : byte; }

inline std::string lowered(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) byte = to_lower(byte);
  return lower;
}

/// `text` without any of `padding` at its ends.
constexpr std::string_view trim(std::string_view text, std::string_view padding = " \t\r\n") {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// Takes a line off the front of `text`, and gives it without its ending: LF, CR LF or CR.
constexpr std::string_view take_line(std::string_view& text) {
  size_t length = 0;
  while (length < text.size() && text[length] != '\n' && text[length] != '\r') ++length;
  const std::string_view line = text.substr(0, length);
  text.remove_prefix(length);
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

/// Takes a word, and the white space before it, off the front of `text`. Empty at the end.
constexpr std::string_view take_token(std::string_view& text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  size_t end = 0;
  while (end < text.size() && !is_space(text[end])) ++end;
  const std::string_view token = text.substr(0, end);
  text.remove_prefix(end);
  return token;
}

/// The last line of `text` that is not blank, without its line ending.
constexpr std::string_view final_line(std::string_view text) { return trim(text).substr(trim(text).rfind('\n') + 1); }

/// The number of the line on which `text` ends, from 1.
constexpr size_t last_line(std::string_view text) {
  size_t line = 1;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text.substr(at, 2) != "\r\n")) ++line;
  }
  return line;
}

/// The byte order mark that Windows programs put before UTF-8.
inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

constexpr std::string_view without_utf8_mark(std::string_view text) {
  return text.starts_with(utf8_mark) ? text.substr(utf8_mark.size()) : text;
}

}  // namespace letterpile::ascii
