// Threads that run jobs in the order given, so that searches stay off an I/O thread.
#pragma once

#include <functional>
#include <memory>

namespace letterpile {

class ThreadPool {
 public:
  /// A thread starts only when a job finds the others busy. `niceness` goes to `lower_priority`.
  explicit ThreadPool(int most_threads, int niceness = 0);
  /// Drops the jobs that have not started, and waits for the rest.
  ~ThreadPool();

  void submit(std::function<void()> job);

 private:
  struct Inner;
  std::unique_ptr<Inner> inner_;
};

}  // namespace letterpile
