#include "client/match_view.hpp"

#include <fmt/chrono.h>

#include "base/text.hpp"
#include "game/puzzle.hpp"
#include "proto/convert.hpp"

namespace letterpile::client {

Result<MatchView> MatchView::make(const v1::Match& snapshot, std::shared_ptr<const Deal> deal, Instant now) {
  auto moves = parse_moves(deal->pile(), snapshot.moves());
  if (!moves) return fail(moves.error());
  const auto control = from_proto(snapshot.time_control());
  if (!control) return fail(control.error());
  const Position position = position_after(deal->pile(), *moves);
  MatchView view{.id = snapshot.match_id(),
                 .deal = std::move(deal),
                 .position = position,
                 .moves = std::move(*moves),
                 .seat = from_proto(snapshot.your_seat()),
                 .time_control = *control,
                 .clocks_at = now,
                 .rated = snapshot.rated(),
                 .hints = snapshot.hints(),
                 .tournament = snapshot.tournament_id(),
                 .started_at = snapshot.started_at(),
                 .opening_plies = static_cast<int>(std::min<std::uint32_t>(snapshot.opening_plies(), Pile::max_size))};
  for (const Seat seat : both_seats) {
    const v1::Side& side = seat == Seat::first ? snapshot.first() : snapshot.second();
    view.players[seat] = side.player();
    view.players[seat].set_name(printable(side.player().name()));
    view.clocks[seat] = Millis(side.clock_ms());
    view.away[seat] = side.away();
  }
  view.move_clocks_ms.assign(snapshot.move_clocks_ms().begin(), snapshot.move_clocks_ms().end());
  if (snapshot.has_move_allowance_ms()) view.move_allowance = Millis(snapshot.move_allowance_ms());
  if (snapshot.has_first_move_ms()) view.first_move_time = Millis(snapshot.first_move_ms());
  view.rating_note = printable(snapshot.rating_note());
  if (snapshot.has_outcome()) view.outcome = snapshot.outcome();
  return view;
}

Result<void> MatchView::apply(const v1::Moved& moved, Instant now) {
  if (moved.ply() < moves.size()) return {};
  const int letter = deal->pile().find(moved.letter()).value_or(-1);
  if (moved.ply() > moves.size() || !position.can_take(letter)) {
    return fail("{} at ply {} is not a legal move", quote(moved.letter()), moved.ply());
  }
  clocks[position.to_move()] = Millis(moved.clock_ms());
  clocks_at = now;
  position = position.after(letter);
  moves.push_back(letter);
  if (time_control.timed()) move_clocks_ms.push_back(moved.clock_ms());
  return {};
}

Millis MatchView::clock(Seat of, Instant now) const {
  const bool running = !outcome && of == position.to_move() && position.ply() >= opening_plies + 2;
  if (!running) return clocks[of];
  return std::max(clocks[of] - std::chrono::floor<Millis>(now - clocks_at), Millis(0));
}

Record to_record(const MatchView& match) {
  Record record{*match.deal, match.moves, {match.name(Seat::first), match.name(Seat::second)}};
  auto& tags = record.tags;
  tags["match"] = std::to_string(match.id);
  tags["date"] = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time_t{match.started_at}));
  if (match.tournament != 0) tags["tournament"] = std::to_string(match.tournament);
  tags["rated"] = match.rated ? "yes" : "no";
  if (match.outcome) {
    const auto winner = from_proto(match.outcome->winner());
    tags["ending"] = reason_name(match.outcome->reason());
    tags["winner"] = !winner ? "none" : *winner == Seat::first ? "first" : "second";
    if (match.outcome->has_annulment())
      tags["annulled"] = match.outcome->annulment() == v1::ANNULMENT_VOID ? "void" : "replayed";
  }
  tags["clock"] = match.time_control.text();
  if (match.move_allowance) tags["allowance"] = format_seconds(*match.move_allowance);
  if (match.first_move_time) tags["first-move"] = format_seconds(*match.first_move_time);
  if (match.opening_plies != 0) tags["opening"] = std::to_string(match.opening_plies);
  for (const std::uint32_t clock_ms : match.move_clocks_ms) {
    std::string& clocks = tags["clocks"];
    clocks += (clocks.empty() ? "" : " ") + format_seconds(Millis(clock_ms));
  }
  return record;
}

std::string result_line(const v1::MatchSummary& match) {
  const v1::Outcome& outcome = match.outcome();
  const BySeat<std::string> names{printable(match.first().name()), printable(match.second().name())};
  const auto winner = from_proto(outcome.winner());
  const char* no_winner = outcome.reason() == v1::END_REASON_FINISHED ? "draw" : "none";
  return fmt::format("match {} {} {} {} {} {}", match.match_id(), names.first, names.second,
                     format_scores({outcome.first().score(), outcome.second().score()}),
                     winner ? names[*winner] : no_winner, reason_name(outcome.reason()));
}

v1::MatchSummary summary_of(const MatchView& match) {
  v1::MatchSummary summary;
  summary.set_match_id(match.id);
  *summary.mutable_first() = match.players.first;
  *summary.mutable_second() = match.players.second;
  if (match.outcome) *summary.mutable_outcome() = *match.outcome;
  summary.set_letters(static_cast<std::uint32_t>(match.deal->pile().size()));
  summary.set_plies(static_cast<std::uint32_t>(match.moves.size()));
  *summary.mutable_time_control() = to_proto(match.time_control);
  summary.set_rated(match.rated);
  summary.set_tournament_id(match.tournament);
  summary.set_started_at(match.started_at);
  return summary;
}

}  // namespace letterpile::client
