// Runs programs as a user runs them, and times them by their CPU time.
#pragma once

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "base/file.hpp"

namespace letterpile::bench {

using Words = std::vector<std::string>;

struct Run {
  std::string out;
  double seconds = 0;
  double megabytes = 0;
};

/// A temporary folder in which programs are run.
class Folder {
 public:
  Folder() : root_(std::filesystem::temp_directory_path() / "letterpile-bench-XXXXXX") {
    if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error("no temporary folder could be made");
    trivial_ = write("2 1\nA B\nA 1\n");
  }
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  std::string write(const std::string& text) {
    std::string path = fmt::format("{}/{}.txt", root_, ++files_);
    std::ofstream(path) << text;
    return path;
  }

  Run run(Words command, const std::string& input = "/dev/null") const {
    const std::string output = root_ + "/out";
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    std::vector<char*> arguments;
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    pid_t child = 0;
    int status = posix_spawn(&child, arguments[0], &streams, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    rusage usage{};
    if (status != 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
      throw std::runtime_error(fmt::format("{} {} {} failed", command[0], command[1], command[2]));
    }
    const auto seconds = [](timeval time) { return static_cast<double>(time.tv_sec * 1000000 + time.tv_usec) / 1e6; };
    return {read_file(output).value(), seconds(usage.ru_utime) + seconds(usage.ru_stime),
            static_cast<double>(usage.ru_maxrss) / 1024};
  }

  /// `letterpile solve` on one thread, less its start-up. That is timed just before, as a machine's speed drifts.
  Run solve(const Words& arguments, const std::string& executable = LETTERPILE_EXECUTABLE) const {
    Words command{executable, "solve", "--threads", "1"};
    const double start_up = run(command, trivial_).seconds;
    command.insert(command.end(), arguments.begin(), arguments.end());
    Run work = run(command);
    work.seconds -= start_up;
    return work;
  }

  /// A puzzle that takes no time.
  const std::string& trivial() const { return trivial_; }

 private:
  std::string root_;
  int files_ = 0;
  std::string trivial_;
};

}  // namespace letterpile::bench
