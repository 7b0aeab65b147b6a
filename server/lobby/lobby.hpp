// The open offers, and how they become matches. Only invitations are saved: clients send their other offers again
// after a restart.
#pragma once

#include <set>
#include <unordered_map>

#include "server/lobby/budgets.hpp"
#include "server/lobby/daily.hpp"
#include "server/matches/referee.hpp"

namespace letterpile::server {

/// Refuses `requester` a match for which `player` has no room.
Handled require_room(const Referee& referee, const Player& player, const Player& requester);

class Lobby {
 public:
  Lobby(Context& context, Dealing& dealing, Referee& referee, const Daily& daily,
        const std::vector<InvitationRecord>& saved);

  // These need a playing connection.
  Later<Body> challenge(const Request& request, const v1::Challenge& challenge);
  Later<Body> seek(const Request& request, const v1::Seek& seek);
  Refusable<v1::OfferClosed> accept(const Request& request, const v1::Accept& accept);
  Handled decline(const Request& request, const v1::Decline& decline);
  Handled cancel(const Request& request, const v1::Cancel& cancel);
  Handled set_attention(const Request& request, const v1::SetAttention& attention);

  Refusable<v1::Lobby> show(const Request& request, const v1::GetLobby& query);
  Refusable<Body> show_invitation(const Request& request, const v1::GetInvitation& query);

  void list_invitations(const Player& player, v1::Welcome& welcome) const;
  /// Sends the player's new playing connection the challenges that wait for it.
  void player_came(Player& player);
  /// Withdraws the player's challenges and seeks, for a new connection would not know of them.
  void player_displaced(Player& player);
  /// The same, and the challenges to the player, but those to a person wait a moment for them to come back.
  void player_left(Player& player);
  /// All that the player has made, invitations too.
  void withdraw_offers(Player& player);
  /// Closes the offers that ran out by `due`, and pairs the seeks that have waited.
  void expire(Time due);

  /// `test` says whether a hosted program takes a challenge now. If so, the match begins at once.
  void admit_hosted_when(std::function<Handled(const Player& challenger, const Player& hosted)> test) {
    admit_hosted_ = std::move(test);
  }

  size_t offer_count() const { return offers_.size(); }

 private:
  // Making an offer: lobby_requests.cpp.
  /// `played` is the finished match whose deal the challenge names, if it names one.
  Later<Body> offer_challenge(const Request& request, const v1::Challenge& challenge, const MatchRecord* played);
  Later<Body> challenge_on_old_deal(Request request, v1::Challenge challenge);
  /// The reply, if the key has been seen.
  std::optional<Later<Body>> answer_resent(const Request& request, std::uint64_t fingerprint, const std::string& key);
  Refusable<Offer> draft(const Request& request, const std::string& key, const v1::TimeControl* time_control);
  Refusable<Player*> find_opponent(const Player& challenger, const std::string& name) const;
  /// Keeps the offer while `fetch` finds its deal. `own_bytes` is the size of a deal that it brings.
  Later<Body> submit(Offer offer, size_t own_bytes, const std::function<Later<Dealt>(const std::stop_token&)>& fetch);
  Offer* find_invitation(const InvitationCode& code);

  // The life of an offer: lobby.cpp.
  /// Gives it an id, unless it has one.
  Offer& add(Offer offer);
  Offer remove(OfferId id);
  void set_expiry(Offer& offer, Time expires);
  void follow_rename(const Player& player, const std::string& old_name);
  void dealt(OfferId id, Refusable<Dealt> made);
  /// Settles whether an offer that has just got its deal counts, and for which rating.
  void settle_rating(Offer& offer) const;
  /// The contest-rated matches that a player is in, or is challenged to.
  size_t contests_of(const Player& player) const;
  /// Begins the offer's match against `taker`, whose own seek is `taker_offer` if they have one.
  v1::OfferClosed start(OfferId id, Player& taker, std::optional<OfferId> taker_offer = {});
  void close(OfferId id, v1::OfferFate fate, const std::string& message);
  /// Withdraws the player's rated offers if their rated play is paused.
  void enforce_pause(Player& player);
  void tell_closed(const Offer& offer, v1::OfferClosed closed);
  /// Pairs a seek with the open one nearest in rating, if one is near enough. Says whether it did.
  bool pair_seek(OfferId id);

  Context& context_;
  Dealing& dealing_;
  Referee& referee_;
  const Daily& daily_;
  Budgets budgets_{context_};
  std::unordered_map<OfferId, Offer> offers_;
  std::set<std::pair<Time, OfferId>> expiries_;
  /// The open seeks, by the time when they were opened.
  std::set<std::pair<Time, OfferId>> seeks_;
  std::function<Handled(const Player&, const Player&)> admit_hosted_;
  OfferId last_offer_;
  Time paired_at_{0};
  std::pair<Time, OfferId> last_paired_;
};

}  // namespace letterpile::server
