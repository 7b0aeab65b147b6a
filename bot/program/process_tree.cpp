#include "bot/program/process_tree.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <ctime>
#include <string_view>

namespace letterpile::bot {
namespace {

// The keeper is forked from a process with threads, so it makes system calls only: it takes no lock and no memory.

constexpr int line_to_owner = 3;
constexpr int cannot_run = 127;
/// A process that has become another user's cannot be killed. The keeper gives up on it after this long.
constexpr int sweep_ms = 10'000;

std::int64_t monotonic_ms() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

/// Reads a number from the front of `text`, and the space after it. Gives 0 if there is none.
pid_t take_number(std::string_view& text) {
  pid_t number = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  text.remove_prefix(std::min(static_cast<size_t>(end - text.data()) + 1, text.size()));
  return number;
}

/// Kills the process that has this name in /proc, and its group, if it is our child. Nobody else can reap a child,
/// so neither number can have gone to a stranger.
void kill_if_child(int proc, std::string_view name) {
  const pid_t pid = take_number(name);
  if (pid <= 0) return;
  std::array<char, 128> buffer{};
  std::memcpy(std::to_chars(buffer.data(), buffer.data() + 16, pid).ptr, "/stat", sizeof "/stat");
  const Descriptor file(openat(proc, buffer.data(), O_RDONLY));
  const ssize_t size = read(file.get(), buffer.data(), buffer.size());
  // PID (NAME) STATE PARENT GROUP ...
  std::string_view stat(buffer.data(), static_cast<size_t>(std::max<ssize_t>(size, 0)));
  const size_t name_end = stat.rfind(')');
  if (name_end == std::string_view::npos || name_end + 4 > stat.size()) return;
  stat.remove_prefix(name_end + 4);
  if (take_number(stat) != getpid()) return;
  if (const pid_t group = take_number(stat); group > 1 && group != getpid()) kill(-group, SIGKILL);
  kill(pid, SIGKILL);
}

void kill_children() {
  const Descriptor proc(open("/proc", O_RDONLY | O_DIRECTORY));
  alignas(dirent64) std::array<char, 8192> entries{};
  for (ssize_t size = 0; (size = getdents64(proc.get(), entries.data(), entries.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + at);
      kill_if_child(proc.get(), entry->d_name);
      at += entry->d_reclen;
    }
  }
}

[[noreturn]] void become_command(const char* command, pid_t keeper) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != keeper) _exit(cannot_run);
  close(line_to_owner);
  reset_signals();
  execl("/bin/sh", "sh", "-c", command, nullptr);
  _exit(cannot_run);
}

class Keeper {
 public:
  explicit Keeper(pid_t command) : command_(command) {
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    deaths_ = signalfd(-1, &children, SFD_NONBLOCK);
  }

  /// Gives the command's status once nothing is left.
  int run() {
    bool stopping = false;
    while (reap() && !status_ && !stopping) stopping = pause(-1, line_to_owner);
    // A byte from the owner means SIGTERM at once. If the socket only closed, as when the owner dies, wait first.
    char haste = 0;
    if (recv(line_to_owner, &haste, 1, MSG_DONTWAIT) != 1) await_command(ProcessTree::exit_ms);
    if (!status_) kill(-command_, SIGTERM);
    await_command(ProcessTree::terminate_ms);
    if (!status_) kill(-command_, SIGKILL);
    // Repeated, because the children of each killed process become our children.
    for (const auto end = monotonic_ms() + sweep_ms; reap() && monotonic_ms() < end; pause(10)) kill_children();
    return status_.value_or(SIGKILL);
  }

 private:
  /// Whether any child is left.
  bool reap() {
    for (;;) {
      int status = 0;
      const pid_t pid = waitpid(-1, &status, WNOHANG | __WALL);
      if (pid <= 0) return pid == 0;
      if (pid == command_) status_ = status;
    }
  }

  /// Waits for a child to die, or for `descriptor`, and says whether that is readable.
  bool pause(int most_ms, int descriptor = -1) const {
    std::array<pollfd, 2> sources{{{deaths_, POLLIN, 0}, {descriptor, POLLIN, 0}}};
    poll(sources.data(), sources.size(), most_ms);
    signalfd_siginfo death{};
    while (read(deaths_, &death, sizeof death) > 0) continue;
    return sources[1].revents != 0;
  }

  void await_command(int most_ms) {
    const auto end = monotonic_ms() + most_ms;
    for (auto now = monotonic_ms(); reap() && !status_ && now < end; now = monotonic_ms()) {
      pause(static_cast<int>(end - now));
    }
  }

  pid_t command_;
  int deaths_ = -1;
  std::optional<int> status_;
};

/// `kept` become the descriptors 0 to 3. Every signal is blocked.
[[noreturn]] void become_keeper(const char* command, std::array<int, 4> kept) {
  setsid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // So that it is still there to clean up after `killall -9 letterpile`.
  prctl(PR_SET_NAME, "bot-keeper");
  std::signal(SIGCHLD, SIG_DFL);
  keep_only(kept);

  const pid_t keeper = getpid();
  const pid_t child = fork();
  if (child == 0) become_command(command, keeper);
  const int refusal = child < 0 ? errno : 0;
  send(line_to_owner, &refusal, sizeof refusal, MSG_NOSIGNAL);
  if (child < 0) _exit(0);
  setpgid(child, child);
  for (int number = 0; number < line_to_owner; ++number) close(number);
  const int status = Keeper(child).run();
  send(line_to_owner, &status, sizeof status, MSG_NOSIGNAL);
  _exit(0);
}

}  // namespace

Result<std::unique_ptr<ProcessTree>> ProcessTree::start(const std::string& command) {
  std::unique_ptr<ProcessTree> tree(new ProcessTree);
  const auto far = tree->open_pipes();
  if (!far) return fail(far.error());
  std::array<int, 2> line{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line.data()) != 0) return fail("{}", std::strerror(errno));
  tree->keeper_line_ = Descriptor(line[0]);
  Descriptor far_line(line[1]);

  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t keeper = fork();
  if (keeper == 0) {
    become_keeper(command.c_str(), {(*far)[0].get(), (*far)[1].get(), (*far)[2].get(), far_line.get()});
  }
  const int cause = errno;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (keeper < 0) return fail("{}", std::strerror(cause));
  tree->keeper_ = keeper;
  far_line = Descriptor();
  // The keeper first says whether it could fork. A command that kills it before that has still started.
  int refusal = 0;
  while (recv(tree->keeper_line_.get(), &refusal, sizeof refusal, MSG_WAITALL) < 0 && errno == EINTR) continue;
  if (refusal != 0) return fail("{}", std::strerror(refusal));
  return tree;
}

ProcessTree::~ProcessTree() {
  if (keeper_ == 0) return;
  stop(true);
  wait();
}

int ProcessTree::wait() {
  if (status_) return *status_;
  int status = SIGKILL;  // What the command gets if its keeper is killed.
  while (recv(keeper_line_.get(), &status, sizeof status, MSG_WAITALL) < 0 && errno == EINTR) continue;
  while (waitpid(keeper_, nullptr, 0) < 0 && errno == EINTR) continue;
  return *(status_ = status);
}

void ProcessTree::stop(bool patiently) {
  if (input() < 0) return;
  close_input();
  if (!patiently) send(keeper_line_.get(), "!", 1, MSG_NOSIGNAL);
  shutdown(keeper_line_.get(), SHUT_WR);
}

}  // namespace letterpile::bot
