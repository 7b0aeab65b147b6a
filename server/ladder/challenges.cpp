#include "server/ladder/challenges.hpp"

#include <algorithm>

#include "proto/convert.hpp"
#include "server/ladder/turns.hpp"
#include "server/matches/views.hpp"

namespace letterpile::server {

Challenges::Challenges(Context& context, Programs& programs, Workers& workers, Referee& referee, Lobby& lobby)
    : context_(context), programs_(programs), workers_(workers), referee_(referee) {
  for (const auto& [id, live] : referee.matches()) add(live.match);
  lobby.admit_hosted_when([this](const Player& challenger, const Player& hosted) { return admit(challenger, hosted); });
  referee.on_hosted_position([this](const Match& match) {
    if (games_.contains(match.record().id)) return send_turn(match.record().id);
    add(match);
    workers_.dispatch();
  });
  referee.on_end([this](const MatchRecord& match) { ended(match); });
}

double Challenges::excess() { return slot_time_.spent(context_.edge.now(), challenge_share * workers_.slots()); }

Handled Challenges::admit(const Player& challenger, const Player& hosted) {
  const Author* author = programs_.author_behind(hosted.account.id);
  const VersionId version = author != nullptr && context_.options.ladder ? programs_.current(*author) : 0;
  if (version == 0) return refuse(v1::ERROR_CODE_NOT_FOUND, "{} is not an entry on the ladder", hosted.name());
  const auto can_run = [&](const auto& entry) {
    return entry.second.offer.slots() > 0 && entry.second.can_run(programs_.version(version));
  };
  if (std::ranges::none_of(workers_.all(), can_run)) {
    return refuse(v1::ERROR_CODE_OFFLINE, "{} cannot play now, because no worker is there to run it", hosted.name());
  }
  if (std::ranges::any_of(games_,
                          [&](const auto& entry) { return entry.second.challenger == challenger.account.id; })) {
    return refuse(v1::ERROR_CODE_LIMIT, "you already play a hosted program; finish that match first");
  }
  const auto share = std::max(static_cast<size_t>(challenge_share * workers_.slots()), size_t{1});
  if (games_.size() >= share || excess() > std::chrono::duration<double>(challenge_time_in_advance).count()) {
    return refuse(v1::ERROR_CODE_LIMIT, "challenges have their full share of the workers now; try again later");
  }
  return {};
}

void Challenges::add(const Match& match) {
  for (const Seat seat : both_seats) {
    if (!match.hosted(seat)) continue;
    const Author* author = programs_.author_behind(match.record().players[seat].id);
    games_[match.record().id] = {.log = {.seat = seat,
                                         .author = author != nullptr ? author->id : 0,
                                         .version = author != nullptr ? programs_.current(*author) : 0},
                                 .challenger = match.record().players[other(seat)].id,
                                 .waiting_since = context_.edge.now()};
  }
}

std::optional<Task> Challenges::next_seat(const Worker& worker) {
  const auto found = std::ranges::find_if(games_, [&](const auto& entry) {
    const Version* version = programs_.find_version(entry.second.log.version);
    return entry.second.job == 0 && version != nullptr && worker.can_run(*version);
  });
  if (found == games_.end()) return std::nullopt;
  const MatchId id = found->first;
  const MatchRecord& record = referee_.matches().at(id).match.record();
  Task task{.deal = record.deal};
  *task.job.mutable_time_control() = to_proto(record.time_control);
  *task.job.mutable_seat()->mutable_program() = program_of(programs_.version(found->second.log.version));
  task.job.mutable_seat()->set_seat(to_proto(found->second.log.seat));
  task.started = [this, id](JobId job) {
    games_.at(id).job = job;
    games_.at(id).first_turn = true;
    send_turn(id);
  };
  task.finish = [](const v1::FinishJob& /*report*/, const SharedDeal& /*deal*/) -> Handled {
    return refuse(v1::ERROR_CODE_INVALID, "a job with a seat has no result; the server ends it");
  };
  task.returned = [this, id](const std::string& failure) {
    Game& game = games_.at(id);
    game.job = 0;
    game.waiting_since = context_.edge.now();
    if (!failure.empty() && ++game.failures >= tries_for_a_job) referee_.abort(id, "no worker could run the program");
  };
  return task;
}

void Challenges::send_turn(MatchId id) {
  const Game& game = games_.at(id);
  const Match& match = referee_.matches().at(id).match;
  if (game.job == 0) return;
  if (match.position().to_move() != game.log.seat) return workers_.answered(game.job);
  v1::ServerMessage event;
  v1::JobTurn& turn = *event.mutable_job_turn();
  turn.set_job_id(game.job);
  turn.set_moves(spell_moves(match.deal().pile(), match.record().moves));
  turn.set_clock_ms(to_ms(match.record().clocks[game.log.seat]));
  workers_.ask(game.job, event);
}

Handled Challenges::move(const Request& request, const v1::JobMove& move) {
  if (auto own = workers_.require_job(request, move.job_id()); !own) return own;
  const auto found = std::ranges::find(games_, move.job_id(), [](const auto& entry) { return entry.second.job; });
  if (found == games_.end()) return refuse(v1::ERROR_CODE_INVALID, "job {} has no seat", move.job_id());
  const MatchId id = found->first;
  Game& game = found->second;
  const Match& match = referee_.matches().at(id).match;
  if (move.ply() != match.record().moves.size() || match.position().to_move() != game.log.seat) {
    return refuse(v1::ERROR_CODE_STALE_MOVE, "ply {} is not the program's turn now", move.ply());
  }
  auto ruling = rule_on(match, move.turn(), std::exchange(game.first_turn, false));
  if (!ruling) {
    workers_.fail_job(move.job_id(), ruling.error().message);
    return refuse(ruling.error());
  }
  note_turn(game.log, match.position().ply(), move.turn());
  if (ruling->loss) {
    referee_.end_hosted(id, std::move(*ruling->loss));
  } else {
    referee_.move_hosted(id, ruling->letter, ruling->charge);
  }
  return {};
}

void Challenges::ended(const MatchRecord& match) {
  auto node = games_.extract(match.id);
  if (node.empty()) return;
  Game& game = node.mapped();
  if (match.outcome->reason != v1::END_REASON_ABORTED && game.log.version != 0) {
    note_result(game.log, match);
    context_.outbox.changes().ladder.games.push_back(std::move(game.log));
  }
  if (game.job != 0) workers_.end(game.job);
}

void Challenges::tick() {
  const Time now = context_.edge.now();
  const double seconds = std::chrono::duration<double>(now - std::exchange(ticked_, now)).count();
  std::vector<MatchId> stranded;
  for (const auto& [id, game] : games_) {
    if (game.job != 0) slot_time_.spend(seconds);
    if (game.job == 0 && now - game.waiting_since >= context_.limits().grace_time) stranded.push_back(id);
  }
  excess();
  for (const MatchId id : stranded) referee_.abort(id, "no worker was there to run the program");
}

}  // namespace letterpile::server
