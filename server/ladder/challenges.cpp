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
    if (!games_.contains(match.record().id)) add(match);
    workers_.dispatch();
  });
  referee.on_end([this](const MatchRecord& match) { ended(match); });
}

size_t Challenges::seats_for(VersionId version) const {
  size_t seats = 0;
  for (const auto& [connection, worker] : workers_.all()) {
    if (version != 0 && worker.can_run(programs_.version(version)))
      seats += size_t{worker.offer.slots()} * seats_per_slot;
  }
  return seats;
}

Handled Challenges::admit(const Player& challenger, const Player& hosted) {
  const Author* author = programs_.author_behind(hosted.account.id);
  const VersionId version = author != nullptr && context_.options.ladder ? programs_.current(*author) : 0;
  if (version == 0) return refuse(v1::ERROR_CODE_NOT_FOUND, "{} is not an entry on the ladder", hosted.name());
  if (seats_for(version) == 0) {
    return refuse(v1::ERROR_CODE_OFFLINE, "{} cannot play now, because no worker is there to run it", hosted.name());
  }
  const PlayerId person = programs_.person_of(challenger.account.id);
  if (std::ranges::any_of(games_, [&](const auto& entry) { return entry.second.challenger == person; })) {
    return refuse(v1::ERROR_CODE_LIMIT, "you already play a hosted program; finish that match first");
  }
  if (games_.size() >= seats_for(version)) {
    return refuse(v1::ERROR_CODE_LIMIT, "the workers hold as many challenges as they can; try again later");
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
                                 .challenger = programs_.person_of(match.record().players[other(seat)].id),
                                 .last_served = context_.edge.now()};
  }
}

void Challenges::claim(std::vector<Claim>& claims) {
  for (const auto& [id, game] : games_) {
    if (game.thinking || referee_.matches().at(id).match.position().to_move() != game.log.seat) continue;
    claims.push_back({game.challenger, advance_for_a_wait,
                      [this, match = id](Worker& worker) { return take_turn(match, worker); }, true});
  }
}

bool Challenges::take_turn(MatchId id, Worker& worker) {
  Game& game = games_.at(id);
  if (game.job != 0) {
    game.thinking = workers_.resume(worker, game.job);
    if (game.thinking) send_turn(id);
    return game.thinking;
  }
  game.thinking = game.log.version != 0 && workers_.can_take(worker, programs_.version(game.log.version)) &&
                  worker.seats < worker.offer.slots() * seats_per_slot;
  if (game.thinking) workers_.assign(worker, seat_task(id));
  return game.thinking;
}

Task Challenges::seat_task(MatchId id) {
  const Game& game = games_.at(id);
  const MatchRecord& record = referee_.matches().at(id).match.record();
  Task task{.deal = record.deal, .sides = {{game.log.version, game.challenger}}};
  *task.job.mutable_time_control() = to_proto(record.time_control);
  *task.job.mutable_seat()->mutable_program() = program_of(programs_.version(game.log.version));
  task.job.mutable_seat()->set_seat(to_proto(game.log.seat));
  task.started = [this, id](JobId job) {
    games_.at(id).job = job;
    games_.at(id).first_turn = true;
    send_turn(id);
  };
  task.finish = [](const v1::FinishJob& /*report*/, const SharedDeal& /*deal*/) -> Handled {
    return refuse(v1::ERROR_CODE_INVALID, "a job with a seat has no result; the server ends it");
  };
  task.returned = [this, id](const std::string& failure) {
    Game& waiting = games_.at(id);
    waiting.job = 0;
    waiting.thinking = false;
    if (!failure.empty() && ++waiting.failures >= tries_for_a_job)
      referee_.abort(id, "no worker could run the program");
  };
  return task;
}

void Challenges::send_turn(MatchId id) {
  const Game& game = games_.at(id);
  const Match& match = referee_.matches().at(id).match;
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
  if (move.ply() != match.record().moves.size() || !game.thinking) {
    return refuse(v1::ERROR_CODE_STALE_MOVE, "ply {} is not the program's turn now", move.ply());
  }
  auto ruling = rule_on(match, move.turn(), std::exchange(game.first_turn, false));
  if (!ruling) {
    workers_.fail_job(move.job_id(), ruling.error().message);
    return refuse(ruling.error());
  }
  game.thinking = false;
  workers_.pause(game.job);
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
    programs_.save_game(std::move(game.log));
  }
  if (game.job != 0) workers_.end(game.job);
}

void Challenges::tick() {
  const Time now = context_.edge.now();
  std::vector<MatchId> stranded;
  for (auto& [id, game] : games_) {
    if (game.job != 0 || seats_for(game.log.version) > 0) game.last_served = now;
    if (now - game.last_served >= context_.limits().grace_time) stranded.push_back(id);
  }
  for (const MatchId id : stranded) referee_.abort(id, "no worker was there to run the program");
}

}  // namespace letterpile::server
