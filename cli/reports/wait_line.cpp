#include "cli/reports/wait_line.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdio>

namespace letterpile::cli {

WaitLine::WaitLine(std::string text) : text_(std::move(text)) {
  // A command in the background leaves the terminal's last line alone.
  if (tcgetpgrp(STDERR_FILENO) == getpgrp())
    thread_ = std::jthread([this](const std::stop_token& stop) { show(stop); });
}

void WaitLine::set(std::string text) {
  const std::lock_guard lock(mutex_);
  text_ = std::move(text);
}

void WaitLine::show(const std::stop_token& stop) {
  using namespace std::chrono_literals;
  constexpr const char* wipe = "\r\x1b[K";
  const auto start = std::chrono::steady_clock::now();
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex_);
  bool shown = false;
  while (!stopped.wait_for(lock, stop, shown ? 200ms : 700ms, [&] { return stop.stop_requested(); })) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    std::fputs(fmt::format("{}{} ({:.0f} s)", wipe, text_, spent.count()).c_str(), stderr);
    shown = true;
  }
  if (shown) std::fputs(wipe, stderr);
}

}  // namespace letterpile::cli
