// Our quick JSON writer and reader, against protobuf's own, on random messages of every type.
#include <gmock/gmock.h>
#include <google/protobuf/util/json_util.h>

#include <array>
#include <limits>

#include "game/random.hpp"
#include "proto/json.hpp"
#include "proto/json/plain.hpp"
#include "proto/protocol.hpp"

namespace letterpile {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

constexpr auto odd_texts = std::to_array<std::string_view>(
    {"\"\\/", "\b\f\n\r\t", "\x01\x1b\x7f", "</script>&'", "\u0085\u00ad\u2028\ufeff", "\U000e0041", "\U0001f600"});
constexpr auto plain_texts = std::to_array<std::string_view>({"", "A", "ann", "two words", "ÉЖ字", "{[,:]}", "12"});
constexpr auto doubles = std::to_array<double>(
    {0, 1, -2.5, 0.1, 1.0 / 3, 1e21, 1e-7, 123456789012345678.0, std::numeric_limits<double>::infinity()});

void fill_at_random(Message& message, bool plain, Random& random);

void set_at_random(Message& message, const FieldDescriptor* field, bool plain, Random& random) {
  const google::protobuf::Reflection& parts = *message.GetReflection();
  const bool many = field->is_repeated();
  const std::uint64_t bits = random.chance(20) ? 0 : random.next() >> random.below(64);
  const auto low = static_cast<std::uint32_t>(bits);
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return parts.SetInt32(&message, field, static_cast<std::int32_t>(low));
    case FieldDescriptor::CPPTYPE_UINT32:
      return many ? parts.AddUInt32(&message, field, low) : parts.SetUInt32(&message, field, low);
    case FieldDescriptor::CPPTYPE_INT64:
      return parts.SetInt64(&message, field, static_cast<std::int64_t>(random.chance(50) ? bits : ~bits));
    case FieldDescriptor::CPPTYPE_UINT64:
      return parts.SetUInt64(&message, field, bits);
    case FieldDescriptor::CPPTYPE_BOOL:
      return parts.SetBool(&message, field, random.chance(50));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return many ? parts.AddDouble(&message, field, random.pick(doubles))
                  : parts.SetDouble(&message, field, random.pick(doubles));
    case FieldDescriptor::CPPTYPE_ENUM: {
      const auto number = static_cast<int>(random.below(field->enum_type()->value_count() + (plain ? 0 : 1)));
      return many ? parts.AddEnumValue(&message, field, number) : parts.SetEnumValue(&message, field, number);
    }
    case FieldDescriptor::CPPTYPE_STRING: {
      const std::string text(plain || random.chance(50) ? random.pick(plain_texts) : random.pick(odd_texts));
      return many ? parts.AddString(&message, field, text) : parts.SetString(&message, field, text);
    }
    default:
      return fill_at_random(many ? *parts.AddMessage(&message, field) : *parts.MutableMessage(&message, field), plain,
                            random);
  }
}

void fill_at_random(Message& message, bool plain, Random& random) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  for (int index = 0; index < type.field_count(); ++index) {
    const FieldDescriptor* field = type.field(index);
    for (int count = random.between(0, 2); count > 0; --count) set_at_random(message, field, plain, random);
  }
}

/// Calls `check` with `rounds` random messages for each body of both envelopes.
template <typename Check>
void for_random_messages(int rounds, bool plain, Check check) {
  v1::ClientMessage request;
  v1::ServerMessage reply;
  Random random(1);
  for (Message* envelope : std::array<Message*, 2>{&request, &reply}) {
    for (int index = 0; index < envelope->GetDescriptor()->field_count() * rounds; ++index) {
      envelope->Clear();
      set_at_random(*envelope, envelope->GetDescriptor()->field(index / rounds), plain, random);
      check(*envelope, random);
    }
  }
}

/// The message in binary form, as protobuf reads it; nothing if it refuses the text.
std::optional<std::string> read_by_protobuf(const std::string& text, const Message& type) {
  const std::unique_ptr<Message> message(type.New());
  if (!google::protobuf::util::JsonStringToMessage(text, message.get()).ok()) return std::nullopt;
  return message->SerializeAsString();
}

TEST(JsonTwins, ProtobufReadsBackWhatWeWrite) {
  for_random_messages(8, false, [](const Message& message, Random& /*random*/) {
    EXPECT_EQ(read_by_protobuf(to_json(message), message), message.SerializeAsString()) << to_json(message);
  });
}

#if GOOGLE_PROTOBUF_VERSION < 4022000
TEST(JsonTwins, WeWriteTheVeryLinesOfTheProtobufThatTheFirstReleaseUsed) {
  google::protobuf::util::JsonPrintOptions options;
  options.always_print_primitive_fields = options.preserve_proto_field_names = true;
  for_random_messages(8, false, [&](const Message& message, Random& /*random*/) {
    std::string expected;
    ASSERT_TRUE(google::protobuf::util::MessageToJsonString(message, &expected, options).ok());
    EXPECT_EQ(to_json(message), expected);
  });
}
#endif

TEST(JsonTwins, WhatTheQuickReaderTakesProtobufReadsAlike) {
  constexpr auto splices = std::to_array<std::string_view>({"",
                                                            " ",
                                                            "0",
                                                            "-",
                                                            "+",
                                                            ".5",
                                                            "e1",
                                                            "\"",
                                                            "\\",
                                                            ",",
                                                            ":",
                                                            "{",
                                                            "}",
                                                            "[",
                                                            "]",
                                                            "null",
                                                            "true",
                                                            "\t",
                                                            "\x01",
                                                            "99999999999",
                                                            R"("id":1,)",
                                                            R"("ping":{},)",
                                                            R"("matchId":2,)"});
  int taken = 0;
  int left = 0;
  for_random_messages(4, true, [&](const Message& message, Random& random) {
    const std::string whole = to_json(message);
    for (int change = 0; change < 20; ++change) {
      std::string text = whole;
      const size_t place = random.below(text.size());
      if (change > 0 && text[place] > 0) text.replace(place, random.below(2), random.pick(splices));
      const std::unique_ptr<Message> read(message.New());
      const bool plain = read_plain_json(text, *read);
      ++(plain ? taken : left);
      if (!plain) continue;
      ASSERT_EQ(read_by_protobuf(text, message), read->SerializeAsString()) << text;
    }
  });
  EXPECT_GT(taken, 1000);
  EXPECT_GT(left, 1000);
}

TEST(JsonTwins, AMoveTakesTheQuickWayAsCommonLibrariesWriteIt) {
  for (const char* text : {R"({"id":7,"move":{"match_id":3,"ply":0,"letter":"É"}})",
                           "{\"move\": {\"matchId\": \"3\", \"letter\": \"É\"}, \"id\": 7}\r"}) {
    v1::ClientMessage message;
    ASSERT_TRUE(read_plain_json(text, message)) << text;
    EXPECT_EQ(to_json(message), R"({"id":7,"move":{"match_id":3,"ply":0,"letter":"É"}})");
  }
}

}  // namespace
}  // namespace letterpile
