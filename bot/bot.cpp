#include "bot/bot.hpp"

#include "base/text.hpp"

namespace letterpile::bot {
namespace {

constexpr Millis retry_pause{250};
/// An opponent that was started together with us needs a moment to connect.
constexpr Millis wait_for_stranger{2'000};
constexpr const char* stopping_message = "about to stop";

}  // namespace

Bot::Bot(client::Loop& loop, client::Login login, BotPlan plan, MoverFactory movers, Callbacks callbacks)
    : loop_(loop),
      plan_(std::move(plan)),
      movers_(std::move(movers)),
      callbacks_(std::move(callbacks)),
      client_(loop, std::move(login), *this) {}

void Bot::wind_down() {
  if (std::exchange(winding_down_, true)) return;
  challenges_.decline_all(stopping_message);
  for (const auto& [game, key] : offer_keys_) client_.cancel(key);
  starting_ -= static_cast<int>(retries_.size());
  retries_.clear();
  advance();
}

void Bot::connected(const v1::Welcome& welcome) {
  for (const client::MatchId id : welcome.match_ids()) games_.try_emplace(id);
  if (callbacks_.connected) callbacks_.connected();
  if (welcome.has_warning()) notice(printable(welcome.warning()));
  if (plan_.tournament != 0 && !leaving_) join_tournament();
  advance();
}

void Bot::interrupted(const Error& why) {
  challenges_.clear();
  notice(why.message + "; reconnecting");
}

void Bot::challenged(const v1::Offer& offer) {
  if (winding_down_) return client_.decline(offer.offer_id(), stopping_message);
  const bool busy = plan_.offer || plan_.tournament != 0;
  if (challenges_.receive(offer, busy ? client::busy::making_own_offers : "")) advance();
}

void Bot::challenge_closed(std::uint32_t offer_id) { challenges_.remove(offer_id); }

bool Bot::has_room() const {
  const auto busy = static_cast<int>(games_.size()) + starting_;
  const auto allowed = static_cast<int>(client_.session().welcome().max_matches());
  return (plan_.max_matches == 0 || busy < plan_.max_matches) && (allowed == 0 || busy < allowed) &&
         (plan_.games == 0 || played_ + static_cast<int>(counted_.size()) + starting_ < plan_.games);
}

void Bot::advance() {
  if (plan_.tournament != 0) {
    if (winding_down_ || (plan_.games != 0 && played_ + std::ssize(counted_) >= plan_.games)) leave_tournament();
    if (released_ && games_.empty()) finish({});
    return;
  }
  if (plan_.games != 0 && played_ >= plan_.games && games_.empty()) finish({});
  if (winding_down_ && games_.empty() && starting_ == 0) finish({});
  while (!finished_ && !winding_down_ && has_room() && (plan_.offer || !challenges_.empty())) {
    ++starting_;
    if (plan_.offer) {
      make_offer(offered_++);
    } else {
      accept(challenges_.oldest().offer_id());
    }
  }
}

void Bot::make_offer(int game) {
  auto offer = plan_.offer(game);
  if (!offer) {
    finish(fail(offer.error()));
    return;
  }
  offer_keys_[game] = client_.offer(std::move(*offer),
                                    {.opened = [this](const v1::Offer&) { met_opponent_ = true; },
                                     .ended = [this, game](const client::OfferEnd& end) { offer_ended(game, end); }},
                                    met_opponent_ ? client::Client::time_to_return : wait_for_stranger);
}

void Bot::offer_ended(int game, const client::OfferEnd& end) {
  offer_keys_.erase(game);
  if (end.match != 0) {
    --starting_;
    games_.try_emplace(end.match);
    counted_.insert(end.match);
    return;
  }
  if (winding_down_) {
    --starting_;
    return advance();
  }
  // While other games go on, the opponent or the server is only busy.
  const bool busy = (end.fate == v1::OFFER_FATE_EXPIRED || end.refusal == v1::ERROR_CODE_LIMIT) && !games_.empty();
  if (busy || end.fate == v1::OFFER_FATE_PLAYER_LEFT) {
    retries_[game] = loop_.after(retry_pause, [this, game] {
      make_offer(game);
      retries_.erase(game);
    });
  } else {
    finish(fail(end.why));
  }
}

void Bot::accept(std::uint32_t offer_id) {
  challenges_.accept(offer_id, [this, offer_id](const client::OfferEnd& end) {
    --starting_;
    if (end.match != 0) games_.try_emplace(end.match);
    if (end.match != 0) counted_.insert(end.match);
    if (end.refusal == v1::ERROR_CODE_LIMIT) client_.decline(offer_id, end.why.message);
    advance();
  });
}

void Bot::join_tournament() {
  v1::ClientMessage request;
  request.mutable_join_tournament()->set_tournament_id(plan_.tournament);
  const int at_once = plan_.games == 0 ? plan_.max_matches : std::min(plan_.max_matches, plan_.games);
  request.mutable_join_tournament()->set_max_matches(static_cast<std::uint32_t>(at_once));
  client_.session().request(std::move(request), [this](const v1::ServerMessage& reply) {
    reply.has_tournament() ? tournament_changed(reply.tournament()) : finish(fail(client::error_of(reply)));
  });
}

void Bot::leave_tournament() {
  if (std::exchange(leaving_, true)) return;
  v1::ClientMessage request;
  request.mutable_leave_tournament()->set_tournament_id(plan_.tournament);
  // A match that began ahead of the reply is played out, since leaving it would lose it.
  client_.session().request(std::move(request), [this](const v1::ServerMessage&) { released_ = true, advance(); });
}

void Bot::other_event(const v1::ServerMessage& event) {
  if (event.has_tournament() && event.tournament().tournament_id() == plan_.tournament)
    tournament_changed(event.tournament());
}

void Bot::tournament_changed(const v1::Tournament& tournament) {
  released_ |= tournament.state() == v1::TOURNAMENT_STATE_FINISHED;
  for (const v1::TournamentStanding& line : tournament.standings()) {
    if (line.player().name() != client_.session().welcome().you().name()) continue;
    released_ |= line.withdrawn() || (line.games_left() == 0 && tournament.state() == v1::TOURNAMENT_STATE_CLOSED);
  }
  advance();
}

void Bot::match_changed(const client::MatchView& match) {
  if (!match.seat) return;
  if (!plan_.offer) counted_.insert(match.id);
  Game& game = games_[match.id];
  if (!game.mover) {
    if (!match.rating_note.empty()) notice(fmt::format("match {}: {}", match.id, match.rating_note));
    game.mover = movers_(match);
  }
  if (plan_.tournament != 0) advance();
}

void Bot::your_turn(const client::MatchView& match, const v1::YourTurn& turn) {
  Game& game = games_.at(match.id);
  // After a reconnect the mover is still thinking, or the session sends its move again.
  if (std::exchange(game.asked_ply, match.position.ply()) == match.position.ply()) return;
  game.mover->think(match, turn, [this, id = match.id, position = match.position](const Result<int>& letter) {
    const client::MatchView* current = client_.find(id);
    if (current == nullptr || current->position != position) return;
    letter ? client_.move(*current, *letter) : client_.resign(id, letter.error().message);
  });
}

void Bot::match_ended(const client::MatchView& match) {
  games_.erase(match.id);
  if (counted_.erase(match.id) > 0) ++played_;
  if (!match.outcome->detail().empty())
    notice(fmt::format("match {}: {}", match.id, printable(match.outcome->detail())));
  if (callbacks_.match_ended) callbacks_.match_ended(match);
  advance();
}

void Bot::match_lost(client::MatchId id, const Error& why) {
  games_.erase(id);
  counted_.erase(id);
  notice(why.message);
  advance();
}

void Bot::notice(const std::string& text) const {
  if (callbacks_.notice) callbacks_.notice(text);
}

void Bot::finish(const Result<void>& result) {
  if (!std::exchange(finished_, true)) callbacks_.finished(result);
}

}  // namespace letterpile::bot
