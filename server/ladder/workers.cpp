// Hands jobs out and takes them back. worker_requests.cpp answers the requests.
#include "server/ladder/workers.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "server/log/log.hpp"
#include "server/matches/views.hpp"

namespace letterpile::server {
namespace {

/// A worker has its own, far shorter limits on wall time. This one is for a worker that hangs with its connection
/// alive.
Millis patience_for(const v1::Job& job, const PackedDeal& deal) {
  const Millis clock =
      Millis(job.time_control().base_ms()) + deal.pile().size() * Millis(job.time_control().increment_ms());
  return job_patience + job_patience_in_clocks * clock;
}

}  // namespace

bool Worker::can_run(const Version& version) const {
  if (version.erased()) return false;
  return is_anchor(version.record.id) || std::ranges::any_of(offer.languages(), [&](const v1::Language& language) {
           return language.name() == version.record.language;
         });
}

v1::HostedProgram program_of(const Version& version) {
  v1::HostedProgram program;
  program.set_hash(version.record.hash);
  program.set_language(version.record.language);
  return program;
}

// Ids start anywhere, so that a result meant for the run before a restart finds nothing.
Workers::Workers(Context& context, Programs& programs, LadderDeals& deals)
    : context_(context), programs_(programs), deals_(deals), last_job_(fresh_seed() >> 12) {}

void Workers::dispatch() {
  if (std::exchange(dispatching_, true)) return;
  while (std::ranges::any_of(sources_, [this](const auto& entry) { return hand_out(entry.first, entry.second); })) {
  }
  dispatching_ = false;
}

bool Workers::hand_out(Urgency urgency, const Source& source) {
  // A free slot first, on the least busy worker; then the slot of the least urgent job that has run for the least time.
  struct Place {
    std::pair<int, double> cost;
    Worker* worker;
    JobId displaced;
  };
  std::vector<Place> places;
  for (auto& [connection, worker] : workers_) {
    const size_t slots = worker.offer.slots();
    if (worker.paused_until > context_.edge.now() || slots == 0 || worker.jobs.size() > slots) continue;
    if (worker.jobs.size() < slots) {
      places.push_back({{-1, static_cast<double>(worker.jobs.size()) / static_cast<double>(slots)}, &worker, 0});
      continue;
    }
    if (urgency == Urgency::pair) continue;
    const JobId least = *std::min_element(worker.jobs.rbegin(), worker.jobs.rend(), [this](JobId left, JobId right) {
      return jobs_held_.at(left).urgency < jobs_held_.at(right).urgency;
    });
    if (const Urgency its = jobs_held_.at(least).urgency; its < urgency) {
      places.push_back({{static_cast<int>(its), static_cast<double>(last_job_ - least)}, &worker, least});
    }
  }
  std::ranges::stable_sort(places, {}, &Place::cost);
  for (const Place& place : places) {
    std::optional<Task> task = source(*place.worker);
    if (!task) continue;
    if (place.displaced != 0) recall(place.displaced).task.returned("");
    assign(*place.worker, urgency, std::move(*task));
    return true;
  }
  return false;
}

void Workers::assign(Worker& worker, Urgency urgency, Task task) {
  const JobId id = ++last_job_;
  const auto deal = task.deal;
  worker.jobs.push_back(id);
  jobs_held_.emplace(id, Held{worker.connection, urgency, std::move(task)});
  if (const auto* seeded = std::get_if<SeededDeal>(&deal)) {
    deals_.make(*seeded, [this, id](const SharedDeal& made) { send(id, made); });
  } else {
    send(id, std::get<SharedDeal>(deal));
  }
}

void Workers::send(JobId id, const SharedDeal& deal) {
  const auto found = jobs_held_.find(id);
  if (found == jobs_held_.end()) return;
  Held& held = found->second;
  held.deal = deal;
  v1::ServerMessage event;
  v1::Job& job = *event.mutable_job() = held.task.job;
  job.set_job_id(id);
  *job.mutable_deal() = deal_view(*deal);
  job.set_start_ms(to_ms(hosted_start_time));
  job.set_kept_error_bytes(kept_error_bytes);
  ask(id, event);
  if (held.task.started) held.task.started(id);
}

void Workers::ask(JobId id, const v1::ServerMessage& event) {
  Held& held = jobs_held_.at(id);
  held.deadline = context_.edge.now() + patience_for(held.task.job, *held.deal);
  context_.outbox.send(held.worker, event);
}

Workers::Held Workers::release(JobId id) {
  Held held = std::move(jobs_held_.extract(id).mapped());
  std::erase(workers_.at(held.worker).jobs, id);
  return held;
}

Workers::Held Workers::recall(JobId id) {
  Held held = release(id);
  v1::ServerMessage event;
  event.mutable_job_ended()->set_job_id(id);
  if (held.deal) context_.outbox.send(held.worker, event);
  return held;
}

void Workers::end(JobId id) {
  recall(id);
  dispatch();
}

void Workers::fail_job(JobId id, const std::string& why) { failed(recall(id), why); }

void Workers::failed(const Held& held, const std::string& why) {
  Worker& worker = workers_.at(held.worker);
  worker.last_failure = why.empty() ? "it gave no reason" : clip(why, max_fault_length);
  worker.paused_until = context_.edge.now() + pause_after_failed_job;
  log(LogLevel::warning, "job_failed", {{"worker", worker.offer.name()}, {"why", worker.last_failure}});
  held.task.returned(worker.last_failure);
  dispatch();
}

void Workers::take_back(const std::set<std::string>& hashes) {
  std::vector<JobId> affected;
  for (const auto& [id, held] : jobs_held_) {
    const v1::Job& job = held.task.job;
    const auto runs = [&](const v1::HostedProgram& program) { return hashes.contains(program.hash()); };
    if (runs(job.build().program()) || runs(job.pair().one().program()) || runs(job.pair().another().program())) {
      affected.push_back(id);
    }
  }
  for (const JobId id : affected) recall(id).task.returned("");
}

void Workers::closed(ConnectionId connection) {
  const auto found = workers_.find(connection);
  if (found == workers_.end()) return;
  Worker& worker = found->second;
  log(LogLevel::info, "worker_left", {{"name", worker.offer.name()}, {"jobs", worker.jobs.size()}});
  worker.offer.set_slots(0);
  while (!worker.jobs.empty()) release(worker.jobs.back()).task.returned("");
  workers_.erase(found);
  dispatch();
}

void Workers::tick() {
  std::vector<JobId> overdue;
  for (const auto& [id, held] : jobs_held_) {
    if (held.deadline && *held.deadline <= context_.edge.now()) overdue.push_back(id);
  }
  for (const JobId id : overdue) {
    if (jobs_held_.contains(id)) fail_job(id, "it gave no result in time");
  }
  dispatch();
}

std::uint32_t Workers::slots() const {
  std::uint32_t total = 0;
  for (const auto& [connection, worker] : workers_) total += worker.offer.slots();
  return total;
}

}  // namespace letterpile::server
