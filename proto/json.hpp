// The protocol's messages as JSON: protobuf's mapping, with the schema's field names.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace google::protobuf {
class Message;
}

namespace letterpile {

/// One line, without its newline. Default values are printed, and a string that is not UTF-8 as an empty one.
std::string to_json(const google::protobuf::Message& message);

/// Reads one JSON object into `message`, ignoring unknown fields. If there are any, `warning` gets a sentence that
/// names them. A name that an enum lacks is an error in a text without those, and is otherwise ignored and named with
/// them. An error is one short line of printable text.
Result<void> from_json(std::string_view text, google::protobuf::Message& message, std::string* warning = nullptr);

/// The `id` of a short JSON object that `from_json` refused, so that the refusal can echo it; otherwise 0.
std::uint32_t id_in_json(std::string_view text);

}  // namespace letterpile
