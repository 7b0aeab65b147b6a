#include "server/core/outbox.hpp"

#include <tuple>

#include "server/model/messages.hpp"

namespace letterpile::server {

Batch& Outbox::changes() {
  if (!open_) {
    open_.emplace();
    stages_.emplace_back();
    edge_.flush_soon();
  }
  return *open_;
}

void Outbox::send(std::span<const ConnectionId> connections, const v1::ServerMessage& message) {
  if (connections.empty()) return;
  std::ignore = message.SerializeToString(&encoded_);
  send_bytes(connections, encoded_);
}

void Outbox::send_bytes(std::span<const ConnectionId> connections, std::string_view bytes) {
  if (stages_.empty()) {
    for (const ConnectionId connection : connections) edge_.send(connection, bytes);
    return;
  }
  Stage& stage = stages_.back();
  for (const ConnectionId connection : connections)
    stage.messages.push_back({connection, stage.bytes.size(), bytes.size()});
  stage.bytes += bytes;
  held_bytes_ += bytes.size();
}

void Outbox::reply(Caller caller, v1::ServerMessage message) {
  message.set_id(caller.request);
  send(caller.connection, message);
}

void Outbox::reply(Caller caller, const EncodedReply& encoded) {
  // Messages that follow one another are read as one.
  v1::ServerMessage head;
  head.set_id(caller.request);
  send_bytes({&caller.connection, 1}, head.SerializeAsString() + encoded.bytes);
}

void Outbox::reply_ok(Caller caller) {
  ok_.set_id(caller.request);
  ok_.mutable_ok();
  send(caller.connection, ok_);
}

void Outbox::reply(Caller caller, const Refusal& refusal) {
  if (refusal_listener_) refusal_listener_(caller);
  v1::ServerMessage message = error_message(refusal.code, refusal.message);
  message.mutable_error()->set_suggested_name(refusal.suggested_name);
  reply(caller, std::move(message));
}

void Outbox::dismiss(ConnectionId connection, const Refusal& why, bool reconnect) {
  v1::ServerMessage message;
  *message.mutable_goodbye() = make_goodbye(why.code, why.message, reconnect);
  send(connection, message);
  when_told([this, connection] { edge_.close(connection); });
}

void Outbox::when_told(std::function<void()> task) {
  if (stages_.empty()) {
    task();
  } else {
    stages_.back().tasks.push_back(std::move(task));
  }
}

void Outbox::hold_if_full(ConnectionId connection) {
  if (held_bytes_ <= most_held_bytes) return;
  edge_.hold(connection);
  when_told([this, connection] { edge_.release(connection); });
}

void Outbox::flush() {
  if (!open_) return;
  edge_.commit(std::move(*open_));
  open_.reset();
}

void Outbox::committed(size_t batches) {
  for (; batches > 0; --batches) {
    assert(stages_.size() > (open_ ? 1U : 0U));
    const Stage stage = std::move(stages_.front());
    stages_.pop_front();
    held_bytes_ -= stage.bytes.size();
    for (const Held& held : stage.messages) {
      edge_.send(held.connection, std::string_view(stage.bytes).substr(held.offset, held.size));
    }
    for (const auto& task : stage.tasks) task();
  }
}

}  // namespace letterpile::server
