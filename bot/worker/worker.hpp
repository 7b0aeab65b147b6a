// A worker: it takes jobs from a server's ladder, and runs each in a slot. worker.proto has the conversation. It keeps
// nothing that cannot be fetched again, so it may be stopped or killed at any moment.
#pragma once

#include <map>
#include <optional>

#include "bot/worker/job.hpp"
#include "client/deal_fetcher.hpp"
#include "client/session.hpp"
#include "proto/time_control.hpp"

namespace letterpile::bot {

struct WorkerPlan {
  /// How the host sees it.
  std::string name;
  std::uint32_t slots = 1;
  Languages languages;
  /// If set, it finishes once it has had no job for this long, with or without a server.
  std::optional<Millis> most_idle;
  /// For test runs. Without it, those that ask for marks are given back.
  Marker marker;
};

class Worker {
 public:
  struct Callbacks {
    /// After each connect and reconnect.
    std::function<void()> connected;
    /// Something for the log.
    std::function<void(const std::string&)> notice;
    /// It has been idle for long enough, or cannot go on.
    std::function<void(const Result<void>&)> finished;
  };

  Worker(client::Loop& loop, client::Login login, WorkerPlan plan, Callbacks callbacks);
  /// Drops its jobs, and waits until their programs are gone. The loop must not run afterwards.
  ~Worker();

 private:
  class Slot;

  void welcomed();
  void take_event(const v1::ServerMessage& event);
  void start(const v1::Job& job);
  /// Called on the slot's thread.
  void work(const std::shared_ptr<Slot>& slot, std::shared_ptr<const Deal> deal);
  void finish(std::uint64_t id, const Result<v1::FinishJob>& result);
  void drop(std::uint64_t id);
  void watch_idleness();

  client::Loop& loop_;
  WorkerPlan plan_;
  Callbacks callbacks_;
  BuildCache builds_;
  client::Session session_;
  client::DealFetcher deals_{session_};
  std::map<std::uint64_t, std::shared_ptr<Slot>> slots_;  ///< By job.
  client::Pending idle_;
};

}  // namespace letterpile::bot
