// A server, and the means to connect a program to it with `letterpile bot --exec` or with the runner that it hands out.
#pragma once

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>
#include <thread>

#include "tests/support/served.hpp"

namespace letterpile::test {

inline Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

inline std::string text_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

inline bool eventually(const std::function<bool()>& holds) {
  const auto end = std::chrono::steady_clock::now() + patience;
  while (!holds() && std::chrono::steady_clock::now() < end) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return holds();
}

/// A behaviour of mock.sh, as a command.
inline std::string mock(const Scratch& scratch, const std::string& behaviour) {
  return "exec '" + source_path("tests/bot/mock.sh") + "' '" + scratch.path() + "' " + behaviour;
}

/// The processes of the mocks that still exist, as zombies too.
inline Words survivors(const Scratch& scratch) {
  Words pids = lines_of(text_of(scratch.path("pids")));
  std::erase_if(pids, [](const std::string& pid) { return !std::filesystem::exists("/proc/" + pid); });
  return pids;
}

/// Saves what the server has at `path` under the same name in its scratch directory, and gives that file's path.
inline std::string download(const Served& served, const std::string& path) {
  const std::string file = served.scratch.path(path);
  const Finished done =
      Process({"curl", "-fsS", "--noproxy", "*", "--create-dirs", "-o", file, served.address() + "/" + path}).finish();
  EXPECT_EQ(done.status, 0) << done.err;
  return file;
}

/// The parameter is `executable` or `runner`.
class Connected : public testing::TestWithParam<std::string> {
 protected:
  Connected() {
    if (GetParam() == "runner") front = {"python3", "-I", download(served, "runner.py")};
  }

  Process start(const std::string& command, const Words& flags, const Words& variables = {}) const {
    const auto lacks = [&](const char* flag) { return std::ranges::count(flags, flag) == 0; };
    Words words = front + flags + Words{"--exec", command};
    if (lacks("--server")) words = words + Words{"--server", served.address()};
    if (lacks("--name")) words = words + Words{"--name", "mine"};
    return Process(words, served.environment() + variables + Words{"XDG_STATE_HOME=" + scratch.path("state")});
  }

  /// Plays the four-letter example, from the first seat, against perfect play.
  Process challenge(const std::string& behaviour, const Words& flags = {}) const {
    return start(mock(scratch, behaviour), Words{"--challenge", "house-perfect", "--puzzle", puzzle} + flags);
  }

  /// With this allowance, no load on the machine lets the server's flag fall before our own sentence comes.
  Served served{{"--move-allowance", "100", "--house-time", "0.01"}};
  const Scratch& scratch = served.scratch;
  std::string puzzle = scratch.write("puzzle", example_puzzle);
  Words front{executable(), "bot"};
};

}  // namespace letterpile::test
