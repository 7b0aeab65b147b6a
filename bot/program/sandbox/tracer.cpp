#include "bot/program/sandbox/tracer.hpp"

#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "base/file.hpp"
#include "bot/program/child.hpp"

namespace letterpile::bot {
namespace {

constexpr long trace_options = PTRACE_O_EXITKILL | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEVFORKDONE |
                               PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD;
/// The signal of a stop at the end of a system call.
constexpr int call_returned = SIGTRAP | 0x80;
/// Other threads trace other sandboxes.
constexpr int own_tasks = __WALL | __WNOTHREAD;

/// What /proc says of a thread. It is empty if there is none.
class TaskStatus {
 public:
  explicit TaskStatus(pid_t task) {
    const Descriptor file(open(fmt::format("/proc/{}/status", task).c_str(), O_RDONLY | O_CLOEXEC));
    // The user's groups come before the memory, and may be thousands.
    std::array<char, 8192> buffer;
    ssize_t size = -1;
    while (file && (size = read(file.get(), buffer.data(), buffer.size())) > 0) {
      text_.append(buffer.data(), static_cast<size_t>(size));
    }
    gone_ = size < 0 && (errno == ENOENT || errno == ESRCH);
  }

  /// Whether the thread may have memory that this does not show. One that is ending has no lines about memory at all.
  bool hides_memory() const { return !gone_ && !has("RssAnon") && (!has("Threads") || has("VmSize")); }
  bool has(std::string_view name) const { return *field(name) != '\0'; }

  /// From the value of a field to the end of the text; empty if it is missing.
  const char* field(std::string_view name) const {
    const size_t at = text_.find(fmt::format("\n{}:\t", name));
    return at == std::string::npos ? "" : &text_[at + name.size() + 3];
  }
  long number(std::string_view name) const { return std::strtol(field(name), nullptr, 10); }

 private:
  std::string text_;
  bool gone_ = false;
};

/// Of all its threads, past and present. It can still be read when the process has ended, until it is reaped.
std::chrono::nanoseconds cpu_of(pid_t process) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

pid_t event_message(pid_t task) {
  unsigned long message = 0;
  ptrace(PTRACE_GETEVENTMSG, task, nullptr, &message);
  return static_cast<pid_t>(message);
}

}  // namespace

Tracer::Tracer(const SandboxLimits& limits, Hooks hooks)
    : limits_(limits), hooks_(std::move(hooks)), thread_([this] { run(); }) {}

Tracer::~Tracer() {
  kill_all();
  thread_.join();
}

void Tracer::pause() {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(paused_, true)) signal_program(SIGSTOP);
}

void Tracer::resume() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(paused_, false)) signal_program(SIGCONT);
}

void Tracer::kill_all() {
  const std::lock_guard lock(mutex_);
  end_all();
}

void Tracer::give_up(Error trouble) {
  const std::lock_guard lock(mutex_);
  if (!killing_) ending_.trouble = std::move(trouble);
  end_all();
}

Tracer::Usage Tracer::usage() const {
  const std::lock_guard lock(mutex_);
  Usage usage{.cpu = ended_cpu_, .idle = !tasks_.empty()};
  std::set<pid_t> measured;
  for (const auto& [id, task] : tasks_) {
    if (id == task.process) usage.cpu += cpu_of(id);
    if (!usage.idle && measured.contains(task.process)) continue;
    const TaskStatus status(id);
    const char state = *status.field("State");
    usage.idle &= task.held || state == 'S' || state == 'Z';
    usage.unmeasured |= status.hides_memory();
    // A first thread that has exited shows no memory, but the others do.
    if (!status.has("RssAnon") || !measured.insert(task.process).second) continue;
    for (const char* part : {"RssAnon", "VmSwap", "VmPTE"}) {
      usage.memory_bytes += static_cast<size_t>(status.number(part)) << 10;
    }
  }
  return usage;
}

Tracer::Ending Tracer::ending() const {
  const std::lock_guard lock(mutex_);
  return ending_;
}

void Tracer::run() {
  // The forked process must not run our handlers.
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, nullptr);
  const Result<void> spawned = spawn();
  for (siginfo_t next{}; waitid(P_ALL, 0, &next, WEXITED | WSTOPPED | WNOWAIT | own_tasks) == 0 || errno == EINTR;) {
    const std::lock_guard lock(mutex_);
    const pid_t task = next.si_pid;
    const bool died = next.si_code == CLD_EXITED || next.si_code == CLD_KILLED || next.si_code == CLD_DUMPED;
    if (died) {
      note_death(task, next.si_code == CLD_EXITED ? W_EXITCODE(next.si_status, 0) : next.si_status);
      waitpid(task, nullptr, WNOHANG | own_tasks);
    } else if (siginfo_t stop{}; waitid(P_PID, static_cast<id_t>(task), &stop, WSTOPPED | WNOHANG | own_tasks) == 0 &&
                                 stop.si_pid == task) {
      note_stop(task, stop.si_status);
    }
  }
  {
    const std::lock_guard lock(mutex_);
    if (!spawned) ending_.trouble = spawned.error();
    if (program_ == 0 && !ending_.trouble) ending_.trouble = Error{"bubblewrap did not start the program"};
  }
  hooks_.gone();
}

Result<void> Tracer::spawn() {
  // Our copies of the program's streams go with it.
  const auto become_bubblewrap = std::exchange(hooks_.become_bubblewrap, nullptr);
  Descriptor gate;
  Descriptor opener;
  if (!make_pipe(gate, opener)) return fail(last_error());
  const pid_t child = fork();
  if (child == 0) {
    become_bubblewrap(gate.get());
    _exit(EXIT_FAILURE);
  }
  if (child < 0) return fail("no process could be started: {}", last_error().message);
  if (ptrace(PTRACE_SEIZE, child, nullptr, trace_options) != 0) {
    const Error cause = last_error();
    kill(child, SIGKILL);
    return fail("ptrace failed: {}", cause.message);
  }
  const std::lock_guard lock(mutex_);
  wrappers_.insert(outermost_ = child);
  if (killing_ || !write_whole(opener, "!")) end_all();
  return {};
}

void Tracer::note_death(pid_t task, int status) {
  wrappers_.erase(task);
  const auto found = tasks_.find(task);
  if (found == tasks_.end()) return;
  if (found->second.process == task) {
    ended_cpu_ += cpu_of(task);
    zombies_.insert(task);
  }
  tasks_.erase(found);
  if (task != program_) return;
  if (!killing_ && !sent_own_sigkill_ && status == SIGKILL) {
    ending_.trouble = Error{"the program was killed from outside its sandbox, perhaps for want of memory"};
  }
  ending_.status = status;
  end_all();
}

void Tracer::note_stop(pid_t task, int status) {
  const int event = status >> 8;
  const int number = status & 0xff;
  note_task(task);
  if (event == PTRACE_EVENT_FORK || event == PTRACE_EVENT_VFORK || event == PTRACE_EVENT_CLONE) {
    note_task(event_message(task));
  }
  if (event == PTRACE_EVENT_EXEC) note_exec(task);
  if (event == PTRACE_EVENT_SECCOMP) note_reported_call(task);

  const bool group_stop = event == PTRACE_EVENT_STOP && number != SIGTRAP;
  bool awaiting = false;
  if (const auto found = tasks_.find(task); found != tasks_.end()) {
    if (number == call_returned) note_result(task, found->second);
    awaiting = found->second.awaited.has_value();
    found->second.held = group_stop || event == PTRACE_EVENT_VFORK;
    // It is new, or something has woken it. The signal comes before its next instruction.
    if (paused_ && event != 0 && !group_stop) syscall(SYS_tgkill, found->second.process, task, SIGSTOP);
  }
  const long delivered = event == 0 && number != call_returned ? filter_signal(task, number) : 0;
  ptrace(group_stop ? PTRACE_LISTEN : awaiting ? PTRACE_SYSCALL : PTRACE_CONT, task, nullptr, delivered);
}

void Tracer::note_task(pid_t task) {
  if (task <= 0 || tasks_.contains(task) || wrappers_.contains(task)) return;
  // We may hear of a task from its parent after it has come and gone.
  const TaskStatus status(task);
  if (status.number("TracerPid") != gettid()) {
    // One that cannot be counted must not run.
    if (status.has("TracerPid") || kill(task, 0) != 0) return;
    if (!killing_) ending_.trouble = Error{"/proc cannot be read"};
    return end_all();
  }
  if (program_ == 0) {
    wrappers_.insert(task);
  } else {
    tasks_[task] = {static_cast<pid_t>(status.number("Tgid"))};
    std::erase_if(zombies_, [](pid_t zombie) { return kill(zombie, 0) != 0; });
    ending_.too_many_tasks |= !killing_ && tasks_.size() + zombies_.size() > limits_.tasks;
  }
  if (killing_ || ending_.too_many_tasks) end_all();
}

void Tracer::note_exec(pid_t task) {
  // A thread that calls exec takes the id of its process.
  if (const pid_t former = event_message(task); former != task) tasks_.erase(former);
  if (program_ != 0 || task == outermost_) return;
  wrappers_.erase(task);
  tasks_[program_ = task] = {task};
  if (const auto entered = hooks_.entered(task); !entered) {
    ending_.trouble = entered.error();
    end_all();
  }
}

void Tracer::note_reported_call(pid_t task) {
  __ptrace_syscall_info call{};
  ptrace(PTRACE_GET_SYSCALL_INFO, task, sizeof call, &call);
  const auto why = static_cast<Reported>(event_message(task));
  if (why == Reported::sigkill) {
    sent_own_sigkill_ = true;
  } else if (why == Reported::removal) {
    hooks_.removing();
  } else if (why == Reported::large_mapping) {
    ending_.too_large_mapping |= call.seccomp.args[1] > limits_.reserved_bytes();
    if (ending_.too_large_mapping) end_all();
  } else if (const auto found = tasks_.find(task); found != tasks_.end()) {
    found->second.awaited = why;
    found->second.buffer = call.seccomp.args[2];
  }
}

void Tracer::note_result(pid_t id, Task& task) {
  __ptrace_syscall_info call{};
  ptrace(PTRACE_GET_SYSCALL_INFO, id, sizeof call, &call);
  const auto why = std::exchange(task.awaited, std::nullopt);
  if (!why || call.op != PTRACE_SYSCALL_INFO_EXIT || call.exit.is_error != 0) return;
  if (why == Reported::processors) {
    // The result is the length of the mask that the kernel has written.
    for (std::uint64_t at = 0; at < static_cast<std::uint64_t>(call.exit.rval); at += sizeof(long)) {
      ptrace(PTRACE_POKEDATA, id, task.buffer + at, at == 0 ? (1UL << limits_.processors) - 1 : 0UL);
    }
    return;
  }
  waiting_connections_ += why == Reported::connection ? 1 : -1;
  ending_.too_many_connections |= std::cmp_greater(waiting_connections_, limits_.waiting_connections);
  if (ending_.too_many_connections) end_all();
}

int Tracer::filter_signal(pid_t task, int number) const {
  if (wrappers_.contains(task)) return number == SIGCHLD ? number : 0;
  if (number == SIGSTOP) return number;
  siginfo_t signal{};
  ptrace(PTRACE_GETSIGINFO, task, nullptr, &signal);
  const bool tells_of_pause = number == SIGCHLD && (signal.si_code == CLD_STOPPED || signal.si_code == CLD_CONTINUED);
  // Slurm and systemd send SIGTERM to every process of a job. That is for us to act on, and no fault of the program's.
  const bool from_outside = signal.si_code == SI_USER && signal.si_pid == 0;
  return tells_of_pause || from_outside ? 0 : number;
}

void Tracer::signal_program(int number) const {
  for (const auto& [id, task] : tasks_) {
    if (id == task.process) kill(id, number);
  }
}

void Tracer::end_all() {
  killing_ = true;
  // The outermost then reaps process 1 of the sandbox, and exits.
  for (const pid_t wrapper : wrappers_) {
    if (wrapper != outermost_ || program_ == 0) kill(wrapper, SIGKILL);
  }
  signal_program(SIGKILL);
}

}  // namespace letterpile::bot
