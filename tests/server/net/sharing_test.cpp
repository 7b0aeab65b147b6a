// How connections share the I/O thread and the memory for messages.
#include <gmock/gmock.h>

#include <deque>

#include "proto/json.hpp"
#include "tests/server/net/harness.hpp"
#include "tests/server/net/talk.hpp"

namespace letterpile::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

/// A conversation whose other threads run when the test says so.
struct OffloadedTalk : Talk {
  OffloadedTalk() {
    shared.offload = [this](const server::Conversation&, server::Conversion, const auto& job, const auto& done) {
      jobs.emplace_back([this, job, done] { job(), done(conversation); });
    };
  }

  void run_job() {
    jobs.front()();
    jobs.pop_front();
  }

  void malformed(server::ConnectionId /*connection*/) override { ids.push_back(UINT32_MAX); }

  std::deque<std::function<void()>> jobs;
};

std::string reply_of_size(std::uint32_t id, size_t bytes) {
  v1::ServerMessage reply;
  reply.set_id(id);
  reply.mutable_welcome()->set_server_version(std::string(bytes, 'v'));
  return reply.SerializeAsString();
}

std::vector<std::uint32_t> ids_of_lines(std::string_view lines) {
  std::vector<std::uint32_t> ids;
  for (; !lines.empty(); lines.remove_prefix(lines.find('\n') + 1)) {
    v1::ServerMessage message;
    EXPECT_TRUE(from_json(lines.substr(0, lines.find('\n')), message));
    ids.push_back(message.id());
  }
  return ids;
}

TEST(Sharing, ATurnEndsWhenItsTimeIsUpOnEveryCarrier) {
  using Carry = std::string (*)(const v1::ClientMessage&);
  const std::pair<std::string, Carry> carriers[] = {
      {"", [](const v1::ClientMessage& message) { return frame_of(message); }},
      {"", [](const v1::ClientMessage& message) { return to_json(message) + "\n"; }},
      {upgrade_request(),
       [](const v1::ClientMessage& message) { return web_frame(0x82, message.SerializeAsString()); }}};
  for (const auto& [opening, carry] : carriers) {
    Talk talk;
    talk.say(opening + carry(hello(1)));
    server::Load::Instant now;
    talk.shared.clock = [&now] { return now += 200us; };
    talk.shared.turn_ends = now + server::turn_time;
    std::string burst;
    for (std::uint32_t id = 2; id <= 10; ++id) burst += carry(ping(id));
    talk.conversation.receive(burst);
    EXPECT_THAT(talk.ids, ElementsAre(1, 2, 3, 4));
    EXPECT_TRUE(talk.conversation.behind());
    while (talk.conversation.behind()) talk.conversation.resume();
    EXPECT_THAT(talk.ids, ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
  }
}

TEST(Sharing, OnlyCostlyWorkMakesTheThreadContendedAndThatPasses) {
  server::Load load;
  server::Load::Instant now;
  for (int turn = 0; turn < 100'000; ++turn, now += 20us) load.add(now, now + 20us);
  EXPECT_FALSE(load.contended(now));
  for (int turn = 0; turn < 1000; ++turn, now += 5ms) load.add(now, now + 1ms);
  EXPECT_FALSE(load.contended(now));
  for (int turn = 0; turn < 1000; ++turn, now += 1ms) load.add(now, now + 1ms);
  EXPECT_TRUE(load.contended(now));
  EXPECT_FALSE(load.contended(now + 100ms));
}

TEST(Sharing, ALargeRequestIsDecodedElsewhereAndKeepsItsPlace) {
  const v1::ClientMessage large = hello(2, std::string(40'000, 'n'));
  for (const std::string& bytes :
       {frame_of(hello(1)) + frame_of(large) + frame_of(ping(3)),
        to_json(hello(1)) + "\n" + to_json(large) + "\n" + to_json(ping(3)) + "\n",
        upgrade_request() + web_frame(0x82, hello(1).SerializeAsString()) + web_frame(0x82, large.SerializeAsString()) +
            web_frame(0x82, ping(3).SerializeAsString())}) {
    OffloadedTalk talk;
    talk.conversation.receive(bytes);
    EXPECT_THAT(talk.ids, ElementsAre(1));
    EXPECT_NEAR(talk.conversation.buffered_bytes(), 40'000, 4'500);
    talk.wait(1h);
    ASSERT_TRUE(talk.conversation.paused()) << "the wait for the server is held against nobody";
    talk.run_job();
    talk.conversation.resume();
    EXPECT_THAT(talk.ids, ElementsAre(1, 2, 3));
    EXPECT_EQ(talk.conversation.buffered_bytes(), 0U);
  }
}

TEST(Sharing, TheHandlerHearsOfEachMessageThatDoesNotParse) {
  OffloadedTalk talk;
  talk.say("{\"hello\":{}}\n{oops\n\n");
  talk.conversation.receive("{" + std::string(5000, 'x') + "\n");
  talk.run_job();
  EXPECT_THAT(talk.ids, ElementsAre(0, UINT32_MAX, UINT32_MAX));
  EXPECT_THAT(talk.heard(), HasSubstr("ERROR_CODE_MALFORMED"));
}

TEST(Sharing, LargeRepliesAreEncodedElsewhereInOrderAndPauseTheirConnection) {
  OffloadedTalk talk;
  talk.say("{\"hello\":{}}\n");
  for (const auto& [id, bytes] : {std::pair{1U, 10U}, {2, 60'000}, {3, 10}, {4, 9'000}, {5, 10}}) {
    talk.conversation.send(reply_of_size(id, bytes));
  }
  EXPECT_THAT(ids_of_lines(talk.heard()), ElementsAre(1));
  EXPECT_TRUE(talk.conversation.paused());
  talk.run_job();
  EXPECT_THAT(ids_of_lines(talk.heard()), ElementsAre(2, 3));
  EXPECT_FALSE(talk.conversation.paused());
  talk.conversation.end();
  talk.run_job();
  EXPECT_THAT(ids_of_lines(talk.heard()), ElementsAre(4, 5));
  EXPECT_EQ(talk.conversation.buffered_bytes(), 0U);
}

TEST(Sharing, AHeldConnectionGoesOnWhereItStopped) {
  FakeServer server;
  Peer peer(server.address());
  peer.greet();
  std::atomic<server::ConnectionId> held = 0;
  server.call([&] {
    server.instead = [&](server::ConnectionId connection, const v1::ClientMessage& message) {
      if (message.id() == 2) server.network().hold(connection), held = connection;
    };
  });
  peer.write(frame_of(ping(2)) + frame_of(ping(3)));
  ASSERT_TRUE(eventually([&] { return held != 0; }));
  server.call([&] {
    EXPECT_EQ(server.requests, 2);
    server.instead = nullptr;
    server.network().release(held);
  });
  EXPECT_EQ(peer.read_frame().id(), 3U);
}

TEST(Sharing, AHalfClosedPeerGetsAllItsLargeReplies) {
  FakeServer server;
  Peer peer(server.address());
  peer.write(to_json(hello(1)) + "\n");
  for (std::uint32_t id = 2; id <= 5; ++id) peer.write(to_json(hello(id, std::string(50'000, 'n'))) + "\n");
  peer.half_close();
  EXPECT_THAT(ids_of_lines(peer.read_to_end()), ElementsAre(1, 2, 3, 4, 5));
}

TEST(Sharing, WhenAllBuffersTogetherAreFullTheLargestIsToldAndClosed) {
  FakeServer server(server::NetworkLimits{.frame_bytes = 40'000, .outgoing_bytes = 2'000, .buffered_bytes = 100'000});
  std::deque<Peer> peers;
  const std::string frame = frame_of(hello(2, std::string(39'000, 'n')));
  for (const size_t bytes : {30'000U, 38'000U, 20'000U, 20'000U}) {
    peers.emplace_back(server.address()).greet();
    const std::uint64_t before = server.counts().bytes_in;
    peers.back().write(frame.substr(0, bytes));
    ASSERT_TRUE(eventually([&] { return server.counts().bytes_in == before + bytes; }));
  }
  const v1::Goodbye goodbye = peers[1].read_frame().goodbye();
  EXPECT_EQ(goodbye.code(), v1::ERROR_CODE_LIMIT);
  EXPECT_TRUE(goodbye.reconnect());
  EXPECT_EQ(server.counts().dropped, 1U);
}

}  // namespace
}  // namespace letterpile::test
