// Among what is left out, and so fails with ENOSYS:
//
//   keyctl, add_key, file locks, inotify,     they are not kept apart by namespaces, or work on files that all
//   fanotify                                  sandboxes share, and so would pass data between programs
//   sendmsg                                   descriptors in flight are counted for the user, whom sandboxes share
//   io_uring                                  its operations would go round this filter
//   memfd, System V and POSIX IPC, splice     they hold memory that belongs to no process
//   clone3, unshare, setns, mount             the flags of clone3 cannot be read here; the rest change the sandbox
//   ptrace, process_vm_*, bpf, perf,          they reach into other processes, or far into the kernel
//   userfaultfd, seccomp
//   timer_create, rt_sigqueueinfo, pidfd      they could send a SIGKILL that the tracer does not hear of
//   setpriority, sched_set*                   a program has no say in how the machine is shared
#include "bot/program/sandbox/filter.hpp"

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <sstream>

#include "base/file.hpp"
#include "bot/program/child.hpp"

namespace letterpile::bot {
namespace {

/// With any arguments. A name that this architecture lacks is passed over.
constexpr const char* harmless_calls =
    // Files
    "read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 open openat creat close close_range "
    "lseek stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents "
    "getdents64 getcwd chdir fchdir mkdir mkdirat rename renameat renameat2 link linkat symlink symlinkat chmod "
    "fchmod fchmodat umask fallocate fsync fdatasync utimensat fadvise64 dup dup2 dup3 pipe pipe2 "
    // Waiting, and Unix sockets
    "poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd "
    "eventfd2 timerfd_create timerfd_settime timerfd_gettime futex nanosleep clock_nanosleep pause sched_yield "
    "restart_syscall sendto recvfrom recvmsg shutdown getsockname getpeername getsockopt bind listen "
    // Memory
    "brk munmap mremap mprotect madvise msync membarrier "
    // Processes and signals
    "fork vfork execve exit exit_group wait4 waitid set_tid_address set_robust_list rseq arch_prctl setsid setpgid "
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack alarm setitimer "
    "getitimer "
    // Questions
    "getpid getppid gettid getpgid getpgrp getsid getuid geteuid getgid getegid getresuid getresgid getgroups capget "
    "getrlimit getrusage getpriority getcpu sched_getparam sched_getscheduler "
    "sched_get_priority_min sched_get_priority_max times time gettimeofday clock_gettime clock_getres uname sysinfo "
    "getrandom";

/// The kernel reads only this part of an `int` argument.
constexpr std::uint64_t int_bits = 0xffff'ffff;
constexpr std::uint64_t least_reported_bytes = 64 << 20;

scmp_arg_cmp masked(unsigned argument, std::uint64_t mask, std::uint64_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

scmp_arg_cmp equal(unsigned argument, std::uint64_t value) { return masked(argument, int_bits, value); }

std::uint32_t report(Reported why) { return SCMP_ACT_TRACE(static_cast<std::uint32_t>(why)); }

class FilterRules {
 public:
  FilterRules() = default;
  FilterRules(const FilterRules&) = delete;
  ~FilterRules() { seccomp_release(context_); }

  void add(std::uint32_t action, const char* call, std::initializer_list<scmp_arg_cmp> conditions = {}) {
    const int number = seccomp_syscall_resolve_name(call);
    if (number < 0 || error_ != 0) return;
    error_ =
        -seccomp_rule_add_array(context_, action, number, static_cast<unsigned>(conditions.size()), conditions.begin());
  }

  void allow(const char* call, std::initializer_list<scmp_arg_cmp> conditions = {}) {
    add(SCMP_ACT_ALLOW, call, conditions);
  }

  void allow_each(const char* call, unsigned argument, std::initializer_list<std::uint64_t> values) {
    for (const std::uint64_t value : values) allow(call, {equal(argument, value)});
  }

  Result<std::string> compile() const {
    const Descriptor file(memfd_create("filter", MFD_CLOEXEC));
    if (!file) return fail(last_error());
    if (const int error = error_ != 0 ? error_ : -seccomp_export_bpf(context_, file.get())) {
      return fail("libseccomp refused the filter: {}", std::strerror(error));
    }
    std::string bytes(static_cast<size_t>(lseek(file.get(), 0, SEEK_END)), '\0');
    if (pread(file.get(), bytes.data(), bytes.size(), 0) != std::ssize(bytes)) return fail(last_error());
    return bytes;
  }

 private:
  scmp_filter_ctx context_ = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
  int error_ = 0;
};

void add_memory_rules(FilterRules& rules) {
  // Shared anonymous memory can be hidden from a process's count. A shared file is counted as scratch space.
  constexpr std::uint64_t kind = MAP_SHARED | MAP_GROWSDOWN | MAP_HUGETLB;
  rules.allow("mmap", {masked(3, kind | MAP_ANONYMOUS, MAP_SHARED)});
  rules.allow("mmap", {masked(3, kind, 0), masked(2, PROT_WRITE, 0)});
  const scmp_arg_cmp writable = masked(2, PROT_WRITE, PROT_WRITE);
  rules.allow("mmap", {masked(3, kind, 0), writable, {1, SCMP_CMP_LT, least_reported_bytes, 0}});
  rules.add(report(Reported::large_mapping), "mmap",
            {masked(3, kind, 0), writable, {1, SCMP_CMP_GE, least_reported_bytes, 0}});
}

void add_process_rules(FilterRules& rules) {
  constexpr std::uint64_t escapes = CLONE_UNTRACED | CLONE_PARENT | CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS |
                                    CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET;
  for (const std::uint64_t exit_signal : {0, SIGCHLD})
    rules.allow("clone", {masked(0, escapes | CSIGNAL, exit_signal)});
  for (const auto& [call, argument] : {std::pair("kill", 1U), std::pair("tkill", 1U), std::pair("tgkill", 2U)}) {
    for (std::uint64_t number = 0; number < NSIG; ++number) {
      rules.add(number == SIGKILL ? report(Reported::sigkill) : SCMP_ACT_ALLOW, call, {equal(argument, number)});
    }
  }
  rules.allow_each("prctl", 0, {PR_SET_NAME, PR_GET_NAME, PR_SVE_GET_VL});  // Java on arm64 asks for the last.
  rules.add(report(Reported::processors), "sched_getaffinity");
  // It may read its limits, and set those that runtimes do.
  rules.allow("prlimit64", {{2, SCMP_CMP_EQ, 0, 0}});
  rules.allow_each("prlimit64", 1, {RLIMIT_STACK, RLIMIT_NOFILE});
  rules.allow_each("setrlimit", 0, {RLIMIT_STACK, RLIMIT_NOFILE});
}

/// The names of Unix sockets are a sandbox's own: abstract ones by its network namespace, and files by its /tmp.
void add_socket_rules(FilterRules& rules) {
  // Of every other family: a network namespace does not hold vsock in.
  rules.add(SCMP_ACT_ERRNO(EACCES), "socket", {{0, SCMP_CMP_NE, AF_UNIX, 0}});
  // No datagrams, which a named socket would hold for senders that are gone.
  constexpr std::uint64_t type_bits = 0xf;
  for (const std::uint64_t type : {SOCK_STREAM, SOCK_SEQPACKET}) {
    for (const char* call : {"socket", "socketpair"}) {
      rules.allow(call, {{0, SCMP_CMP_EQ, AF_UNIX, 0}, masked(1, type_bits, type)});
    }
  }
  rules.allow("setsockopt", {equal(1, SOL_SOCKET), equal(2, SO_REUSEADDR)});
  rules.add(report(Reported::connection), "connect");
  for (const char* call : {"accept", "accept4"}) rules.add(report(Reported::acceptance), call);
}

Result<std::string> make_filter(bool pretend_locks) {
  FilterRules rules;
  std::istringstream names(harmless_calls);
  for (std::string name; names >> name;) rules.allow(name.c_str());
  for (const char* call : {"unlink", "unlinkat", "rmdir", "truncate", "ftruncate"}) {
    rules.add(report(Reported::removal), call);
  }
  add_memory_rules(rules);
  add_process_rules(rules);
  rules.allow_each("fcntl", 1, {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL});
  rules.allow_each("ioctl", 1, {TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX});
  add_socket_rules(rules);
  // As on a file system without extended attributes, which those who copy files expect.
  for (const char* call : {"listxattr", "llistxattr", "flistxattr", "getxattr", "lgetxattr", "fgetxattr", "setxattr",
                           "lsetxattr", "fsetxattr"}) {
    rules.add(SCMP_ACT_ERRNO(ENOTSUP), call);
  }
  if (pretend_locks) rules.add(SCMP_ACT_ERRNO(0), "flock");
  return rules.compile();
}

}  // namespace

const Result<std::string>& seccomp_filter(bool pretend_locks) {
  static const Result<std::string> strict = make_filter(false);
  if (!pretend_locks) return strict;
  static const Result<std::string> pretending = make_filter(true);
  return pretending;
}

}  // namespace letterpile::bot
