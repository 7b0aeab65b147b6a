// Threads that run jobs in the order given, so that searches stay off an I/O thread.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace letterpile {

class ThreadPool {
 public:
  /// A thread starts only when a job finds the others busy. `niceness` goes to `lower_priority`.
  explicit ThreadPool(int most_threads, int niceness = 0) : most_threads_(most_threads), niceness_(niceness) {}
  /// Drops the jobs that have not started, and waits for the rest.
  ~ThreadPool();

  void submit(std::function<void()> job);

 private:
  void run();

  int most_threads_;
  int niceness_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> jobs_;
  size_t unfinished_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace letterpile
