// A service whose threads, commits and crashes come at random, for clients that only send requests and get events.
#pragma once

#include "game/random.hpp"
#include "tests/support/fake_edge.hpp"

namespace letterpile::simulation {

class Stage {
 public:
  using Listener = std::function<void(const v1::ServerMessage&)>;

  Stage(server::ServiceOptions options, Random& random, bool trace);

  /// Whatever is not saved is lost, with all connections.
  void restart();
  /// `hello` is the fields of one, in protobuf's text format. `welcomed` may send requests.
  server::ConnectionId connect(const std::string& hello, const std::function<void(server::ConnectionId)>& welcomed,
                               Listener events = {});
  void disconnect(server::ConnectionId connection);
  void send(server::ConnectionId connection, v1::ClientMessage request, Listener reply = {});
  void send(server::ConnectionId connection, const std::string& request, Listener reply = {});
  /// One request on a connection of its own.
  void visit(const std::string& hello, const std::string& request, const Listener& reply = {});
  /// The same, with everything else done meanwhile.
  v1::ServerMessage ask(const std::string& hello, const std::string& request);

  void pass(Millis time);
  /// Runs some of the jobs and commits that wait, or all of them.
  void progress(bool all);

  Millis now() const { return now_; }
  server::Archive& archive() { return store_->archive(); }

  /// Sees each batch before it is saved.
  std::function<void(server::Batch&)> before_commit;

 private:
  struct Connection {
    Listener events;
    std::map<std::uint32_t, Listener> replies;
  };

  void deliver();

  server::ServiceOptions options_;
  Random& random_;
  bool trace_;
  std::unique_ptr<server::Store> store_ = test::FakeEdge::memory_store();
  std::optional<test::FakeEdge> edge_;
  std::optional<server::Service> service_;
  std::map<server::ConnectionId, Connection> connections_;
  std::deque<std::pair<server::ConnectionId, v1::ServerMessage>> sent_;
  Millis now_{0};
  std::uint32_t last_id_ = 0;
};

}  // namespace letterpile::simulation
