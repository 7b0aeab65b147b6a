// The carriers and their limits, without sockets and on a fake clock.
#include <gmock/gmock.h>
#include <malloc.h>

#include "proto/json.hpp"
#include "server/net/connection_limiter.hpp"
#include "tests/server/net/harness.hpp"
#include "tests/server/net/talk.hpp"

namespace letterpile::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using server::CarrierKind;
using server::NetworkLimits;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Sniff, TellsTheCarriersApartByTheirFirstBytes) {
  using enum CarrierKind;
  const std::vector<std::pair<std::string, CarrierKind>> cases{
      {"", undecided}, {"\0"s, frames},         {"\x7f", frames},      {"\xff", frames},    {"{", lines},
      {"\r\n", lines}, {"\xEF\xBB\xBF", lines}, {"GE", undecided},     {"GET ", http},      {"OPTIONS ", http},
      {"PUT /", http}, {"\x16", tls},           {"GET\n", other_text}, {"help", other_text}};
  for (const auto& [bytes, kind] : cases) EXPECT_EQ(server::sniff(bytes), kind) << bytes;
}

/// The same tests on each carrier of the protocol.
class EachCarrier : public testing::TestWithParam<CarrierKind> {
 protected:
  static std::string opening() { return GetParam() == CarrierKind::web_socket ? upgrade_request() : ""; }

  static std::string encoded(const v1::ClientMessage& message) {
    if (GetParam() == CarrierKind::frames) return frame_of(message);
    if (GetParam() == CarrierKind::lines) return to_json(message) + "\r\n";
    return web_frame(0x82, message.SerializeAsString());
  }

  /// A hello that counts as `size` bytes on this carrier.
  static std::string of_size(size_t size) {
    std::string name;
    const auto counted = [&] {
      return GetParam() == CarrierKind::lines ? to_json(hello(9, name)).size() : hello(9, name).ByteSizeLong();
    };
    name.resize(size - counted());
    std::ranges::fill(name, 'n');
    while (counted() > size) name.pop_back();
    return encoded(hello(9, name));
  }

  /// The one short message in what the server sent.
  static v1::ServerMessage decoded(const std::string& bytes) {
    v1::ServerMessage message;
    if (GetParam() == CarrierKind::lines) {
      EXPECT_TRUE(from_json(bytes, message)) << bytes;
    } else if (GetParam() == CarrierKind::frames) {
      EXPECT_TRUE(message.ParseFromString(bytes.substr(4)));
    } else {
      EXPECT_TRUE(message.ParseFromString(bytes.substr(2, static_cast<size_t>(bytes.at(1)))));
    }
    return message;
  }
};

std::string name_of(const testing::TestParamInfo<CarrierKind>& each) {
  return std::array{"Frames", "Lines", "WebSocket"}.at(each.index);
}

INSTANTIATE_TEST_SUITE_P(All, EachCarrier,
                         testing::Values(CarrierKind::frames, CarrierKind::lines, CarrierKind::web_socket), name_of);

TEST_P(EachCarrier, DeliversMessagesThatComeAByteAtATime) {
  Talk talk;
  for (const char byte : opening() + encoded(hello(1)) + encoded({}) + encoded(hello(3, std::string(300, 'n')))) {
    talk.say({&byte, 1});
  }
  EXPECT_THAT(talk.ids, ElementsAre(1, 0, 3));
  EXPECT_EQ(talk.conversation.kind(), GetParam());
}

TEST_P(EachCarrier, DeliversALongBurstInOrderOverSeveralTurns) {
  Talk talk;
  talk.say(opening());
  std::string burst;
  std::vector<std::uint32_t> ids;
  for (std::uint32_t id = 1; id <= 600; ++id) burst += encoded(ping(ids.emplace_back(id)));
  talk.conversation.receive(burst);
  EXPECT_LT(talk.ids.size(), 300);
  while (talk.conversation.behind()) talk.conversation.resume();
  EXPECT_EQ(talk.ids, ids);
}

TEST_P(EachCarrier, TheSizeLimitIsSmallUntilTheHelloAndExact) {
  const NetworkLimits limits{.frame_bytes = 900, .hello_frame_bytes = 300};
  Talk stranger(limits);
  stranger.say(opening());
  EXPECT_EQ(decoded(stranger.say(of_size(301))).goodbye().code(), v1::ERROR_CODE_TOO_LARGE);
  EXPECT_EQ(stranger.reason, "hello_frame_bytes");
  EXPECT_THAT(stranger.ids, IsEmpty());

  Talk player(limits);
  player.say(opening() + of_size(300) + of_size(900));
  EXPECT_THAT(decoded(player.say(of_size(901))).goodbye().message(), HasSubstr("900 bytes"));
  EXPECT_EQ(player.reason, "frame_bytes");
  EXPECT_EQ(player.say(encoded(ping(1))), "");
  EXPECT_THAT(player.ids, ElementsAre(9, 9));
}

TEST_P(EachCarrier, AWrongMessageGetsAnErrorWithItsIdAndTheConnectionStays) {
  const std::string wrong = "\x08\x05\x12\x03\x12\x01\xff";
  Talk talk;
  talk.say(opening());
  const v1::ServerMessage reply = decoded(talk.say(GetParam() == CarrierKind::frames  ? "\0\0\0\x07"s + wrong
                                                   : GetParam() == CarrierKind::lines ? "{\"id\":5,\"move\":7}\n"
                                                                                      : web_frame(0x82, wrong)));
  EXPECT_EQ(reply.id(), 5);
  EXPECT_EQ(reply.error().code(), v1::ERROR_CODE_MALFORMED);
  talk.say(encoded(ping(6)));
  EXPECT_THAT(talk.ids, ElementsAre(6));
}

TEST_P(EachCarrier, OtherRequestsDoNotPutOffTheTimeForAHello) {
  Talk talk;
  talk.say(opening() + encoded(ping(1)));
  EXPECT_EQ(talk.wait(59'999ms), "");
  talk.say(encoded(ping(2)));
  const v1::Goodbye goodbye = decoded(talk.wait(1ms)).goodbye();
  EXPECT_EQ(goodbye.code(), v1::ERROR_CODE_TIMED_OUT);
  EXPECT_TRUE(goodbye.reconnect());
  EXPECT_EQ(talk.reason, "hello_time");
}

TEST_P(EachCarrier, AMessageIsTimedFromItsOwnFirstByte) {
  Talk talk({.heartbeat = 1h});
  const std::string message = encoded(ping(2));
  talk.say(opening() + encoded(hello()));
  EXPECT_EQ(talk.wait(10min), "");
  talk.say(message.substr(0, 1));
  EXPECT_EQ(talk.wait(29s), "");
  talk.say(message.substr(1) + message.substr(0, 1));
  EXPECT_EQ(talk.wait(29s), "");
  talk.say(message.substr(1, 1));
  EXPECT_EQ(decoded(talk.wait(1s)).goodbye().code(), v1::ERROR_CODE_TIMED_OUT);
  EXPECT_EQ(talk.reason, "frame_time");
}

TEST_P(EachCarrier, ASilentPeerIsAskedTwiceAndThenDroppedUnlessItSpeaksLines) {
  Talk talk;
  talk.say(opening() + encoded(hello()));
  if (GetParam() == CarrierKind::lines) {
    for (int day = 0; day < 5; ++day) EXPECT_EQ(talk.wait(24h), "");
    return;
  }
  const std::string heartbeat = GetParam() == CarrierKind::frames ? "\0\0\0\x02\x2a\0"s : "\x89\0"s;
  EXPECT_EQ(talk.wait(14s), "");
  EXPECT_EQ(talk.wait(1s), heartbeat);
  talk.say(GetParam() == CarrierKind::frames ? encoded(ping(0)) : web_frame(0x8a, ""));
  EXPECT_EQ(talk.wait(15s), heartbeat);
  EXPECT_EQ(talk.wait(15s), heartbeat);
  EXPECT_EQ(talk.wait(14s), "");
  EXPECT_EQ(decoded(talk.wait(1s)).goodbye().code(), v1::ERROR_CODE_TIMED_OUT);
  EXPECT_EQ(talk.reason, "heartbeat");
}

TEST_P(EachCarrier, ARefusedPeerIsToldWhyInItsOwnCarrier) {
  Talk talk;
  talk.conversation.refuse(server::make_goodbye(v1::ERROR_CODE_LIMIT, "full", true));
  std::string answer = talk.say(opening() + encoded(hello()));
  if (!opening().empty()) answer.erase(0, answer.find("\r\n\r\n") + 4);
  EXPECT_EQ(decoded(answer).goodbye().message(), "full");
  EXPECT_FALSE(talk.conversation.opened());
  EXPECT_THAT(talk.ids, IsEmpty());
}

TEST_P(EachCarrier, MemoryFollowsTheBytesThatCameAndIsGivenBack) {
  // Under a sanitizer these figures stay at zero.
  const auto allocated = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  const std::string large = of_size(60'000);
  // The process's first large message makes protobuf build its descriptors, which stay.
  Talk().say(opening() + encoded(hello()) + large);
  Talk talk;
  talk.say(opening() + encoded(hello()));
  const size_t before = allocated();
  talk.say(std::string_view(large).substr(0, 20));
  EXPECT_LT(allocated(), before + 10'000);
  talk.say(std::string_view(large).substr(20));
  talk.say(encoded(ping(2)));
  EXPECT_LT(allocated(), before + 10'000);
  EXPECT_THAT(talk.ids, ElementsAre(1, 9, 2));
}

TEST(Conversation, APeerThatSaysNothingIsToldInALine) {
  Talk silent;
  EXPECT_THAT(silent.wait(60s), HasSubstr(R"("message":"no hello was accepted within 60 s)"));
  Talk refused;
  refused.conversation.refuse(server::make_goodbye(v1::ERROR_CODE_LIMIT, "full", true));
  EXPECT_THAT(refused.wait(2s), HasSubstr("ERROR_CODE_LIMIT"));
}

TEST(Conversation, AFloodDoesNotPutOffTheTimeForAHello) {
  Talk talk;
  talk.conversation.receive(std::string(1000, '\n'));
  ASSERT_TRUE(talk.conversation.behind());
  EXPECT_THAT(talk.wait(60s), HasSubstr("ERROR_CODE_TIMED_OUT"));
}

TEST(Conversation, ATrustedOneHasNoTimeLimits) {
  Talk talk;
  talk.conversation.trust();
  talk.say(frame_of(hello()) + '\0');
  EXPECT_EQ(talk.wait(24h), "");
}

TEST(Lines, BlankLinesAndAByteOrderMarkAreOrdinary) {
  Talk talk;
  EXPECT_EQ(talk.say("\xEF\xBB\xBF{\"id\":1}\r\n\r\n \t\n{\"id\":2}\n"), "");
  EXPECT_THAT(talk.ids, ElementsAre(1, 2));
}

TEST(Lines, TheReplyToARequestWithUnknownFieldsNamesThemAndNoOtherMessageDoes) {
  Talk talk;
  talk.say("{\"ping\":{}}\n{\"seek\":{\"deal\":{\"spec\":{}}}}\n{\"id\":7,\"later\":1}\n");
  ASSERT_EQ(talk.ids.size(), 3);
  for (const std::uint32_t id : {talk.ids[2], 0U, talk.ids[0], talk.ids[1]}) {
    v1::ServerMessage reply;
    reply.set_id(id);
    talk.conversation.send(reply.SerializeAsString());
  }
  EXPECT_EQ(talk.heard(), R"({"id":7,"warning":"ignored the unknown field later"}
{"id":0}
{"id":0}
{"id":0,"warning":"ignored the unknown field seek.deal.spec"}
)");
}

TEST(Lines, OtherTextGetsALineWithAnExampleThatWorks) {
  for (const char* text : {"help\n", "GE", "\nhelp\n"}) {
    Talk talk;
    talk.conversation.receive(text);
    talk.conversation.receive_end();
    v1::ServerMessage reply;
    ASSERT_TRUE(from_json(talk.heard(), reply)) << text;
    const std::string sentence = reply.goodbye().message() + reply.error().message();
    v1::ClientMessage example;
    EXPECT_TRUE(from_json(sentence.substr(sentence.find('{')), example) && example.has_hello()) << sentence;
  }
}

TEST(Lines, AHalfClosedPeerWaitsForItsRepliesButNotForEver) {
  for (const bool answered : {true, false}) {
    Talk talk;
    talk.say("{\"id\":1}\n{\"id\":2}");
    talk.conversation.receive_end();
    EXPECT_THAT(talk.ids, ElementsAre(1, 2));
    talk.conversation.send("\x08\x01");
    talk.conversation.send("");
    talk.wait(20s);
    if (answered) talk.conversation.send("\x08\x02");
    talk.wait(100ms);
    EXPECT_FALSE(talk.conversation.over());
    talk.wait(answered ? 150ms : 9'900ms);
    EXPECT_TRUE(talk.conversation.over());
  }
}

TEST(WebSocket, JoinsFragmentsAndAnswersAPingBetweenThem) {
  Talk talk;
  EXPECT_THAT(talk.say(upgrade_request()), HasSubstr("Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"));
  EXPECT_EQ(talk.say(web_frame(0x02, "\x08") + web_frame(0x89, "hi") + web_frame(0x00, "") + web_frame(0x80, "\x07")),
            "\x8a\x02hi");
  EXPECT_THAT(talk.ids, ElementsAre(7));
  EXPECT_EQ(talk.say(web_frame(0x88, "")), "\x88\x02\x03\xe8");
  EXPECT_TRUE(talk.conversation.over());
}

TEST(WebSocket, PingsDoNotPutOffTheTimeForAFragmentedMessage) {
  Talk talk;
  talk.say(upgrade_request() + web_frame(0x02, "\x08"));
  talk.wait(29s);
  talk.say(web_frame(0x89, "") + web_frame(0x00, ""));
  talk.wait(1s);
  EXPECT_EQ(talk.reason, "frame_time");
}

TEST(WebSocket, ConnectionsThatStopInsideAFrameDoNotMixTheirBytes) {
  Talk first;
  Talk second;
  const std::string frame = web_frame(0x82, "\x08\x01");
  first.say(upgrade_request() + frame + frame.substr(0, 1));
  second.say(upgrade_request() + web_frame(0x82, "\x08\x02"));
  first.say(frame.substr(1));
  EXPECT_THAT(first.ids, ElementsAre(1, 1));
  EXPECT_THAT(second.ids, ElementsAre(2));
}

TEST(WebSocket, AFrameMayBeCutAnywhere) {
  const std::string payload = hello(7, std::string(130, 'n')).SerializeAsString();
  const std::string bytes =
      web_frame(0x02, payload.substr(0, 3)) + web_frame(0x89, "ping!") + web_frame(0x80, payload.substr(3));
  for (size_t cut = 0; cut < bytes.size(); ++cut) {
    Talk talk;
    talk.say(upgrade_request());
    std::string answer = talk.say(bytes.substr(0, cut));
    answer += talk.say(bytes.substr(cut));
    EXPECT_EQ(answer, "\x8a\x05ping!") << cut;
    EXPECT_THAT(talk.ids, ElementsAre(7)) << cut;
  }
}

TEST(WebSocket, ABreachOfItsRulesGetsAGoodbyeAndTheRightCloseCode) {
  const std::string half(5000, 'x');
  const std::vector<std::pair<std::string, int>> cases{{"\x82\x02\x08\x01", 1002},
                                                       {web_frame(0xc2, "x"), 1002},
                                                       {web_frame(0x83, "x"), 1002},
                                                       {web_frame(0x8b, "x"), 1002},
                                                       {web_frame(0x80, "x"), 1002},
                                                       {web_frame(0x09, "x"), 1002},
                                                       {web_frame(0x89, std::string(126, 'x')), 1002},
                                                       {web_frame(0x02, "x") + web_frame(0x82, "x"), 1002},
                                                       {web_frame(0x81, "{}"), 1003},
                                                       {web_frame(0x02, half) + web_frame(0x80, half), 1009},
                                                       {"\x82\xff\x7f\xff\xff\xff\xff\xff\xff\xffmaskx", 1009}};
  for (const auto& [bytes, code] : cases) {
    SCOPED_TRACE(testing::PrintToString(bytes.substr(0, 20)));
    Talk talk;
    talk.say(upgrade_request());
    const std::string answer = talk.say(bytes);
    EXPECT_THAT(answer, testing::StartsWith("\x82"));
    EXPECT_THAT(answer, EndsWith("\x88\x02\x03"s + static_cast<char>(code)));
    EXPECT_THAT(talk.ids, IsEmpty());
  }
}

TEST(WebSocket, ACloseFrameIsAnsweredWithTheCodeThatItDeserves) {
  const auto bytes_of = [](int code) { return std::string{static_cast<char>(code >> 8), static_cast<char>(code)}; };
  std::vector<std::pair<std::string, int>> cases{{"\x03", 1002},
                                                 {bytes_of(1000) + "adi\xc3\xb3s", 1000},
                                                 {bytes_of(1000) + "adi\xc3", 1007},
                                                 {bytes_of(1000) + "\xed\xa0\x80", 1007}};
  for (const int code : {1000, 1003, 1007, 1014, 3000, 4999}) cases.emplace_back(bytes_of(code), 1000);
  for (const int code : {0, 999, 1004, 1005, 1006, 1015, 1016, 2999, 5000, 65535})
    cases.emplace_back(bytes_of(code), 1002);
  for (const auto& [payload, code] : cases) {
    Talk talk;
    talk.say(upgrade_request());
    EXPECT_EQ(talk.say(web_frame(0x88, payload)), "\x88\x02" + bytes_of(code)) << testing::PrintToString(payload);
    EXPECT_TRUE(talk.conversation.over());
  }
}

TEST(ConnectionLimiter, LimitsEachAddressButLoopback) {
  server::ConnectionLimiter limiter({.connections = 100, .connections_per_address = 2}, 1000);
  for (const char* host :
       {"192.0.2.1", "192.0.2.1", "192.0.2.2", "127.0.0.1", "127.0.0.1", "127.0.0.1", "::1", "::1", "::1"}) {
    EXPECT_EQ(limiter.enter(host).limit, "") << host;
  }
  EXPECT_EQ(limiter.enter("192.0.2.1").limit, "connections_per_address");
  limiter.leave("192.0.2.1", true);
  EXPECT_THAT(limiter.enter("192.0.2.1").sentence, HasSubstr("2 connections"));
  limiter.leave("192.0.2.1", false);
  EXPECT_EQ(limiter.enter("192.0.2.1").limit, "");
}

TEST(ConnectionLimiter, SixtyBrowsersBehindOneAddressGetInUnderTheDefaults) {
  server::ConnectionLimiter limiter({}, 1024);
  constexpr int sockets_per_browser = 7;
  for (int count = 0; count < 60 * sockets_per_browser; ++count) ASSERT_EQ(limiter.enter("192.0.2.1").limit, "");
}

TEST(ConnectionLimiter, LeavesDescriptorsForTheStore) {
  server::ConnectionLimiter limiter({}, 1024);
  int held = 0;
  while (limiter.enter("127.0.0.1").may_wait) ++held;
  EXPECT_EQ(held, 1024 - 64);
  EXPECT_EQ(limiter.enter("127.0.0.1").limit, "descriptors");
}

}  // namespace
}  // namespace letterpile::test
