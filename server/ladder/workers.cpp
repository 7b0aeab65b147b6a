// Hands jobs out and takes them back. worker_requests.cpp answers the requests.
#include "server/ladder/workers.hpp"

#include <algorithm>
#include <numeric>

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

/// `first` after one failure, and twice as long after each further one.
Millis pause_after(int failures, Millis first) {
  constexpr int most_doublings = 20;
  return std::min<Millis>(first * (1 << std::min(failures - 1, most_doublings)), longest_pause_after_failures);
}

}  // namespace

// Ids start anywhere, so that a result meant for the run before a restart finds nothing.
Workers::Workers(Context& context, Programs& programs, LadderDeals& deals)
    : context_(context), programs_(programs), deals_(deals), last_job_(fresh_seed() >> 12) {
  if (!known_languages_.ParseFromString(programs.settings().languages)) known_languages_.Clear();
}

void Workers::dispatch() {
  if (std::exchange(dispatching_, true)) return;
  std::vector<JobId> unwanted;
  for (const auto& [id, held] : jobs_held_) {
    if (held.task.wanted && !held.task.wanted()) unwanted.push_back(id);
  }
  for (const JobId id : unwanted) recall(id).task.returned("");
  while (hand_out()) continue;
  dispatching_ = false;
}

Millis Workers::served(PlayerId person) const {
  const auto found = unfinished_.find(person);
  return shares_.served(person, found == unfinished_.end() ? Millis(0) : found->second);
}

bool Workers::hand_out() {
  const Time now = context_.edge.now();
  std::vector<Worker*> ready;
  for (auto& [connection, worker] : workers_) {
    if (worker.paused_until <= now && worker.busy <= worker.offer.slots()) ready.push_back(&worker);
  }
  if (ready.empty()) return false;
  std::ranges::stable_sort(ready, {}, [](const Worker* worker) {
    return std::pair(worker->silences, worker->busy / (worker->offer.slots() + 1.0));
  });

  unfinished_.clear();
  for (const auto& [id, held] : jobs_held_) {
    if (!held.since) continue;
    // Beyond this, it is more likely the worker's trouble than the program's.
    const Millis so_far = std::min<Millis>(now - *held.since, longest_unfinished_charge) / std::ssize(held.task.sides);
    for (const Task::Side& side : held.task.sides)
      unfinished_[side.payer] += std::max(so_far, shares_.last_cost(side.payer));
  }

  std::vector<Claim> claims;
  source_(claims);
  std::vector<std::pair<Millis, size_t>> queue;
  queue.reserve(claims.size());
  for (const Claim& claim : claims) queue.emplace_back(served(claim.person) - claim.advance, queue.size());
  std::ranges::sort(queue);
  for (const auto& [place, index] : queue) {
    const Claim& claim = claims[index];
    for (Worker* worker : ready) {
      // A worker that takes no more jobs still plays its seats to their ends.
      const bool has_room =
          worker->busy < worker->offer.slots() || (claim.is_move && (worker->busy == 0 || place <= shares_.level()));
      if (!has_room || !claim.take(*worker)) continue;
      shares_.reach(place);
      return true;
    }
  }
  return false;
}

bool Workers::can_take(const Worker& worker, const Version& version) const {
  return worker.can_run(version) && !worker.leaves_alone(version.record.id, context_.edge.now());
}

bool Workers::may_oppose(const Version& version, PlayerId person) const {
  return is_anchor(version.record.id) || served(programs_.person_of(version)) <= served(person) + opponents_lead;
}

void Workers::assign(Worker& worker, Task task) {
  const JobId id = ++last_job_;
  const auto deal = task.deal;
  if (task.job.has_seat()) ++worker.seats;
  take_slot(jobs_held_.emplace(id, Held{worker.connection, std::move(task)}).first->second);
  deals_.make(deal, [this, id](const SharedDeal& made) { send(id, made); });
}

bool Workers::resume(Worker& worker, JobId id) {
  Held& held = jobs_held_.at(id);
  if (held.worker == worker.connection) take_slot(held);
  return held.worker == worker.connection;
}

void Workers::take_slot(Held& held) {
  held.since = context_.edge.now();
  ++workers_.at(held.worker).busy;
  for (const Task::Side& side : held.task.sides) shares_.start(side.payer, unfinished_[side.payer]);
}

void Workers::free_slot(Held& held) {
  if (std::exchange(held.since, std::nullopt)) --workers_.at(held.worker).busy;
  held.deadline.reset();
}

void Workers::charge(const Held& held, const v1::FinishJob& report) {
  if (!held.since) return;
  const std::vector<Task::Side>& sides = held.task.sides;
  std::vector<Millis> times(sides.size());
  for (size_t side = 0; side < sides.size() && std::cmp_less(side, report.real_ms_size()); ++side) {
    times[side] = Millis(report.real_ms(static_cast<int>(side)));
  }
  const Millis rest = std::max(context_.edge.now() - *held.since - std::reduce(times.begin(), times.end()), Millis(0));
  for (size_t side = 0; side < sides.size(); ++side) {
    const Millis time = times[side] + rest / std::ssize(sides);
    shares_.charge(sides[side].payer, time);
    if (report.has_pair() && held.task.job.has_pair())
      programs_.note_pair_time(programs_.version(sides[side].version), time);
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
  if (!job.has_deal()) *job.mutable_deal() = deal_view(*deal);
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

void Workers::pause(JobId id) {
  Held& held = jobs_held_.at(id);
  charge(held, {});
  free_slot(held);
  succeeded(held);
}

Workers::Held Workers::release(JobId id) {
  Held held = std::move(jobs_held_.extract(id).mapped());
  free_slot(held);
  if (held.task.job.has_seat()) --workers_.at(held.worker).seats;
  return held;
}

Workers::Held Workers::recall(JobId id) {
  Held held = release(id);
  v1::JobEnded event;
  event.set_job_id(id);
  if (held.deal) context_.outbox.send(held.worker, event);
  return held;
}

void Workers::end(JobId id) {
  // Or a challenger who resigns while the program thinks would have that time for nothing.
  charge(jobs_held_.at(id), {});
  recall(id);
  dispatch();
}

void Workers::fail_job(JobId id, const std::string& why) { failed(recall(id), why); }

void Workers::succeeded(const Held& held) {
  Worker& worker = workers_.at(held.worker);
  worker.silences = 0;
  for (const Task::Side& side : held.task.sides) {
    worker.setbacks.erase(side.version);
    if (Version* version = programs_.find_version(side.version)) version->failures = {};
  }
}

void Workers::failed(const Held& held, const std::string& why, VersionId broken) {
  Worker& worker = workers_.at(held.worker);
  worker.last_failure = why.empty() ? "it gave no reason" : clip(why, max_fault_length);
  log(LogLevel::warning, "job_failed", {{"worker", worker.offer.name()}, {"why", worker.last_failure}});
  for (const Task::Side& side : held.task.sides) {
    if (is_anchor(side.version) || (broken != 0 && side.version != broken)) continue;
    Worker::Setback& setback = worker.setbacks[side.version];
    setback.until = context_.edge.now() + pause_after(++setback.failures, pause_after_failed_job);
    setback.does_not_build = broken != 0;
    Version::Failures& failures = programs_.version(side.version).failures;
    ++(broken != 0 ? failures.builds : failures.jobs);
  }
  held.task.returned(worker.last_failure);
  dispatch();
}

bool Workers::can_run(const Version& version) const {
  return std::ranges::any_of(workers_, [&](const auto& entry) { return entry.second.can_run(version); });
}

bool Workers::is_broken(const Version& version) const {
  if (version.failures.builds < tries_for_a_job) return false;
  return std::ranges::all_of(workers_, [&](const auto& entry) {
    const auto setback = entry.second.setbacks.find(version.record.id);
    return !entry.second.can_run(version) || (setback != entry.second.setbacks.end() && setback->second.does_not_build);
  });
}

void Workers::try_afresh(Version& version) {
  version.failures = {};
  for (auto& [connection, worker] : workers_) worker.setbacks.erase(version.record.id);
}

std::string Workers::trouble_of(const Version& version) const {
  const VersionRecord& record = version.record;
  if (is_anchor(record.id) || version.removed() || record.state == VersionRecord::State::rejected) return "";
  if (is_broken(version)) return "no longer builds, and the log of its build says why";
  if (!record.language.empty() && !can_run(version)) {
    return fmt::format("waits for a worker with the language {}", record.language);
  }
  return version.failures.jobs >= tries_for_a_job ? "waits, because the workers fail at it through no fault of its own"
                                                  : "";
}

void Workers::closed(ConnectionId connection) {
  const auto found = workers_.find(connection);
  if (found == workers_.end()) return;
  std::vector<Held> lost;
  for (auto next = jobs_held_.begin(); next != jobs_held_.end();) {
    if (const auto& [id, held] = *next++; held.worker == connection) lost.push_back(release(id));
  }
  log(LogLevel::info, "worker_left", {{"name", found->second.offer.name()}, {"jobs", lost.size()}});
  workers_.erase(found);
  for (const Held& held : lost) held.task.returned("");
  dispatch();
}

void Workers::tick() {
  const Time now = context_.edge.now();
  std::vector<JobId> overdue;
  for (const auto& [id, held] : jobs_held_) {
    if (held.deadline && *held.deadline <= now) overdue.push_back(id);
  }
  for (const JobId id : overdue) {
    if (!jobs_held_.contains(id)) continue;
    Worker& worker = workers_.at(jobs_held_.at(id).worker);
    if (worker.paused_until <= now) worker.paused_until = now + pause_after(++worker.silences, pause_after_silence);
    fail_job(id, "it gave no result in time");
  }
  dispatch();
}

std::uint32_t Workers::slots() const {
  std::uint32_t total = 0;
  for (const auto& [connection, worker] : workers_) total += worker.offer.slots();
  return total;
}

std::uint32_t Workers::busy_slots() const {
  std::uint32_t total = 0;
  for (const auto& [connection, worker] : workers_) total += std::min(worker.busy, worker.offer.slots());
  return total;
}

}  // namespace letterpile::server
