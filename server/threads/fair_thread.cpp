#include "server/threads/fair_thread.hpp"

#include <ctime>

namespace letterpile::server {

std::chrono::nanoseconds thread_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

void FairThread::submit(const Client& client, std::function<void()> job) {
  {
    const std::lock_guard lock(mutex_);
    jobs_.push(client, std::move(job));
  }
  thread_.submit([this] { run_next(); });
}

void FairThread::run_next() {
  std::unique_lock lock(mutex_);
  std::function<void()> job = jobs_.start();
  lock.unlock();
  const auto start = thread_time();
  std::exchange(job, nullptr)();
  const auto took = thread_time() - start;
  lock.lock();
  jobs_.finish(took);
}

}  // namespace letterpile::server
