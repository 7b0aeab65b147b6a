#include "server/service.hpp"

#include "server/parts.hpp"
#include "server/requests.hpp"

namespace letterpile::server {
namespace {

Handled check_rate(Parts& parts, Session& session, int cost) {
  if (session.host || session.worker || (session.player != nullptr && session.player->house)) return {};
  const double rate = parts.context.limits().requests_per_second;
  const Time now = parts.context.edge.now();
  if (session.requests.spent(now, rate) < rate * burst_seconds) {
    session.requests.spend(cost);
    return {};
  }
  const Refusal refusal{v1::ERROR_CODE_RATE_LIMITED, fmt::format("more than {} requests a second; slow down", rate)};
  session.excess.spend(cost);
  if (session.excess.spent(now, rate) >= rate * flood_seconds) parts.sessions.dismiss(session, refusal, true);
  return refuse(refusal);
}

}  // namespace

Service::Service(Edge& edge, ServiceOptions options, Saved saved, DirectorOptions tournaments)
    : parts_(std::make_unique<Parts>(edge, std::move(options), std::move(saved), std::move(tournaments))) {}

Service::~Service() = default;

void Service::opened(ConnectionId connection, std::string peer) {
  if (!stopping_) parts_->context.players.open(connection, std::move(peer));
}

void Service::received(ConnectionId connection, const v1::ClientMessage& message) {
  const std::shared_ptr<Session>& session = parts_->context.players.session(connection);
  if (session == nullptr || session->dismissed) return;
  const Caller caller{connection, message.id()};
  if (message.has_move() && parts_->referee.try_move({*session, caller}, message.move())) return;
  const Handled within = check_rate(*parts_, *session, type_of(message).cost);
  if (session->dismissed) return;
  Outbox& outbox = parts_->context.outbox;
  outbox.reply_first([&] {
    Later<Body> reply = within ? handle(*parts_, {*session, caller, session}, message) : refuse(within.error());
    std::move(reply).then([this, caller](const Refusable<Body>& given) {
      if (!given) ++refusals_;
      parts_->context.outbox.reply(caller, given);
    });
  });
  outbox.hold_if_full(connection);
}

void Service::malformed(ConnectionId connection) {
  const auto session = parts_->context.players.session(connection);
  if (session == nullptr) return;
  // It cannot be refused, since it has its answer already.
  if (const Handled within = check_rate(*parts_, *session, 1); !within)
    parts_->sessions.dismiss(*session, within.error(), true);
}

void Service::closed(ConnectionId connection) {
  if (!stopping_) parts_->ladder.workers.closed(connection);
  parts_->sessions.closed(connection);
}

void Service::tick(Time due) {
  if (stopping_) return;
  parts_->referee.expire(due);
  parts_->lobby.expire(due);
  parts_->director.tick();
  parts_->sessions.tick();
  parts_->consoles.expire();
  parts_->word_lists.tick();
  parts_->backups.tick();
  parts_->ladder.tick();
  parts_->context.jobs.tidy();
}

void Service::flush() { parts_->context.outbox.flush(); }

void Service::committed(size_t batches) { parts_->context.outbox.committed(batches); }

void Service::shut_down(std::function<void()> done) {
  stopping_ = true;
  parts_->sessions.dismiss_everyone(
      {v1::ERROR_CODE_SHUTTING_DOWN, "the server is stopping; live matches resume when it is back"});
  parts_->audit_trail.when_idle([this, done = std::move(done)] { parts_->context.outbox.when_told(done); });
}

Checkup Service::checkup() const { return parts_->health.check(); }

ServiceCounts Service::counts() const {
  Players& players = parts_->context.players;
  const Referee& referee = parts_->referee;
  return {.sessions = players.sessions().size(),
          .players_online = players.online(false).size(),
          .house_bots = players.online(true).size(),
          .live_matches = referee.live_count(),
          .matches_in_memory = referee.matches().size(),
          .alarms = referee.alarm_count(),
          .offers = parts_->lobby.offer_count(),
          .moves = referee.moves_made(),
          .matches_ended = referee.matches_ended(),
          .refusals = refusals_};
}

}  // namespace letterpile::server
