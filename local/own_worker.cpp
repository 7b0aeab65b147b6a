#include "local/own_worker.hpp"

#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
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
    if (process_ != 0) kill(process_, SIGTERM);
  }
  stopped_.notify_all();
  thread_.join();
}

void OwnWorker::supervise() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const auto process = spawn();
    std::string why = process ? "" : process.error().message;
    if (process) {
      process_ = *process;
      lock.unlock();
      // It is reaped only under the lock, so that its id stays its own for as long as it may be sent a signal.
      siginfo_t death{};
      while (waitid(P_PID, static_cast<id_t>(*process), &death, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
      lock.lock();
      int status = 0;
      waitpid(std::exchange(process_, 0), &status, 0);
      why = "it " + bot::describe_exit(status);
    }
    if (stopped_.wait_for(lock, worker_restart_pause, [this] { return stopping_; })) return;
    log(server::LogLevel::warning, "worker_restarted", {{"why", why}});
  }
}

Result<pid_t> OwnWorker::spawn() {
  const auto connection = server_.connect_inside();
  if (!connection) return fail(connection.error());
  const bot::Descriptor line(*connection);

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
  posix_spawn_file_actions_adddup2(&actions, line.get(), descriptor);
  posix_spawn_file_actions_addclosefrom_np(&actions, descriptor + 1);
  pid_t process = 0;
  const int error = posix_spawn(&process, arguments[0], &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return fail("it could not be started: {}", std::strerror(error));
  return process;
}

}  // namespace letterpile::local
