// Saved, then told. The service changes its state at once, and all that it says waits here until every change made
// before it is committed. So no message can speak of anything that a crash would take back.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "server/core/edge.hpp"
#include "server/core/refusal.hpp"

namespace letterpile::server {

/// The number of the field of `envelope` that holds a `body`.
int field_number(const google::protobuf::Descriptor& envelope, const google::protobuf::Descriptor& body);

/// Any body of a ServerMessage, encoded. A large one is made on another thread, to spare the I/O thread.
struct Body {
  Body(const google::protobuf::Message& body);

  std::string bytes;
};

class Outbox {
 public:
  explicit Outbox(Edge& edge) : edge_(edge) {}

  /// The batch to add a change to. Add the change before sending anything that speaks of it.
  Batch& changes();

  void send(ConnectionId connection, const v1::ServerMessage& message) { send({&connection, 1}, message); }
  /// For `echo_to` it is an echo: it tells them only of their own move, while no clock of theirs runs. A busy server
  /// saves a write by letting it wait for their next message.
  void send(std::span<const ConnectionId> connections, const v1::ServerMessage& message, ConnectionId echo_to = 0);
  void send(ConnectionId connection, const Body& event) { send_event({&connection, 1}, event.bytes); }
  void send(std::span<const ConnectionId> connections, const Body& event) { send_event(connections, event.bytes); }
  void reply(Caller caller, const Refusable<Body>& reply);
  /// The same for a legal move, whose path is kept short.
  void reply_ok(Caller caller, ConnectionId echo_to);
  /// Runs `work`, and sends the events that it causes after the replies that it gives.
  void reply_first(const std::function<void()>& work);
  /// Says goodbye, and closes the connection.
  void dismiss(ConnectionId connection, const Refusal& why, bool reconnect);
  /// Runs `task` once all that was sent before it has gone out.
  void when_told(std::function<void()> task);

  /// If too much waits for a commit, as when the disk stalls, holds the connection until its replies have gone out.
  void hold_if_full(ConnectionId connection);

  /// Hands the open batch to the store.
  void flush();
  /// The oldest `batches` batches are saved.
  void committed(size_t batches);

 private:
  struct Held {
    ConnectionId connection;
    size_t offset;
    size_t size;
    bool echo;
  };

  /// What waits for one batch.
  struct Stage {
    std::string bytes;
    std::vector<Held> messages;
    std::vector<std::function<void()>> tasks;
    size_t moves = 0;  ///< In the batch, once it has gone to the store.
  };

  /// What waits for the end of `reply_first`.
  struct Caused {
    std::vector<std::pair<std::vector<ConnectionId>, std::string>> events;
    std::vector<std::function<void()>> tasks;
  };

  void send_event(std::span<const ConnectionId> connections, std::string_view bytes, ConnectionId echo_to = 0);
  void send_bytes(std::span<const ConnectionId> connections, std::string_view bytes, ConnectionId echo_to = 0);

  Edge& edge_;
  std::optional<Batch> open_;  ///< Belongs to the last stage.
  std::deque<Stage> stages_;
  size_t held_bytes_ = 0;
  std::optional<Caused> caused_;
  // Kept for their memory.
  v1::ServerMessage ok_;
  std::string encoded_;
};

}  // namespace letterpile::server
