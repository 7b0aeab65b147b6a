// The seccomp filter of every sandbox. It lists the system calls that are allowed, so one that a later kernel adds is
// not.
#pragma once

#include <string>

#include "base/result.hpp"

namespace letterpile::bot {

/// Why the filter stops a process for its tracer.
enum class Reported { large_mapping = 1, sigkill = 2, removal = 3, connection = 4, acceptance = 5, processors = 6 };

/// The BPF program, as bubblewrap's `--seccomp` reads it. SandboxLimits explains the argument.
const Result<std::string>& seccomp_filter(bool pretend_locks);

}  // namespace letterpile::bot
