// The connected workers, and the one queue for their time, which is fair by person. None of it is saved: a job that has
// no result is handed out again.
#pragma once

#include <map>

#include "server/ladder/deals.hpp"
#include "server/ladder/shares.hpp"
#include "server/ladder/worker.hpp"

namespace letterpile::server {

using JobId = std::uint64_t;

/// A job. Unless its owner ends it, exactly one call of `finish` succeeds or `returned` is called once.
struct Task {
  struct Side {
    VersionId version = 0;  ///< 0 in a test run.
    PlayerId payer = 0;     ///< Whose share its time comes out of.
  };

  v1::Job job;  ///< With its work and its clock, and with its deal if the store does not know that.
  LadderDeal deal;
  std::vector<Side> sides;  ///< In the job's order.
  /// Takes a result other than a failure. If it refuses, `returned` follows.
  std::function<Handled(const v1::FinishJob&, const SharedDeal&)> finish;
  /// The job is nobody's again. `failure` is empty if its worker left, or it is no longer wanted.
  std::function<void(const std::string& failure)> returned;
  /// If set, the job is ended and returned once this says no.
  std::function<bool()> wanted;
  /// If set, it is called once the job has been sent.
  std::function<void(JobId)> started;
};

/// A person's wish for a slot.
struct Claim {
  PlayerId person = 0;
  /// For work that someone waits for: how far it may run ahead of the person's share. They pay that back afterwards.
  Millis advance{0};
  /// Calls `assign` or `resume` if this worker can do the work now, and says whether it did.
  std::function<bool(Worker&)> take;
  /// A move in a live match. Within its advance it does not wait for a free slot, but runs beside the other jobs.
  bool is_move = false;
};

class Workers {
 public:
  using Source = std::function<void(std::vector<Claim>&)>;

  Workers(Context& context, Programs& programs, LadderDeals& deals);

  /// `source` adds the claims that there are at the moment. Of those with equal places, the first goes first.
  void set_source(Source source) { source_ = std::move(source); }
  /// Ends the jobs that are no longer wanted, and fills the free slots. Call it when either may have changed.
  void dispatch();

  // For a claim's `take`.

  /// Whether the worker may be given this version now.
  bool can_take(const Worker& worker, const Version& version) const;
  /// Whether a version may be pulled into someone else's job: not while its author is far ahead of that person.
  bool may_oppose(const Version& version, PlayerId person) const;
  void assign(Worker& worker, Task task);
  /// Gives a paused job a slot again if this is its worker, and says whether it is.
  bool resume(Worker& worker, JobId id);

  /// Sends an event to a job's worker, which then has a limited time to answer.
  void ask(JobId id, const v1::ServerMessage& event);
  /// The worker has answered. The job waits for someone else, and holds no slot meanwhile.
  void pause(JobId id);
  /// Ends a job, and calls none of its functions.
  void end(JobId id);
  /// Ends a job that its worker did wrong, and returns it.
  void fail_job(JobId id, const std::string& why);

  void closed(ConnectionId connection);
  void tick();

  // worker_requests.cpp
  Handled offer_slots(const Request& request, const v1::OfferSlots& offer);
  Later<Body> get_bundle(const Request& request, const v1::GetBundle& query);
  Handled finish_job(const Request& request, const v1::FinishJob& report);
  v1::Languages languages(const Request& request, const v1::GetLanguages& query);
  /// Refuses a job that the caller's connection does not hold.
  Handled require_job(const Request& request, JobId id) const;
  /// Whether a connected worker has its language.
  bool can_run(const Version& version) const;
  /// Any worker can recognise a program, and tell that a language is unknown. Only a known one needs a worker that has
  /// it.
  bool knows_language(const std::string& name) const;
  v1::BuildJob build_job(const std::string& hash, const std::string& language) const;

  /// Whether an accepted version has failed to build several times in a row, and on every worker that could run it.
  bool is_broken(const Version& version) const;
  /// Forgets its failures.
  void try_afresh(Version& version);
  /// As the protocol's Version.trouble.
  std::string trouble_of(const Version& version) const;

  const std::map<ConnectionId, Worker>& all() const { return workers_; }
  std::uint32_t slots() const;
  std::uint32_t busy_slots() const;

 private:
  struct Held {
    ConnectionId worker = 0;
    Task task;
    SharedDeal deal;            ///< Set once the job has been sent.
    std::optional<Time> since;  ///< Set while it holds a slot.
    std::optional<Time> deadline;
  };

  /// Hands out one slot, and says whether it did.
  bool hand_out();
  Millis served(PlayerId person) const;
  void send(JobId id, const SharedDeal& deal);
  void take_slot(Held& held);
  /// Charges the time for which it has held its slot. `report` may say how that is shared.
  void charge(const Held& held, const v1::FinishJob& report);
  void free_slot(Held& held);
  Held release(JobId id);
  /// The same, and tells the worker.
  Held recall(JobId id);
  void succeeded(const Held& held);
  /// `broken` is the version that did not build, if that was the cause.
  void failed(const Held& held, const std::string& why, VersionId broken = 0);

  Context& context_;
  Programs& programs_;
  LadderDeals& deals_;
  Source source_;
  std::map<ConnectionId, Worker> workers_;
  std::map<JobId, Held> jobs_held_;
  v1::Languages known_languages_;  ///< All that any worker has offered.
  Shares shares_;
  /// While a slot is handed out: what each person's running jobs count for.
  std::unordered_map<PlayerId, Millis> unfinished_;
  JobId last_job_;
  bool dispatching_ = false;
};

}  // namespace letterpile::server
