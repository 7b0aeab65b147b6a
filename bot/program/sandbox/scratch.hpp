// The one place where a sandboxed program can write: a tmpfs at /tmp, which also holds its working directory. Its files
// are put there from memory, so no program's source is ever on this machine's disk.
#pragma once

#include <sys/types.h>

#include <optional>

#include "bot/program/child.hpp"
#include "bot/program/sandbox/spec.hpp"

namespace letterpile::bot {

inline constexpr const char* working_directory = "/tmp/bot";

/// The user and group of a sandbox if we are root, who would own all the files that it shows.
std::optional<uid_t> sandbox_user();

/// It lasts as long as this, even after the sandbox has ended.
class ScratchSpace {
 public:
  struct Use {
    size_t bytes = 0;
    size_t files = 0;
  };

  /// How large to make it: a little more than may be used, so that passing the limit can be seen.
  static size_t size_for(const SandboxSpec& spec);
  /// Takes hold of the space of the process `inside`, which must not have run yet, and puts `files` there.
  static Result<ScratchSpace> fill(pid_t inside, const ProgramFiles& files);

  /// Measures the space now.
  void measure();
  /// The most that `measure` has found, beyond the files that it was filled with.
  Use peak_growth() const { return {peak_.bytes - filled_.bytes, peak_.files - filled_.files}; }
  /// The regular files in and below the working directory. No process of the sandbox may be left.
  Result<ProgramFiles> collect(size_t most_bytes) const;

 private:
  Use use() const;

  Descriptor root_;
  Use filled_;
  Use peak_;
};

}  // namespace letterpile::bot
