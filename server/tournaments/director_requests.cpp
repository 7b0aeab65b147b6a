// Answers the requests that start, join, show and end a tournament.
#include <algorithm>

#include "base/text.hpp"
#include "proto/name.hpp"
#include "server/model/limits.hpp"
#include "server/tournaments/director.hpp"
#include "server/tournaments/tournament_views.hpp"

namespace letterpile::server {

tl::unexpected<Refusal> Director::not_found(TournamentId id) {
  return refuse(v1::ERROR_CODE_NOT_FOUND, "there is no tournament {} on this server", id);
}

tl::unexpected<Refusal> Director::not_entered(std::string_view name, TournamentId id) {
  return refuse(v1::ERROR_CODE_NOT_FOUND, "{} does not play in tournament {}", quote(name), id);
}

Later<v1::Tournament> Director::start(const Request& request, const v1::StartTournament& order) {
  if (Running* running = find_playing(order.tournament_id()); running != nullptr && running->unstarted()) {
    running->tournament.start(context_.edge.date());
    advance(*running);
  }
  return show_standings(request, order.tournament_id());
}

Later<v1::Tournament> Director::close(const Request& request, const v1::CloseTournament& order) {
  if (Running* running = find_playing(order.tournament_id())) {
    order.finish() ? running->stop() : running->tournament.advance_to(TournamentStage::closed);
    advance(*running);
  }
  return show_standings(request, order.tournament_id());
}

Later<v1::Tournament> Director::join(const Request& request, const v1::JoinTournament& join) {
  Player& player = *request.session.player;
  Running* running = find_playing(join.tournament_id());
  if (running == nullptr) return show_finished(request, join.tournament_id(), &player);
  Tournament& tournament = running->tournament;
  std::optional<EntryId> entry = tournament.find(player.account.id);
  if (!entry) {
    if (tournament.record().stage != TournamentStage::open) {
      return refuse(v1::ERROR_CODE_FORBIDDEN, "the entries of tournament {} are closed, and {} is not among them",
                    join.tournament_id(), player.name());
    }
    if (auto fits = check_size(tournament.record().rules, running->attendees.size() + 1); !fits)
      return refuse(fits.error());
    entry = running->enter(player.name(), player.account.id);
  }
  attend(*running, *entry, player, std::max(join.max_matches(), 1U), join.countdown());
  const v1::Tournament joined = tournament_view(*running);
  advance(*running);
  return joined;
}

Handled Director::ready(const Request& request, const v1::Ready& ready) {
  Running* running = find_playing(ready.tournament_id());
  const auto entry = running != nullptr ? running->tournament.find(request.viewer()) : std::nullopt;
  if (!entry) return {};
  for (auto& [id, countdown] : running->countdowns) {
    for (const size_t side : {0U, 1U}) countdown.ready.at(side) |= id.pairing.side(side) == *entry;
  }
  advance(*running);
  return {};
}

Later<v1::Tournament> Director::leave(const Request& request, const v1::LeaveTournament& leave) {
  const Player* requester = request.session.player;
  const std::string& name = leave.name().empty() && requester != nullptr ? requester->name() : leave.name();
  if (name.empty() || name.size() > max_name_bytes) {
    return refuse(v1::ERROR_CODE_INVALID, "say hello with the name that leaves, or as the host name a player");
  }
  if (!request.session.host && (requester == nullptr || requester != context_.players.find(name))) {
    return refuse(v1::ERROR_CODE_FORBIDDEN, "only the host may withdraw someone else");
  }
  if (Running* running = find_playing(leave.tournament_id())) {
    if (running->tournament.record().is_final() && !request.session.host) {
      return refuse(v1::ERROR_CODE_FORBIDDEN, "only the host may withdraw a program from a final");
    }
    const auto entry = running->find(name);
    if (!entry) return not_entered(name, leave.tournament_id());
    // A connection that is withdrawn by another is still to be told.
    if (!leave.withdraw() || running->attendees[*entry].connection == request.session.connection) {
      running->attendees[*entry] = {};
    }
    if (leave.withdraw()) running->tournament.withdraw(*entry);
    advance(*running);
  } else if (leave.withdraw() && leave.tournament_id() != 0 && leave.tournament_id() <= last_) {
    return refuse(v1::ERROR_CODE_FORBIDDEN, "tournament {} has finished", leave.tournament_id());
  }
  return show_standings(request, leave.tournament_id());
}

Later<v1::Tournament> Director::show(const Request& request, const v1::GetTournament& query) {
  return show_standings(request, query.tournament_id());
}

Later<v1::Tournament> Director::show_standings(const Request& request, TournamentId id) {
  const Running* running = find(id);
  if (running == nullptr) return show_finished(request, id, nullptr);
  return tournament_view(*running);
}

Later<v1::Tournament> Director::show_finished(Request request, TournamentId id, const Player* entrant) {
  std::optional<v1::Tournament> standings;
  if (const Running* running = find(id)) {
    standings = tournament_view(*running);
  } else if (id != 0 && id <= last_) {
    standings = co_await context_.jobs.read(request, [&](Archive& archive) { return archive.standings(id); });
  }
  if (!standings) co_return not_found(id);
  const auto is_entrant = [&](const v1::TournamentStanding& line) {
    return name_key(line.player().name()) == entrant->key;
  };
  if (entrant != nullptr && std::ranges::none_of(standings->standings(), is_entrant)) {
    co_return refuse(v1::ERROR_CODE_FORBIDDEN, "tournament {} has finished", id);
  }
  co_return std::move(*standings);
}

v1::Tournaments Director::list(const Request& /*request*/, const v1::ListTournaments& /*query*/) {
  std::map<TournamentId, v1::Tournament, std::greater<>> newest;
  for (const auto& [id, record] : finished_) {
    v1::TournamentRules& rules = *(newest[id] = record.summary).mutable_rules();
    rules.set_champion(entrant_view(context_.players, record.champion).name());
  }
  for (const auto& [id, running] : running_) newest[id] = tournament_summary(running);
  v1::Tournaments reply;
  auto& listed = *reply.mutable_tournaments();
  for (auto& [id, line] : newest) {
    if (std::cmp_less(listed.size(), tournaments_in_a_list)) listed.Add(std::move(line));
  }
  return reply;
}

}  // namespace letterpile::server
