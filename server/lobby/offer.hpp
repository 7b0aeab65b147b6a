// An offer of a match: a challenge, an invitation or a seek.
#pragma once

#include "server/lobby/dealing.hpp"

namespace letterpile::server {

struct Offer {
  enum class Kind { challenge, invitation, seek };

  OfferId id = 0;
  Kind kind = Kind::challenge;
  Player* from = nullptr;
  Player* to = nullptr;  ///< Of a challenge.
  std::string key;
  std::string ip;                 ///< Of its maker, whose share of the server's budgets it uses.
  std::uint64_t fingerprint = 0;  ///< Of the key.

  std::optional<Seat> asked_seat;
  Seat seat = Seat::first;  ///< Its maker's: as asked, or drawn and kept secret.
  TimeControl time_control;
  bool rated = false;  ///< As asked, until the deal shows whether the match can count.
  WhyUnrated why_unrated = WhyUnrated::none;
  RatingKind rating_kind = RatingKind::fair;
  std::optional<DealOrder> order;  ///< If the server deals.
  std::string opening;
  /// For the deal of an earlier match: its spec, and the player whom its offer chose to move first, if it chose.
  std::shared_ptr<const v1::DealSpec> earlier_spec;
  PlayerId earlier_first = 0;
  MatchId rematch_of = 0;  ///< That match, if the same two play its whole deal again.

  /// Null while it is being made. Until then nobody else knows of the offer, and its requests wait for their replies.
  SharedDeal deal;
  bool winnable = false;  ///< As in Dealt.
  std::vector<Later<Body>> waiting;
  std::stop_source dealing;  ///< Drops the job that makes the deal.
  Time opened{0};
  std::optional<Time> expires;
};

/// What an invitation's code says: whose it is, and the fingerprint of its key. So it still leads to the match once
/// the offer is gone, also after a restart.
struct InvitationCode {
  PlayerId player = 0;
  std::uint64_t fingerprint = 0;

  static std::optional<InvitationCode> parse(std::string_view text);
  std::string text() const;
};

/// An invitation that has its deal, as it is saved.
InvitationRecord record_of(const Offer& invitation, Date expires_at);
/// The reverse. Its rating is still to be settled, and its time to be set.
Offer invitation_from(const InvitationRecord& record, Player& maker);

/// Whether the maker of an invitation is offline, or away from their connection.
inline bool is_away(const Player& maker) { return maker.playing == nullptr || maker.playing->away; }

/// Of the match that `taker` makes of the offer.
Origin origin_of(const Offer& offer, const Player& taker);

/// Only its maker is shown the key and the code.
v1::Offer offer_view(const Offer& offer, bool for_maker, Time now);

}  // namespace letterpile::server
