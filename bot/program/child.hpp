// A running command, as its owner sees it: three pipes and an end. process_tree.hpp runs one with our own rights, and
// sandbox/sandbox.hpp with none.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"
#include "base/result.hpp"

namespace letterpile::bot {

bool make_pipe(Descriptor& reader, Descriptor& writer);
bool write_whole(const Descriptor& file, std::string_view bytes);

/// After a fork: makes `kept` the descriptors from 0 up, and closes all others. It makes system calls only.
void keep_only(std::span<int> kept);
/// After a fork: gives every signal its default action, and unblocks it.
void reset_signals();

/// Such as "exited with status 1", for a status as `waitpid` gives it.
std::string describe_exit(int status);

class Child {
 public:
  /// Stops the command, and waits until all that it started is gone.
  virtual ~Child() = default;

  /// Our ends of the command's standard streams. None of them blocks, and a write never raises SIGPIPE.
  int input() const { return input_.get(); }
  int output() const { return output_.get(); }
  int errors() const { return errors_.get(); }
  /// How many of the bytes written to `input` nobody has read.
  size_t unread() const;
  void close_input() { input_ = Descriptor(); }

  /// Becomes readable when the command and all that it started are gone.
  virtual int ending() const = 0;
  /// Waits for that, and gives the command's status as `waitpid` does.
  virtual int wait() = 0;
  /// Ends the input, and has the command ended. Does not block. Without `patiently`, it gets no time to exit by itself.
  virtual void stop(bool patiently) = 0;

 protected:
  /// Makes the pipes, and gives the command's ends: its input, output and errors.
  Result<std::array<Descriptor, 3>> open_pipes();

 private:
  Descriptor input_;
  Descriptor far_input_;
  Descriptor output_;
  Descriptor errors_;
};

}  // namespace letterpile::bot
