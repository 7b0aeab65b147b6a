// What a request waits for: other threads and the store. And the limits on how much of that one player can cause.
#pragma once

#include <memory>
#include <unordered_map>

#include "server/core/later.hpp"
#include "server/core/players.hpp"

namespace letterpile::server {

template <typename Job, typename... Arguments>
using ValueOf = decltype(value_of(std::declval<std::invoke_result_t<Job, Arguments...>>()));

/// A job runs on another thread, and may use the variables of the coroutine that waits for it. Once a request is
/// abandoned, what it waits for is never given, and its jobs may not run.
class Jobs {
 public:
  Jobs(Edge& edge, Outbox& outbox, const ServiceLimits& limits) : edge_(edge), outbox_(outbox), limits_(limits) {}

  /// Runs `job` on an engine thread, unless the session has used up its engine time. `estimate` is set aside at once,
  /// and corrected afterwards.
  template <typename Job>
  Later<ValueOf<Job>> compute(const Request& request, Queue queue, Millis estimate, Job job) {
    const Later<ValueOf<Job>> later;
    compute(request.session, queue, estimate, std::move(job), request.until_abandoned())
        .then([this, request, later](Refusable<ValueOf<Job>> result) {
          resume(request, [&] { later.give(std::move(result)); });
        });
    return later;
  }

  /// The same for work that may outlast its request. After a `stop`, it is neither begun nor given.
  template <typename Job>
  Later<ValueOf<Job>> compute(const Session& session, Queue queue, Millis estimate, Job job,
                              const std::stop_token& stop) {
    const Later<ValueOf<Job>> later;
    const auto result = std::make_shared<std::optional<decltype(job())>>();
    const Handled started = start(
        session, queue, estimate,
        [result, stop, job = std::move(job)] {
          if (!stop.stop_requested()) result->emplace(job());
        },
        [result, stop, later] {
          if (!stop.stop_requested()) later.give(std::move(**result));
        });
    if (!started) later.give(refuse(started.error()));
    return later;
  }

  /// The same for the server's own work, which is charged to nobody and never refused.
  template <typename Job, typename Done>
  void compute_unpaid(Queue queue, Job job, Done done) {
    const auto result = std::make_shared<std::optional<decltype(job())>>();
    edge_.work(
        queue, Client(), [result, job = std::move(job)] { result->emplace(job()); },
        [result, done = std::move(done)](Millis /*took*/) { done(std::move(**result)); });
  }

  /// Runs `job` with the archive, which holds only what is `saved`. If the store fails, that is the refusal.
  template <typename Job>
  Later<ValueOf<Job, Archive&>> read(const Request& request, Job job, Queue queue = Queue::quick) {
    const Later<ValueOf<Job, Archive&>> later;
    const auto result = std::make_shared<std::optional<Refusable<ValueOf<Job, Archive&>>>>();
    start(
        request, queue, [result, job = std::move(job)](Archive& archive) { result->emplace(job(archive)); },
        [result, later](const Handled& read) { later.give(read ? std::move(**result) : refuse(read.error())); });
    return later;
  }

  /// Comes once all changes so far are saved.
  Later<> saved(const Request& request);
  /// As Edge::maintain.
  Later<Result<void>> maintain(const Request& request, std::function<Result<void>(Store&)> job);

  /// Goes on with a request that has waited, unless it is abandoned.
  void resume(const Request& request, const std::function<void()>& next);

  /// Forgets the engine time that has drained away.
  void tidy();

 private:
  Handled start(const Session& session, Queue queue, Millis estimate, std::function<void()> job,
                std::function<void()> done);
  void start(const Request& request, Queue queue, std::function<void(Archive&)> job,
             std::function<void(const Handled&)> done);
  double spent(LeakyBucket& bucket) const;

  Edge& edge_;
  Outbox& outbox_;
  const ServiceLimits& limits_;
  /// Milliseconds, by address. A name has its own in `Player`.
  std::unordered_map<std::string, LeakyBucket> nameless_engine_time_;
  Time tidied_{0};
};

}  // namespace letterpile::server
