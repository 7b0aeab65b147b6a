// Finds what a JSON text holds that the schema does not know. Protobuf can ignore such parts, but cannot list them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace google::protobuf {
class Descriptor;
}

namespace letterpile {

/// Each list holds the first few, once each, and safe to print.
struct UnknownParts {
  std::vector<std::string> fields;  ///< Paths, such as `seek.deal.spec`.
  std::vector<std::string> values;  ///< Names that an enum lacks, such as `'FIRST' for challenge.seat`.
};

/// One quick pass over a text that protobuf has read as a `type`. It checks no syntax, and is safe on any text.
UnknownParts find_unknown_parts(std::string_view json, const google::protobuf::Descriptor& type);

}  // namespace letterpile
