#include "local/own_worker.hpp"

#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "bot/program/child.hpp"
#include "server/log/log.hpp"
#include "server/model/limits.hpp"

namespace letterpile::local {
namespace {

constexpr std::chrono::seconds worker_restart_pause{1};
/// How long a worker whose connection has closed has to end by itself.
constexpr int worker_exit_ms = 2'000;

/// Returns once the process has ended. One that outlives its connection, because it hangs or is stopped, is killed.
void await_end(pid_t process, int line) {
  const Descriptor ending(static_cast<int>(syscall(SYS_pidfd_open, process, 0)));
  std::array<pollfd, 2> watched{{{ending.get(), POLLIN, 0}, {line, POLLRDHUP, 0}}};
  while (poll(watched.data(), watched.size(), -1) < 0 && errno == EINTR) continue;
  if (poll(watched.data(), 1, worker_exit_ms) <= 0) kill(process, SIGKILL);
}

}  // namespace

std::uint32_t usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return std::min(static_cast<std::uint32_t>(CPU_COUNT(&cores)), server::most_worker_slots);
}

OwnWorker::OwnWorker(server::Server& server, const std::vector<std::string>& flags)
    : server_(server), command_{std::filesystem::read_symlink("/proc/self/exe"), "worker"} {
  command_.insert(command_.end(), flags.begin(), flags.end());
  thread_ = std::thread([this] { supervise(); });
}

OwnWorker::~OwnWorker() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    // One that is stopped must run to hear it.
    for (const int signal : {SIGTERM, SIGCONT}) {
      if (process_ != 0) kill(process_, signal);
    }
  }
  stopped_.notify_all();
  thread_.join();
}

void OwnWorker::supervise() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const auto connection = server_.connect_inside();
    Descriptor line(connection.value_or(-1));
    const auto process = connection.and_then([this](int given) { return spawn(given); });
    std::string why = process ? "" : process.error().message;
    if (process) {
      process_ = *process;
      lock.unlock();
      // It is reaped only under the lock, so that its id stays its own for as long as it may be sent a signal.
      await_end(*process, line.get());
      lock.lock();
      int status = 0;
      waitpid(std::exchange(process_, 0), &status, 0);
      why = "it " + bot::describe_exit(status);
    }
    line = Descriptor();
    if (stopped_.wait_for(lock, worker_restart_pause, [this] { return stopping_; })) return;
    log(server::LogLevel::warning, "worker_restarted", {{"why", why}});
  }
}

Result<pid_t> OwnWorker::spawn(int line) {
  std::vector<char*> arguments;
  arguments.reserve(command_.size() + 1);
  for (std::string& word : command_) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  std::string mark = std::string(variable) + "=1";
  std::vector<char*> environment{mark.data()};
  for (char** entry = environ; *entry != nullptr; ++entry) environment.push_back(*entry);
  environment.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, line, descriptor);
  posix_spawn_file_actions_addclosefrom_np(&actions, descriptor + 1);
  pid_t process = 0;
  const int error = posix_spawn(&process, arguments[0], &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return fail("it could not be started: {}", std::strerror(error));
  return process;
}

}  // namespace letterpile::local
