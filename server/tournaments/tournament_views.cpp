#include "server/tournaments/tournament_views.hpp"

#include <algorithm>

#include "server/matches/views.hpp"

namespace letterpile::server {
namespace {

/// For each entry, an active pair of theirs or null. A live one is preferred.
std::vector<const Tournament::Pair*> active_pairs(const Running& running) {
  std::vector<const Tournament::Pair*> pairs(running.size());
  for (const auto& [id, pair] : running.tournament.pairs()) {
    for (const EntryId entry : {id.pairing.earlier, id.pairing.later}) {
      if (pair.active && (pairs[entry] == nullptr || pairs[entry]->live_match == 0)) pairs[entry] = &pair;
    }
  }
  return pairs;
}

std::optional<EntryId> opponent_of(const Running& running, EntryId entry, const Tournament::Pair* active) {
  if (active == nullptr) return running.tournament.meeting(entry);
  return active->id.pairing.side(entry == active->id.pairing.earlier ? 1 : 0);
}

/// Fills in what the player waits for, and gives the time at which that wait ends, if it has one.
std::optional<Time> explain_wait(const Running& running, EntryId entry, const Tournament::Pair* active,
                                 v1::NextGame& next) {
  const Tournament& tournament = running.tournament;
  const auto countdown = active != nullptr ? running.countdowns.find(active->id) : running.countdowns.end();
  if (active != nullptr && active->live_match != 0) {
    next.set_wait(v1::WAIT_PLAYING);
    next.set_match_id(active->live_match);
  } else if (countdown != running.countdowns.end()) {
    const size_t side = entry == active->id.pairing.earlier ? 0 : 1;
    next.set_wait(v1::WAIT_READY);
    next.set_ready(countdown->second.ready.at(side));
    next.set_opponent_ready(countdown->second.ready.at(1 - side));
    next.set_seat(side == active->first_side() ? v1::SEAT_FIRST : v1::SEAT_SECOND);
    return countdown->second.ends;
  } else if (tournament.over_for(entry)) {
    next.set_wait(v1::WAIT_END);
  } else if (running.attendees[entry].idle) {
    next.set_wait(v1::WAIT_RETURN);
  } else {
    return tournament.schedule().explain_wait(running, entry, next);
  }
  return std::nullopt;
}

}  // namespace

v1::Player entrant_view(Players& players, const Entrant& entrant) {
  const Player* player = players.find(entrant.player);
  return player_view(player != nullptr ? player->account : Account{.name = entrant.unclaimed_name});
}

v1::Tournament tournament_summary(const Running& running) {
  const Tournament& tournament = running.tournament;
  const TournamentRecord& record = tournament.record();
  v1::Tournament brief;
  brief.set_tournament_id(record.id);
  *brief.mutable_rules() = record.rules;
  brief.mutable_rules()->mutable_deal()->clear_seed();
  if (record.rules.format() == v1::TOURNAMENT_FORMAT_GAUNTLET) {
    brief.mutable_rules()->set_champion(entrant_view(running.context.players, tournament.entry(0).who).name());
  }
  brief.set_state(record.stage == TournamentStage::open ? v1::TOURNAMENT_STATE_OPEN
                  : running.finished()                  ? v1::TOURNAMENT_STATE_FINISHED
                                                        : v1::TOURNAMENT_STATE_CLOSED);
  brief.set_player_count(running.size());
  brief.set_games_played(tournament.scoreboard().games_played());
  std::uint32_t staying = 0;
  for (EntryId entry = 0; entry < running.size(); ++entry) staying += tournament.entry(entry).withdrawn ? 0 : 1;
  brief.set_games_total(tournament.scoreboard().games_total() +
                        staying / 2 * tournament.schedule().games_to_come(running));
  if (record.is_final() && record.games_planned != 0) {
    brief.set_stopped(true);
    brief.set_games_played(brief.games_played() - tournament.scoreboard().games_unplayed());
    brief.set_games_total(record.games_planned);
  }
  brief.set_unstarted(running.unstarted());
  tournament.schedule().describe(running, brief);
  return brief;
}

v1::Tournament tournament_view(const Running& running, std::vector<EntryId>* ranking) {
  const Tournament& tournament = running.tournament;
  v1::Tournament whole = tournament_summary(running);
  const std::vector<EntryId> order = tournament.scoreboard().add_standings(whole);
  if (ranking != nullptr) *ranking = order;
  std::vector<std::uint32_t> places(order.size());
  for (std::uint32_t place = 0; place < order.size(); ++place) places[order[place]] = place;
  const auto active = active_pairs(running);
  for (const EntryId id : order) {
    const EntryRecord& entry = tournament.entry(id);
    v1::TournamentStanding& line = *whole.mutable_standings(static_cast<int>(places[id]));
    *line.mutable_player() = entrant_view(running.context.players, entry.who);
    line.set_present((tournament.record().is_final() || running.present(id)) && !running.attendees[id].idle &&
                     !entry.withdrawn);
    line.set_withdrawn(entry.withdrawn);
    if (const auto opponent = opponent_of(running, id, active[id])) line.set_opponent(places[*opponent]);
    if (tournament.schedule().is_on_bye(id) && !tournament.over() && !entry.withdrawn) line.set_on_bye(true);
    if (entry.withdrawn || !tournament.has_rounds_left()) continue;
    // A bot leaves a closed tournament in which it has no games left.
    line.set_games_left(std::max(line.games_left() + tournament.schedule().games_to_come(running), 1U));
  }
  for (const auto& [match, pair] : tournament.live()) {
    if (whole.live_matches_size() == live_matches_in_a_tournament) break;
    *whole.add_live_matches() = summary_view(running.referee.matches().at(match).match);
  }
  return whole;
}

void tell_next_games(Running& running) {
  if (std::ranges::none_of(running.attendees, &Attendee::countdown)) return;
  const auto active = active_pairs(running);
  for (EntryId entry = 0; entry < running.size(); ++entry) {
    Attendee& attendee = running.attendees[entry];
    if (!attendee.countdown || !running.present(entry)) continue;
    v1::NextGame next;
    next.set_tournament_id(running.tournament.record().id);
    running.tournament.schedule().number_game(running, entry, next);
    const std::optional<Time> ends = explain_wait(running, entry, active[entry], next);
    const auto opponent = opponent_of(running, entry, active[entry]);
    if (opponent) {
      *next.mutable_opponent() = entrant_view(running.context.players, running.tournament.entry(*opponent).who);
    }
    std::string news = fmt::format("{} {}", next.SerializeAsString(), ends.value_or(Time(0)).count());
    if (news == attendee.told) continue;
    attendee.told = std::move(news);
    if (ends) next.set_left_ms(to_ms(*ends - running.context.edge.now()));
    running.context.outbox.send(attendee.connection, next);
  }
}

void tell_replay(const Running& running, const Player& player) {
  const Tournament& tournament = running.tournament;
  const auto entry = tournament.find(player.account.id);
  if (!entry || running.present(*entry) || player.playing == nullptr || player.account.bot) return;
  for (const auto& [id, pair] : tournament.pairs()) {
    if (!id.is_replay() || pair.live_match != 0 || (id.pairing.earlier != *entry && id.pairing.later != *entry))
      continue;
    v1::ReplayDue due;
    due.set_tournament_id(tournament.record().id);
    *due.mutable_opponent() =
        entrant_view(running.context.players, tournament.entry(*opponent_of(running, *entry, &pair)).who);
    running.context.outbox.send(player.playing->connection, due);
    return;
  }
}

}  // namespace letterpile::server
