// Reads JSON, and says what is wrong with it or was ignored.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>

#include "base/text.hpp"
#include "proto/json.hpp"
#include "proto/json/plain.hpp"
#include "proto/json/unknown_fields.hpp"
#include "proto/protocol.hpp"
#include "proto/transport/quiet_protobuf.hpp"

namespace letterpile {
namespace {

/// Protobuf's complaint goes on with an excerpt and a caret, and may quote any amount of the input.
std::string first_line_of(std::string complaint) {
  constexpr size_t most_bytes = 160;
  // Newer versions put in extra spaces at random.
  const auto both_spaces = [](char one, char next) { return one == ' ' && next == ' '; };
  complaint.erase(std::ranges::unique(complaint, both_spaces).begin(), complaint.end());
  std::string_view line = std::string_view(complaint).substr(0, complaint.find('\n'));
  while (line.starts_with(':') || line.starts_with(' ')) line.remove_prefix(1);
  if (line.ends_with('.')) line.remove_suffix(1);
  return printable(line.substr(0, most_bytes)) + (line.size() > most_bytes ? "..." : "");
}

Result<void> parse_json(std::string_view text, google::protobuf::Message& message, bool ignore_unknown) {
  google::protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = ignore_unknown;
  message.Clear();
  const auto status = google::protobuf::util::JsonStringToMessage({text.data(), text.size()}, &message, options);
  if (status.ok()) return {};
  return fail("{}", first_line_of(std::string(status.message())));
}

std::string describe_unknown(const UnknownParts& unknown) {
  const auto list = [](std::string_view noun, const std::vector<std::string>& items) {
    return fmt::format("the unknown {}{} {}", noun, items.size() == 1 ? "" : "s", fmt::join(items, ", "));
  };
  return "ignored " + list("field", unknown.fields) +
         (unknown.values.empty() ? "" : ", and " + list("value", unknown.values));
}

}  // namespace

Result<void> from_json(std::string_view text, google::protobuf::Message& message, std::string* warning) {
  const size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos || text[start] != '{') return fail("it is no JSON object");
  if (!decode_utf8(text)) return fail("it is not valid UTF-8");
  if (read_plain_json(text, message)) return {};
  const QuietProtobuf quiet;
  if (auto parsed = parse_json(text, message, true); !parsed) return parsed;
  const UnknownParts unknown = find_unknown_parts(text, *message.GetDescriptor());
  // Protobuf's one switch has also ignored the names that an enum lacks. Without it, protobuf refuses them.
  if (unknown.fields.empty()) return unknown.values.empty() ? Result<void>() : parse_json(text, message, false);
  if (warning != nullptr) *warning = describe_unknown(unknown);
  return {};
}

std::uint32_t id_in_json(std::string_view text) {
  constexpr size_t most_bytes = 8 << 10;  // Reading JSON of any shape is slow.
  // The other envelope has the same id and none of the same bodies, so whatever is wrong in the body is passed over.
  v1::ServerMessage envelope;
  return text.size() <= most_bytes && from_json(text, envelope) ? envelope.id() : 0;
}

}  // namespace letterpile
