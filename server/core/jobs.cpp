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
  const auto limit = static_cast<double>(limits_.engine_time.count());
  return bucket.spent(edge_.now(), limit / engine_period.count());
}

Handled Jobs::start(const Session& session, Queue queue, Millis estimate, std::function<void()> job,
                    std::function<void()> done) {
  const auto account = [this, player = session.player,
                        ip = session.player != nullptr ? "" : ip_of(session.peer)]() -> LeakyBucket& {
    return player != nullptr ? player->engine_time : nameless_engine_time_[ip];
  };
  const bool exempt = session.host || (session.player != nullptr && session.player->house);
  if (!exempt && spent(account()) >= static_cast<double>(limits_.engine_time.count())) {
    return refuse(v1::ERROR_CODE_RATE_LIMITED, "you have used your {} s of engine time a minute; try again shortly",
                  format_seconds(limits_.engine_time));
  }
  const auto charge = [this, account](Millis time) {
    spent(account());
    account().spend(static_cast<double>(time.count()));
  };
  charge(estimate);
  edge_.work(queue, owner_of(session), std::move(job), [charge, estimate, done = std::move(done)](Millis took) {
    charge(took - estimate);
    done();
  });
  return {};
}

void Jobs::start(const Request& request, Queue queue, std::function<void(Archive&)> job,
                 std::function<void(const Handled&)> done) {
  if (++request.session.reads_waiting == reads_per_connection) edge_.hold(request.caller.connection);
  auto unless_abandoned = [stop = request.until_abandoned(), job = std::move(job)](Archive& archive) {
    if (!stop.stop_requested()) job(archive);
  };
  edge_.read(queue, owner_of(request.session), std::move(unless_abandoned),
             [this, request, done = std::move(done)](const Result<void>& read) {
               if (!read) log(LogLevel::error, "store_read_failed", {{"error", read.error().message}});
               if (request.session.reads_waiting-- == reads_per_connection) edge_.release(request.caller.connection);
               resume(request, [&] { done(read ? Handled() : refuse(v1::ERROR_CODE_INTERNAL, read.error())); });
             });
}

Later<> Jobs::saved(const Request& request) {
  const Later<> later;
  outbox_.when_told([this, request, later] { resume(request, [&] { later.give({}); }); });
  return later;
}

Later<Result<void>> Jobs::maintain(const Request& request, std::function<Result<void>(Store&)> job) {
  const Later<Result<void>> later;
  edge_.maintain(std::move(job), [this, request, later](const Result<void>& result) {
    resume(request, [&] { later.give(Refusable<Result<void>>(tl::in_place, result)); });
  });
  return later;
}

void Jobs::resume(const Request& request, const std::function<void()>& next) {
  if (!request.abandoned()) outbox_.reply_first(next);
}

void Jobs::tidy() {
  if (edge_.now() - tidied_ < engine_period) return;
  tidied_ = edge_.now();
  for (auto entry = nameless_engine_time_.begin(); entry != nameless_engine_time_.end();) {
    entry = spent(entry->second) == 0 ? nameless_engine_time_.erase(entry) : std::next(entry);
  }
}

}  // namespace letterpile::server
