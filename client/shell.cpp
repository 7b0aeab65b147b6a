#include "client/shell.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace letterpile::client {

bool is_shell_word(std::string_view text, std::string_view also) {
  const std::string marks = std::string("/._-+,:=@").append(also);
  return !text.empty() && std::ranges::all_of(text, [&](char byte) {
    return ascii::is_letter_or_digit(byte) || marks.find(byte) != std::string::npos;
  });
}

std::string for_shell(std::string_view text) {
  return is_shell_word(text) ? std::string(text) : "'" + replace_all(text, "'", R"('\'')") + "'";
}

}  // namespace letterpile::client
