#include "server/matches/rated_match.hpp"

#include "base/text.hpp"
#include "engine/dealer/contest.hpp"
#include "engine/dealer/dealer.hpp"
#include "engine/level.hpp"
#include "proto/convert.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {
namespace {

/// What a house bot must be able to spend on a move to play at its measured strength, with room for a busy machine.
constexpr Millis house_time_for_fair{20};
constexpr Millis house_time_for_contest{1'000};

bool is_full_contest(size_t letters, size_t words) {
  return letters == contest_alphabet.size() && words >= letters * contest_words_per_letter;
}

}  // namespace

bool counts_for_a_rating(const DealSpec& spec) {
  if (spec.kind != DealKind::contest) return effective_kind(spec) == DealKind::fair;
  const int letters = spec.letters.value_or(contest_alphabet.size());
  return is_full_contest(letters, spec.words.value_or(letters * contest_words_per_letter));
}

RatingKind rating_kind_of(const v1::DealSpec* spec, const PackedDeal& deal) {
  const bool full_size = is_full_contest(deal.pile().size(), deal.word_count());
  return spec != nullptr && spec->kind() == v1::DEAL_KIND_CONTEST && full_size ? RatingKind::contest : RatingKind::fair;
}

WhyUnrated why_unrated(const Context& context, const v1::DealSpec& spec, const PackedDeal& deal,
                       const TimeControl& clock, bool against_house) {
  const bool contest = rating_kind_of(&spec, deal) == RatingKind::contest;
  if (!contest && effective_kind(from_proto(spec).value()) != DealKind::fair) return WhyUnrated::deal;
  if (!against_house) return WhyUnrated::none;
  const Millis needed = contest ? house_time_for_contest : house_time_for_fair;
  if (contest && context.options.house_time < needed) return WhyUnrated::house_time;
  const bool rushed = clock.timed() && time_for_move(Position(deal.pile()), clock.base, clock.increment) < needed;
  return rushed ? WhyUnrated::clock : WhyUnrated::none;
}

std::string explain_unrated(WhyUnrated why) {
  switch (why) {
    case WhyUnrated::deal:
      return "This match does not count for a rating: only fair deals and full-size contest deals do.";
    case WhyUnrated::clock:
      return "This match does not count for a rating: its clock is too short for the house bot's usual strength. "
             "2 seconds are enough on a fair deal, and 10 on a contest deal.";
    case WhyUnrated::house_time:
      return "This match does not count for a rating: the host gives the house bots too little time for their usual "
             "strength on a contest deal.";
    case WhyUnrated::house_busy:
      return "This match does not count for a rating: the house bot is in too many contest matches for its usual "
             "strength. Try again later.";
    case WhyUnrated::none:
      break;
  }
  return "";
}

BySeat<int> rate_match(Players& players, const MatchRecord& record, BySeat<Player*> seated, const Outcome& outcome) {
  const RatingKind kind = record.rating_kind();
  const BySeat<Career> before{seated.first->account.career(kind), seated.second->account.career(kind)};
  BySeat<int> changes;
  for (const Seat seat : both_seats) {
    Account account = seated[seat]->account;
    const double points = !outcome.winner ? 0.5 : *outcome.winner == seat ? 1.0 : 0.0;
    account.career(kind) =
        after_result(before[seat], before[other(seat)],
                     {kind, points, record.deal->pile().size(), record.tournament != 0, outcome.date});
    // Only the games that could have changed the rating work off a walk-out, or new names would do it for free.
    if (account.career(kind).proven != before[seat].proven) account.walkouts.add_game();
    changes[seat] = account.career(kind).rounded() - before[seat].rounded();
    players.update(*seated[seat], std::move(account));
  }
  return changes;
}

Outcome count_walkout(Context& context, const MatchRecord& record, BySeat<Player*> seated, Outcome overdue) {
  if (!record.rated || overdue.reason != v1::END_REASON_ABORTED || !overdue.detail_names) return overdue;
  Player& player = *seated[*overdue.detail_names];
  if (player.house) return overdue;
  Account account = player.account;
  if (!account.walkouts.next_is_excused()) {
    overdue.reason = v1::END_REASON_FORFEITED;
    overdue.winner = other(*overdue.detail_names);
    overdue.detail += ", after walking out of other rated matches";
  }
  account.walkouts.add();
  if (!account.walkouts.next_is_excused()) player.rated_paused_until = context.edge.now() + walkout_pause;
  context.players.update(player, std::move(account));
  return overdue;
}

Handled require_unpaused(const Player& player, Time now) {
  if (now >= player.rated_paused_until) return {};
  const auto minutes = std::chrono::ceil<std::chrono::minutes>(player.rated_paused_until - now);
  return refuse(v1::ERROR_CODE_LIMIT,
                "you made no first move in several rated matches, so your rated play is paused for {}; unrated "
                "matches are still open to you",
                counted(minutes.count(), "more minute"));
}

}  // namespace letterpile::server
