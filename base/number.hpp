// Reading a number that is all of a text.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace letterpile {

/// Nothing if `text` holds anything more, or a number that the type cannot.
template <typename Number>
std::optional<Number> number_from(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace letterpile
