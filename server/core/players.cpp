#include "server/core/players.hpp"

#include <algorithm>

#include "base/secret.hpp"
#include "base/text.hpp"
#include "proto/name.hpp"
#include "server/model/limits.hpp"
#include "server/ratings/house_ratings.hpp"

namespace letterpile::server {
namespace {

/// The key of a name from a request, without spending time on text that is too long to be one.
std::string key_of(std::string_view name) { return name.size() > max_name_bytes ? "" : name_key(name); }

}  // namespace

std::stop_token Request::until_abandoned() const {
  if (lasting) return {};
  if (!session.departure.stop_possible()) session.departure = {};
  return session.departure.get_token();
}

bool Player::erased() const { return is_anonymous_name(name()); }

std::uint64_t Player::fingerprint(const std::string& offer_key) const {
  if (offer_key.empty()) return 0;
  return std::stoull(sha256(to_hex(account.token_hash) + offer_key).substr(0, 12), nullptr, 16);
}

MatchId Player::match_of(std::uint64_t fingerprint) const {
  if (fingerprint == 0) return 0;
  for (const auto* list : {&matches, &recent}) {
    for (const KeyedMatch& keyed : *list) {
      if (keyed.key == fingerprint) return keyed.match;
    }
  }
  return 0;
}

void Player::leave_match(MatchId id) {
  const auto found = std::ranges::find(matches, id, &KeyedMatch::match);
  remember(*found);
  matches.erase(found);
}

void Player::remember(KeyedMatch ended) {
  if (ended.key == 0) return;
  if (recent.size() == keys_remembered) recent.erase(recent.begin());
  recent.push_back(ended);
}

bool Players::ByRank::operator()(const Player* left, const Player* right) const {
  const auto rank = [this](const Player& player) {
    const Career& career = player.account.career(kind);
    return std::tuple(career.provisional(), -career.rating.value, !player.house, player.account.id);
  };
  return rank(*left) < rank(*right);
}

Players::Players(Outbox& outbox, std::vector<Account> accounts, PlayerId last_id) : outbox_(outbox), last_id_(last_id) {
  for (Account& account : accounts) add(std::move(account));
}

Players::ByName::const_iterator Players::after(const ByName& list, std::string_view name) {
  return list.upper_bound(key_of(name));
}

Player* Players::find(std::string_view name) const {
  const std::string key = key_of(name);
  if (const auto found = by_name_.find(key); found != by_name_.end()) return *found;
  const auto old = by_old_key_.find(key);
  return old == by_old_key_.end() ? nullptr : old->second;
}

Player* Players::find(PlayerId id) {
  const auto found = players_.find(id);
  return found == players_.end() ? nullptr : &found->second;
}

Refusable<Player*> Players::require(std::string_view name) const {
  if (Player* player = find(name)) return player;
  return refuse(v1::ERROR_CODE_NOT_FOUND, "nobody on this server is called {}; check the spelling", quote(name));
}

Player& Players::claim(Account account) {
  account.id = ++last_id_;
  Player& player = add(std::move(account));
  outbox_.changes().accounts.push_back(player.account);
  for (const auto& listener : claim_listeners_) listener(player);
  return player;
}

void Players::update(Player& player, Account account) {
  const bool relisted = account.name != player.name() || account.old_names != player.account.old_names ||
                        account.enrolment != player.account.enrolment;
  set_ranked(player, false);
  if (relisted) set_listed(player, false);
  const Account before = std::exchange(player.account, std::move(account));
  if (relisted) set_listed(player, true);
  set_ranked(player, true);
  outbox_.changes().accounts.push_back(player.account);
  if (before.name == player.name()) return;
  for (const auto& listener : rename_listeners_) listener(player, before.name);
}

void Players::anonymise(Player& player) {
  const PlayerId id = player.account.id;
  update(player, {.id = id,
                  .name = fmt::format("{}{}", anonymous_prefix, id),
                  .bot = player.account.bot,
                  .banned = true,
                  .enrolment = player.account.enrolment ? std::make_shared<const Enrolment>() : nullptr});
}

void Players::remove(const std::vector<Player*>& removed) {
  for (const auto& listener : removal_listeners_) {
    for (Player* player : removed) listener(*player);
  }
}

void Players::open(ConnectionId connection, std::string peer) {
  sessions_[connection] = std::make_shared<Session>(Session{.connection = connection, .peer = std::move(peer)});
}

const std::shared_ptr<Session>& Players::session(ConnectionId connection) const {
  static const std::shared_ptr<Session> none;
  const auto found = sessions_.find(connection);
  return found == sessions_.end() ? none : found->second;
}

void Players::forget(ConnectionId connection) {
  const auto node = sessions_.extract(connection);
  node.mapped()->dismissed = true;
  node.mapped()->departure.request_stop();
}

void Players::set_playing(Player& player, Session* session) {
  player.playing = session;
  ByName& list = player.house ? house_online_ : online_;
  if (session != nullptr) {
    list.insert(&player);
  } else {
    list.erase(&player);
  }
}

Player& Players::add(Account account) {
  Player& player = players_[account.id];
  player.account = std::move(account);
  set_listed(player, true);
  player.house = player.key.starts_with(house_prefix);
  for (const RatingKind kind : rating_kinds) {
    Career& career = player.account.career(kind);
    if (const auto fixed = house_rating(player.key, kind)) career.rating = career.proven = *fixed;
  }
  set_ranked(player, true);
  return player;
}

void Players::set_listed(Player& player, bool listed) {
  if (!listed) {
    for (ByName* list : {&by_name_, &online_, &enrolled_}) list->erase(&player);
    for (const std::string& name : player.account.old_names) by_old_key_.erase(name_key(name));
    return;
  }
  player.key = name_key(player.name());
  if (player.account.enrolment) has_enrolment_ = true;
  if (player.erased()) return;
  by_name_.insert(&player);
  if (player.playing != nullptr) set_playing(player, player.playing);
  if (player.account.enrolment) enrolled_.insert(&player);
  for (const std::string& name : player.account.old_names) by_old_key_[name_key(name)] = &player;
}

void Players::set_ranked(const Player& player, bool ranked) {
  const Account& account = player.account;
  for (Ranking& ranking : account.bot ? bots_ : people_) {
    if (!ranked) {
      ranking.erase(&player);
    } else if (account.career(ranking.key_comp().kind).has_played() && !account.banned) {
      ranking.insert(&player);
    }
  }
}

}  // namespace letterpile::server
