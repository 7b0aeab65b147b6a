// The client's side of matches. client_offers.cpp has its side of offers.
#include "client/client.hpp"

#include <algorithm>

#include "client/deal_fetcher.hpp"
#include "proto/convert.hpp"

namespace letterpile::client {
namespace {

MatchView::Instant now() { return std::chrono::steady_clock::now(); }

/// The match that a message is about, or 0.
MatchId match_of(const v1::ServerMessage& message) {
  // A body that is not set reads as empty.
  return std::max({message.match().match_id(), message.your_turn().match_id(), message.moved().match_id(),
                   message.presence().match_id(), message.match_ended().match_id()});
}

}  // namespace

Client::Client(Loop& loop, Login login, Listener& listener)
    : loop_(loop),
      listener_(listener),
      session_(loop, std::move(login),
               {[this](const v1::Welcome& welcome) { welcomed(welcome); },
                [this](const v1::ServerMessage& event) { dispatch(event); },
                [this](const Error& why) { listener_.interrupted(why); },
                [this](const Error& why) { listener_.failed(why); }}),
      deals_(std::make_unique<DealFetcher>(session_)) {}

Client::~Client() = default;

void Client::welcomed(const v1::Welcome& welcome) {
  // The server sends our live matches by itself. The others are watched ones, or have ended meanwhile.
  for (const auto& [id, followed] : matches_) {
    if (session_.read_only() || std::ranges::count(welcome.match_ids(), id) == 0) resync(id);
  }
  for (const auto& [key, offer] : offers_) renew_offer(key);
  listener_.connected(welcome);
}

void Client::dispatch(const v1::ServerMessage& message) {
  if (const MatchId id = match_of(message)) {
    if (message.has_match()) {
      matches_.try_emplace(id);
      end_offer(message.match().your_key(), {.match = id, .fate = v1::OFFER_FATE_ACCEPTED});
    }
    follow(id, message);
  } else if (message.has_offer()) {
    listener_.challenged(message.offer());
  } else if (!message.has_offer_closed()) {
    listener_.other_event(message);
  } else if (const std::string& key = message.offer_closed().your_key(); offers_.contains(key)) {
    end_offer(key, read_end(message));
  } else {
    listener_.challenge_closed(message.offer_closed().offer_id());
  }
}

void Client::watch(MatchId id) {
  if (matches_.try_emplace(id).second) resync(id);
}

void Client::unwatch(MatchId id) {
  matches_.erase(id);
  v1::ClientMessage request;
  request.mutable_unwatch()->set_match_id(id);
  session_.request(std::move(request));
}

void Client::resync(MatchId id) {
  v1::ClientMessage request;
  request.mutable_watch()->set_match_id(id);
  session_.request(std::move(request), [this, id](const v1::ServerMessage& reply) {
    reply.has_match() ? follow(id, reply) : lose(id, error_of(reply));
  });
}

void Client::move(const MatchView& match, int letter) {
  v1::ClientMessage request;
  request.mutable_move()->set_match_id(match.id);
  request.mutable_move()->set_ply(static_cast<std::uint32_t>(match.position.ply()));
  request.mutable_move()->set_letter(match.deal->pile().letter(letter));
  session_.request(std::move(request), [this](const v1::ServerMessage& reply) {
    if (!reply.error().has_match()) return;
    v1::ServerMessage snapshot;
    *snapshot.mutable_match() = reply.error().match();
    follow(snapshot.match().match_id(), snapshot);
  });
}

void Client::resign(MatchId id, const std::string& fault) {
  v1::ClientMessage request;
  request.mutable_resign()->set_match_id(id);
  request.mutable_resign()->set_fault(fault);
  session_.request(std::move(request));
}

const MatchView* Client::find(MatchId id) const {
  const auto found = matches_.find(id);
  return found != matches_.end() && found->second.view ? &*found->second.view : nullptr;
}

void Client::follow(MatchId id, const v1::ServerMessage& message) {
  const auto found = matches_.find(id);
  if (found == matches_.end()) return;
  if (found->second.loading) {
    found->second.backlog.push_back(message);
  } else if (message.has_match()) {
    take_snapshot(message.match());
  } else if (found->second.view) {
    take_event(*found->second.view, message);
  }
}

void Client::take_snapshot(const v1::Match& snapshot) {
  matches_.at(snapshot.match_id()).loading = true;
  deals_->resolve(snapshot.deal(), [this, snapshot, heard = now()](const Result<std::shared_ptr<const Deal>>& deal) {
    const MatchId id = snapshot.match_id();
    const auto found = matches_.find(id);
    if (found == matches_.end()) return;
    auto view = deal.and_then([&](const auto& whole) { return MatchView::make(snapshot, whole, heard); });
    if (!view) {
      lose(id, {fmt::format("the server described match {} wrongly: {}", id, view.error().message)});
      return;
    }
    found->second.view = std::move(*view);
    found->second.loading = false;
    const auto backlog = std::exchange(found->second.backlog, {});
    changed(id);
    for (const v1::ServerMessage& message : backlog) follow(id, message);
  });
}

void Client::take_event(MatchView& view, const v1::ServerMessage& event) {
  if (event.has_your_turn()) {
    if (view.my_turn() && event.your_turn().ply() == view.moves.size()) listener_.your_turn(view, event.your_turn());
    return;
  }
  if (event.has_match_ended()) {
    view.clocks = {view.clock(Seat::first, now()), view.clock(Seat::second, now())};
    view.outcome = event.match_ended().outcome();
  } else if (event.has_presence()) {
    if (const auto seat = from_proto(event.presence().seat())) view.away[*seat] = event.presence().away();
  } else if (const auto applied = view.apply(event.moved(), now()); !applied) {
    lose(view.id, {fmt::format("the server described match {} wrongly: {}", view.id, applied.error().message)});
    return;
  }
  changed(view.id);
}

void Client::changed(MatchId id) {
  if (const MatchView& view = *matches_.at(id).view; !view.outcome) {
    listener_.match_changed(view);
    return;
  }
  const auto node = matches_.extract(id);
  listener_.match_ended(*node.mapped().view);
}

void Client::lose(MatchId id, const Error& why) {
  if (matches_.erase(id) > 0) listener_.match_lost(id, why);
}

}  // namespace letterpile::client
