// How long an author waits on an idle ladder with the default deal and clock, and one slot.
#include <algorithm>

#include "base/file.hpp"
#include "tests/bench/ladder/parts.hpp"
#include "tests/e2e/ladder_host.hpp"

namespace letterpile::bench {
namespace {

using AuthorsClock = std::chrono::steady_clock;

double seconds_since(AuthorsClock::time_point start) {
  return std::chrono::duration<double>(AuthorsClock::now() - start).count();
}

/// The median of five whole commands. Each has a new comment, so that none finds its build ready.
double time_test_run(const test::LadderHost& host, const std::string& starter, const test::Words& flags = {}) {
  std::array<double, 5> times{};
  const std::string source = read_file(test::source_path("bot/examples/" + starter)).value();
  for (int number = 0; double& time : times) {
    const std::string comment = fmt::format("\n{} {}\n", starter.ends_with(".py") ? "#" : "//", ++number);
    test::Words command{"submit", "--name", "ada", "--test", host.scratch.write(starter, source + comment)};
    command.insert(command.end(), flags.begin(), flags.end());
    const auto start = AuthorsClock::now();
    if (const test::Finished done = host.run(command); done.status != 0) throw std::runtime_error(done.err);
    time = seconds_since(start);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace

bool bench_author() {
  constexpr double target_seconds = 2;
  const test::LadderHost host({"--workers", "1"});
  test::LadderHost::await([&] { return host.ladder().slots() > 0; });
  const double python = time_test_run(host, "greedy.py");
  fmt::print("a test run of greedy.py: {:.2f} s (target: under {} s)\n", python, target_seconds);
  for (const std::string starter : {"greedy.cpp", "Main.java"}) {
    fmt::print("a test run of {}: {:.2f} s\n", starter, time_test_run(host, starter));
  }
  fmt::print("the public marks of greedy.py: {:.2f} s\n", time_test_run(host, "greedy.py", {"--marks"}));

  const auto start = AuthorsClock::now();
  host.submit("ada", test::source_path("bot/examples/greedy.py"));
  fmt::print("greedy.py is accepted after {:.1f} s\n", seconds_since(start));
  v1::LadderEntry entry;
  for (const bool settled : {false, true}) {
    const auto is_there = [&] {
      entry = host.ladder().entries(0);
      return settled ? entry.settled() : entry.games().wins() + entry.games().losses() > 0;
    };
    test::LadderHost::await(is_there, std::chrono::minutes(10));
    fmt::print("its rating is {} after {:.1f} s: {} +- {}\n", settled ? "settled" : "first shown", seconds_since(start),
               entry.rating().value(), entry.rating().interval());
  }
  return python < target_seconds;
}

}  // namespace letterpile::bench
