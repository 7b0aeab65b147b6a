#include "server/core/outbox.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <tuple>

#include "server/model/messages.hpp"

namespace letterpile::server {
namespace {

/// Echoes wait only after a commit of so many moves.
constexpr size_t busy_moves = 8;

}  // namespace

int field_number(const google::protobuf::Descriptor& envelope, const google::protobuf::Descriptor& body) {
  int index = 0;
  while (index < envelope.field_count() && envelope.field(index)->message_type() != &body) ++index;
  assert(index < envelope.field_count());
  return envelope.field(index)->number();
}

Body::Body(const google::protobuf::Message& body) {
  constexpr std::uint32_t length_delimited = 2;
  const int number = field_number(*v1::ServerMessage::descriptor(), *body.GetDescriptor());
  google::protobuf::io::StringOutputStream stream(&bytes);
  google::protobuf::io::CodedOutputStream out(&stream);
  out.WriteTag(static_cast<std::uint32_t>(number) << 3 | length_delimited);
  out.WriteVarint64(body.ByteSizeLong());
  body.SerializeWithCachedSizes(&out);
}

Batch& Outbox::changes() {
  if (!open_) {
    open_.emplace();
    stages_.emplace_back();
    edge_.flush_soon();
  }
  return *open_;
}

void Outbox::send(std::span<const ConnectionId> connections, const v1::ServerMessage& message, ConnectionId echo_to) {
  if (connections.empty()) return;
  std::ignore = message.SerializeToString(&encoded_);
  send_event(connections, encoded_, echo_to);
}

void Outbox::send_event(std::span<const ConnectionId> connections, std::string_view bytes, ConnectionId echo_to) {
  if (!caused_) return send_bytes(connections, bytes, echo_to);
  caused_->events.emplace_back(std::vector(connections.begin(), connections.end()), bytes);
}

void Outbox::send_bytes(std::span<const ConnectionId> connections, std::string_view bytes, ConnectionId echo_to) {
  if (stages_.empty()) {
    for (const ConnectionId connection : connections) edge_.send(connection, bytes);
    return;
  }
  Stage& stage = stages_.back();
  for (const ConnectionId connection : connections)
    stage.messages.push_back({connection, stage.bytes.size(), bytes.size(), connection == echo_to});
  stage.bytes += bytes;
  held_bytes_ += bytes.size();
}

void Outbox::reply(Caller caller, const Refusable<Body>& reply) {
  v1::ServerMessage head = reply ? v1::ServerMessage() : error_message(reply.error().code, reply.error().message);
  if (!reply) head.mutable_error()->set_suggested_name(reply.error().suggested_name);
  head.set_id(caller.request);
  std::ignore = head.SerializeToString(&encoded_);
  // Messages that follow one another are read as one.
  if (reply) encoded_ += reply->bytes;
  send_bytes({&caller.connection, 1}, encoded_);
}

void Outbox::reply_ok(Caller caller, ConnectionId echo_to) {
  ok_.set_id(caller.request);
  ok_.mutable_ok();
  send({&caller.connection, 1}, ok_, echo_to);
}

void Outbox::reply_first(const std::function<void()>& work) {
  if (caused_) return work();
  caused_.emplace();
  work();
  Caused caused = *std::exchange(caused_, std::nullopt);
  for (const auto& [connections, bytes] : caused.events) send_bytes(connections, bytes);
  for (auto& task : caused.tasks) when_told(std::move(task));
}

void Outbox::dismiss(ConnectionId connection, const Refusal& why, bool reconnect) {
  send(connection, make_goodbye(why.code, why.message, reconnect));
  when_told([this, connection] { edge_.close(connection); });
}

void Outbox::when_told(std::function<void()> task) {
  if (caused_) {
    caused_->tasks.push_back(std::move(task));
  } else if (stages_.empty()) {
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
  stages_.back().moves = open_->moves.size();
  edge_.commit(std::move(*open_));
  open_.reset();
}

void Outbox::committed(size_t batches) {
  assert(stages_.size() >= batches + (open_ ? 1 : 0));
  size_t moves = 0;
  for (size_t index = 0; index < batches; ++index) moves += stages_[index].moves;
  const bool busy = moves >= busy_moves;
  for (; batches > 0; --batches) {
    const Stage stage = std::move(stages_.front());
    stages_.pop_front();
    held_bytes_ -= stage.bytes.size();
    for (const Held& held : stage.messages) {
      const std::string_view message = std::string_view(stage.bytes).substr(held.offset, held.size);
      busy&& held.echo ? edge_.echo(held.connection, message) : edge_.send(held.connection, message);
    }
    for (const auto& task : stage.tasks) task();
  }
}

}  // namespace letterpile::server
