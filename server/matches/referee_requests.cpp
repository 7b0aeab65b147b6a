// The requests about a match other than a legal move: refused moves, resigning, watching and looking up.
#include <algorithm>

#include "base/text.hpp"
#include "server/matches/referee.hpp"
#include "server/matches/views.hpp"
#include "server/model/limits.hpp"
#include "server/model/messages.hpp"

namespace letterpile::server {
namespace {

Refusable<Seat> require_seat(const Request& request, const Match& match) {
  if (const auto seat = match.seat_of(request.viewer())) return *seat;
  return refuse(v1::ERROR_CODE_FORBIDDEN, "you do not play in match {}", match.record().id);
}

Refusal explain(Match::Verdict verdict, const Match& match, const v1::Move& move) {
  const Position& position = match.position();
  switch (verdict) {
    case Match::Verdict::stale:
      return {v1::ERROR_CODE_STALE_MOVE, fmt::format("the match is at ply {}, not {}", position.ply(), move.ply())};
    case Match::Verdict::not_your_turn:
      return {v1::ERROR_CODE_NOT_YOUR_TURN,
              fmt::format("it is {}'s turn", match.record().players[position.to_move()].name)};
    case Match::Verdict::not_on_offer:
      return {v1::ERROR_CODE_ILLEGAL_MOVE, fmt::format("{} is not on offer; take {}", quote(move.letter()),
                                                       match.deal().pile().spell(position.offer(), " or "))};
    default:
      return {v1::ERROR_CODE_MATCH_OVER, fmt::format("match {} has ended", match.record().id)};
  }
}

}  // namespace

Later<Match> Referee::find(Request request, MatchId id) {
  if (const auto found = matches_.find(id); found != matches_.end()) co_return found->second.match;
  if (id != 0 && id <= last_match_) {
    auto record = co_await context_.jobs.read(request, [&](Archive& archive) { return archive.match(id); });
    if (record) co_return Match(std::move(*record), context_.limits(), context_.edge.now());
  }
  co_return refuse(v1::ERROR_CODE_NOT_FOUND, "there is no match {} on this server", id);
}

Handled Referee::require_unsealed(const MatchRecord& record) const {
  if (!sealed_ || !sealed_(record)) return {};
  return refuse(v1::ERROR_CODE_FORBIDDEN,
                "its tournament has another game on the deal of match {}; wait until that has ended", record.id);
}

Later<Body> Referee::refuse_move(Request request, v1::Move move) {
  const Match match = co_await find(request, move.match_id());
  const auto seat = require_seat(request, match);
  if (!seat) co_return refuse(seat.error());
  const auto verdict = match.judge(*seat, move.ply(), find_letter(match, move));
  if (verdict == Match::Verdict::repeated) co_return v1::Ok();
  const Refusal refusal = explain(verdict, match, move);
  v1::Error error = error_message(refusal.code, refusal.message).error();
  *error.mutable_match() = match_view(match, request.viewer(), context_.edge.now());
  co_return error;
}

Later<v1::Ok> Referee::resign(Request request, v1::Resign resign) {
  const Match match = co_await find(request, resign.match_id());
  const auto seat = require_seat(request, match);
  if (!seat) co_return refuse(seat.error());
  if (!match.live()) co_return refuse(v1::ERROR_CODE_MATCH_OVER, "match {} has ended", match.record().id);
  const std::string fault = clip(resign.fault(), max_fault_length);
  const auto reason = fault.empty() ? v1::END_REASON_RESIGNED : v1::END_REASON_FORFEITED;
  end(matches_.at(match.record().id), match.outcome(reason, other(*seat), fault));
  co_return v1::Ok();
}

Later<v1::Match> Referee::watch(const Request& request, const v1::Watch& watch) {
  const MatchId id = watch.match_id();
  LiveMatch* live = find_live(id);
  std::vector<MatchId>& watching = request.session.watching;
  // A player hears of their own matches anyway.
  if (live != nullptr && !live->match.seat_of(request.viewer()) && std::ranges::count(watching, id) == 0) {
    if (watching.size() >= context_.limits().watches_per_connection) {
      return refuse(v1::ERROR_CODE_LIMIT, "a connection may watch {} at once",
                    counted(watching.size(), "match", "matches"));
    }
    watching.push_back(id);
    live->watchers.push_back(request.session.connection);
  }
  return show_match(request, id);
}

Handled Referee::unwatch(const Request& request, const v1::Unwatch& unwatch) {
  const MatchId id = unwatch.match_id();
  if (std::erase(request.session.watching, id) > 0) std::erase(matches_.at(id).watchers, request.session.connection);
  return {};
}

void Referee::stop_watching(Session& session) {
  for (const MatchId id : session.watching) std::erase(matches_.at(id).watchers, session.connection);
  session.watching.clear();
}

Later<v1::Match> Referee::show(const Request& request, const v1::GetMatch& query) {
  return show_match(request, query.match_id());
}

Later<v1::Match> Referee::show_match(Request request, MatchId id) {
  const Match match = co_await find(request, id);
  note_shown(request.session, match.record());
  co_return match_view(match, request.viewer(), context_.edge.now());
}

}  // namespace letterpile::server
