// The life of an offer, from its deal to its match. lobby_requests.cpp checks and answers the requests.
#include "server/lobby/lobby.hpp"

#include <algorithm>
#include <cmath>

#include "game/record.hpp"
#include "proto/name.hpp"
#include "server/matches/rated_match.hpp"
#include "server/matches/views.hpp"
#include "server/ratings/house_ratings.hpp"

namespace letterpile::server {
namespace {

// Two seeks are paired when their ratings are this near. The gap widens with the longer wait, so that nobody waits
// more than a few seconds while an opponent is there.
constexpr double near_rating = 200;
constexpr double widening_per_second = 100;
constexpr Millis pairing_period{500};

v1::OfferClosed closed_as(v1::OfferFate fate, const std::string& message) {
  v1::OfferClosed closed;
  closed.set_fate(fate);
  closed.set_message(message);
  return closed;
}

/// A player is kept for good, so an empty list gives its memory back.
void strike(std::vector<OfferId>& offers, OfferId id) {
  std::erase(offers, id);
  if (offers.empty()) offers.shrink_to_fit();
}

/// A size that one seek names may be the default that the other was dealt. Two that name none agree, whatever
/// sizes the dealer chose.
bool on_same_terms(const Offer& one, const Offer& another) {
  const auto terms = [](const Offer& seek) {
    const DealOrder& order = *seek.order;
    return std::tuple(seek.time_control, std::string_view(order.dictionary), effective_kind(order.spec),
                      order.spec.all_words);
  };
  if (terms(one) != terms(another)) return false;
  if (leaves_all_open(one.order->spec) && leaves_all_open(another.order->spec)) return true;
  return one.deal->pile().size() == another.deal->pile().size() &&
         (one.order->spec.all_words || one.order->spec.words == another.order->spec.words ||
          one.deal->word_count() == another.deal->word_count());
}

}  // namespace

// Ids start anywhere, so that a request meant for the run before a restart finds nothing.
Lobby::Lobby(Context& context, Dealing& dealing, Referee& referee, const Daily& daily,
             const std::vector<InvitationRecord>& saved)
    : context_(context),
      dealing_(dealing),
      referee_(referee),
      daily_(daily),
      last_offer_(static_cast<OfferId>(context.random.below(1 << 20))) {
  referee.on_end([this](const MatchRecord& match) {
    for (const Seat seat : both_seats) enforce_pause(*context_.players.find(match.players[seat].id));
  });
  context.players.on_removal([this](Player& player) {
    player_left(player);
    withdraw_offers(player);
  });
  context.players.on_rename(
      [this](const Player& player, const std::string& old_name) { follow_rename(player, old_name); });
  for (const InvitationRecord& record : saved) {
    Offer& offer = add(invitation_from(record, *context.players.find(record.player)));
    settle_rating(offer);
    const Millis left = std::chrono::seconds(record.expires_at - std::min(record.expires_at, context.edge.date()));
    set_expiry(offer, context.edge.now() + std::min(left, context.limits().invitation_time));
  }
}

Offer& Lobby::add(Offer offer) {
  while (offer.id == 0 || offers_.contains(offer.id)) offer.id = ++last_offer_;
  offer.from->offers_made.push_back(offer.id);
  budgets_.added(offer);
  const OfferId id = offer.id;
  return offers_.emplace(id, std::move(offer)).first->second;
}

Offer Lobby::remove(OfferId id) {
  Offer offer = std::move(offers_.extract(id).mapped());
  offer.dealing.request_stop();
  budgets_.removed(offer);
  strike(offer.from->offers_made, id);
  if (offer.to != nullptr) strike(offer.to->offers_received, id);
  if (offer.expires) expiries_.erase({*offer.expires, id});
  seeks_.erase({offer.opened, id});
  if (offer.kind == Offer::Kind::invitation && offer.deal) context_.outbox.changes().invitations.push_back({id});
  return offer;
}

void Lobby::set_expiry(Offer& offer, Time expires) {
  if (offer.expires) expiries_.erase({*offer.expires, offer.id});
  offer.expires = expires;
  expiries_.emplace(expires, offer.id);
}

void Lobby::follow_rename(const Player& player, const std::string& old_name) {
  if (player.erased()) return;
  std::set<ConnectionId> others;
  for (const auto* list : {&player.offers_made, &player.offers_received}) {
    for (const OfferId id : *list) {
      const Offer& offer = offers_.at(id);
      const Player* party = offer.from == &player ? offer.to : offer.from;
      if (party != nullptr && party->playing != nullptr) others.insert(party->playing->connection);
    }
  }
  for (const ConnectionId connection : others)
    context_.outbox.send(connection, other_renamed(player.account, old_name));
}

void Lobby::dealt(OfferId id, Refusable<Dealt> made) {
  const auto found = offers_.find(id);
  if (found == offers_.end()) return;
  Offer& offer = found->second;
  const auto usable = made.and_then([&](const Dealt& result) -> Handled {
    const SharedDeal& packed = result.deal;
    const auto opening = parse_moves(packed->pile(), offer.opening);
    if (!opening) return refuse(v1::ERROR_CODE_INVALID, "in the opening, {}", opening.error().message);
    if (std::ssize(*opening) == packed->pile().size()) {
      return refuse(v1::ERROR_CODE_INVALID, "the opening leaves no move to make");
    }
    if (auto allowed = daily_.require_unspoiled(offer.from, *packed); !allowed) return allowed;
    if (auto fits = budgets_.check_deal(offer, *packed); !fits || offer.to == nullptr) return fits;
    return find_opponent(*offer.from, offer.to->name()).map([](Player*) {});
  });
  if (!usable) {
    for (const Later<Body>& reply : remove(id).waiting) reply.give(refuse(usable.error()));
    return;
  }

  const Time now = offer.opened = context_.edge.now();
  offer.deal = std::move(made->deal);
  offer.winnable = made->winnable;
  settle_rating(offer);
  if (offer.kind == Offer::Kind::seek) {
    seeks_.emplace(now, id);
  } else if (offer.kind == Offer::Kind::challenge) {
    set_expiry(offer, now + context_.limits().challenge_time);
  } else {
    set_expiry(offer, now + context_.limits().invitation_time);
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(context_.limits().invitation_time).count();
    context_.outbox.changes().invitations.push_back(
        record_of(offer, context_.edge.date() + static_cast<Date>(seconds)));
    budgets_.kept(offer);
  }
  for (const Later<Body>& reply : std::exchange(offer.waiting, {})) reply.give(offer_view(offer, true, now));
  if (offer.to != nullptr && is_hosted_name(offer.to->name())) {
    start(id, *offer.to);
  } else if (offer.to != nullptr) {
    offer.to->offers_received.push_back(id);
    context_.outbox.send(offer.to->playing->connection, offer_view(offer, false, now));
  } else if (offer.kind == Offer::Kind::seek) {
    pair_seek(id);
  }
}

void Lobby::settle_rating(Offer& offer) const {
  if (!offer.rated) return;
  const auto spec = offer.order->recorded();
  const RatingKind kind = rating_kind_of(spec.get(), *offer.deal);
  const bool against_house = offer.to != nullptr && offer.to->house;
  offer.why_unrated = why_unrated(context_, *spec, *offer.deal, offer.time_control, against_house);
  const bool long_searches = kind == RatingKind::contest && against_house && offer.to->key == house_ratings.back().name;
  if (long_searches && contests_of(*offer.to) >= rated_house_contests) offer.why_unrated = WhyUnrated::house_busy;
  offer.rated = offer.why_unrated == WhyUnrated::none;
  if (offer.rated) offer.rating_kind = kind;
}

size_t Lobby::contests_of(const Player& player) const {
  const auto offered = [this](OfferId id) { return offers_.at(id).rating_kind; };
  const auto played = [this](const KeyedMatch& own) {
    return referee_.matches().at(own.match).match.record().rating_kind();
  };
  return static_cast<size_t>(std::ranges::count(player.offers_received, RatingKind::contest, offered) +
                             std::ranges::count(player.matches, RatingKind::contest, played));
}

v1::OfferClosed Lobby::start(OfferId id, Player& taker, std::optional<OfferId> taker_offer) {
  const Offer offer = remove(id);
  const std::optional<Offer> counterpart = taker_offer ? std::optional(remove(*taker_offer)) : std::nullopt;
  if (counterpart) dealing_.take_back(*counterpart->order, counterpart->deal);
  budgets_.stored(offer);
  MatchSetup setup{.deal = offer.deal,
                   .time_control = offer.time_control,
                   .rated = offer.rated,
                   .why_unrated = offer.why_unrated,
                   .opening = parse_moves(offer.deal->pile(), offer.opening).value(),
                   .origin = origin_of(offer, taker)};
  if (daily_.is_todays(*offer.deal)) setup.origin.purpose = v1::MATCH_PURPOSE_DAILY_AGAIN;
  setup.players[offer.seat] = offer.from;
  setup.keys[offer.seat] = offer.key;
  setup.players[other(offer.seat)] = &taker;
  if (counterpart) setup.keys[other(offer.seat)] = counterpart->key;
  v1::OfferClosed closed = closed_as(v1::OFFER_FATE_ACCEPTED, "");
  closed.set_offer_id(id);
  referee_.begin(std::move(setup), [&](MatchId match) {
    closed.set_match_id(match);
    tell_closed(offer, closed);
    if (counterpart) tell_closed(*counterpart, closed);
  });
  return closed;
}

void Lobby::close(OfferId id, v1::OfferFate fate, const std::string& message) {
  tell_closed(remove(id), closed_as(fate, message));
}

void Lobby::enforce_pause(Player& player) {
  if (require_unpaused(player, context_.edge.now())) return;
  for (const OfferId id : std::vector(player.offers_made)) {
    if (!offers_.at(id).rated) continue;
    close(id, v1::OFFER_FATE_CANCELLED, player.name() + " made no first move in several rated matches, and must wait");
  }
}

void Lobby::tell_closed(const Offer& offer, v1::OfferClosed closed) {
  closed.set_offer_id(offer.id);
  // Whoever accepts has it as their reply.
  if (closed.fate() != v1::OFFER_FATE_ACCEPTED && offer.deal && offer.to != nullptr && offer.to->playing != nullptr) {
    context_.outbox.send(offer.to->playing->connection, closed);
  }
  closed.set_your_key(offer.key);
  for (const Later<Body>& reply : offer.waiting) reply.give(closed);
  if (offer.waiting.empty() && offer.from->playing != nullptr) {
    context_.outbox.send(offer.from->playing->connection, closed);
  }
}

bool Lobby::pair_seek(OfferId id) {
  const Offer& seek = offers_.at(id);
  if (!referee_.has_room(*seek.from)) return false;
  const Offer* best = nullptr;
  double best_gap = 0;
  for (const auto& [opened, other_id] : seeks_) {
    const Offer& open = offers_.at(other_id);
    if (open.from == seek.from || !on_same_terms(open, seek)) continue;
    const double waited = std::chrono::duration<double>(context_.edge.now() - std::min(opened, seek.opened)).count();
    const auto rating = [&](const Offer& offer) { return offer.from->account.career(seek.rating_kind).rating.value; };
    const double gap = std::abs(rating(open) - rating(seek));
    if (gap > near_rating + widening_per_second * waited || !referee_.has_room(*open.from)) continue;
    if (best == nullptr || gap < best_gap) std::tie(best, best_gap) = std::pair(&open, gap);
  }
  if (best != nullptr) start(best->id, *seek.from, id);
  return best != nullptr;
}

void Lobby::list_invitations(const Player& player, v1::Welcome& welcome) const {
  for (const OfferId id : player.offers_made) {
    const Offer& offer = offers_.at(id);
    if (offer.kind == Offer::Kind::invitation && offer.deal)
      *welcome.add_invitations() = offer_view(offer, true, context_.edge.now());
  }
}

void Lobby::player_came(Player& player) {
  for (const OfferId id : player.offers_received) {
    Offer& offer = offers_.at(id);
    set_expiry(offer, offer.opened + context_.limits().challenge_time);
    context_.outbox.send(player.playing->connection, offer_view(offer, false, context_.edge.now()));
  }
}

void Lobby::player_displaced(Player& player) {
  for (const OfferId id : std::vector(player.offers_made)) {
    if (offers_.at(id).kind != Offer::Kind::invitation) close(id, v1::OFFER_FATE_PLAYER_LEFT, player.name() + " left");
  }
}

void Lobby::player_left(Player& player) {
  player_displaced(player);
  for (const OfferId id : std::vector(player.offers_received)) {
    if (Offer& offer = offers_.at(id); !player.account.bot && !player.account.banned) {
      set_expiry(offer, std::min<Time>(*offer.expires, context_.edge.now() + challenge_reconnect_time));
    } else {
      close(id, v1::OFFER_FATE_PLAYER_LEFT, player.name() + " left");
    }
  }
}

void Lobby::withdraw_offers(Player& player) {
  while (!player.offers_made.empty()) {
    close(player.offers_made.back(), v1::OFFER_FATE_PLAYER_LEFT, player.name() + " left");
  }
}

void Lobby::expire(Time due) {
  while (!expiries_.empty() && expiries_.begin()->first <= due) {
    const Offer& offer = offers_.at(expiries_.begin()->second);
    if (offer.to == nullptr) {
      close(offer.id, v1::OFFER_FATE_EXPIRED, "nobody took up the invitation in time");
    } else if (offer.to->playing == nullptr) {
      close(offer.id, v1::OFFER_FATE_PLAYER_LEFT, offer.to->name() + " left");
    } else {
      close(offer.id, v1::OFFER_FATE_EXPIRED, offer.to->name() + " did not answer in time");
    }
  }
  if (due - paired_at_ < pairing_period) return;
  paired_at_ = due;
  // Each look costs a pass over the seeks, so a round takes a bounded number of them, and the next goes on from there.
  constexpr int looks_per_round = 64;
  for (int look = 0; look < std::min<int>(looks_per_round, static_cast<int>(seeks_.size())); ++look) {
    auto next = seeks_.upper_bound(last_paired_);
    last_paired_ = next == seeks_.end() ? *seeks_.begin() : *next;
    pair_seek(last_paired_.second);
  }
}

}  // namespace letterpile::server
