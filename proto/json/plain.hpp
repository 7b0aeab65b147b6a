// A quick reader for the JSON that programs usually send. Protobuf's own takes longer than the rest of a move.
#pragma once

#include <string_view>

namespace google::protobuf {
class Message;
}

namespace letterpile {

/// Reads an object of known fields, each given once, that holds only whole numbers, booleans, names of enum values and
/// strings without escapes. The text must be UTF-8. For any other text it gives false, and leaves `message` in any
/// state: protobuf's reader then decides whether the text is wrong, and why.
bool read_plain_json(std::string_view text, google::protobuf::Message& message);

}  // namespace letterpile
