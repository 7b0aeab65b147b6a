// A Service under a test's control. Requests are written in protobuf's text format.
#pragma once

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include "proto/protocol.hpp"
#include "server/log/log.hpp"
#include "tests/support/fake_edge.hpp"

namespace letterpile::test {

using namespace std::chrono_literals;
using server::ConnectionId;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

inline constexpr std::string_view example_deal =
    R"(deal { own { pile: "ASRE" words { letters: "SA" score: 2 } words { letters: "SE" score: 4 }
                    words { letters: "RE" score: 1 } words { letters: "A" score: 1 } } })";

/// `message` in that format, on one line. Newer versions of protobuf vary `ShortDebugString` on purpose.
inline std::string as_text(const google::protobuf::Message& message) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::string text;
  EXPECT_TRUE(printer.PrintToString(message, &text));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

class ServiceTest : public testing::Test {
 protected:
  ServiceTest() { server::set_log_level(server::LogLevel::off); }

  /// Starts the service from what the store holds. Whatever was not saved is lost, as in a crash.
  void restart() {
    service.reset();
    edge.emplace(*store);
    edge->on_send = [this](ConnectionId connection, std::string_view bytes) {
      ASSERT_TRUE(inbox[connection].emplace_back().ParseFromString(std::string(bytes)));
    };
    edge->on_close = [this](ConnectionId connection) { closed.insert(connection); };
    service.emplace(*edge, options, store->load().value(), director_options);
  }

  /// Runs the first job that waits, and then saves what has changed.
  void settle_once() {
    if (!edge->jobs.empty()) edge->run_job(0);
    if (std::exchange(edge->wants_flush, false)) service->flush();
    const size_t count = edge->batches.size();
    edge->save(count);
    service->committed(count);
  }

  /// Runs every job and commit that waits.
  void settle() {
    while (edge->wants_flush || !edge->jobs.empty() || !edge->batches.empty()) settle_once();
  }

  void pass(Millis time) {
    service->tick(edge->time += time);
    settle();
  }

  ConnectionId open() {
    if (!service) restart();
    service->opened(++last_connection, peer);
    return last_connection;
  }

  /// Hands a request in, and lets nothing else happen.
  std::uint32_t send(ConnectionId connection, const std::string& request) {
    v1::ClientMessage message;
    if (!google::protobuf::TextFormat::ParseFromString(request, &message)) throw std::invalid_argument(request);
    message.set_id(++last_request);
    service->received(connection, message);
    return last_request;
  }

  /// The request's one reply.
  v1::ServerMessage ask(ConnectionId connection, const std::string& request) {
    const std::uint32_t id = send(connection, request);
    settle();
    const auto found = std::ranges::find(inbox[connection], id, &v1::ServerMessage::id);
    if (found == inbox[connection].end()) throw std::runtime_error("no reply to " + request);
    v1::ServerMessage reply = *found;
    EXPECT_EQ(std::erase_if(inbox[connection], [id](const auto& message) { return message.id() == id; }), 1U);
    return reply;
  }

  v1::ErrorCode refusal(ConnectionId connection, const std::string& request) {
    return ask(connection, request).error().code();
  }

  static std::string hello(const std::string& name, const std::string& more = "") {
    const std::string token = name.starts_with("house-") ? "house secret" : "a good secret";
    return fmt::format(R"(hello {{ protocol_version: 1 name: "{}" token: "{}" {} }})", name, token, more);
  }

  ConnectionId join(const std::string& name, const std::string& more = "") {
    const ConnectionId connection = open();
    const auto reply = ask(connection, hello(name, more));
    EXPECT_TRUE(reply.has_welcome()) << reply.DebugString();
    return connection;
  }

  /// Begins a match by challenge, empties both inboxes, and gives its id.
  std::uint32_t begin(ConnectionId from, ConnectionId to, const std::string& name, const std::string& terms) {
    const auto offer = ask(from, fmt::format(R"(challenge {{ opponent: "{}" {} }})", name, terms));
    EXPECT_TRUE(offer.has_offer()) << offer.DebugString();
    const auto reply = ask(to, fmt::format("accept {{ offer_id: {} }}", offer.offer().offer_id()));
    inbox[from].clear();
    inbox[to].clear();
    return reply.offer_closed().match_id();
  }

  /// North moves first against south, on the four-letter example. It is match 1.
  void begin_example(const std::string& terms = "") {
    north = join("north");
    south = join("south");
    ASSERT_EQ(begin(north, south, "south", fmt::format("seat: SEAT_FIRST {} {}", example_deal, terms)), 1U);
  }

  static std::string move(int ply, std::string_view letter, std::uint32_t match = 1) {
    return fmt::format(R"(move {{ match_id: {} ply: {} letter: "{}" }})", match, ply, letter);
  }

  /// Plays on in match 1, from `ply`.
  void play(std::string_view letters, int ply = 0) {
    for (const char letter : letters) {
      const auto reply = ask(ply % 2 == 0 ? north : south, move(ply, {&letter, 1}));
      ASSERT_TRUE(reply.has_ok()) << reply.DebugString();
      ++ply;
    }
  }

  v1::Match match(std::uint32_t id = 1) {
    return ask(join(""), fmt::format("get_match {{ match_id: {} }}", id)).match();
  }

  /// The names of the events that a connection has got since the last look.
  std::vector<std::string> events(ConnectionId connection) {
    std::vector<std::string> names;
    for (const auto& message : std::exchange(inbox[connection], {})) {
      names.emplace_back(v1::ServerMessage::descriptor()->FindFieldByNumber(message.body_case())->name());
    }
    return names;
  }

  server::ServiceOptions options{.host_token = "host secret", .house_token = "house secret", .seeded_deals = true};
  server::DirectorOptions director_options;
  std::unique_ptr<server::Store> store = FakeEdge::memory_store();
  std::optional<FakeEdge> edge;
  std::optional<server::Service> service;
  std::map<ConnectionId, std::vector<v1::ServerMessage>> inbox;
  std::set<ConnectionId> closed;
  std::string peer = "peer:1";  ///< Where the next connections come from.
  ConnectionId north = 0;
  ConnectionId south = 0;
  ConnectionId last_connection = 0;
  std::uint32_t last_request = 0;
};

}  // namespace letterpile::test
