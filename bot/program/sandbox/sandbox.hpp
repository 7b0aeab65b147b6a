// A stranger's command, shut in by bubblewrap and a seccomp filter. It runs only in the turns that it is given, and is
// killed when it passes a limit. docs/contests.md says what that does not stop.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>

#include "bot/program/child.hpp"
#include "bot/program/sandbox/scratch.hpp"
#include "bot/program/sandbox/tracer.hpp"
#include "proto/time_control.hpp"

namespace letterpile::bot {

class Sandbox final : public Child {
 public:
  /// A limit that the command passed.
  struct Breach {
    /// Such as "passed the limit of 512 MB of memory".
    std::string what;
    /// Whether it only waited, as a program does that has not flushed its answer.
    bool idle = false;
  };

  /// The command does not run before its first turn.
  static Result<std::unique_ptr<Sandbox>> start(std::shared_ptr<const SandboxSpec> spec);
  ~Sandbox() override;

  /// Lets it run, for up to this much CPU time.
  void begin_turn(Millis allowance);
  /// Pauses it, and gives the CPU time that it has used since the last turn ended.
  Millis end_turn();
  /// Before `end_turn`: lets it finish what it does straight after its answer, such as writing a debug line. The next
  /// turn is charged for that.
  void let_rest();

  std::optional<Breach> breach() const;
  /// Once it has ended: what went wrong that is this machine's fault, and not the command's.
  std::optional<Error> trouble() const { return tracer_->ending().trouble; }
  /// Once it has ended: the files of its working directory.
  Result<ProgramFiles> files() const;

  int ending() const override { return ending_.get(); }
  int wait() override;
  /// It is killed at once, since it must not run outside its turns.
  void stop(bool patiently) override;

 private:
  explicit Sandbox(std::shared_ptr<const SandboxSpec> spec) : spec_(std::move(spec)) {}

  void watch();
  /// The caller holds `mutex_`. `passed` is the real time since the last look.
  Millis look(Millis passed);
  void measure_scratch();
  std::optional<Breach> passed_limit(const Tracer::Usage& usage) const;

  std::shared_ptr<const SandboxSpec> spec_;
  Descriptor ending_;

  /// The tracer fills `scratch_` under its own lock, so this one is never held while the tracer is called.
  mutable std::mutex scratch_mutex_;
  std::optional<ScratchSpace> scratch_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  bool in_turn_ = false;
  bool gone_ = false;
  Millis charged_{0};
  std::optional<Millis> answered_at_;  ///< Its CPU time, while it is let rest.
  Millis allowance_{0};
  Millis longest_allowance_{0};
  Millis idle_{0};
  Millis turn_time_{0};
  std::optional<Breach> breach_;

  std::unique_ptr<Tracer> tracer_;
  std::thread watcher_;
};

/// What a command did that ran to its end.
struct SandboxRun {
  /// The start of its standard output and error, together.
  std::string output;
  /// Unless it exited with status 0: what it did, such as "exited with status 1".
  std::optional<std::string> failure;
  /// Otherwise, its working directory.
  ProgramFiles files;
  /// The start of its standard output alone, and the end of its standard error.
  std::string standard_output;
  std::string last_errors;
  /// Whether its failure is that it passed a limit.
  bool passed_limit = false;
  Millis cpu_time{0};
};

/// `input` must fit in a page of memory. An error is this machine's fault, or means that `stop` was requested.
Result<SandboxRun> run_in_sandbox(SandboxSpec spec, Millis cpu, std::stop_token stop = {}, std::string_view input = "");

/// Tries a sandbox. An error says what to install or allow.
Result<void> check_sandbox();

}  // namespace letterpile::bot
