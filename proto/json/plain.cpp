#include "proto/json/plain.hpp"

#include <google/protobuf/message.h>

#include <algorithm>
#include <bitset>
#include <charconv>
#include <optional>

namespace letterpile {
namespace {

class PlainReader {
 public:
  explicit PlainReader(std::string_view text) : rest_(text) {}

  bool read_all(google::protobuf::Message& message) {
    if (!read_object(message)) return false;
    skip_spaces();
    return rest_.empty();
  }

 private:
  using Field = google::protobuf::FieldDescriptor;
  using Message = google::protobuf::Message;
  using Reflection = google::protobuf::Reflection;

  static constexpr size_t most_fields = 256;

  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool take(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::optional<std::string> take_string() {
    if (!take("\"")) return std::nullopt;
    const auto ends_it = [](unsigned char byte) { return byte == '"' || byte == '\\' || byte < ' '; };
    std::string text(rest_.begin(), std::ranges::find_if(rest_, ends_it));
    if (!rest_.substr(text.size()).starts_with('"')) return std::nullopt;
    rest_.remove_prefix(text.size() + 1);
    return text;
  }

  /// Whatever follows the digits, such as a fraction, fails as the next token.
  template <typename Number>
  std::optional<Number> take_number() {
    const bool quoted = take("\"");
    Number value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    const std::string_view digits = rest_.substr(0, static_cast<size_t>(end - rest_.data()));
    if (error != std::errc() || (digits.size() > 1 && (digits.starts_with('0') || digits.starts_with("-0"))))
      return std::nullopt;
    rest_.remove_prefix(digits.size());
    return !quoted || (rest_.starts_with('"') && take("\"")) ? std::optional(value) : std::nullopt;
  }

  std::optional<bool> take_bool() {
    if (take("true")) return true;
    return take("false") ? std::optional(false) : std::nullopt;
  }

  std::optional<int> take_enum(const Field& field) {
    const auto name = take_string();
    const auto* value = name ? field.enum_type()->FindValueByName(*name) : nullptr;
    return value != nullptr ? std::optional(value->number()) : std::nullopt;
  }

  bool read_value(Message& message, const Field& field) {
    const Reflection& parts = *message.GetReflection();
    const auto store = [&]<typename Value>(std::optional<Value> value,
                                           void (Reflection::*set)(Message*, const Field*, Value) const,
                                           void (Reflection::*add)(Message*, const Field*, Value) const) {
      if (value) (parts.*(field.is_repeated() ? add : set))(&message, &field, std::move(*value));
      return value.has_value();
    };
    switch (field.cpp_type()) {
      case Field::CPPTYPE_INT32:
        return store(take_number<std::int32_t>(), &Reflection::SetInt32, &Reflection::AddInt32);
      case Field::CPPTYPE_UINT32:
        return store(take_number<std::uint32_t>(), &Reflection::SetUInt32, &Reflection::AddUInt32);
      case Field::CPPTYPE_INT64:
        return store(take_number<std::int64_t>(), &Reflection::SetInt64, &Reflection::AddInt64);
      case Field::CPPTYPE_UINT64:
        return store(take_number<std::uint64_t>(), &Reflection::SetUInt64, &Reflection::AddUInt64);
      case Field::CPPTYPE_BOOL:
        return store(take_bool(), &Reflection::SetBool, &Reflection::AddBool);
      case Field::CPPTYPE_ENUM:
        return store(take_enum(field), &Reflection::SetEnumValue, &Reflection::AddEnumValue);
      case Field::CPPTYPE_STRING:
        return field.type() == Field::TYPE_STRING &&
               store(take_string(), &Reflection::SetString, &Reflection::AddString);
      case Field::CPPTYPE_MESSAGE:
        return read_object(field.is_repeated() ? *parts.AddMessage(&message, &field)
                                               : *parts.MutableMessage(&message, &field));
      default:
        return false;
    }
  }

  bool read_list(Message& message, const Field& field) {
    if (!take("[")) return false;
    if (take("]")) return true;
    do {
      if (!read_value(message, field)) return false;
    } while (take(","));
    return take("]");
  }

  /// No message of the schema holds one of its own type, so the schema bounds the depth.
  bool read_object(Message& message) {
    if (!take("{")) return false;
    if (take("}")) return true;
    const google::protobuf::Descriptor& type = *message.GetDescriptor();
    std::bitset<most_fields> given;
    do {
      const auto name = take_string();
      if (!name || !take(":")) return false;
      const Field* field = type.FindFieldByName(*name);
      if (field == nullptr) field = type.FindFieldByCamelcaseName(*name);
      if (field == nullptr) return false;
      // The fields of a oneof count as its first.
      const auto* choice = field->containing_oneof();
      const auto place = static_cast<size_t>((choice != nullptr ? choice->field(0) : field)->index());
      if (given.test(place)) return false;
      given.set(place);
      if (!(field->is_repeated() ? read_list(message, *field) : read_value(message, *field))) return false;
    } while (take(","));
    return take("}");
  }

  std::string_view rest_;
};

}  // namespace

bool read_plain_json(std::string_view text, google::protobuf::Message& message) {
  message.Clear();
  return PlainReader(text).read_all(message);
}

}  // namespace letterpile
