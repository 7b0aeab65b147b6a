#include "bot/program/sandbox/sandbox.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "bot/program/sandbox/bubblewrap.hpp"
#include "bot/program/sandbox/view.hpp"

namespace letterpile::bot {
namespace {

/// Real time is counted in these steps, so none passes while we are suspended or starved ourselves.
constexpr Millis watch_period{10};
/// After its answer a program may run for this much CPU time and this much real time, unless it waits sooner.
constexpr Millis most_cpu_to_rest{10};
constexpr Millis longest_wait_to_rest{500};
constexpr std::chrono::microseconds resting_period{200};
constexpr size_t kept_output_bytes = 12 << 10;
constexpr size_t most_output_bytes = 4 << 20;

constexpr std::string_view sandbox_advice =
    "It needs Linux 5.3 and bubblewrap 0.8 or later (apt install bubblewrap), and an ordinary user must be allowed to "
    "make user namespaces and to trace its own children. On Ubuntu 24.04 that takes an AppArmor profile for bwrap, and "
    "under systemd the unit letterpile-worker; docs/contests.md and docs/hosting.md have them.";

void keep_output(SandboxRun& run, std::string_view bytes, bool is_error) {
  run.output += bytes.substr(0, kept_output_bytes - run.output.size());
  if (is_error) {
    run.last_errors += bytes;
    run.last_errors.erase(0, run.last_errors.size() - std::min(run.last_errors.size(), kept_output_bytes));
  } else {
    run.standard_output += bytes.substr(0, kept_output_bytes - run.standard_output.size());
  }
}

}  // namespace

Result<std::unique_ptr<Sandbox>> Sandbox::start(std::shared_ptr<const SandboxSpec> spec) {
  std::unique_ptr<Sandbox> made(new Sandbox(std::move(spec)));
  Sandbox& sandbox = *made;
  sandbox.ending_ = Descriptor(eventfd(0, EFD_CLOEXEC));
  if (!sandbox.ending_) return fail(last_error());
  auto streams = sandbox.open_pipes();
  if (!streams) return fail(streams.error());
  auto launch = prepare_bubblewrap(*sandbox.spec_, std::move(*streams));
  if (!launch) return fail(launch.error());

  const auto entered = [&sandbox](pid_t program) {
    return ScratchSpace::fill(program, sandbox.spec_->files).map([&](ScratchSpace space) {
      const std::lock_guard lock(sandbox.scratch_mutex_);
      sandbox.scratch_ = std::move(space);
    });
  };
  // A compiler that runs out of space removes its output at once, between two looks.
  const auto removing = [&sandbox] { sandbox.measure_scratch(); };
  const auto gone = [&sandbox] {
    const std::lock_guard lock(sandbox.mutex_);
    sandbox.look({});
    sandbox.gone_ = true;
    sandbox.changed_.notify_all();
    eventfd_write(sandbox.ending_.get(), 1);
  };
  const std::lock_guard lock(sandbox.mutex_);
  sandbox.tracer_ =
      std::make_unique<Tracer>(sandbox.spec_->limits, Tracer::Hooks{std::move(*launch), entered, removing, gone});
  sandbox.watcher_ = std::thread([&sandbox] { sandbox.watch(); });
  return made;
}

Sandbox::~Sandbox() {
  if (!tracer_) return;
  tracer_->kill_all();
  watcher_.join();
}

void Sandbox::begin_turn(Millis allowance) {
  const std::lock_guard lock(mutex_);
  in_turn_ = true;
  allowance_ = allowance;
  longest_allowance_ = std::max(longest_allowance_, allowance);
  turn_time_ = {};
  tracer_->resume();
  changed_.notify_all();
}

void Sandbox::let_rest() {
  std::unique_lock lock(mutex_);
  const Millis answered_at = look({});
  answered_at_ = answered_at;
  in_turn_ = false;
  const auto deadline = std::chrono::steady_clock::now() + longest_wait_to_rest;
  Tracer::Usage usage = tracer_->usage();
  while (!usage.idle && !gone_ && usage.cpu < answered_at + most_cpu_to_rest &&
         std::chrono::steady_clock::now() < deadline) {
    changed_.wait_for(lock, resting_period);
    usage = tracer_->usage();
  }
}

Millis Sandbox::end_turn() {
  const std::lock_guard lock(mutex_);
  tracer_->pause();
  const Millis used = look({});
  const Millis total = std::exchange(answered_at_, std::nullopt).value_or(used);
  in_turn_ = false;
  return total - std::exchange(charged_, total);
}

std::optional<Sandbox::Breach> Sandbox::breach() const {
  const std::lock_guard lock(mutex_);
  return breach_;
}

Result<ProgramFiles> Sandbox::files() const {
  const std::lock_guard lock(scratch_mutex_);
  if (!scratch_) return fail("it never ran");
  return scratch_->collect(ScratchSpace::size_for(*spec_));
}

int Sandbox::wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return gone_; });
  return tracer_->ending().status;
}

void Sandbox::stop(bool /*patiently*/) {
  tracer_->kill_all();
  close_input();
}

void Sandbox::watch() {
  std::unique_lock lock(mutex_);
  while (!gone_) {
    changed_.wait(lock, [this] { return in_turn_ || gone_; });
    if (!changed_.wait_for(lock, watch_period, [this] { return gone_; }) && in_turn_) look(watch_period);
  }
}

void Sandbox::measure_scratch() {
  const std::lock_guard lock(scratch_mutex_);
  if (scratch_) scratch_->measure();
}

Millis Sandbox::look(Millis passed) {
  measure_scratch();
  const Tracer::Usage usage = tracer_->usage();
  if (usage.unmeasured) tracer_->give_up({"the program's memory cannot be measured, since /proc does not show it"});
  turn_time_ += passed;
  if (usage.idle) idle_ += passed;
  if (!breach_) breach_ = passed_limit(usage);
  if (breach_) tracer_->kill_all();
  return std::chrono::floor<Millis>(usage.cpu);
}

std::optional<Sandbox::Breach> Sandbox::passed_limit(const Tracer::Usage& usage) const {
  const SandboxLimits& limits = spec_->limits;
  const Tracer::Ending ending = tracer_->ending();
  const auto over = [](const std::string& limit) { return Breach{"passed the limit of " + limit}; };
  if (ending.too_many_tasks) return over(fmt::format("{} processes and threads", limits.tasks));
  if (ending.too_many_connections) return over(fmt::format("{} waiting connections", limits.waiting_connections));
  if (ending.too_large_mapping || usage.memory_bytes > limits.memory_mb << 20) {
    return over(fmt::format("{} MB of memory", limits.memory_mb));
  }
  if (const std::lock_guard lock(scratch_mutex_); scratch_) {
    const ScratchSpace::Use use = scratch_->peak_growth();
    if (use.bytes > limits.scratch_mb << 20) return over(fmt::format("{} MB of scratch space", limits.scratch_mb));
    if (use.files > limits.scratch_files) return over(fmt::format("{} scratch files", limits.scratch_files));
  }
  if (!in_turn_) return std::nullopt;
  if (std::chrono::floor<Millis>(usage.cpu) - charged_ > allowance_) {
    return over(fmt::format("{} s of CPU time", format_seconds(allowance_)));
  }
  if (const Millis most = longest_allowance_ + limits.idle_margin; idle_ > most) {
    return Breach{fmt::format("passed the limit of {} s of idle time", format_seconds(most)), true};
  }
  if (const Millis most = SandboxLimits::wall_time(allowance_); turn_time_ > most) {
    return over(fmt::format("{} s of real time", format_seconds(most)));
  }
  return std::nullopt;
}

Result<SandboxRun> run_in_sandbox(SandboxSpec spec, Millis cpu, std::stop_token stop, std::string_view input) {
  const auto started = Sandbox::start(std::make_shared<const SandboxSpec>(std::move(spec)));
  if (!started) return fail(started.error());
  Sandbox& sandbox = **started;
  if (write(sandbox.input(), input.data(), input.size()) != std::ssize(input))
    return fail("its input does not fit a pipe");
  sandbox.close_input();
  sandbox.begin_turn(cpu);

  SandboxRun run;
  size_t written = 0;
  std::array<pollfd, 2> streams{{{sandbox.output(), POLLIN, 0}, {sandbox.errors(), POLLIN, 0}}};
  while (written <= most_output_bytes && (streams[0].fd >= 0 || streams[1].fd >= 0)) {
    if (stop.stop_requested()) return fail("it was stopped");
    poll(streams.data(), streams.size(), 50);
    for (pollfd& stream : streams) {
      std::array<char, 16 << 10> chunk;
      const ssize_t size = stream.fd < 0 ? 0 : read(stream.fd, chunk.data(), chunk.size());
      if (size == 0) stream.fd = -1;
      if (size <= 0) continue;
      written += static_cast<size_t>(size);
      keep_output(run, {chunk.data(), static_cast<size_t>(size)}, stream.fd == sandbox.errors());
    }
  }
  // Otherwise the streams have ended, and bubblewrap holds them open for as long as the command runs.
  if (written > most_output_bytes) sandbox.stop(false);
  const int status = sandbox.wait();
  if (const auto trouble = sandbox.trouble()) {
    const std::string_view words = ascii::trim(run.output);
    return fail("{}{}", trouble->message, words.empty() ? "" : fmt::format(" ({})", clip(words, 300)));
  }
  run.cpu_time = sandbox.end_turn();
  run.passed_limit = written > most_output_bytes || sandbox.breach().has_value();
  if (written > most_output_bytes) {
    run.failure = fmt::format("passed the limit of {} MB of output", most_output_bytes >> 20);
  } else if (const auto breach = sandbox.breach()) {
    run.failure = breach->what;
  } else if (status != 0) {
    run.failure = describe_exit(status);
  } else if (auto files = sandbox.files()) {
    run.files = std::move(*files);
  } else {
    run.failure = "ended, but " + files.error().message;
  }
  return run;
}

Result<void> check_sandbox() {
  const auto run = run_in_sandbox({.view = make_view({}, {}), .command = "echo ready"}, Millis(10'000));
  if (run && !run->failure && run->output == "ready\n") return {};
  const std::string cause = run ? fmt::format("a trial {}: {}", run->failure.value_or("went wrong"), quote(run->output))
                                : run.error().message;
  if (cause.find("Unknown option --size") != std::string::npos) {
    return fail(
        "the sandbox cannot be set up: {} is too old to limit a program's scratch space. Put the bwrap of bubblewrap "
        "0.8 or later first on the PATH; that needs no root, and conda-forge has one.",
        printable(find_bubblewrap().value_or("bwrap")));
  }
  return fail("the sandbox cannot be set up: {}. {}", cause, sandbox_advice);
}

}  // namespace letterpile::bot
