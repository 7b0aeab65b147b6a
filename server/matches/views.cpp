#include "server/matches/views.hpp"

#include <algorithm>
#include <cmath>

#include "proto/convert.hpp"
#include "proto/name.hpp"
#include "server/matches/rated_match.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {
namespace {

v1::Tally& tally_of(v1::Outcome& outcome, Seat seat) {
  return seat == Seat::first ? *outcome.mutable_first() : *outcome.mutable_second();
}

std::string detail_of(const MatchRecord& record) {
  std::string detail = record.outcome->detail;
  const std::optional<Seat> named = record.outcome->detail_names;
  const size_t place = detail.find("{}");
  return named && place != std::string::npos ? detail.replace(place, 2, record.players[*named].name) : detail;
}

v1::Outcome bare_outcome(const MatchRecord& record) {
  const Outcome& outcome = *record.outcome;
  v1::Outcome view;
  view.set_reason(outcome.reason);
  view.set_winner(to_proto(outcome.winner));
  view.set_detail(detail_of(record));
  if (outcome.annulment != v1::ANNULMENT_UNSPECIFIED) {
    view.set_annulment(outcome.annulment);
    view.mutable_detail()
        ->append(view.detail().empty() ? "" : "; ")
        .append(outcome.annulment == v1::ANNULMENT_VOID ? "the host annulled it"
                                                        : "the host annulled it, to be played again");
  }
  for (const Seat seat : both_seats) {
    tally_of(view, seat).set_score(outcome.scores[seat]);
    if (record.rating_kind() == RatingKind::contest) {
      tally_of(view, seat).set_contest_rating_change(outcome.rating_changes[seat]);
    } else {
      tally_of(view, seat).set_rating_change(outcome.rating_changes[seat]);
    }
  }
  return view;
}

std::string rating_note_of(const MatchRecord& record) {
  if (!record.rated || record.tournament != 0 || record.outcome) return explain_unrated(record.why_unrated);
  const auto is_new = [&](Seat seat) {
    const Participant& player = record.players[seat];
    return player.contest_rating ? player.contest_provisional : player.provisional;
  };
  for (const Seat seat : both_seats) {
    const std::string& name = record.players[seat].name;
    if (is_new(seat) || !is_new(other(seat)) || is_house_name(name)) continue;
    return fmt::format("This match does not change {}'s rating, because {}'s is still provisional.", name,
                       record.players[other(seat)].name);
  }
  return "";
}

}  // namespace

v1::Deal deal_view(const PackedDeal& deal) {
  v1::Deal view;
  view.set_pile(deal.pile().text());
  view.set_word_count(static_cast<std::uint32_t>(deal.word_count()));
  if (deal.small()) {
    for (const Word& word : deal.words()) *view.add_words() = to_proto(word);
  } else {
    view.set_dictionary_hash(deal.hash());
  }
  return view;
}

std::uint32_t to_ms(Millis time) {
  return static_cast<std::uint32_t>(std::clamp<Millis::rep>(time.count(), 0, untimed_ms));
}

Participant participant_of(const Account& account, RatingKind kind, std::string key) {
  return {account.id,
          account.name,
          account.bot,
          account.fair.rounded(),
          account.fair.provisional(),
          std::move(key),
          kind == RatingKind::contest ? std::optional(account.contest.rounded()) : std::nullopt,
          kind == RatingKind::contest && account.contest.provisional()};
}

v1::Player player_view(const Participant& participant) {
  v1::Player view;
  view.set_name(participant.name);
  view.set_bot(participant.bot);
  view.set_rating(participant.rating);
  view.set_provisional(participant.provisional);
  if (participant.contest_rating) {
    view.mutable_contest()->set_rating(*participant.contest_rating);
    view.mutable_contest()->set_provisional(participant.contest_provisional);
  }
  return view;
}

v1::Player player_view(const Account& account) { return player_view(participant_of(account)); }

v1::Standing standing_view(const Account& account, RatingKind kind) {
  const Career& career = account.career(kind);
  v1::Standing view;
  *view.mutable_player() = player_view(account);
  view.mutable_player()->set_rating(career.rounded());
  view.mutable_player()->set_provisional(career.provisional());
  view.set_deviation(static_cast<std::uint32_t>(std::lround(career.rating.deviation)));
  view.set_wins(career.wins);
  view.set_draws(career.draws);
  view.set_losses(career.losses);
  return view;
}

v1::Outcome outcome_view(const MatchRecord& record) {
  v1::Outcome view = bare_outcome(record);
  const Position position = position_after(record.deal->pile(), record.moves);
  for (const Seat seat : both_seats) {
    const PackedDeal::Made made = record.deal->made(position.hand(seat), words_in_a_tally);
    tally_of(view, seat).set_word_count(static_cast<std::uint32_t>(made.count));
    for (const Word& word : made.best) *tally_of(view, seat).add_words() = to_proto(word);
  }
  return view;
}

v1::Match match_view(const Match& match, PlayerId viewer, Time now) {
  const MatchRecord& record = match.record();
  const Pile& pile = match.deal().pile();
  v1::Match view;
  view.set_match_id(record.id);
  *view.mutable_deal() = deal_view(*record.deal);
  for (const Seat seat : both_seats) {
    v1::Side& side = seat == Seat::first ? *view.mutable_first() : *view.mutable_second();
    *side.mutable_player() = player_view(record.players[seat]);
    side.set_hand(pile.spell(match.position().hand(seat)));
    side.set_score(match.deal().score(match.position().hand(seat)));
    side.set_clock_ms(to_ms(match.clock(seat, now)));
    side.set_away(match.live() && match.away(seat));
  }
  view.set_moves(spell_moves(pile, record.moves));
  view.set_pile(pile.spell(match.position().left()));
  *view.mutable_time_control() = to_proto(record.time_control);
  view.set_rated(record.rated);
  view.set_tournament_id(record.tournament);
  if (record.outcome) *view.mutable_outcome() = outcome_view(record);
  if (const auto seat = match.seat_of(viewer)) {
    view.set_your_seat(to_proto(seat));
    view.set_your_key(record.players[*seat].key);
  }
  if (std::string note = rating_note_of(record); !note.empty()) view.set_rating_note(std::move(note));
  view.set_hints(record.practice && !record.daily());
  view.set_started_at(record.started_at);
  view.set_opening_plies(static_cast<std::uint32_t>(record.opening_plies));
  v1::MatchOrigin& origin = *view.mutable_origin();
  origin.set_purpose(record.origin.purpose);
  if (record.origin.spec) *origin.mutable_spec() = *record.origin.spec;
  origin.set_chosen_first(to_proto(record.origin.chosen_first));
  view.mutable_move_clocks_ms()->Add(record.move_clocks.begin(), record.move_clocks.end());
  if (record.times.allowance_ms) view.set_move_allowance_ms(*record.times.allowance_ms);
  if (record.times.first_move_ms) view.set_first_move_ms(*record.times.first_move_ms);
  return view;
}

v1::MatchSummary summary_view(const MatchRecord& record, int letters) {
  v1::MatchSummary view;
  view.set_match_id(record.id);
  *view.mutable_first() = player_view(record.players.first);
  *view.mutable_second() = player_view(record.players.second);
  if (record.outcome) *view.mutable_outcome() = bare_outcome(record);
  view.set_letters(static_cast<std::uint32_t>(letters));
  view.set_plies(static_cast<std::uint32_t>(record.moves.size()));
  *view.mutable_time_control() = to_proto(record.time_control);
  view.set_rated(record.rated);
  view.set_tournament_id(record.tournament);
  view.set_started_at(record.started_at);
  if (record.daily()) view.set_daily(true);
  if (record.origin.purpose == v1::MATCH_PURPOSE_DAILY_AGAIN) view.set_daily_again(true);
  return view;
}

v1::MatchSummary summary_view(const Match& match) { return summary_view(match.record(), match.deal().pile().size()); }

void fill_turn(const Match& match, Time now, v1::YourTurn& turn) {
  const Position& position = match.position();
  const Pile& pile = match.deal().pile();
  const Seat seat = position.to_move();
  const bool timed = match.record().time_control.timed();
  turn.set_match_id(match.record().id);
  turn.set_ply(static_cast<std::uint32_t>(position.ply()));
  turn.set_pile(pile.spell(position.left()));
  turn.set_mine(pile.spell(position.hand(seat)));
  turn.set_theirs(pile.spell(position.hand(other(seat))));
  turn.set_clock_ms(timed ? to_ms(match.clock(seat, now)) : untimed_ms);
  turn.set_opponent_clock_ms(timed ? to_ms(match.clock(other(seat), now)) : untimed_ms);
  turn.set_first_move_ms(to_ms(match.first_move_left(now).value_or(Millis(0))));
}

v1::OtherRenamed other_renamed(const Account& account, const std::string& old_name) {
  v1::OtherRenamed event;
  *event.mutable_player() = player_view(account);
  event.set_old_name(old_name);
  return event;
}

}  // namespace letterpile::server
