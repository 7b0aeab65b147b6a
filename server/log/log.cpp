#include "server/log/log.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <thread>

#include "base/text.hpp"
#include "server/log/log_queue.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {
namespace {

std::atomic<LogLevel> least_level = LogLevel::info;

std::string as_value(std::string_view text) {
  std::string escaped;
  for (const char byte : text.substr(0, log_value_bytes)) {
    if (byte == '"' || byte == '\\') escaped += '\\';
    escaped += byte;
  }
  escaped = printable(escaped) + (text.size() > log_value_bytes ? "..." : "");
  return !escaped.empty() && escaped.find_first_of(" =\\") == std::string::npos ? escaped : '"' + escaped + '"';
}

std::string timestamp() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  std::tm parts{};
  gmtime_r(&now.tv_sec, &parts);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%T", &parts);
  return fmt::format("{}.{:03}Z", text.data(), now.tv_nsec / 1'000'000);
}

std::string format_line(LogLevel level, std::string_view event, std::initializer_list<LogField> fields) {
  constexpr std::array names{"debug", "info", "warning", "error"};
  std::string line = fmt::format("time={} level={} event={}", timestamp(), names.at(static_cast<size_t>(level)), event);
  for (const LogField& field : fields) line += fmt::format(" {}={}", field.key, as_value(field.value));
  return line + '\n';
}

/// Waits for as long as the reader does. It avoids stdio, whose lock would make other threads wait too.
bool write_line(std::string_view line) {
  while (!line.empty()) {
    const ssize_t count = write(STDERR_FILENO, line.data(), line.size());
    if (count > 0) {
      line.remove_prefix(static_cast<size_t>(count));
    } else if (count < 0 && errno == EAGAIN) {
      pollfd room{STDERR_FILENO, POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (count == 0 || errno != EINTR) {
      return false;
    }
  }
  return true;
}

class LogWriter {
 public:
  /// It is never destroyed, because its thread may be stuck in a write when the process ends.
  static LogWriter& instance() {
    static LogWriter* const writer = [] {
      auto* made = new LogWriter();
      std::thread([made] { made->run(); }).detach();
      std::atexit(flush_log);
      return made;
    }();
    return *writer;
  }

  void add(LogLevel level, std::string_view event, std::initializer_list<LogField> fields) {
    const auto now = std::chrono::duration_cast<LogQueue::Time>(Clock::now().time_since_epoch());
    const std::lock_guard lock(mutex_);
    const bool knew_of_drops = queue_.has_unreported();
    if (queue_.admit(event, now)) {
      queue_.push(format_line(level, event, fields));
    } else if (knew_of_drops) {
      return;
    } else {
      report_at_ = Clock::now() + report_delay;
    }
    work_.notify_one();
  }

  void flush() {
    std::unique_lock lock(mutex_);
    report_drops();
    work_.notify_one();
    idle_.wait_for(lock, log_flush_time, [this] { return queue_.empty() && !writing_; });
  }

  std::uint64_t dropped() {
    const std::lock_guard lock(mutex_);
    return queue_.dropped();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds report_delay{1};

  void report_drops() {
    for (const auto& [event, count] : queue_.take_unreported()) {
      if (least_level > LogLevel::warning) return;
      queue_.push(format_line(LogLevel::warning, "log_lines_dropped", {{"of", event}, {"count", count}}));
    }
  }

  [[noreturn]] void run() {
    // SIGPIPE goes to the thread that wrote. Blocked, it leaves an error and nothing more.
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::unique_lock lock(mutex_);
    while (true) {
      if (queue_.has_unreported() && Clock::now() >= report_at_) report_drops();
      if (queue_.empty()) {
        idle_.notify_all();
        queue_.has_unreported() ? void(work_.wait_until(lock, report_at_)) : work_.wait(lock);
        continue;
      }
      const std::string line = queue_.pop();
      writing_ = true;
      lock.unlock();
      const bool written = write_line(line);
      lock.lock();
      writing_ = false;
      if (!written) queue_.count_lost();
    }
  }

  std::mutex mutex_;
  std::condition_variable work_;
  std::condition_variable idle_;
  LogQueue queue_;
  Clock::time_point report_at_;
  bool writing_ = false;
};

}  // namespace

void set_log_level(LogLevel level) { least_level = level; }

void log(LogLevel level, std::string_view event, std::initializer_list<LogField> fields) {
  if (level >= least_level) LogWriter::instance().add(level, event, fields);
}

void flush_log() { LogWriter::instance().flush(); }

std::uint64_t log_lines_dropped() { return LogWriter::instance().dropped(); }

}  // namespace letterpile::server
