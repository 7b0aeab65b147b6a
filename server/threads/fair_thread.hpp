// A thread whose time the clients share equally.
#pragma once

#include <functional>
#include <mutex>

#include "base/thread_pool.hpp"
#include "server/threads/fair_queue.hpp"

namespace letterpile::server {

/// The processor time of the calling thread. Clients are charged by it, since a busy machine is not their fault.
std::chrono::nanoseconds thread_time();

/// One client's jobs run in the order given. Jobs that have not started when it is destroyed are dropped.
class FairThread {
 public:
  explicit FairThread(int niceness = 0) : thread_(1, niceness) {}

  void submit(const Client& client, std::function<void()> job);

 private:
  void run_next();

  std::mutex mutex_;
  FairQueue<std::function<void()>> jobs_;
  ThreadPool thread_;  // Last, so that it stops first.
};

}  // namespace letterpile::server
