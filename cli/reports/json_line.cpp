#include "cli/reports/json_line.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace letterpile::cli {
namespace {

void mend_strings(Json& value) {
  if (auto* text = value.get_ptr<std::string*>(); text != nullptr && !decode_utf8(*text)) *text = printable(*text);
  if (!value.is_structured()) return;
  for (Json& item : value) mend_strings(item);
}

}  // namespace

std::string json_line(Json value) {
  mend_strings(value);
  const std::string dumped = value.dump();
  std::string line;
  line.reserve(dumped.size());
  // nlohmann leaves the control characters from U+007F to U+009F as they are, and they can steer a terminal.
  for (size_t at = 0; at < dumped.size(); ++at) {
    const bool two_byte_control = dumped[at] == '\xc2' && static_cast<unsigned char>(dumped[at + 1]) < 0xa0;
    if (two_byte_control || dumped[at] == '\x7f') {
      line += fmt::format("\\u{:04x}", static_cast<unsigned char>(dumped[two_byte_control ? ++at : at]));
    } else {
      line += dumped[at];
    }
  }
  return line;
}

}  // namespace letterpile::cli
