// What is to run in a sandbox, what it can see there, and its limits.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

namespace letterpile::bot {

/// Each holds for all of a sandbox's processes together, unless it says otherwise.
struct SandboxLimits {
  size_t memory_mb = 512;
  /// Processes and threads at once.
  size_t tasks = 64;
  /// Beyond the files that it starts with.
  size_t scratch_mb = 64;
  size_t scratch_files = 4096;
  /// For each process. It also bounds the kernel's memory in pipes and sockets.
  size_t open_files = 160;
  /// Made to its own Unix sockets, and not yet accepted. Each holds the kernel's memory without a descriptor.
  size_t waiting_connections = 256;
  /// How many it is told that there are, whatever the machine has. Programs start a thread or a process for each, or
  /// for each but one.
  size_t processors = 2;
  /// Whether `flock` seems to work. It never locks, since two programs could signal through a lock on a shared file.
  bool pretend_locks = false;
  /// In all, it may be idle for this long plus the most CPU time that one turn allowed it.
  std::chrono::milliseconds idle_margin{5'000};

  /// The kernel refuses a process more writable memory than this, used or not. That is the guard while the watch on
  /// `memory_mb` is late. It leaves room for the unused stacks of threads.
  size_t reserved_bytes() const { return (3 * memory_mb + 8 * tasks) << 20; }
  /// The real time of a turn, which only a machine that is far too busy can reach.
  static std::chrono::milliseconds wall_time(std::chrono::milliseconds cpu) {
    return 20 * cpu + std::chrono::seconds(60);
  }
};

struct ProgramFile {
  /// Relative, with `/` between its parts.
  std::string path;
  std::string content;
  bool executable = false;
  /// Whether the program starts here. If no file says so, their names must.
  bool starts = false;
};

using ProgramFiles = std::vector<ProgramFile>;

struct SandboxSpec {
  /// Arguments of bubblewrap that show parts of this machine: see view.hpp.
  std::vector<std::string> view;
  SandboxLimits limits;
  /// Copied into the working directory, which nothing outlives.
  ProgramFiles files;
  /// For `sh -c`, with `arguments` as "$@", `main` as $MAIN, and the limit on memory as $MEMORY_MB.
  std::string command;
  std::vector<std::string> arguments;
  std::string main;
  /// More of its environment.
  std::map<std::string, std::string> variables;
};

}  // namespace letterpile::bot
