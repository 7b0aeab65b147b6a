#include "base/thread_pool.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "base/scheduling.hpp"

namespace letterpile {

struct ThreadPool::Inner {
  void run() {
    if (niceness != 0) lower_priority(niceness);
    std::unique_lock lock(mutex);
    while (true) {
      wake.wait(lock, [this] { return stopping || !jobs.empty(); });
      if (stopping) return;
      std::function<void()> job = std::move(jobs.front());
      jobs.pop_front();
      lock.unlock();
      std::exchange(job, nullptr)();
      lock.lock();
      --unfinished;
    }
  }

  size_t most_threads = 1;
  int niceness = 0;
  std::mutex mutex;
  std::condition_variable wake;
  std::deque<std::function<void()>> jobs;
  size_t unfinished = 0;
  bool stopping = false;
  std::vector<std::thread> threads;
};

ThreadPool::ThreadPool(int most_threads, int niceness) : inner_(std::make_unique<Inner>()) {
  inner_->most_threads = static_cast<size_t>(most_threads);
  inner_->niceness = niceness;
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(inner_->mutex);
    inner_->stopping = true;
  }
  inner_->wake.notify_all();
  for (std::thread& thread : inner_->threads) thread.join();
}

void ThreadPool::submit(std::function<void()> job) {
  {
    const std::lock_guard lock(inner_->mutex);
    inner_->jobs.push_back(std::move(job));
    if (++inner_->unfinished > inner_->threads.size() && inner_->threads.size() < inner_->most_threads) {
      inner_->threads.emplace_back([inner = inner_.get()] { inner->run(); });
    }
  }
  inner_->wake.notify_one();
}

}  // namespace letterpile
