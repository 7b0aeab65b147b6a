// The connected workers and the jobs that they hold. None of it is saved: a job that has no result is handed out again.
#pragma once

#include <map>
#include <set>
#include <variant>

#include "server/ladder/deals.hpp"
#include "server/ladder/programs.hpp"

namespace letterpile::server {

using JobId = std::uint64_t;

struct Worker {
  ConnectionId connection = 0;
  v1::OfferSlots offer;
  std::vector<JobId> jobs;  ///< Oldest first.
  std::uint32_t jobs_done = 0;
  std::string last_failure;
  Time paused_until{0};

  bool can_run(const Version& version) const;
};

/// With no slot free, work takes the slot of work that is less urgent.
enum class Urgency { pair, seat, build };

/// Work for one slot. Unless its owner ends it, exactly one call of `finish` succeeds or `returned` is called once.
struct Task {
  v1::Job job;  ///< With its work and its clock.
  std::variant<SeededDeal, SharedDeal> deal;
  /// Takes a result other than a failure. If it refuses, `returned` follows.
  std::function<Handled(const v1::FinishJob&, const SharedDeal&)> finish;
  /// The job is nobody's again. `failure` is empty if its worker left, or its slot was needed.
  std::function<void(const std::string& failure)> returned;
  /// If set, it is called once the job has been sent.
  std::function<void(JobId)> started;
};

/// What a job says of a version.
v1::HostedProgram program_of(const Version& version);

/// Whether `name` has the form of a Language.name.
bool is_language_name(std::string_view name);

class Workers {
 public:
  /// Gives the next task that this worker can do, which is then that worker's.
  using Source = std::function<std::optional<Task>(const Worker&)>;

  Workers(Context& context, Programs& programs, LadderDeals& deals);

  /// Sources are asked in the order in which they were added.
  void add_source(Urgency urgency, Source source) { sources_.emplace_back(urgency, std::move(source)); }
  /// Fills the free slots. Call it when there may be new work.
  void dispatch();

  Handled offer_slots(const Request& request, const v1::OfferSlots& offer);
  Later<Body> get_bundle(const Request& request, const v1::GetBundle& query);
  Handled finish_job(const Request& request, const v1::FinishJob& report);
  v1::Workers list(const Request& request, const v1::ListWorkers& query);
  v1::Languages languages(const Request& request, const v1::GetLanguages& query);

  /// Refuses a job that the caller's connection does not hold.
  Handled require_job(const Request& request, JobId id) const;
  /// Sends an event to a job's worker, which then has a limited time to answer.
  void ask(JobId id, const v1::ServerMessage& event);
  /// The worker has answered, and the job waits for someone else.
  void answered(JobId id) { jobs_held_.at(id).deadline.reset(); }
  /// Ends a job, and calls none of its functions.
  void end(JobId id);
  /// Ends a job that its worker did wrong, and returns it.
  void fail_job(JobId id, const std::string& why);

  /// Ends and returns the builds and the pairs that run one of these bundles.
  void take_back(const std::set<std::string>& hashes);

  void closed(ConnectionId connection);
  void tick();

  const std::map<ConnectionId, Worker>& all() const { return workers_; }
  std::uint32_t slots() const;
  std::uint32_t busy_slots() const { return static_cast<std::uint32_t>(jobs_held_.size()); }

 private:
  struct Held {
    ConnectionId worker = 0;
    Urgency urgency = Urgency::pair;
    Task task;
    SharedDeal deal;  ///< Set once the job has been sent.
    std::optional<Time> deadline;
  };

  /// Hands out one task, and says whether it did.
  bool hand_out(Urgency urgency, const Source& source);
  void assign(Worker& worker, Urgency urgency, Task task);
  void send(JobId id, const SharedDeal& deal);
  Held release(JobId id);
  /// The same, and tells the worker.
  Held recall(JobId id);
  void failed(const Held& held, const std::string& why);

  Context& context_;
  Programs& programs_;
  LadderDeals& deals_;
  std::vector<std::pair<Urgency, Source>> sources_;
  std::map<ConnectionId, Worker> workers_;
  std::map<JobId, Held> jobs_held_;
  JobId last_job_;
  bool dispatching_ = false;
};

}  // namespace letterpile::server
