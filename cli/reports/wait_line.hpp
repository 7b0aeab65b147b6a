// A line on a terminal's standard error that says what a command is waiting for, and for how long it has.
#pragma once

#include <mutex>
#include <string>
#include <thread>

namespace letterpile::cli {

/// It appears only if it lives for most of a second, and is wiped at its end. Print nothing else while it lives.
class WaitLine {
 public:
  explicit WaitLine(std::string text);

  void set(std::string text);

 private:
  void show(const std::stop_token& stop);

  std::mutex mutex_;
  std::string text_;
  std::jthread thread_;  // Last, so that it stops first.
};

}  // namespace letterpile::cli
