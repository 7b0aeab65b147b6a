#include "client/matchmaker.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "client/shell.hpp"
#include "proto/convert.hpp"
#include "proto/name.hpp"

namespace letterpile::client {
namespace {

/// Between tries at an invitation whose maker is away.
constexpr Millis away_pause{500};

/// Whether running the same command before could have begun this match.
bool could_come_from(const MatchPlan& plan, const MatchView& match) {
  const std::string& opponent = match.name(other(*match.seat));
  const v1::ClientMessage& offer = plan.offer ? *plan.offer : v1::ClientMessage::default_instance();
  const bool wants_a_guest = plan.waits() || offer.has_seek() || offer.challenge().invitation();
  if (wants_a_guest && is_house_name(opponent)) return false;
  if ((offer.has_seek() || offer.challenge().rated()) && !match.rated && match.rating_note.empty()) return false;
  return (!plan.pile || plan.pile == match.deal->pile()) &&
         (plan.opponent.empty() || name_key(plan.opponent) == name_key(opponent));
}

/// What sets the deal apart from the usual one, each item after a comma.
std::string describe_source(const v1::Offer& offer) {
  if (!offer.has_spec()) return ", the challenger's own deal";
  const DealSpec spec = from_proto(offer.spec()).value_or(DealSpec());
  std::string text;
  if (spec.kind && spec.kind != DealKind::fair) text += fmt::format(", {} deal", to_string(*spec.kind));
  if (!offer.spec().dictionary().empty()) text += ", list " + printable(offer.spec().dictionary());
  if (spec.seed) text += ", the challenger's seed";
  return text;
}

}  // namespace

std::string server_flags(const Login& login) {
  return fmt::format("--server {}{}{}", for_shell(login.endpoint.address.text()),
                     login.hello.join_code().empty() ? "" : " --join-code CODE",
                     login.endpoint.tls_authority.empty() ? "" : " --tls-ca FILE");
}

std::string describe_terms(const v1::Offer& offer) {
  return fmt::format("{} letters, {}{}, clock {}, {}", offer.letters(), counted(offer.words(), "word"),
                     describe_source(offer), from_proto(offer.time_control()).value_or(TimeControl()).text(),
                     offer.rated() ? "rated" : "unrated");
}

std::string describe_challenge(const v1::Offer& offer) {
  return fmt::format("{} challenges you ({}).", printable(offer.from().name()), describe_terms(offer));
}

bool ChallengeQueue::receive(const v1::Offer& offer, std::string reason) {
  const bool wanted = only_from_.empty() || name_key(only_from_) == name_key(offer.from().name());
  if (reason.empty() && !wanted) reason = busy::awaiting_other;
  reason.empty() ? offers_.push_back(offer) : client_.decline(offer.offer_id(), reason);
  return reason.empty();
}

bool ChallengeQueue::remove(std::uint32_t offer_id) {
  return std::erase_if(offers_, [&](const v1::Offer& offer) { return offer.offer_id() == offer_id; }) > 0;
}

void ChallengeQueue::accept(std::uint32_t offer_id, std::function<void(const OfferEnd&)> ended) {
  remove(offer_id);
  v1::Accept request;
  request.set_offer_id(offer_id);
  client_.accept(request, std::move(ended));
}

void ChallengeQueue::decline(std::uint32_t offer_id) {
  remove(offer_id);
  client_.decline(offer_id, "");
}

void ChallengeQueue::decline_all(const std::string& reason) {
  for (const v1::Offer& offer : std::exchange(offers_, {})) client_.decline(offer.offer_id(), reason);
}

void Matchmaker::connected(const v1::Welcome& welcome) {
  if (plan_.tournament != 0) return join_tournament();
  if (std::exchange(greeted_, true)) return;
  if (plan_.code.empty()) unseen_.assign(welcome.match_ids().begin(), welcome.match_ids().end());
  if (unseen_.empty()) start();
}

void Matchmaker::match_changed(const MatchView& match) {
  if (plan_.tournament != 0) return follow_tournament(match);
  if (settled_ || !match.seat) return;
  const bool from_before = std::erase(unseen_, match.id) > 0;
  const bool fits = !match.outcome && could_come_from(plan_, match);
  if (from_before && fits) {
    callbacks_.notice(fmt::format("Match {} is still going on, and you are back in it.", match.id));
    settle(match.id);
  } else if (from_before && unseen_.empty()) {
    start();
  } else if (!from_before && fits && plan_.waits()) {
    settle(match.id);  // A tournament began it, or we accepted it and the reply was lost.
  }
}

void Matchmaker::start() {
  const auto ended = [this, withdrawals = withdrawals_](const OfferEnd& end) {
    if (withdrawals == withdrawals_) end.match != 0 ? settle(end.match) : callbacks_.failed(end.why);
  };
  if (plan_.offer) {
    const auto opened = [this](const v1::Offer& offer) {
      if (!offer.code().empty()) {
        callbacks_.notice(
            fmt::format("Your friend joins with: letterpile play {} --accept {}", server_, printable(offer.code())));
      } else if (!is_house_name(offer.opponent())) {
        const std::string whom = offer.opponent().empty() ? "an opponent" : printable(offer.opponent());
        callbacks_.notice(fmt::format("Waiting for {} ({}).{}{}", whom, describe_terms(offer),
                                      offer.has_rating_note() ? " " : "", printable(offer.rating_note())));
      }
    };
    offer_key_ = client_.offer(*plan_.offer, {opened, ended});
  } else if (!plan_.code.empty()) {
    v1::Accept accept;
    accept.set_code(plan_.code);
    accept.set_only_if_online(true);
    client_.accept(accept, [this, ended, withdrawals = withdrawals_](const OfferEnd& end) {
      if (end.refusal != v1::ERROR_CODE_OFFLINE || withdrawals != withdrawals_) return ended(end);
      if (!retry_) callbacks_.notice("Whoever invited you is away. The match begins when they are back.");
      retry_ = client_.loop().after(away_pause, [this] { start(); });
    });
  } else {
    callbacks_.notice(
        fmt::format("Waiting for a challenge to {}.", printable(client_.session().welcome().you().name())));
  }
}

void Matchmaker::make_offer(v1::ClientMessage offer) {
  withdraw();
  plan_ = {.offer = std::move(offer)};
  settled_ = false;
  start();
}

void Matchmaker::withdraw() {
  client_.cancel(std::exchange(offer_key_, ""));
  unseen_.clear();
  retry_ = nullptr;
  ++withdrawals_;
  settled_ = true;
}

void Matchmaker::join_tournament() {
  v1::ClientMessage request;
  request.mutable_join_tournament()->set_tournament_id(plan_.tournament);
  client_.session().request(std::move(request), [this](const v1::ServerMessage& reply) {
    reply.has_tournament() ? take_standings(reply.tournament()) : callbacks_.failed(error_of(reply));
  });
}

void Matchmaker::other_event(const v1::ServerMessage& event) {
  if (event.has_tournament() && event.tournament().tournament_id() == plan_.tournament)
    take_standings(event.tournament());
}

void Matchmaker::take_standings(const v1::Tournament& tournament) {
  is_finished(tournament) && !tournament_matches_.empty() ? void(final_standings_ = tournament)
                                                          : callbacks_.standings(tournament);
}

void Matchmaker::follow_tournament(const MatchView& match) {
  if (!match.seat || match.tournament != plan_.tournament) return;
  const MatchId before = tournament_matches_.empty() ? 0 : tournament_matches_.front();
  if (match.outcome) {
    std::erase(tournament_matches_, match.id);
  } else if (std::find(tournament_matches_.begin(), tournament_matches_.end(), match.id) == tournament_matches_.end()) {
    tournament_matches_.push_back(match.id);
  }
  if (!tournament_matches_.empty() && tournament_matches_.front() != before)
    callbacks_.found(tournament_matches_.front());
  if (tournament_matches_.empty() && final_standings_)
    callbacks_.standings(*std::exchange(final_standings_, std::nullopt));
}

void Matchmaker::challenged(const v1::Offer& offer) {
  const char* reason = settled_ || accepting_ ? busy::in_match : plan_.waits() ? "" : busy::awaiting_other;
  if (challenges_.receive(offer, reason) && challenges_.offers().size() == 1) ask_next();
}

void Matchmaker::challenge_closed(std::uint32_t offer_id) {
  const bool was_asked = asking() && challenges_.oldest().offer_id() == offer_id;
  challenges_.remove(offer_id);
  if (!was_asked) return;
  callbacks_.notice("That challenge is no longer open.");
  ask_next();
}

void Matchmaker::ask_next() {
  if (asking()) callbacks_.ask(describe_challenge(challenges_.oldest()));
}

void Matchmaker::answer(bool take) {
  const std::uint32_t offer_id = challenges_.oldest().offer_id();
  if (!take) {
    challenges_.decline(offer_id);
    ask_next();
    return;
  }
  accepting_ = true;
  challenges_.remove(offer_id);
  challenges_.decline_all();
  challenges_.accept(offer_id, [this](const OfferEnd& end) {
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
