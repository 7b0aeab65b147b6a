// UTF-8 text: decoding, case, and making other people's text safe to show.
#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace letterpile {

/// The code points of `text`, or nothing if it is not valid UTF-8.
std::optional<std::u32string> decode_utf8(std::string_view text);
std::string encode_utf8(char32_t point);
std::string encode_utf8(std::u32string_view points);

/// `text` with its accents composed (NFC), or nothing if it is not valid UTF-8. Here and in `fold_case`, text with more
/// than 30 marks in a row stays as it is.
std::optional<std::string> compose(std::string_view text);

/// One form for all the spellings of `text` that differ only in case or compatibility characters (NFKC case
/// folding), or nothing if it is not valid UTF-8.
std::optional<std::string> fold_case(std::string_view text);

/// Whether `point` can be a tile: a Unicode letter or decimal digit.
bool is_letter(char32_t point);
/// Whether `text` is UTF-8 and holds nothing but such letters.
bool is_all_letters(std::string_view text);
/// Whether `point` is an accent or vowel sign that attaches to the letter before it.
bool is_mark(char32_t point);
/// Whether `point` is a space of any width, a tab or a line ending.
bool is_space(char32_t point);
/// Whether `point` is a control or formatting character, or breaks a line.
bool is_hidden(char32_t point);
char32_t to_upper(char32_t point);

/// `text` with control characters, direction overrides and invalid bytes written as escapes such as `\x1b`, so that
/// it cannot steer a terminal or forge a line of a log.
std::string printable(std::string_view text);
/// The same for text of several lines, whose line breaks and tabs stay.
std::string printable_lines(std::string_view bytes);
/// The same with `indent` before each line, and a line break after the last.
std::string indented_lines(std::string_view text, std::string_view indent);

/// `text` with each `from`, which must not be empty, turned into `to`.
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// `text` made printable, and cut after `most` characters with `...`.
std::string clip(std::string_view text, size_t most);

/// `text` for an error message: printable, cut to a few dozen characters, and in single quotes.
std::string quote(std::string_view text);

/// `1 word`, `2 words`. `plural` is for a noun that does not just add an s.
template <std::integral Number>
std::string counted(Number count, std::string_view noun, std::string_view plural = "") {
  const std::string text = std::to_string(count) + " ";
  if (count == 1) return text + std::string(noun);
  return text + (plural.empty() ? std::string(noun) + "s" : std::string(plural));
}

/// How many columns of a terminal `text` fills.
int display_width(std::string_view text);

}  // namespace letterpile
