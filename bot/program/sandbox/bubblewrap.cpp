#include "bot/program/sandbox/bubblewrap.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/file.hpp"
#include "base/path_parts.hpp"
#include "bot/program/sandbox/filter.hpp"
#include "bot/program/sandbox/scratch.hpp"
#include "bot/program/sandbox/view.hpp"

namespace letterpile::bot {
namespace {

constexpr int filter_descriptor = 3;
constexpr int processors_descriptor = 4;
constexpr int gate_descriptor = 5;
constexpr rlim_t stack_bytes = 8 << 20;

std::vector<std::string> bubblewrap_words(const std::string& bubblewrap, const SandboxSpec& spec) {
  std::vector<std::string> words{bubblewrap};
  const auto add = [&](std::initializer_list<std::string> more) { words.insert(words.end(), more); };
  add({"--unshare-all", "--unshare-user", "--die-with-parent", "--new-session", "--hostname", "sandbox"});
  add({"--uid", "1000", "--gid", "1000", "--seccomp", std::to_string(filter_descriptor)});
  add({"--size", std::to_string(ScratchSpace::size_for(spec)), "--tmpfs", "/tmp"});
  add({"--dir", working_directory, "--chdir", working_directory});
  words.insert(words.end(), spec.view.begin(), spec.view.end());
  // No /dev/zero: a shared mapping of it is memory that no process is charged for.
  for (const char* device : {"/dev/null", "/dev/random", "/dev/urandom"}) add({"--dev-bind", device, device});
  add({"--symlink", "/tmp", "/dev/shm", "--symlink", "/proc/self/fd", "/dev/fd"});
  add({"--symlink", "fd/0", "/dev/stdin", "--symlink", "fd/1", "/dev/stdout", "--symlink", "fd/2", "/dev/stderr"});
  // The C library counts processors there.
  add({"--file", std::to_string(processors_descriptor), "/sys/devices/system/cpu/online"});
  add({"--symlink", "online", "/sys/devices/system/cpu/possible"});
  // Read-only, so that the program cannot write to the memory of process 1, which is neither paused nor timed.
  add({"--proc", "/proc", "--remount-ro", "/proc", "--remount-ro", "/"});
  add({"--setenv", "PATH", system_path, "--setenv", "HOME", "/tmp", "--setenv", "LANG", "C.UTF-8"});
  // Numerical libraries would start a thread for each core of the machine.
  add({"--setenv", "OMP_NUM_THREADS", "1"});
  add({"--setenv", "MAIN", spec.main, "--setenv", "MEMORY_MB", std::to_string(spec.limits.memory_mb)});
  for (const auto& [name, value] : spec.variables) add({"--setenv", name, value});
  add({"--", "/bin/sh", "-c", spec.command, "sh"});
  words.insert(words.end(), spec.arguments.begin(), spec.arguments.end());
  return words;
}

/// All that the forked process needs, made before the fork.
struct Launch {
  std::vector<std::string> words;
  std::vector<char*> pointers;
  std::array<Descriptor, 3> streams;
  Descriptor filter;
  Descriptor processors;
  SandboxLimits limits;
  std::optional<uid_t> user;
};

/// A file in memory, to be read from its start. It is closed if that fails.
Descriptor memory_file(std::string_view content) {
  Descriptor file(memfd_create("sandbox", MFD_CLOEXEC));
  return file && write_whole(file, content) && lseek(file.get(), 0, SEEK_SET) == 0 ? std::move(file) : Descriptor();
}

/// The program may raise it again. A stack counts as memory like any other.
bool set_usual_stack() {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = std::min(limit.rlim_max, stack_bytes);
  return setrlimit(RLIMIT_STACK, &limit) == 0;
}

bool lower_limit(int resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, most);
  return setrlimit(resource, &limit) == 0;
}

/// The C library's own calls would wait for threads that a fork has left behind.
bool become_user(uid_t user) {
  return syscall(SYS_setgroups, 0, nullptr) == 0 && syscall(SYS_setresgid, user, user, user) == 0 &&
         syscall(SYS_setresuid, user, user, user) == 0;
}

/// Gives what went wrong.
std::string_view run_launch(const Launch& launch, int gate) {
  std::array kept{launch.streams[0].get(), launch.streams[1].get(), launch.streams[2].get(),
                  launch.filter.get(),     launch.processors.get(), gate};
  keep_only(kept);
  if (char byte = 0; read(gate_descriptor, &byte, 1) != 1) return "";
  close(gate_descriptor);
  setsid();
  umask(S_IWGRP | S_IWOTH);
  // If the machine runs out of memory, the kernel ends a program before anything else.
  write_whole(Descriptor(open("/proc/self/oom_score_adj", O_WRONLY)), "1000");
  // At 1, no core is written to a file or handed to a crash reporter.
  if (!lower_limit(RLIMIT_CORE, 1) || !lower_limit(RLIMIT_DATA, launch.limits.reserved_bytes()) || !set_usual_stack() ||
      !lower_limit(RLIMIT_NOFILE, launch.limits.open_files) || chdir("/") != 0) {
    return "the limits could not be set\n";
  }
  if (launch.user && !become_user(*launch.user)) return "root could not become the user nobody\n";
  reset_signals();
  const std::array<char*, 1> no_environment{};
  execve(launch.pointers[0], launch.pointers.data(), no_environment.data());
  return "bwrap could not be run\n";
}

}  // namespace

std::optional<std::string> find_bubblewrap() {
  const char* const path = std::getenv("PATH");
  for (const std::string_view folder : path_parts::split(path == nullptr ? "" : path, ":")) {
    // The current folder may hold what students have handed in.
    if (!folder.starts_with('/')) continue;
    if (auto found = find_program(fmt::format("{}/bwrap", folder))) return found;
  }
  return find_program("bwrap");
}

Result<std::function<void(int gate)>> prepare_bubblewrap(const SandboxSpec& spec, std::array<Descriptor, 3> streams) {
  const auto bubblewrap = find_bubblewrap();
  if (!bubblewrap) return fail("there is no bwrap on the PATH, or in {}", system_path);
  const auto& filter = seccomp_filter(spec.limits.pretend_locks);
  if (!filter) return fail(filter.error());
  const auto launch =
      std::make_shared<Launch>(Launch{.words = bubblewrap_words(*bubblewrap, spec),
                                      .streams = std::move(streams),
                                      .filter = memory_file(*filter),
                                      .processors = memory_file(fmt::format("0-{}\n", spec.limits.processors - 1)),
                                      .limits = spec.limits,
                                      .user = sandbox_user()});
  if (!launch->filter || !launch->processors) return fail(last_error());
  for (const Descriptor& stream : launch->streams) {
    // So that the program can open /dev/stdin.
    if (launch->user && fchown(stream.get(), *launch->user, *launch->user) != 0) {
      return fail("root could not hand a pipe to the user nobody: {}", last_error().message);
    }
  }
  for (std::string& word : launch->words) launch->pointers.push_back(word.data());
  launch->pointers.push_back(nullptr);
  return [launch](int gate) { write_whole(Descriptor(STDERR_FILENO), run_launch(*launch, gate)); };
}

}  // namespace letterpile::bot
