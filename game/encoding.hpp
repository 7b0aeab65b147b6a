// Turns the bytes of a text file into UTF-8. Nothing is guessed: a wrong guess would silently change names and words.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace letterpile {

/// Valid UTF-8 without byte-order marks, in which Unicode's other line endings, spaces and minus sign have become
/// ASCII. A space between two digits stays as it was, since it may separate thousands.
struct DecodedText {
  std::string encoding;
  std::string_view original;
  std::optional<std::string> converted;  ///< Unset when the original bytes serve.

  std::string_view text() const { return converted ? *converted : original; }
};

inline constexpr std::string_view encoding_advice =
    "save the file as UTF-8, or give --encoding NAME, such as Windows-1252 for Western or Windows-1250 for Central "
    "European text";

/// The encoding that the byte-order mark of `bytes` stands for, if they have one.
std::optional<std::string> marked_encoding(std::string_view bytes);

/// Reads `bytes`, which must outlive the result, by their byte-order mark, or else in `encoding`, which is a name that
/// iconv knows, or empty for UTF-8. Errors start with `label:line:`, and end with `advice` where that may help.
Result<DecodedText> decode_text(std::string_view bytes, std::string_view label, const std::string& encoding = "",
                                std::string_view advice = encoding_advice);

}  // namespace letterpile
