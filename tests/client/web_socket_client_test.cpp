#include "client/web_socket_client.hpp"

#include <gmock/gmock.h>

#include "tests/server/net/harness.hpp"
#include "tests/server/net/linked.hpp"
#include "tests/server/net/talk.hpp"

namespace letterpile::test {
namespace {

using namespace std::string_literals;
using client::WebSocketClient;
using Status = WebSocketClient::Status;

/// A client that the server's own code has let in.
struct Upgraded {
  Upgraded() {
    socket.receive(Talk().say(std::exchange(out, "")));
    EXPECT_EQ(socket.next(out), Status::opened);
  }

  std::string out;
  WebSocketClient socket{Address(), 1000, out};
};

TEST(WebSocketClient, JoinsFragmentsThatComeAByteAtATimeAndAnswersAPingBetweenThem) {
  Upgraded client;
  std::vector<std::string> messages;
  for (const char byte : "\x02\x02no\x89\x01?\x80\x03rth\x82\x7e\x00\x7e"s + std::string(126, 'x') + "\x82\x00"s) {
    client.socket.receive({&byte, 1});
    while (client.socket.next(client.out) == Status::message) messages.emplace_back(client.socket.message());
  }
  EXPECT_THAT(messages, testing::ElementsAre("north", std::string(126, 'x'), ""));
  ASSERT_EQ(client.out.size(), 7U);
  EXPECT_EQ(client.out.substr(0, 2), "\x8a\x81");
  EXPECT_EQ(client.out[2] ^ client.out[6], '?');
}

TEST(WebSocketClient, RefusesWhatBreaksTheRulesOrItsLimit) {
  for (const std::string& bytes : {"\x81\x01"
                                   "x"s,
                                   "\xc2\x01"
                                   "x"s,
                                   "\x80\x01"
                                   "x"s,
                                   "\x82\x81maskx"s, "\x09\x00"s, "\x82\x7e\x03\xe9"s,
                                   "\x02\x01"
                                   "x\x80\x7f\xff\xff\xff\xff\xff\xff\xff\xff"s}) {
    Upgraded client;
    client.socket.receive(bytes);
    EXPECT_EQ(client.socket.next(client.out), Status::broken) << testing::PrintToString(bytes);
  }
  for (const char* answer :
       {"SSH-2.0\r\n", "HTTP/1.1\r\n\r\n", "HTTP/1.1 101 OK\r\nSec-WebSocket-Accept: other\r\n\r\n"}) {
    std::string out;
    WebSocketClient socket(Address(), 1000, out);
    socket.receive(answer);
    EXPECT_EQ(socket.next(out), Status::broken) << answer;
  }
}

TEST(WebSocketClient, ClosesWithTheCodeThatTheServersLastFrameDeserves) {
  for (const auto& [bytes, status, code] : {std::tuple{"\x88\x02\x03\xe9"s, Status::closed, "\x03\xe8"},
                                            {"\x88\x02\x03\xed"s, Status::closed, "\x03\xea"},
                                            {"\x82\x7e\x00\x01"s, Status::broken, "\x03\xea"},
                                            {"\x82\x7e\x03\xe9"s, Status::broken, "\x03\xf1"}}) {
    Upgraded client;
    client.socket.receive(bytes);
    EXPECT_EQ(client.socket.next(client.out), status);
    client.socket.close(client.out);
    ASSERT_EQ(client.out.size(), 8U);
    EXPECT_EQ(client.out.substr(0, 2), "\x88\x82");
    EXPECT_EQ(client.out[2] ^ client.out[6], code[0]);
    EXPECT_EQ(client.out[3] ^ client.out[7], code[1]);
  }
}

TEST(WebSocketClient, ALinkToAUrlCarriesMessagesOfEachLengthForm) {
  FakeServer server(server::NetworkOptions{.public_urls = {"https://letters.test/game"}});
  Linked linked({Address::parse(server.url("http", "/game")).value()});
  for (const size_t size : {2, 119, 120, 65'525, 65'526, 900'000}) {
    const std::string name(size, 'n');
    linked.send(hello(1, name));
    EXPECT_TRUE(linked.next().welcome().server_version() == name) << size;
  }
  linked.send(resign(2));
  EXPECT_EQ(linked.next().id(), 2);
  EXPECT_FALSE(linked.failure().lasting);
}

}  // namespace
}  // namespace letterpile::test
