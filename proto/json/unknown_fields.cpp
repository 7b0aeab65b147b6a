#include "proto/json/unknown_fields.hpp"

#include <fmt/format.h>
#include <google/protobuf/descriptor.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"

namespace letterpile {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

constexpr size_t most_parts_named = 8;
constexpr size_t longest_key_shown = 40;
constexpr std::string_view json_spaces = " \t\r\n\v\f";

/// An object that has begun and not ended.
struct OpenObject {
  const Descriptor* type = nullptr;        ///< Null inside an unknown field.
  const FieldDescriptor* field = nullptr;  ///< Of its latest key, if that is known.
};

/// Takes a string or a bare word off the front of `rest`, and gives it without quotes. Protobuf also reads single
/// quotes, and keys without any.
std::string_view take_json_word(std::string_view& rest) {
  const char mark = rest.front();
  const bool quoted = mark == '"' || mark == '\'';
  size_t end = quoted ? 1 : rest.find_first_of(":,]} \t\r\n", 1);
  while (quoted && end < rest.size() && rest[end] != mark) end += rest[end] == '\\' ? 2 : 1;
  end = std::min(end, rest.size());
  const std::string_view word = rest.substr(0, end).substr(quoted ? 1 : 0);
  rest.remove_prefix(std::min(end + (quoted ? 1 : 0), rest.size()));
  return word;
}

/// Resolves the escapes that can be part of a name of the schema: `\u0020` to `\u007f`.
std::string unescape_name(std::string_view word) {
  std::string name;
  while (!word.empty()) {
    signed char code = 0;
    const bool escape = word.starts_with("\\u00") && word.size() >= 6 &&
                        std::from_chars(word.data() + 4, word.data() + 6, code, 16).ec == std::errc() && code >= ' ';
    name += escape ? static_cast<char>(code) : word.front();
    word.remove_prefix(escape ? 6 : 1);
  }
  return name;
}

std::string path_through(const std::vector<OpenObject>& objects) {
  std::string path;
  for (const OpenObject& object : objects) {
    if (object.field != nullptr) path.append(path.empty() ? "" : ".").append(object.field->name());
  }
  return path;
}

void note_once(std::vector<std::string>& list, std::string item) {
  if (std::ranges::count(list, item) == 0) list.push_back(std::move(item));
}

void take_key(std::string_view word, std::vector<OpenObject>& objects, UnknownParts& found) {
  const std::string name = unescape_name(word);
  auto& [type, field] = objects.back();
  field = type->FindFieldByName(name);
  if (field == nullptr) field = type->FindFieldByCamelcaseName(name);
  if (field != nullptr || found.fields.size() == most_parts_named) return;
  const std::string path = path_through(objects);
  note_once(found.fields, path + (path.empty() ? "" : ".") + clip(name, longest_key_shown));
}

void take_value(std::string_view word, const std::vector<OpenObject>& objects, UnknownParts& found) {
  const FieldDescriptor* field = objects.back().field;
  if (field == nullptr || field->enum_type() == nullptr || found.values.size() == most_parts_named) return;
  const std::string name = unescape_name(word);
  int number = 0;
  const bool numbered =
      std::from_chars(name.data(), name.data() + name.size(), number).ptr == name.data() + name.size();
  if (field->enum_type()->FindValueByName(name) != nullptr) return;
  if (!name.empty() && numbered && field->enum_type()->FindValueByNumber(number) != nullptr) return;
  note_once(found.values, fmt::format("{} for {}", quote(name), path_through(objects)));
}

}  // namespace

UnknownParts find_unknown_parts(std::string_view json, const Descriptor& type) {
  UnknownParts found;
  std::vector<OpenObject> objects;
  while (!json.empty()) {
    const char next = json.front();
    if (next == '{') {
      const FieldDescriptor* field = objects.empty() ? nullptr : objects.back().field;
      objects.push_back({objects.empty()                        ? &type
                         : field != nullptr && !field->is_map() ? field->message_type()
                                                                : nullptr});
    } else if (next == '}' && !objects.empty()) {
      objects.pop_back();
    } else if (next > ' ' && std::string_view("[]:,}").find(next) == std::string_view::npos) {
      // The items of a list are values of the list's field, so brackets need no notice.
      const std::string_view word = take_json_word(json);
      json.remove_prefix(std::min(json.find_first_not_of(json_spaces), json.size()));
      if (objects.empty() || objects.back().type == nullptr) continue;
      if (json.starts_with(':')) {
        take_key(word, objects, found);
      } else if (next == '"' || next == '\'') {
        take_value(word, objects, found);
      }
      continue;
    }
    json.remove_prefix(1);
  }
  return found;
}

}  // namespace letterpile
