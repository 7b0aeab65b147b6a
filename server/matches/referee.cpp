// The life of a match: its beginning, its moves, its deadlines and its end. referee_requests.cpp answers the rest.
#include "server/matches/referee.hpp"

#include <algorithm>
#include <array>

#include "game/puzzle.hpp"
#include "proto/convert.hpp"
#include "server/log/log.hpp"
#include "server/matches/rated_match.hpp"
#include "server/matches/views.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {
namespace {

/// A copy of a deal is known by either of these.
std::array<std::uint64_t, 2> marks_of(const PackedDeal& deal) {
  return {std::hash<std::string>()(deal.pile().text()), deal.shape()};
}

}  // namespace

bool is_practice(const Player& one, const Player& another, bool rated) {
  return !rated && ((one.house && !another.account.bot) || (another.house && !one.account.bot));
}

Referee::Referee(Context& context, Saved& saved) : context_(context), last_match_(saved.last_match) {
  for (const MatchRecord& record : saved.recent) {
    for (const Seat seat : both_seats) {
      Player& player = *context_.players.find(record.players[seat].id);
      player.remember({record.id, player.fingerprint(record.players[seat].key)});
    }
  }
  for (MatchRecord& record : saved.live) start_turn_when_told(seat(std::move(record)));
  context.players.on_rename(
      [this](const Player& player, const std::string& old_name) { follow_rename(player, old_name); });
  context.players.on_removal([this](const Player& player) {
    while (!player.matches.empty()) {
      LiveMatch& live = matches_.at(player.matches.back().match);
      const auto named = player.erased() ? std::nullopt : live.match.seat_of(player.account.id);
      end(live, live.match.outcome(v1::END_REASON_ABORTED, std::nullopt,
                                   named ? "the host has banned {}" : "the host called it off", named));
    }
  });
}

void Referee::follow_rename(const Player& player, const std::string& old_name) {
  std::set<ConnectionId> concerned;
  for (const KeyedMatch& keyed : player.matches) {
    LiveMatch& live = matches_.at(keyed.match);
    const Seat seat = *live.match.seat_of(player.account.id);
    live.match.rename(seat, player.name());
    concerned.insert(live.watchers.begin(), live.watchers.end());
    if (const Session* opponent = live.players[other(seat)]->playing) concerned.insert(opponent->connection);
  }
  if (player.erased()) return;
  std::vector<ConnectionId> audience;
  for (const auto& [connection, session] : context_.players.sessions()) {
    const bool knows =
        concerned.contains(connection) || std::ranges::count(session->lately_shown, player.account.id) > 0;
    if (knows && session->player != &player && !session->dismissed) audience.push_back(connection);
  }
  context_.outbox.send(audience, other_renamed(player.account, old_name));
}

void Referee::note_shown(Session& session, const MatchRecord& record) {
  auto& shown = session.lately_shown;
  if (shown[0] == record.players.first.id && shown[1] == record.players.second.id) return;
  shown = {record.players.first.id, record.players.second.id, shown[0], shown[1]};
}

Referee::LiveMatch& Referee::seat(MatchRecord record) {
  const MatchId id = record.id;
  BySeat<Player*> players;
  for (const Seat seat : both_seats) {
    Player* player = players[seat] = context_.players.find(record.players[seat].id);
    player->matches.push_back({id, player->fingerprint(record.players[seat].key)});
  }
  ++live_count_;
  if (record.rated) {
    for (const std::uint64_t mark : marks_of(*record.deal)) rated_deals_.insert(mark);
  }
  LiveMatch live{Match(std::move(record), context_.limits(), context_.edge.now()), players};
  for (const Seat seat : both_seats) {
    if (players[seat]->house) live.match.spare_flag(seat);
  }
  return matches_.emplace_hint(matches_.end(), id, std::move(live))->second;
}

MatchId Referee::begin(MatchSetup setup, const std::function<void(MatchId)>& before_telling) {
  const auto [first, second] = setup.players;
  const RatingKind kind = setup.rated ? rating_kind_of(setup.origin.spec.get(), *setup.deal) : RatingKind::fair;
  LiveMatch& live = seat({.id = ++last_match_,
                          .players = {participant_of(first->account, kind, std::move(setup.keys.first)),
                                      participant_of(second->account, kind, std::move(setup.keys.second))},
                          .deal = std::move(setup.deal),
                          .time_control = setup.time_control,
                          .rated = setup.rated,
                          .why_unrated = setup.why_unrated,
                          .practice = setup.tournament == 0 && is_practice(*first, *second, setup.rated),
                          .tournament = setup.tournament,
                          .started_at = context_.edge.date(),
                          .opening_plies = static_cast<int>(setup.opening.size()),
                          .moves = std::move(setup.opening),
                          .clocks = {setup.time_control.base, setup.time_control.base},
                          .origin = std::move(setup.origin),
                          .times = setup.times});
  const MatchId id = live.match.record().id;
  context_.outbox.changes().begun.push_back(live.match.record());
  for (const Seat seat : both_seats) live.match.set_away(seat, !live.players[seat]->playing, context_.edge.now());
  log(LogLevel::debug, "match_began", {{"match", id}, {"first", first->name()}, {"second", second->name()}});

  if (before_telling) before_telling(id);
  for (const Seat seat : both_seats) send_snapshot(live, seat);
  send_turn(live);
  start_turn_when_told(live);
  tell_hosted(live.match);
  return id;
}

void Referee::add_played(MatchRecord& record) {
  record.id = ++last_match_;
  context_.outbox.changes().begun.push_back(record);
  context_.outbox.changes().ended.push_back(record);
  moves_made_ += record.moves.size();
  ++matches_ended_;
}

bool Referee::try_move(const Request& request, const v1::Move& move) {
  LiveMatch* live = find_live(move.match_id());
  if (live == nullptr) return false;
  Match& match = live->match;
  const auto seat = match.seat_of(request.viewer());
  const int letter = find_letter(match, move);
  if (!seat || match.judge(*seat, move.ply(), letter) != Match::Verdict::legal) return false;

  const MoveRecord made = match.move(letter, context_.edge.now());
  context_.outbox.changes().moves.push_back(made);
  // A player with further matches may be waiting for this reply while a clock runs in one of them.
  const ConnectionId echo_to = live->players[*seat]->matches.size() == 1 ? request.caller.connection : 0;
  context_.outbox.reply_ok(request.caller, echo_to);
  tell_move(*live, *seat, made, echo_to);
  return true;
}

void Referee::move_hosted(MatchId id, int letter, Millis charge) {
  LiveMatch& live = *find_live(id);
  const Seat seat = live.match.position().to_move();
  const MoveRecord made = live.match.move_hosted(letter, charge);
  context_.outbox.changes().moves.push_back(made);
  tell_move(live, seat, made);
}

void Referee::tell_hosted(const Match& match) const {
  if (match.hosted(Seat::first) || match.hosted(Seat::second)) hosted_listener_(match);
}

void Referee::tell_move(LiveMatch& live, Seat seat, const MoveRecord& made, ConnectionId echo_to) {
  const Match& match = live.match;
  ++moves_made_;
  v1::Moved& moved = *moved_.mutable_moved();
  moved.set_match_id(made.match);
  moved.set_ply(made.ply);
  moved.set_letter(match.deal().pile().spell(letter_bit(made.letter)));
  moved.set_score(match.deal().score(match.position().hand(seat)));
  moved.set_clock_ms(to_ms(made.clock));
  context_.outbox.send(audience_of(live), moved_, echo_to);

  if (match.position().over()) {
    end(live, match.finished());
  } else {
    send_turn(live);
    start_turn_when_told(live);
    tell_hosted(match);
  }
}

bool Referee::abort(MatchId id, std::string detail) {
  LiveMatch* live = find_live(id);
  if (live == nullptr) return false;
  end(*live, live->match.outcome(v1::END_REASON_ABORTED, std::nullopt, std::move(detail)));
  return true;
}

void Referee::end(LiveMatch& live, Outcome outcome) {
  const MatchRecord& record = live.match.record();
  outcome.date = context_.edge.date();
  if (record.rated && outcome.reason != v1::END_REASON_ABORTED) {
    outcome.rating_changes = rate_match(context_.players, record, live.players, outcome);
  }
  live.match.end(std::move(outcome), context_.edge.now());
  context_.outbox.changes().ended.push_back(record);
  --live_count_;
  if (record.rated) {
    for (const std::uint64_t mark : marks_of(*record.deal)) rated_deals_.erase(rated_deals_.find(mark));
  }
  ++matches_ended_;
  if (live.alarm) alarms_.erase({*live.alarm, record.id});
  for (const Seat seat : both_seats) live.players[seat]->leave_match(record.id);

  v1::ServerMessage event;
  event.mutable_match_ended()->set_match_id(record.id);
  *event.mutable_match_ended()->mutable_outcome() = outcome_view(record);
  const std::span<const ConnectionId> audience = audience_of(live);
  context_.outbox.send(audience, event);
  for (const ConnectionId connection : audience) {
    Session& session = *context_.players.session(connection);
    note_shown(session, record);
    std::erase(session.watching, record.id);
  }
  live.watchers.clear();

  context_.outbox.when_told([this, id = record.id] {
    const auto node = matches_.extract(id);
    const MatchRecord& saved = node.mapped().match.record();
    log(LogLevel::info, "match_ended",
        {{"match", id},
         {"first", saved.players.first.name},
         {"second", saved.players.second.name},
         {"scores", format_scores(saved.outcome->scores)},
         {"reason", reason_name(saved.outcome->reason)}});
  });
  for (const auto& listener : listeners_) listener(record);
}

void Referee::player_came(Player& player) {
  for (const KeyedMatch& keyed : player.matches) {
    LiveMatch& live = matches_.at(keyed.match);
    const Seat seat = *live.match.seat_of(player.account.id);
    set_away(live, seat, false);
    send_snapshot(live, seat);
    if (seat == live.match.position().to_move()) send_turn(live);
  }
}

void Referee::player_left(Player& player) {
  for (const KeyedMatch& keyed : player.matches) {
    LiveMatch& live = matches_.at(keyed.match);
    set_away(live, *live.match.seat_of(player.account.id), true);
  }
}

void Referee::set_away(LiveMatch& live, Seat seat, bool away) {
  if (live.match.away(seat) == away) return;
  live.match.set_away(seat, away, context_.edge.now());
  set_alarm(live);
  v1::ServerMessage event;
  v1::Presence& presence = *event.mutable_presence();
  presence.set_match_id(live.match.record().id);
  presence.set_seat(to_proto(seat));
  presence.set_away(away);
  if (away) presence.set_grace_ms(to_ms(live.match.grace()));
  context_.outbox.send(audience_of(live, seat), event);
}

void Referee::expire(Time due) {
  while (!alarms_.empty() && alarms_.begin()->first <= due) {
    LiveMatch& live = matches_.at(alarms_.begin()->second);
    alarms_.erase(alarms_.begin());
    live.alarm.reset();
    if (const auto deadline = live.match.deadline(); deadline && *deadline <= due) {
      end(live, count_walkout(context_, live.match.record(), live.players, live.match.overdue()));
    } else {
      set_alarm(live);
    }
  }
}

void Referee::set_alarm(LiveMatch& live) {
  // An alarm that is too early costs one look when it rings, so most moves need not touch the set.
  const auto deadline = live.match.deadline();
  if (!deadline || (live.alarm && *live.alarm <= *deadline)) return;
  const MatchId id = live.match.record().id;
  if (live.alarm) alarms_.erase({*live.alarm, id});
  alarms_.emplace(*deadline, id);
  live.alarm = deadline;
}

void Referee::start_turn_when_told(LiveMatch& live) {
  // Tasks run in order, and the one that removes the match comes after all of these.
  ++live.untold_turns;
  context_.outbox.when_told([this, &live] {
    if (--live.untold_turns == 0) live.match.announce(live.match.position().ply(), context_.edge.now());
    set_alarm(live);
  });
}

void Referee::send_snapshot(const LiveMatch& live, Seat seat) {
  const Player& player = *live.players[seat];
  if (player.playing == nullptr) return;
  v1::ServerMessage event;
  *event.mutable_match() = match_view(live.match, player.account.id, context_.edge.now());
  context_.outbox.send(player.playing->connection, event);
}

void Referee::send_turn(const LiveMatch& live) {
  const Session* session = live.players[live.match.position().to_move()]->playing;
  if (session == nullptr) return;
  fill_turn(live.match, context_.edge.now(), *turn_.mutable_your_turn());
  context_.outbox.send(session->connection, turn_);
}

std::span<const ConnectionId> Referee::audience_of(const LiveMatch& live, std::optional<Seat> except) {
  audience_ = live.watchers;
  for (const Seat seat : both_seats) {
    const Session* session = live.players[seat]->playing;
    if (session != nullptr && seat != except) audience_.push_back(session->connection);
  }
  return audience_;
}

int Referee::find_letter(const Match& match, const v1::Move& move) {
  return move.letter().size() > max_letter_bytes ? -1 : match.deal().pile().find(move.letter()).value_or(-1);
}

Referee::LiveMatch* Referee::find_live(MatchId id) {
  const auto found = matches_.find(id);
  return found != matches_.end() && found->second.match.live() ? &found->second : nullptr;
}

bool Referee::is_being_rated(const PackedDeal& deal) const {
  return std::ranges::any_of(marks_of(deal), [this](std::uint64_t mark) { return rated_deals_.contains(mark); });
}

bool Referee::has_room(const Player& player) const {
  return player.house || player.matches.size() < context_.limits().matches_per_player;
}

}  // namespace letterpile::server
