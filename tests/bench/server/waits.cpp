#include "tests/bench/server/waits.hpp"

#include <fmt/ranges.h>
#include <sys/resource.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/file.hpp"
#include "game/puzzle.hpp"
#include "proto/protocol.hpp"
#include "tests/bench/server/large_store.hpp"
#include "tests/bench/server/sockets.hpp"
#include "tests/bench/server/subject.hpp"
#include "tests/support/scripted_worker.hpp"

namespace letterpile::bench {
namespace {

constexpr StoreSize small_store{.people = 20, .authors = 5, .versions_each = 2, .matches = 1000};
constexpr StoreSize large_store{.people = 2000, .authors = 500, .versions_each = 20, .matches = 1'000'000};
constexpr std::uint32_t worker_slots = 256;

Seconds cpu_of_children() {
  rusage used{};
  getrusage(RUSAGE_CHILDREN, &used);
  return std::chrono::seconds(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
         std::chrono::microseconds(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
}

std::string names_of(std::string_view stem, int count, std::string_view separator) {
  std::vector<std::string> names;
  names.reserve(static_cast<size_t>(count));
  for (int number = 1; number <= count; ++number) names.push_back(fmt::format("{}{}", stem, number));
  return fmt::format("{}", fmt::join(names, separator));
}

/// One server, and those who use it. The process's own directory is theirs meanwhile.
class Visit {
 public:
  Visit(const StoreSize& size, WaitsOptions options) : size_(size), options_(std::move(options)) {
    make_store();
    folder_.write("puzzle.txt", format_puzzle(bench_deal()));
    folder_.write("bot.py", "print(input())\n");
    folder_.write("class.txt", names_of("pupil", size.people, "\n"));
    std::filesystem::current_path(folder_.path());
    time("serve, until it listens", [this] {
      server_ = std::make_unique<Subject>(Arguments{options_.program, "serve", "--listen", "127.0.0.1:0", "--data",
                                                    "data", "--ladder", "--admit", "anyone"});
    });
  }
  ~Visit() { std::filesystem::current_path(home_); }

  void take(const std::string& step) {
    if (step == ": worker") return work();
    if (step == ": page") return browse();
    Arguments command;
    std::istringstream words(step);
    for (std::string word; words >> word;) {
      // Of each five matches, the last is between people.
      if (word == "LADDER") word = std::to_string(size_.matches - 1);
      command.push_back(word == "AUTHORS" ? names_of("person", size_.authors, ",") : word);
    }
    time(step, [&] { run(command); });
  }

 private:
  void make_store() const {
    if (options_.stores.empty()) return fill_used_store(folder_.path("data"), size_);
    const std::string kept = fmt::format("{}/{}", options_.stores, size_.matches);
    if (!std::filesystem::exists(kept)) {
      std::filesystem::remove_all(kept + ".draft");
      fill_used_store(kept + ".draft", size_);
      std::filesystem::rename(kept + ".draft", kept);
    }
    std::filesystem::copy(kept, folder_.path("data"));
  }

  void time(const std::string& what, const std::function<void()>& step) const {
    const auto server_cpu = [this] { return server_ ? server_->cpu() : Seconds(0); };
    const auto start = Clock::now();
    const Seconds own_before = cpu_of_children();
    const Seconds server_before = server_cpu();
    std::string problem;
    try {
      step();
    } catch (const std::exception& error) {
      const std::string_view text = error.what();
      problem = fmt::format("; FAILED: {}", text.substr(0, text.find('\n')));
    }
    fmt::print("{:9.1f} {:9.1f} {:9.1f}  {}{}\n", 1000 * Seconds(Clock::now() - start).count(),
               1000 * (cpu_of_children() - own_before).count(), 1000 * (server_cpu() - server_before).count(), what,
               problem);
    std::fflush(stdout);
    if (!server_) throw std::runtime_error("the server did not start");
  }

  std::string run(Arguments command) const {
    command.insert(command.begin(), options_.program);
    const test::Finished finished =
        test::Process(command, {fmt::format("LETTERPILE_SERVER=127.0.0.1:{}", server_->port()),
                                fmt::format("LETTERPILE_TOKEN={}", stored_token), "XDG_CONFIG_HOME=" + folder_.path()})
            .finish();
    if (finished.status != 0) throw std::runtime_error(finished.err);
    return finished.out;
  }

  /// A large worker comes, reports each job at once for a while, and leaves.
  void work() const {
    std::deque<v1::Job> jobs;
    std::uint32_t replies = 0;
    Sockets sockets(server_->port(), Carrier::frames, [&](int /*socket*/, std::string_view bytes) {
      v1::ServerMessage message;
      if (!parse_binary(bytes, message) || message.has_error()) throw std::runtime_error(message.error().message());
      if (message.has_job()) jobs.push_back(message.job());
      if (message.id() != 0) ++replies;
    });
    const int socket = sockets.open();
    v1::ClientMessage request;
    const auto await = [&](const std::function<bool()>& done) {
      for (const auto end = Clock::now() + std::chrono::seconds(30); !done(); sockets.poll(10)) {
        if (Clock::now() > end) throw std::runtime_error("the server has nothing for the worker");
      }
    };
    const auto ask = [&] {
      request.set_id(request.id() + 1);
      sockets.send(socket, request.SerializeAsString());
      await([&] { return replies == request.id(); });
    };
    request.mutable_hello()->set_protocol_version(protocol_version);
    std::ifstream("data/worker-token") >> *request.mutable_hello()->mutable_worker_token();
    ask();
    request.mutable_offer_slots()->set_slots(worker_slots);
    request.mutable_offer_slots()->add_languages()->set_name(std::string(stored_language));
    time(fmt::format("a worker offers {} slots", worker_slots), ask);
    time(fmt::format("it reports {} jobs", size_.authors), [&] {
      for (int count = 0; count < size_.authors; ++count, jobs.pop_front()) {
        await([&] { return !jobs.empty(); });
        *request.mutable_finish_job() =
            test::scripted_result(jobs.front(), [](const v1::HostedProgram& /*program*/) { return "first"; });
        ask();
      }
    });
  }

  void browse() const {
    test::Process page({"node", test::source_path("tests/bench/server/waits.mjs"), std::to_string(server_->port()),
                        run({"admin", "--json", "--data", "data"}), std::to_string(size_.matches - 1)});
    for (std::string line; (line = page.await_line()) != "done"; std::fflush(stdout)) fmt::print("{}\n", line);
  }

  StoreSize size_;
  WaitsOptions options_;
  std::filesystem::path home_ = std::filesystem::current_path();
  test::Scratch folder_;
  std::unique_ptr<Subject> server_;
};

}  // namespace

void measure_waits(bool large, const WaitsOptions& options) {
  const StoreSize& size = large ? large_store : small_store;
  std::istringstream steps(
      read_file(options.steps.empty() ? test::source_path("tests/bench/server/waits.txt") : options.steps).value());
  fmt::print("{} people, {} authors with {} versions each, and {} matches; times in ms\n{:>9} {:>9} {:>9}\n",
             size.people, size.authors, size.versions_each, size.matches, "waited", "own CPU", "server's");
  std::fflush(stdout);
  Visit visit(size, options);
  for (std::string step; std::getline(steps, step);) {
    if (!step.empty() && !step.starts_with('#')) visit.take(step);
  }
}

}  // namespace letterpile::bench
