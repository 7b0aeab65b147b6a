// Writes protobuf's JSON mapping by reflection. Protobuf's own printer takes longer for a move's events than the server
// takes for all the rest of the move, and the order of its fields changes between versions.
#include <fmt/format.h>
#include <google/protobuf/message.h>
#include <openssl/evp.h>

#include <algorithm>
#include <cassert>
#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "proto/json.hpp"

namespace letterpile {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

/// Beyond what JSON demands, the escapes keep a text from steering a terminal or ending a page's script.
void write_point(char32_t point, std::string& out) {
  constexpr std::u32string_view short_escaped = U"\"\\\b\f\n\r\t";
  constexpr char32_t first_astral = 0x10000;
  if (const size_t place = short_escaped.find(point); place != std::u32string_view::npos) {
    out += {'\\', std::string_view("\"\\bfnrt")[place]};
  } else if (point != '<' && point != '>' && !is_hidden(point)) {
    out += encode_utf8(point);
  } else if (point < first_astral) {
    out += fmt::format("\\u{:04x}", std::uint32_t{point});
  } else {
    const std::uint32_t offset = point - first_astral;
    out += fmt::format("\\u{:04x}\\u{:04x}", 0xd800 + (offset >> 10), 0xdc00 + (offset & 0x3ff));
  }
}

void write_text(std::string_view text, std::string& out) {
  const auto is_plain = [](char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '<' && byte != '>';
  };
  out += '"';
  if (std::ranges::all_of(text, is_plain)) {
    out += text;
  } else if (const auto points = decode_utf8(text)) {
    for (const char32_t point : *points) write_point(point, out);
  }
  out += '"';
}

void write_base64(std::string_view bytes, std::string& out) {
  out += '"';
  const size_t start = out.size();
  out.resize(start + (bytes.size() + 2) / 3 * 4 + 1);
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(&out[start]), reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  out.back() = '"';
}

void write_double(double value, std::string& out) {
  if (!std::isfinite(value)) return write_text(std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity", out);
  const std::string brief = fmt::format("{:.15g}", value);
  double back = 0;
  std::from_chars(brief.data(), brief.data() + brief.size(), back);
  out += back == value ? brief : fmt::format("{:.17g}", value);
}

/// The mapping quotes 64-bit numbers, which JavaScript would round.
template <std::integral Number>
void write_number(Number value, std::string& out) {
  const fmt::format_int digits(value);
  const std::string_view text(digits.data(), digits.size());
  sizeof(Number) > sizeof(std::int32_t) ? write_text(text, out) : void(out += text);
}

void write_message(const Message& message, std::string& out);

/// `index` is -1 for a field that is not repeated.
void write_value(const Message& message, const google::protobuf::Reflection& parts, const FieldDescriptor* field,
                 int index, std::string& out) {
  const bool one = index < 0;
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return write_number(one ? parts.GetInt32(message, field) : parts.GetRepeatedInt32(message, field, index), out);
    case FieldDescriptor::CPPTYPE_UINT32:
      return write_number(one ? parts.GetUInt32(message, field) : parts.GetRepeatedUInt32(message, field, index), out);
    case FieldDescriptor::CPPTYPE_INT64:
      return write_number(one ? parts.GetInt64(message, field) : parts.GetRepeatedInt64(message, field, index), out);
    case FieldDescriptor::CPPTYPE_UINT64:
      return write_number(one ? parts.GetUInt64(message, field) : parts.GetRepeatedUInt64(message, field, index), out);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return write_double(one ? parts.GetDouble(message, field) : parts.GetRepeatedDouble(message, field, index), out);
    case FieldDescriptor::CPPTYPE_BOOL:
      out += (one ? parts.GetBool(message, field) : parts.GetRepeatedBool(message, field, index)) ? "true" : "false";
      return;
    case FieldDescriptor::CPPTYPE_ENUM: {
      const int number = one ? parts.GetEnumValue(message, field) : parts.GetRepeatedEnumValue(message, field, index);
      const auto* value = field->enum_type()->FindValueByNumber(number);
      return value != nullptr ? write_text(value->name(), out) : write_number(number, out);
    }
    case FieldDescriptor::CPPTYPE_STRING: {
      std::string room;
      const std::string& text = one ? parts.GetStringReference(message, field, &room)
                                    : parts.GetRepeatedStringReference(message, field, index, &room);
      return field->type() == FieldDescriptor::TYPE_BYTES ? write_base64(text, out) : write_text(text, out);
    }
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return write_message(one ? parts.GetMessage(message, field) : parts.GetRepeatedMessage(message, field, index),
                           out);
    case FieldDescriptor::CPPTYPE_FLOAT:
      assert(!"the schema has no floats");
  }
}

void write_field(const Message& message, const google::protobuf::Reflection& parts, const FieldDescriptor* field,
                 std::string& out) {
  assert(!field->is_map());
  if (out.back() != '{') out += ',';
  out += '"';
  out += field->name();
  out += "\":";
  if (!field->is_repeated()) return write_value(message, parts, field, -1, out);
  out += '[';
  for (int index = 0, size = parts.FieldSize(message, field); index < size; ++index) {
    if (index > 0) out += ',';
    write_value(message, parts, field, index, out);
  }
  out += ']';
}

/// Fields stand in the schema's order, but for the values that may be absent, which come last and by their numbers.
void write_message(const Message& message, std::string& out) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  const google::protobuf::Reflection& parts = *message.GetReflection();
  std::vector<const FieldDescriptor*> last;
  const google::protobuf::OneofDescriptor* choice = nullptr;
  const FieldDescriptor* chosen = nullptr;
  out += '{';
  for (int index = 0; index < type.field_count(); ++index) {
    const FieldDescriptor* field = type.field(index);
    if (field->containing_oneof() != nullptr) {
      if (field->containing_oneof() != choice) {
        choice = field->containing_oneof();
        chosen = parts.GetOneofFieldDescriptor(message, choice);
      }
      if (field != chosen) continue;
      field->message_type() == nullptr ? last.push_back(field) : write_field(message, parts, field, out);
    } else if (!field->has_presence() || parts.HasField(message, field)) {
      write_field(message, parts, field, out);
    }
  }
  std::ranges::sort(last, {}, &FieldDescriptor::number);
  for (const FieldDescriptor* field : last) write_field(message, parts, field, out);
  out += '}';
}

}  // namespace

std::string to_json(const Message& message) {
  constexpr size_t usual_bytes = 250;
  std::string text;
  text.reserve(usual_bytes);
  write_message(message, text);
  return text;
}

}  // namespace letterpile
