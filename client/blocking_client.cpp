#include "client/blocking_client.hpp"

namespace letterpile::client {

BlockingClient::BlockingClient(Login login)
    : session_(loop_, std::move(login),
               {.interrupted = [this](const Error& error) { give_up(error); },
                .failed = [this](const Error& error) { give_up(error); }}) {}

void BlockingClient::give_up(const Error& error) {
  failure_ = error;
  loop_.stop();
}

template <typename T, typename Start>
Result<T> BlockingClient::await(Start start) {
  if (failure_) return fail(*failure_);
  std::optional<Result<T>> outcome;
  start([&](Result<T> result) { outcome = std::move(result), loop_.stop(); });
  while (!outcome && !failure_) loop_.run();
  return outcome ? std::move(*outcome) : fail(*failure_);
}

Result<v1::ServerMessage> BlockingClient::ask(v1::ClientMessage message) {
  auto reply = await<v1::ServerMessage>([&](auto done) { session_.request(std::move(message), done); });
  if (reply && reply->has_error()) return fail(error_of(*reply));
  return reply;
}

Result<MatchView> BlockingClient::finished_match(MatchId id) {
  v1::ClientMessage request;
  request.mutable_get_match()->set_match_id(id);
  return ask(request).and_then([this](const v1::ServerMessage& reply) { return finished_match(reply.match()); });
}

Result<MatchView> BlockingClient::finished_match(const v1::Match& snapshot) {
  if (!snapshot.has_outcome()) return fail("match {} has not ended yet", snapshot.match_id());
  const auto deal = await<std::shared_ptr<const Deal>>([&](auto done) { deals_.resolve(snapshot.deal(), done); });
  auto view = deal.and_then([&](const auto& whole) { return MatchView::make(snapshot, whole, {}); });
  if (!view) return fail("match {}: {}", snapshot.match_id(), view.error().message);
  return view;
}

}  // namespace letterpile::client
