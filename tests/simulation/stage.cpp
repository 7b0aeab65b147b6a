#include "tests/simulation/stage.hpp"

#include <google/protobuf/text_format.h>

#include "tests/simulation/witness.hpp"

namespace letterpile::simulation {

Stage::Stage(server::ServiceOptions options, Random& random, bool trace)
    : options_(std::move(options)), random_(random), trace_(trace) {
  restart();
}

void Stage::restart() {
  if (trace_) fmt::print("{} the server starts\n", now_.count());
  service_.reset();
  connections_.clear();
  sent_.clear();
  auto saved = store_->load();
  require(saved.has_value(), "the store is lost: {}", saved ? "" : saved.error().message);
  edge_.emplace(*store_);
  edge_->on_send = [this](server::ConnectionId connection, std::string_view bytes) {
    require(sent_.emplace_back(connection, v1::ServerMessage()).second.ParseFromString(std::string(bytes)),
            "a message cannot be read");
  };
  edge_->on_close = [](server::ConnectionId /*connection*/) {};
  pass(Millis(0));
  service_.emplace(*edge_, options_, std::move(*saved));
}

server::ConnectionId Stage::connect(const std::string& hello, const std::function<void(server::ConnectionId)>& welcomed,
                                    Listener events) {
  const server::ConnectionId connection = ++last_id_;
  connections_[connection].events = std::move(events);
  service_->opened(connection, "127.0.0.1:1");
  send(connection, fmt::format("hello {{ protocol_version: 1 {} }}", hello), [=](const v1::ServerMessage& reply) {
    if (reply.has_welcome()) welcomed(connection);
  });
  return connection;
}

void Stage::disconnect(server::ConnectionId connection) {
  if (connections_.erase(connection) > 0) service_->closed(connection);
}

void Stage::send(server::ConnectionId connection, v1::ClientMessage request, Listener reply) {
  request.set_id(++last_id_);
  if (trace_) fmt::print("{} {} > {}\n", now_.count(), connection, request.ShortDebugString());
  connections_.at(connection).replies[request.id()] = std::move(reply);
  service_->received(connection, request);
}

void Stage::send(server::ConnectionId connection, const std::string& request, Listener reply) {
  v1::ClientMessage message;
  require(google::protobuf::TextFormat::ParseFromString(request, &message), "{} is no request", request);
  send(connection, std::move(message), std::move(reply));
}

void Stage::visit(const std::string& hello, const std::string& request, const Listener& reply) {
  connect(hello, [this, request, reply](server::ConnectionId connection) {
    send(connection, request, [this, connection, reply](const v1::ServerMessage& message) {
      disconnect(connection);
      if (reply) reply(message);
    });
  });
}

v1::ServerMessage Stage::ask(const std::string& hello, const std::string& request) {
  std::optional<v1::ServerMessage> answer;
  visit(hello, request, [&](const v1::ServerMessage& reply) { answer = reply; });
  progress(true);
  require(answer.has_value(), "{} got no reply", request);
  return answer.value_or(v1::ServerMessage());
}

void Stage::pass(Millis time) {
  edge_->time = now_ += time;
  edge_->today = 1'800'000'000 + static_cast<server::Date>(now_ / std::chrono::seconds(1));
  if (service_) service_->tick(now_);
}

void Stage::progress(bool all) {
  while ((!sent_.empty() || edge_->wants_flush || !edge_->jobs.empty() || !edge_->batches.empty()) &&
         (all || random_.chance(85))) {
    if (!edge_->jobs.empty()) edge_->run_job(0);
    if (std::exchange(edge_->wants_flush, false)) service_->flush();
    if (!all && random_.chance(30)) continue;
    const size_t count = edge_->batches.size();
    for (server::Batch& batch : edge_->batches) before_commit(batch);
    edge_->save(count);
    service_->committed(count);
    deliver();
  }
}

void Stage::deliver() {
  for (; !sent_.empty(); sent_.pop_front()) {
    const auto& [id, message] = sent_.front();
    const auto connection = connections_.find(id);
    if (connection == connections_.end()) continue;
    if (trace_) fmt::print("{} {} < {:.300}\n", now_.count(), id, message.ShortDebugString());
    const Listener listener =
        message.id() == 0 ? connection->second.events : connection->second.replies.at(message.id());
    if (listener) listener(message);
  }
}

}  // namespace letterpile::simulation
