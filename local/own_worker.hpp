// The worker that `serve --ladder` starts: `letterpile worker` in a process of its own, joined to the server by a
// socket pair. It ends with the server, and is started again if it dies or falls silent before.
#pragma once

#include <sys/types.h>

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "server/server.hpp"

namespace letterpile::local {

/// How many cores this process may run on, which under Slurm are those of its job.
std::uint32_t usable_cores();

class OwnWorker {
 public:
  /// When this variable is set, the worker finds its connection at that descriptor.
  static constexpr const char* variable = "LETTERPILE_OWN_WORKER";
  static constexpr int descriptor = 3;

  /// `flags` are those of `letterpile worker`.
  OwnWorker(server::Server& server, const std::vector<std::string>& flags);
  /// Stops it, and waits for it.
  ~OwnWorker();

 private:
  void supervise();
  Result<pid_t> spawn(int line);

  server::Server& server_;
  std::vector<std::string> command_;
  std::mutex mutex_;
  std::condition_variable stopped_;
  bool stopping_ = false;
  pid_t process_ = 0;
  std::thread thread_;
};

}  // namespace letterpile::local
