#include "base/thread_pool.hpp"

#include <utility>

#include "base/scheduling.hpp"

namespace letterpile {

void ThreadPool::run() {
  if (niceness_ != 0) lower_priority(niceness_);
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [this] { return stopping_ || !jobs_.empty(); });
    if (stopping_) return;
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    std::exchange(job, nullptr)();
    lock.lock();
    --unfinished_;
  }
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::submit(std::function<void()> job) {
  {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    if (++unfinished_ > threads_.size() && std::ssize(threads_) < most_threads_) {
      threads_.emplace_back([this] { run(); });
    }
  }
  wake_.notify_one();
}

}  // namespace letterpile
