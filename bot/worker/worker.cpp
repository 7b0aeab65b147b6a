#include "bot/worker/worker.hpp"

#include <algorithm>
#include <system_error>
#include <thread>

namespace letterpile::bot {
namespace {

/// So that a broken worker does not take jobs and give them back as fast as it can.
constexpr Millis failure_pause{1'000};

/// Hands a value from the loop to a job's thread.
template <typename Value>
class Mailbox {
 public:
  void put(Value value) {
    const std::lock_guard lock(mutex_);
    value_ = std::move(value);
    filled_.notify_all();
  }

  Result<Value> take(std::stop_token stop) {
    std::unique_lock lock(mutex_);
    if (!filled_.wait(lock, stop, [this] { return value_.has_value(); })) return fail("it was stopped");
    return *std::exchange(value_, std::nullopt);
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any filled_;
  std::optional<Value> value_;
};

}  // namespace

class Worker::Slot {
 public:
  explicit Slot(v1::Job given) : job(std::move(given)) {}

  /// Its programs are killed, so this takes only a moment.
  void end() {
    stop.request_stop();
    if (thread.joinable()) thread.join();
    pause = nullptr;
  }

  v1::Job job;
  std::stop_source stop;
  Mailbox<v1::ServerMessage> bundles;
  Mailbox<v1::JobTurn> turns;
  std::thread thread;
  client::Pending pause;
};

Worker::Worker(client::Loop& loop, client::Login login, WorkerPlan plan, Callbacks callbacks)
    : loop_(loop),
      plan_(std::move(plan)),
      callbacks_(std::move(callbacks)),
      builds_(plan_.languages),
      session_(loop, std::move(login),
               {.welcomed = [this](const v1::Welcome&) { welcomed(); },
                .event = [this](const v1::ServerMessage& event) { take_event(event); },
                .interrupted =
                    [this](const Error& why) {
                      callbacks_.notice(why.message + "; reconnecting");
                      while (!slots_.empty()) drop(slots_.begin()->first);
                    },
                .failed = [this](const Error& why) { callbacks_.finished(fail(why)); }}) {}

Worker::~Worker() {
  for (const auto& [id, slot] : slots_) slot->stop.request_stop();
  for (const auto& [id, slot] : slots_) slot->end();
}

void Worker::welcomed() {
  v1::ClientMessage request;
  v1::OfferSlots& offer = *request.mutable_offer_slots();
  offer.set_name(plan_.name);
  offer.set_slots(plan_.slots);
  for (const Language& language : plan_.languages) {
    v1::Language& offered = *offer.add_languages();
    offered.set_name(language.name);
    offered.set_title(language.title);
    offered.mutable_extensions()->Add(language.extensions.begin(), language.extensions.end());
    offered.mutable_starter()->set_path(language.starter.path);
    offered.mutable_starter()->set_content(language.starter.content);
  }
  session_.request(std::move(request), [this](const v1::ServerMessage& reply) {
    if (reply.has_error()) return callbacks_.finished(fail(client::error_of(reply)));
    callbacks_.connected();
    watch_idleness();
  });
}

void Worker::take_event(const v1::ServerMessage& event) {
  if (event.has_job()) start(event.job());
  if (event.has_job_ended()) drop(event.job_ended().job_id());
  if (const auto found = slots_.find(event.job_turn().job_id()); found != slots_.end()) {
    found->second->turns.put(event.job_turn());
  }
}

void Worker::start(const v1::Job& job) {
  drop(job.job_id());
  const auto slot = slots_[job.job_id()] = std::make_shared<Slot>(job);
  idle_ = nullptr;
  // A report holds the standard error of four programs.
  slot->job.set_kept_error_bytes(std::min(job.kept_error_bytes(), session_.welcome().max_message_bytes() / 8));
  deals_.resolve(job.deal(), [this, slot](const Result<std::shared_ptr<const Deal>>& deal) {
    if (slot->stop.stop_requested()) return;
    if (!deal) return finish(slot->job.job_id(), fail(deal.error()));
    slot->thread = std::thread([this, slot, deal = *deal] { work(slot, deal); });
  });
}

void Worker::work(const std::shared_ptr<Slot>& slot, std::shared_ptr<const Deal> deal) {
  const std::stop_token stop = slot->stop.get_token();
  const auto on_loop = [&](std::function<void()> task) {
    loop_.post([stop, task = std::move(task)] {
      if (!stop.stop_requested()) task();
    });
  };
  JobLine line;
  line.fetch_bundle = [&](const std::string& hash) {
    v1::ClientMessage request;
    request.mutable_get_bundle()->set_hash(hash);
    on_loop([this, slot, request] {
      session_.request(request, [slot](const v1::ServerMessage& reply) { slot->bundles.put(reply); });
    });
    return slot->bundles.take(stop).and_then([](const v1::ServerMessage& reply) -> Result<v1::Bundle> {
      if (!reply.has_bundle()) return fail(client::error_of(reply));
      return reply.bundle();
    });
  };
  line.await_turn = [&] { return slot->turns.take(stop); };
  line.send_move = [&](const v1::JobMove& move) {
    v1::ClientMessage request;
    *request.mutable_job_move() = move;
    on_loop([this, request] {
      session_.request(request, [this, id = request.job_move().job_id()](const v1::ServerMessage& reply) {
        const bool refused = reply.has_error() && reply.error().code() != v1::ERROR_CODE_NOT_FOUND;
        if (refused && slots_.contains(id)) finish(id, fail(client::error_of(reply)));
      });
    });
  };
  Result<v1::FinishJob> result;
  try {
    result = run_job(slot->job, std::move(deal), builds_, plan_.marker, line, stop);
  } catch (const std::system_error& error) {
    result = fail("this machine is out of threads or descriptors: {}", error.what());
  }
  on_loop([this, id = slot->job.job_id(), result] { finish(id, result); });
}

void Worker::finish(std::uint64_t id, const Result<v1::FinishJob>& result) {
  v1::ClientMessage request;
  v1::FinishJob& report = *request.mutable_finish_job();
  if (result) report = *result;
  report.set_job_id(id);
  if (!result) {
    report.set_failure(result.error().message);
    callbacks_.notice(fmt::format("job {} is given back: {}", id, result.error().message));
  }
  Slot& slot = *slots_.at(id);
  slot.end();
  slot.pause = loop_.after(result ? Millis(0) : failure_pause, [this, id, request] {
    session_.request(request, [this, id](const v1::ServerMessage& reply) {
      if (reply.has_error() && reply.error().code() != v1::ERROR_CODE_NOT_FOUND) {
        callbacks_.notice(fmt::format("job {} was refused: {}", id, client::error_of(reply).message));
      }
      drop(id);
    });
  });
}

void Worker::drop(std::uint64_t id) {
  const auto found = slots_.find(id);
  if (found == slots_.end()) return;
  found->second->end();
  slots_.erase(found);
  watch_idleness();
}

void Worker::watch_idleness() {
  if (!slots_.empty() || !plan_.most_idle || idle_) return;
  idle_ = loop_.after(*plan_.most_idle, [this] {
    callbacks_.notice(fmt::format("there has been no work for {} s", format_seconds(*plan_.most_idle)));
    callbacks_.finished({});
  });
}

}  // namespace letterpile::bot
