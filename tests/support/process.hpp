// Runs the real executable, or any other program, and reads what it prints.
#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace letterpile::test {

/// How long a test waits for something that must happen. It bounds a hang and measures nothing.
inline constexpr std::chrono::seconds patience{120};

struct Finished {
  int status = 0;  ///< The exit status, or 128 plus the signal.
  std::string out;
  std::string err;
};

/// The path of `letterpile`.
std::string executable();

/// A child whose three standard streams the test holds. It is killed at the end if it still runs. Waiting longer than
/// `patience` throws, with all that the child has printed.
class Process {
 public:
  /// `environment` holds NAME=VALUE entries to add.
  explicit Process(const std::vector<std::string>& command, const std::vector<std::string>& environment = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  pid_t pid() const { return pid_; }
  void write(std::string_view bytes);
  void close_input();
  void signal(int number) const;

  /// Waits for the next line of standard output that holds `text`, and gives it. Earlier lines are passed over.
  std::string await_line(std::string_view text = "");
  /// The same on standard error.
  std::string await_log(std::string_view text);
  /// Closes the input and waits for the exit. Gives all the output, awaited lines included.
  Finished finish();

 private:
  struct Stream {
    int descriptor = -1;
    std::string text;
    size_t awaited = 0;
  };

  std::string await(Stream& stream, std::string_view text);
  void pump_until(const std::function<bool()>& done, std::string_view what);

  pid_t pid_ = 0;
  int input_ = -1;
  Stream out_;
  Stream err_;
  std::optional<int> status_;
};

/// Runs `letterpile ARGUMENTS...` to its end.
Finished run_letterpile(std::vector<std::string> arguments, std::string_view input = "",
                        const std::vector<std::string>& environment = {});

}  // namespace letterpile::test
