#include "server/core/jobs.hpp"

#include "server/log/log.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {
namespace {

Client owner_of(const Session& session) {
  constexpr std::uint64_t nameless = std::uint64_t{1} << 63;
  return {ip_of(session.peer), session.player != nullptr ? session.player->account.id : nameless | session.connection};
}

}  // namespace

double Jobs::spent(LeakyBucket& bucket) const {
  const auto limit = static_cast<double>(context_.limits().engine_time.count());
  return bucket.spent(context_.edge.now(), limit / engine_period.count());
}

Handled Jobs::start(const Session& session, Queue queue, Millis estimate, std::function<void()> job,
                    std::function<void()> done) {
  const auto account = [this, player = session.player,
                        ip = session.player != nullptr ? "" : ip_of(session.peer)]() -> LeakyBucket& {
    return player != nullptr ? player->engine_time : nameless_engine_time_[ip];
  };
  const bool exempt = session.host || (session.player != nullptr && session.player->house);
  if (!exempt && spent(account()) >= static_cast<double>(context_.limits().engine_time.count())) {
    return refuse(v1::ERROR_CODE_RATE_LIMITED, "you have used your {} s of engine time a minute; try again shortly",
                  format_seconds(context_.limits().engine_time));
  }
  const auto charge = [this, account](Millis time) {
    spent(account());
    account().spend(static_cast<double>(time.count()));
  };
  charge(estimate);
  context_.edge.work(queue, owner_of(session), std::move(job), [charge, estimate, done = std::move(done)](Millis took) {
    charge(took - estimate);
    done();
  });
  return {};
}

Handled Jobs::start(const Request& request, std::function<void(Archive&)> job,
                    std::function<Handled(const Request&)> done) {
  if (++request.session.reads_waiting == reads_per_connection) context_.edge.hold(request.caller.connection);
  auto unless_gone = [stop = request.session.until_closed(), job = std::move(job)](Archive& archive) {
    if (!stop.stop_requested()) job(archive);
  };
  context_.edge.read(owner_of(request.session), std::move(unless_gone),
                     [this, caller = request.caller, done = std::move(done)](const Result<void>& read) {
                       if (!read) log(LogLevel::error, "store_read_failed", {{"error", read.error().message}});
                       resume(caller, [&](const Request& again) {
                         if (again.session.reads_waiting-- == reads_per_connection)
                           context_.edge.release(caller.connection);
                         return read ? done(again) : refuse(v1::ERROR_CODE_INTERNAL, read.error());
                       });
                     });
  return {};
}

void Jobs::resume(Caller caller, const std::function<Handled(const Request&)>& handler) {
  Session* session = context_.players.session(caller.connection);
  if (session == nullptr || session->dismissed) return;
  if (const Handled handled = handler({*session, caller}); !handled) context_.outbox.reply(caller, handled.error());
}

void Jobs::tidy() {
  if (context_.edge.now() - tidied_ < engine_period) return;
  tidied_ = context_.edge.now();
  for (auto entry = nameless_engine_time_.begin(); entry != nameless_engine_time_.end();) {
    entry = spent(entry->second) == 0 ? nameless_engine_time_.erase(entry) : std::next(entry);
  }
}

}  // namespace letterpile::server
