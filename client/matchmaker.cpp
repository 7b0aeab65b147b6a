#include "client/matchmaker.hpp"

#include "game/text.hpp"
#include "proto/convert.hpp"
#include "proto/name.hpp"

namespace letterpile::client {

std::string describe_terms(const v1::Offer& offer) {
  return fmt::format("{} letters, {} words, clock {}, {}", offer.letters(), offer.words(),
                     from_proto(offer.time_control()).value_or(TimeControl()).text(),
                     offer.rated() ? "rated" : "unrated");
}

void Matchmaker::connected(const v1::Welcome& welcome) {
  if (std::exchange(greeted_, true)) return;
  if (plan_.code.empty()) unseen_.assign(welcome.match_ids().begin(), welcome.match_ids().end());
  if (unseen_.empty()) start();
}

void Matchmaker::match_changed(const MatchView& match) {
  if (settled_ || !match.seat) return;
  const bool from_before = std::erase(unseen_, match.id) > 0;
  const bool fits = !match.outcome && (!plan_.pile || plan_.pile == match.deal->pile()) &&
                    (plan_.opponent.empty() || name_key(plan_.opponent) == name_key(match.name(other(*match.seat))));
  if (from_before && fits) {
    callbacks_.notice(fmt::format("Match {} is still going on, and you are back in it.", match.id));
    settle(match.id);
  } else if (from_before && unseen_.empty()) {
    start();
  } else if (!from_before && fits && waits()) {
    settle(match.id);  // A tournament's, or one whose acceptance lost its reply.
  }
}

void Matchmaker::start() {
  const auto ended = [this](const OfferEnd& end) { end.match != 0 ? settle(end.match) : callbacks_.failed(end.why); };
  if (plan_.offer) {
    const auto opened = [this](const v1::Offer& offer) {
      if (!offer.code().empty()) {
        callbacks_.notice(fmt::format("Your friend joins with: letterpile play --server {} --accept {}", server_,
                                      printable(offer.code())));
      } else if (!is_house_name(offer.opponent())) {
        const std::string whom = offer.opponent().empty() ? "an opponent" : printable(offer.opponent());
        callbacks_.notice(fmt::format("Waiting for {} ({}).", whom, describe_terms(offer)));
      }
    };
    client_.offer(*plan_.offer, {opened, ended});
  } else if (!plan_.code.empty()) {
    v1::Accept accept;
    accept.set_code(plan_.code);
    client_.accept(accept, ended);
  } else {
    callbacks_.notice(
        fmt::format("Waiting for a challenge to {}.", printable(client_.session().welcome().you().name())));
  }
}

void Matchmaker::challenged(const v1::Offer& offer) {
  const bool wanted = plan_.opponent.empty() || name_key(plan_.opponent) == name_key(offer.from().name());
  if (settled_ || accepting_ || !waits() || !wanted) {
    client_.decline(offer.offer_id(), settled_ || accepting_ ? "in a match just now" : "waiting for someone else");
    return;
  }
  challenges_.push_back(offer);
  if (challenges_.size() == 1) ask_next();
}

void Matchmaker::challenge_closed(std::uint32_t offer_id) {
  const bool was_asked = asking() && challenges_.front().offer_id() == offer_id;
  std::erase_if(challenges_, [&](const v1::Offer& offer) { return offer.offer_id() == offer_id; });
  if (!was_asked) return;
  callbacks_.notice("That challenge is no longer open.");
  ask_next();
}

void Matchmaker::ask_next() {
  if (!asking()) return;
  const v1::Offer& offer = challenges_.front();
  callbacks_.ask(fmt::format("{} challenges you ({}).", printable(offer.from().name()), describe_terms(offer)));
}

void Matchmaker::answer(bool take) {
  v1::Accept accept;
  accept.set_offer_id(challenges_.front().offer_id());
  challenges_.pop_front();
  if (!take) {
    client_.decline(accept.offer_id(), "");
    ask_next();
    return;
  }
  accepting_ = true;
  for (const v1::Offer& offer : std::exchange(challenges_, {}))
    client_.decline(offer.offer_id(), "in a match just now");
  client_.accept(accept, [this](const OfferEnd& end) {
    accepting_ = false;
    if (end.match != 0) {
      settle(end.match);
    } else if (!settled_) {
      callbacks_.notice(end.why.message + "; still waiting.");
    }
  });
}

void Matchmaker::settle(MatchId id) {
  if (!std::exchange(settled_, true)) callbacks_.found(id);
}

}  // namespace letterpile::client
