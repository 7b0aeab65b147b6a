// Checks and answers the requests of the lobby.
#include <algorithm>

#include "base/secret.hpp"
#include "base/text.hpp"
#include "proto/convert.hpp"
#include "proto/name.hpp"
#include "server/lobby/lobby.hpp"
#include "server/matches/rated_match.hpp"
#include "server/matches/views.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {
namespace {

tl::unexpected<Refusal> no_such_offer() { return refuse(v1::ERROR_CODE_NOT_FOUND, "that offer is no longer open"); }

v1::OfferClosed accepted_as(MatchId match, const std::string& key) {
  v1::OfferClosed reply;
  reply.set_fate(v1::OFFER_FATE_ACCEPTED);
  reply.set_match_id(match);
  reply.set_your_key(key);
  return reply;
}

/// A match against a hosted program holds a worker's slot, so it must end. The server's default clock gives way to
/// that.
Handled fit_to_hosted(Offer& offer, bool names_clock) {
  if (offer.rated) return refuse(v1::ERROR_CODE_INVALID, "a match against a hosted program cannot be rated");
  const TimeControl longest{longest_hosted_base, longest_hosted_increment};
  TimeControl& clock = offer.time_control;
  if (clock.timed() && clock.base <= longest.base && clock.increment <= longest.increment) return {};
  if (names_clock) {
    return refuse(v1::ERROR_CODE_INVALID, "a match against a hosted program needs a clock of at most {}",
                  longest.text());
  }
  clock = longest;
  return {};
}

}  // namespace

std::optional<Later<Body>> Lobby::answer_resent(const Request& request, std::uint64_t fingerprint,
                                                const std::string& key) {
  if (fingerprint == 0) return std::nullopt;
  const Player& player = *request.session.player;
  if (const MatchId match = player.match_of(fingerprint)) return accepted_as(match, key);
  for (const OfferId id : player.offers_made) {
    Offer& offer = offers_.at(id);
    if (offer.fingerprint != fingerprint) continue;
    return offer.deal ? offer_view(offer, true, context_.edge.now()) : offer.waiting.emplace_back();
  }
  return std::nullopt;
}

Handled require_room(const Referee& referee, const Player& player, const Player& requester) {
  if (referee.has_room(player)) return {};
  return refuse(v1::ERROR_CODE_LIMIT, "{} already in {}, the most that this server allows",
                &player == &requester ? "you are" : player.name() + " is",
                counted(player.matches.size(), "live match", "live matches"));
}

Refusable<Offer> Lobby::draft(const Request& request, const std::string& key, const v1::TimeControl* time_control) {
  Player& player = *request.session.player;
  if (const auto usable = check_key(key); !usable) return refuse(usable.error());
  if (!player.house && player.offers_made.size() >= context_.limits().challenges_per_player) {
    return refuse(v1::ERROR_CODE_LIMIT, "you already have {}, the most that this server allows",
                  counted(player.offers_made.size(), "open offer"));
  }
  if (const auto room = require_room(referee_, player, player); !room) return refuse(room.error());
  const auto control = time_control != nullptr ? from_proto(*time_control) : context_.options.time_control;
  if (!control) return refuse(v1::ERROR_CODE_INVALID, control.error());
  return Offer{.from = &player,
               .key = key,
               .ip = ip_of(request.session.peer),
               .seat = context_.random.pick(both_seats),
               .time_control = *control};
}

Refusable<Player*> Lobby::find_opponent(const Player& challenger, const std::string& name) const {
  Player* opponent = context_.players.find(name);
  if (opponent == &challenger)
    return refuse(v1::ERROR_CODE_INVALID, "you cannot challenge yourself; name someone else");
  if (opponent != nullptr && opponent->playing != nullptr) return opponent;
  if (opponent != nullptr && is_hosted_name(opponent->name())) {
    return admit_hosted_(challenger, *opponent).map([&] { return opponent; });
  }
  std::string bots;
  for (const Player* bot : context_.players.online(true)) bots += (bots.empty() ? ", or choose " : ", ") + bot->key;
  if (opponent == nullptr) {
    return refuse(v1::ERROR_CODE_NOT_FOUND, "nobody on this server is called {}; check the name{}", quote(name), bots);
  }
  return refuse(v1::ERROR_CODE_OFFLINE, "{} is not online; wait until they connect{}", opponent->name(), bots);
}

Later<Body> Lobby::submit(Offer offer, size_t own_bytes,
                          const std::function<Later<Dealt>(const std::stop_token&)>& fetch) {
  if (auto free = require_unpaused(*offer.from, context_.edge.now()); !free && offer.rated) return refuse(free.error());
  if (auto fits = budgets_.check_new(offer, own_bytes); !fits) return refuse(fits.error());
  const std::stop_token stop = offer.dealing.get_token();
  Later<Body> reply = offer.waiting.emplace_back();
  const OfferId id = add(std::move(offer)).id;
  fetch(stop).then([this, id](Refusable<Dealt> made) { dealt(id, std::move(made)); });
  return reply;
}

Later<Body> Lobby::challenge(const Request& request, const v1::Challenge& challenge) {
  if (challenge.deal().source_case() == v1::DealSource::kMatchId) return challenge_on_old_deal(request, challenge);
  return offer_challenge(request, challenge, nullptr);
}

Later<Body> Lobby::challenge_on_old_deal(Request request, v1::Challenge challenge) {
  const Match match = co_await referee_.find(request, challenge.deal().match_id());
  if (match.live()) co_return refuse(v1::ERROR_CODE_FORBIDDEN, "match {} has not ended yet", match.record().id);
  if (auto open = referee_.require_unsealed(match.record()); !open) co_return refuse(open.error());
  co_return co_await offer_challenge(request, challenge, &match.record());
}

Later<Body> Lobby::offer_challenge(const Request& request, const v1::Challenge& challenge, const MatchRecord* played) {
  // An invitation's code comes from its key.
  const std::string key = challenge.key().empty() && challenge.invitation() ? make_token(8) : challenge.key();
  const std::uint64_t fingerprint = request.session.player->fingerprint(key);
  if (auto reply = answer_resent(request, fingerprint, key)) return *reply;
  auto offer = draft(request, key, challenge.has_time_control() ? &challenge.time_control() : nullptr);
  if (!offer) return refuse(offer.error());
  offer->fingerprint = fingerprint;
  offer->kind = challenge.invitation() ? Offer::Kind::invitation : Offer::Kind::challenge;
  offer->rated = challenge.rated();
  offer->opening = challenge.opening();
  offer->asked_seat = from_proto(challenge.seat());
  offer->seat = offer->asked_seat.value_or(offer->seat);

  if (!v1::Seat_IsValid(challenge.seat())) return refuse(v1::ERROR_CODE_INVALID, "a seat is the first or the second");
  if (offer->opening.size() > max_letter_bytes * Pile::max_size)
    return refuse(v1::ERROR_CODE_INVALID, "the opening is longer than any pile");
  if (challenge.invitation() != challenge.opponent().empty()) {
    return refuse(v1::ERROR_CODE_INVALID, "a challenge either names an opponent or is an invitation");
  }
  if (!challenge.invitation()) {
    const auto opponent = find_opponent(*offer->from, challenge.opponent());
    if (!opponent) return refuse(opponent.error());
    offer->to = *opponent;
    if (is_hosted_name(offer->to->name())) {
      if (auto usable = fit_to_hosted(*offer, challenge.has_time_control()); !usable) return refuse(usable.error());
    }
  }
  if (played != nullptr) {
    offer->earlier_spec = played->origin.spec;
    if (const auto first = played->origin.chosen_first) offer->earlier_first = played->players[*first].id;
    const bool same_two = offer->to != nullptr && std::set{played->players.first.id, played->players.second.id} ==
                                                      std::set{offer->from->account.id, offer->to->account.id};
    if (same_two && offer->opening.empty()) offer->rematch_of = played->id;
  } else if (!challenge.deal().has_own()) {
    auto order = dealing_.check(challenge.deal().spec());
    if (!order) return refuse(order.error());
    order->spec.favoured = offer->seat;
    if (offer->to != nullptr && is_practice(*offer->from, *offer->to, offer->rated)) {
      order->spec = prefer_winnable(order->spec);
    }
    offer->order = std::move(*order);
  }
  if (offer->rated && (!offer->order || !offer->order->impartial() || offer->asked_seat || !offer->opening.empty())) {
    return refuse(
        v1::ERROR_CODE_INVALID,
        "a rated match leaves the seats and the deal to the server: no seat, seed, own deal, winnable deal or opening");
  }

  const std::optional<DealOrder> order = offer->order;
  // A deal with too many words is refused below, without the cost of measuring it.
  const v1::Deal& own = challenge.deal().own();
  const bool too_many_words = std::cmp_greater(own.words_size(), context_.limits().own_deal_words);
  return submit(std::move(*offer), too_many_words ? 0 : own.ByteSizeLong(),
                [&](const std::stop_token& stop) -> Later<Dealt> {
                  if (order) return dealing_.deal(request.session, *order, stop);
                  if (played == nullptr) return dealing_.adopt(request.session, own, stop);
                  return Dealt{played->deal};
                });
}

Later<Body> Lobby::seek(const Request& request, const v1::Seek& seek) {
  const std::uint64_t fingerprint = request.session.player->fingerprint(seek.key());
  if (auto reply = answer_resent(request, fingerprint, seek.key())) return *reply;
  auto offer = draft(request, seek.key(), seek.has_time_control() ? &seek.time_control() : nullptr);
  if (!offer) return refuse(offer.error());
  auto order = dealing_.check(seek.deal());
  if (!order) return refuse(order.error());
  if (!order->impartial()) {
    return refuse(v1::ERROR_CODE_INVALID,
                  "a seek is rated, so it takes no seed and no winnable deal; challenge a name instead");
  }
  // A host's list may allow no fair deal, and the dealer may choose another game only while the kind is open.
  if (order->dictionary.empty() || !leaves_all_open(order->spec)) order->spec.kind = effective_kind(order->spec);
  offer->fingerprint = fingerprint;
  offer->kind = Offer::Kind::seek;
  offer->rated = true;
  offer->order = *order;
  return submit(std::move(*offer), 0,
                [&](const std::stop_token& stop) { return dealing_.deal(request.session, *order, stop); });
}

Offer* Lobby::find_invitation(const InvitationCode& code) {
  const Player* maker = context_.players.find(code.player);
  if (maker == nullptr) return nullptr;
  for (const OfferId id : maker->offers_made) {
    Offer& offer = offers_.at(id);
    if (offer.kind == Offer::Kind::invitation && offer.fingerprint == code.fingerprint && offer.deal) return &offer;
  }
  return nullptr;
}

Refusable<v1::OfferClosed> Lobby::accept(const Request& request, const v1::Accept& accept) {
  Player& player = *request.session.player;
  const Offer* offer = nullptr;
  if (const auto code = InvitationCode::parse(accept.code())) {
    offer = find_invitation(*code);
    // Whoever took it may ask again.
    const Player* maker = context_.players.find(code->player);
    const MatchId match = maker != nullptr ? maker->match_of(code->fingerprint) : 0;
    if (std::ranges::count(player.matches, match, &KeyedMatch::match) > 0) return accepted_as(match, "");
    if (match != 0) return refuse(v1::ERROR_CODE_NOT_FOUND, "that invitation has been used; ask for a new one");
  } else if (const auto found = offers_.find(accept.offer_id()); found != offers_.end() && found->second.deal) {
    if (found->second.to == &player || found->second.kind == Offer::Kind::seek) offer = &found->second;
  }
  if (offer == nullptr) return no_such_offer();
  if (offer->from == &player)
    return refuse(v1::ERROR_CODE_INVALID, "that offer is your own; wait for someone to take it");
  if (auto free = require_unpaused(player, context_.edge.now()); !free && offer->rated) return refuse(free.error());
  if (auto allowed = daily_.require_unspoiled(&player, *offer->deal); !allowed && !player.account.bot) {
    return refuse(allowed.error());
  }
  if (const Player& maker = *offer->from;
      accept.only_if_online() && offer->kind == Offer::Kind::invitation && is_away(maker)) {
    v1::GuestWaiting waiting;
    waiting.set_offer_id(offer->id);
    *waiting.mutable_guest() = player_view(player.account);
    if (maker.playing != nullptr) context_.outbox.send(maker.playing->connection, waiting);
    return refuse(v1::ERROR_CODE_OFFLINE, "{} is away; the invitation stays open", maker.name());
  }
  for (const Player* seated : {&player, offer->from}) {
    if (auto room = require_room(referee_, *seated, player); !room) return refuse(room.error());
  }
  return start(offer->id, player);
}

Handled Lobby::decline(const Request& request, const v1::Decline& decline) {
  const Player& player = *request.session.player;
  if (std::ranges::count(player.offers_received, decline.offer_id()) == 0) return no_such_offer();
  const std::string words = decline.message().empty() ? "" : ": " + clip(decline.message(), max_decline_length);
  close(decline.offer_id(), v1::OFFER_FATE_DECLINED, player.name() + " declined" + words);
  return {};
}

Handled Lobby::cancel(const Request& request, const v1::Cancel& cancel) {
  const OfferId id = cancel.offer_id();
  const Player& player = *request.session.player;
  if (std::ranges::count(player.offers_made, id) == 0) return no_such_offer();
  close(id, v1::OFFER_FATE_CANCELLED, player.name() + " withdrew the offer");
  return {};
}

Handled Lobby::set_attention(const Request& request, const v1::SetAttention& attention) {
  request.session.away = attention.away();
  return {};
}

Refusable<Body> Lobby::show_invitation(const Request& request, const v1::GetInvitation& query) {
  const InvitationCode parsed = InvitationCode::parse(query.code()).value_or(InvitationCode());
  const Player* maker = context_.players.find(parsed.player);
  if (const Offer* offer = find_invitation(parsed)) {
    return offer_view(*offer, request.viewer() == parsed.player, context_.edge.now());
  }
  if (const MatchId match = maker != nullptr ? maker->match_of(parsed.fingerprint) : 0) return accepted_as(match, "");
  return refuse(v1::ERROR_CODE_NOT_FOUND, "that invitation is no longer open; ask for a new one");
}

Refusable<v1::Lobby> Lobby::show(const Request& request, const v1::GetLobby& query) {
  v1::Lobby lobby;
  const Players::ByName& online = context_.players.online(false);
  for (auto next = Players::after(online, query.after_name());
       next != online.end() && lobby.players_size() < players_in_a_page; ++next) {
    *lobby.add_players() = player_view((*next)->account);
    lobby.add_player_matches((*next)->matches.empty() ? 0 : (*next)->matches.back().match);
  }
  lobby.set_player_count(static_cast<std::uint32_t>(online.size()));
  for (const Player* bot : context_.players.online(true)) *lobby.add_house_bots() = player_view(bot->account);
  const Referee::LiveMatches& matches = referee_.matches();
  const auto list_newest = [&lobby](const auto& items, auto match_of) {
    for (auto next = items.rbegin(); next != items.rend() && lobby.matches_size() < items_in_a_lobby_list; ++next) {
      if (const Match& match = match_of(*next); match.live()) *lobby.add_matches() = summary_view(match);
    }
  };
  if (query.player().empty()) {
    list_newest(matches, [](const auto& entry) -> const Match& { return entry.second.match; });
  } else if (const auto player = context_.players.require(query.player())) {
    list_newest((*player)->matches,
                [&](const KeyedMatch& keyed) -> const Match& { return matches.at(keyed.match).match; });
  } else {
    return refuse(player.error());
  }
  lobby.set_match_count(static_cast<std::uint32_t>(referee_.live_count()));
  for (auto next = seeks_.begin(); next != seeks_.end() && lobby.seeks_size() < items_in_a_lobby_list; ++next) {
    const Offer& offer = offers_.at(next->second);
    *lobby.add_seeks() = offer_view(offer, offer.from->account.id == request.viewer(), context_.edge.now());
  }
  return lobby;
}

}  // namespace letterpile::server
