// Follows bubblewrap and all that it starts with ptrace, on a thread of its own.
//
//     letterpile ── bwrap ── bwrap, as process 1 of the sandbox ── the program ── whatever that starts
//
// A tracer hears of each process before it runs and after it ends. So the count of processes and the sum of their CPU
// time are exact, and no process can wake itself from a pause. This needs no privilege and no control group, so it
// works the same for root and for a user, under systemd and under Slurm. If we die, the kernel kills them all.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <thread>

#include "base/result.hpp"
#include "bot/program/sandbox/filter.hpp"
#include "bot/program/sandbox/spec.hpp"

namespace letterpile::bot {

class Tracer {
 public:
  /// They are called on the tracer's thread.
  struct Hooks {
    /// Called in a forked process, so it makes system calls only. It waits for a byte on `gate`, and becomes
    /// bubblewrap.
    std::function<void(int gate)> become_bubblewrap;
    /// The sandbox stands, and the program with this id is about to run its first instruction.
    std::function<Result<void>(pid_t)> entered;
    /// The program is about to remove or shorten a file.
    std::function<void()> removing;
    /// Nothing is left.
    std::function<void()> gone;
  };

  /// Of the program and all that it started.
  struct Usage {
    std::chrono::nanoseconds cpu{0};
    size_t memory_bytes = 0;
    /// Whether all of them wait for something other than a processor or the disk.
    bool idle = false;
    /// Whether the memory of one of them could not be measured.
    bool unmeasured = false;
  };

  struct Ending {
    int status = 0;  ///< The program's, as `waitpid` gives it.
    bool too_many_tasks = false;
    bool too_large_mapping = false;
    bool too_many_connections = false;
    /// Why the program did not start, or was ended by neither itself nor us.
    std::optional<Error> trouble;
  };

  /// The program starts paused.
  Tracer(const SandboxLimits& limits, Hooks hooks);
  /// Kills everything, and waits until it is gone.
  ~Tracer();

  void pause();
  void resume();
  void kill_all();
  /// The same, through no fault of the program's.
  void give_up(Error trouble);
  Usage usage() const;
  /// As far as it is known.
  Ending ending() const;

 private:
  struct Task {
    pid_t process = 0;
    /// It is stopped, or waits for the child of a vfork. /proc does not tell these from waiting for us or the disk.
    bool held = false;
    /// The call that it is in, if we wait for the result; and that call's third argument.
    std::optional<Reported> awaited;
    std::uint64_t buffer = 0;
  };

  void run();
  Result<void> spawn();
  void note_death(pid_t task, int status);
  void note_stop(pid_t task, int status);
  void note_task(pid_t task);
  void note_exec(pid_t task);
  void note_reported_call(pid_t task);
  void note_result(pid_t id, Task& task);
  /// The signal that `task` is to get in place of `number`, or 0.
  int filter_signal(pid_t task, int number) const;
  void signal_program(int number) const;
  void end_all();

  const SandboxLimits limits_;
  Hooks hooks_;

  /// A task leaves these before it is reaped, so that no id in them can have gone to a stranger.
  mutable std::mutex mutex_;
  std::map<pid_t, Task> tasks_;
  std::set<pid_t> wrappers_;  ///< Bubblewrap's own.
  pid_t outermost_ = 0;
  pid_t program_ = 0;
  /// Processes that have ended, and hold an id until their parent waits for them.
  std::set<pid_t> zombies_;
  std::chrono::nanoseconds ended_cpu_{0};
  std::int64_t waiting_connections_ = 0;
  bool paused_ = true;
  bool killing_ = false;
  bool sent_own_sigkill_ = false;
  Ending ending_;

  std::thread thread_;
};

}  // namespace letterpile::bot
