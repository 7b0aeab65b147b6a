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

/// A large reply, without its id. The thread that made it has also encoded and freed it, to spare the I/O thread.
struct EncodedReply {
  explicit EncodedReply(const v1::ServerMessage& message) : bytes(message.SerializeAsString()) {}

  std::string bytes;
};

class Outbox {
 public:
  explicit Outbox(Edge& edge) : edge_(edge) {}

  /// The batch to add a change to. Add the change before sending anything that speaks of it.
  Batch& changes();

  void send(ConnectionId connection, const v1::ServerMessage& message) { send({&connection, 1}, message); }
  void send(std::span<const ConnectionId> connections, const v1::ServerMessage& message);
  void reply(Caller caller, v1::ServerMessage message);
  void reply(Caller caller, const EncodedReply& encoded);
  void reply_ok(Caller caller);
  void reply(Caller caller, const Refusal& refusal);
  /// `listener` hears of each refusal before it is sent.
  void on_refusal(std::function<void(Caller)> listener) { refusal_listener_ = std::move(listener); }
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
  };

  /// What waits for one batch.
  struct Stage {
    std::string bytes;
    std::vector<Held> messages;
    std::vector<std::function<void()>> tasks;
  };

  void send_bytes(std::span<const ConnectionId> connections, std::string_view bytes);

  Edge& edge_;
  std::optional<Batch> open_;  ///< Belongs to the last stage.
  std::deque<Stage> stages_;
  size_t held_bytes_ = 0;
  // Kept for their memory.
  v1::ServerMessage ok_;
  std::string encoded_;
  std::function<void(Caller)> refusal_listener_;
};

}  // namespace letterpile::server
