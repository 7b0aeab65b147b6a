#include "server/lobby/offer.hpp"

#include <charconv>

#include "proto/convert.hpp"
#include "server/matches/rated_match.hpp"
#include "server/matches/views.hpp"

namespace letterpile::server {
namespace {

constexpr size_t fingerprint_digits = 12;

template <typename Number>
bool read_hex(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, 16);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

std::optional<InvitationCode> InvitationCode::parse(std::string_view text) {
  InvitationCode code;
  if (text.size() > fingerprint_digits && read_hex(text.substr(0, fingerprint_digits), code.fingerprint) &&
      read_hex(text.substr(fingerprint_digits), code.player)) {
    return code;
  }
  return std::nullopt;
}

std::string InvitationCode::text() const { return fmt::format("{:0{}x}{:x}", fingerprint, fingerprint_digits, player); }

InvitationRecord record_of(const Offer& invitation, Date expires_at) {
  v1::Challenge terms;
  terms.set_key(invitation.key);
  terms.set_seat(to_proto(invitation.asked_seat));
  *terms.mutable_time_control() = to_proto(invitation.time_control);
  terms.set_rated(invitation.rated || invitation.why_unrated != WhyUnrated::none);
  terms.set_opening(invitation.opening);
  if (const auto& order = invitation.order)
    *terms.mutable_deal()->mutable_spec() = to_proto(order->spec, order->dictionary);
  return {.id = invitation.id,
          .player = invitation.from->account.id,
          .fingerprint = invitation.fingerprint,
          .expires_at = expires_at,
          .terms = std::move(terms),
          .seat = invitation.seat,
          .winnable = invitation.winnable,
          .earlier_spec = invitation.earlier_spec,
          .earlier_first = invitation.earlier_first,
          .deal = invitation.deal};
}

Offer invitation_from(const InvitationRecord& record, Player& maker) {
  const v1::Challenge& terms = record.terms;
  Offer offer{.id = record.id,
              .kind = Offer::Kind::invitation,
              .from = &maker,
              .key = terms.key(),
              .fingerprint = record.fingerprint,
              .asked_seat = from_proto(terms.seat()),
              .seat = record.seat,
              .time_control = from_proto(terms.time_control()).value(),
              .rated = terms.rated(),
              .opening = terms.opening(),
              .earlier_spec = record.earlier_spec,
              .earlier_first = record.earlier_first,
              .deal = record.deal,
              .winnable = record.winnable};
  if (terms.deal().has_spec()) {
    offer.order = {from_proto(terms.deal().spec()).value(), terms.deal().spec().dictionary()};
    offer.order->spec.favoured = offer.seat;
  }
  return offer;
}

Origin origin_of(const Offer& offer, const Player& taker) {
  Origin origin{.purpose = offer.kind == Offer::Kind::seek         ? v1::MATCH_PURPOSE_SEEK
                           : offer.kind == Offer::Kind::invitation ? v1::MATCH_PURPOSE_INVITATION
                                                                   : v1::MATCH_PURPOSE_CHALLENGE,
                .spec = offer.order ? offer.order->recorded(offer.winnable) : offer.earlier_spec};
  if (offer.order && offer.asked_seat) origin.chosen_first = Seat::first;
  if (offer.earlier_first == offer.from->account.id) origin.chosen_first = offer.seat;
  if (offer.earlier_first == taker.account.id) origin.chosen_first = other(offer.seat);
  return origin;
}

v1::Offer offer_view(const Offer& offer, bool for_maker, Time now) {
  v1::Offer view;
  view.set_offer_id(offer.id);
  *view.mutable_from() = player_view(participant_of(offer.from->account, offer.rating_kind));
  if (offer.to != nullptr) view.set_opponent(offer.to->name());
  view.set_seat(to_proto(offer.asked_seat));
  *view.mutable_time_control() = to_proto(offer.time_control);
  view.set_rated(offer.rated);
  if (offer.why_unrated != WhyUnrated::none) view.set_rating_note(explain_unrated(offer.why_unrated));
  if (offer.order) *view.mutable_spec() = to_proto(offer.order->spec, offer.order->dictionary);
  if (offer.rematch_of != 0) view.set_rematch_of(offer.rematch_of);
  if (offer.earlier_spec && offer.earlier_spec->has_favoured()) view.set_favoured(offer.earlier_spec->favoured());
  if (offer.kind == Offer::Kind::invitation && is_away(*offer.from)) view.set_maker_away(true);
  view.set_letters(static_cast<std::uint32_t>(offer.deal->pile().size()));
  view.set_words(static_cast<std::uint32_t>(offer.deal->word_count()));
  if (offer.expires) view.set_expires_in_ms(to_ms(std::max(*offer.expires - now, Millis(1))));
  if (for_maker) view.set_your_key(offer.key);
  if (for_maker && offer.kind == Offer::Kind::invitation) {
    view.set_code(InvitationCode{offer.from->account.id, offer.fingerprint}.text());
  }
  return view;
}

}  // namespace letterpile::server
