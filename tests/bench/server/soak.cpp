#include "tests/bench/server/soak.hpp"

#include <array>
#include <cstdio>
#include <filesystem>
#include <list>
#include <span>
#include <thread>

#include "base/private_file.hpp"
#include "client/blocking_client.hpp"
#include "tests/bench/server/crowd.hpp"

namespace letterpile::bench {
namespace {

using namespace std::chrono_literals;

constexpr int soak_minutes = 60;
constexpr int tournament_minutes = 5;
constexpr int rounds_a_minute = 4;
constexpr int soak_authors = 10;
constexpr int soak_entrants = 6;
/// The last quarter of an hour is compared with the second, since caches fill during the first.
constexpr size_t quarter = soak_minutes / 4;

/// It sleeps where a real one would think, so that the soak leaves the machine nearly idle.
std::string sleepy_program(int number, Millis pause) {
  return fmt::format(R"(#include <stdio.h>
#include <unistd.h>
int main(void) {{
  char line[1024];
  int words = 0;
  if (!fgets(line, sizeof line, stdin) || sscanf(line, "%*d %d", &words) != 1) return 1;
  for (int turn = -words - 1; fgets(line, sizeof line, stdin); ++turn) {{
    if (turn < 0) continue;
    usleep({1} * 1000);
    fprintf(stderr, "program {0} sees %s", line);
    printf("%c\n", line[line[1] != ' ' && ({0} >> turn & 1)]);
    fflush(stdout);
  }}
}}
)",
                     number, pause.count());
}

std::string output_of(test::Process& process) {
  const test::Finished done = process.finish();
  if (done.status != 0) throw std::runtime_error("a command failed:\n" + done.out + done.err);
  return done.out;
}

std::string output_of(const Arguments& command, const Arguments& environment = {}) {
  test::Process process(command, environment);
  return output_of(process);
}

/// What the crowds of one minute met.
struct Visits {
  std::vector<double> p50_ms;
  std::vector<double> cpu_us_per_move;
  std::uint64_t moves = 0;

  /// A hundred clients come, play for a while, and vanish in mid-match.
  void add(const Subject& server, int round) {
    Crowd crowd(server.port(), {.matches = 50,
                                .carrier = round % 2 == 0 ? Carrier::frames : Carrier::web_socket,
                                .interval = 100ms,
                                .steady = true,
                                .name = fmt::format("crowd{}-", round)});
    const Seconds before = server.cpu();
    crowd.play(Clock::now() + 2s);
    cpu_us_per_move.push_back(1e6 * (server.cpu() - before).count() / static_cast<double>(crowd.moves()));
    p50_ms.push_back(crowd.take_latencies().p50_ms);
    moves += crowd.moves();
  }
};

/// A server with its worker, its authors, its entrants and its host.
class Contest {
 public:
  Contest() {
    output_of({"gcc", "-o", scratch_.path("entrant"), scratch_.write("entrant.c", sleepy_program(5, 200ms))});
  }

  const Subject& server() const { return server_; }
  const Subject& worker() const { return worker_; }

  /// The worker keeps each executable that it has built, with about a page on how to start it, until they fill its
  /// cache. An hour does not fill it, so this is taken off its memory.
  double built_kb() const {
    return static_cast<double>(std::filesystem::file_size(scratch_.path("entrant")) + 4096) * versions_ / 1000;
  }

  void hand_in() {
    ++versions_;
    run({"submit", "--no-wait", "--name", fmt::format("author{}", versions_ % soak_authors),
         scratch_.write("bot.c", sleepy_program(versions_, 100ms))});
  }

  void start_tournament() {
    run({"tournament", "create", "--format", "timed", "--minutes", std::to_string(tournament_minutes)});
    ++tournaments_;
    for (int number = 0; number < soak_entrants; ++number) {
      entrants_.emplace_back(command({"bot", "--name", fmt::format("entrant{}", number), "--exec",
                                      scratch_.path("entrant"), "--tournament", std::to_string(tournaments_)}),
                             environment_);
    }
  }

  void await_tournament() {
    for (test::Process& entrant : entrants_) {
      const std::string lines = output_of(entrant);
      const auto games = std::ranges::count(lines, '\n');
      if (games == 0) throw std::runtime_error("an entrant played no game");
      seats_played_ += games;
    }
    entrants_.clear();
  }

  /// As onlookers and a monitor do.
  void look_on() const {
    run({"ladder"});
    run({"history"});
    run({"tournament", "show", std::to_string(tournaments_)});
    const auto fetch = [&](const std::string& path) {
      return output_of({"curl", "--silent", "--fail", "--noproxy", "*", address_ + path});
    };
    fetch("/metrics");
    if (fetch("/healthz") != "ok\n") throw std::runtime_error(run({"admin", "health"}));
  }

  void back_up() const { run({"admin", "backup", scratch_.path("backups"), "--keep", "2"}); }

  std::uint64_t jobs_done() const {
    client::Login login{.endpoint = {.address = Address::parse(address_).value()}};
    login.hello.set_host_token(read_token(data_ + "/host-token").value());
    v1::ClientMessage request;
    request.mutable_list_workers();
    const v1::Workers list = client::BlockingClient(login).ask(request).value().workers();
    if (list.workers_size() != 1) throw std::runtime_error("the worker has gone");
    return list.workers(0).jobs_done();
  }

  std::string summary() const {
    return fmt::format("{} versions, {} jobs of the worker, and {} tournaments of {} games in all", versions_,
                       jobs_done(), tournaments_, seats_played_ / 2);
  }

 private:
  Arguments command(Arguments words) const {
    words.insert(words.begin(), test::executable());
    words.insert(words.end(), {"--server", address_});
    return words;
  }

  std::string run(const Arguments& words) const { return output_of(command(words), environment_); }

  test::Scratch scratch_;
  Arguments environment_{"XDG_DATA_HOME=" + scratch_.path()};
  std::string data_ = scratch_.path("letterpile/server");
  Subject server_ = Subject::letterpile(
      data_, {"--grace-time", "1", "--log-level", "warning", "--ladder", "--workers", "0", "--ladder-letters", "16"});
  std::string address_ = fmt::format("127.0.0.1:{}", server_.port());
  // A Subject has to announce a port.
  Subject worker_{
      {"sh", "-c", R"(echo listening on :0; exec "$0" worker --slots 1 --data "$1")", test::executable(), data_}};
  std::list<test::Process> entrants_;
  int versions_ = 0;
  int tournaments_ = 0;
  std::ptrdiff_t seats_played_ = 0;
};

struct Gauge {
  std::string_view name;
  double most_growth;  ///< As a ratio.
  std::vector<double> minutes{};

  double median_of_quarter(size_t number) const {
    const auto part = std::span(minutes).subspan(number * quarter, quarter);
    return median({part.begin(), part.end()});
  }
};

}  // namespace

void soak() {
  // Times are taken against a control, which meets the same crowds on the same machine, but is new each minute.
  std::array gauges{Gauge{"server MB", 1.1},  Gauge{"descriptors", 1.1},  Gauge{"worker MB", 1.1},
                    Gauge{"worker fds", 1.1}, Gauge{"p50/control", 1.25}, Gauge{"CPU/control", 1.25}};
  fmt::print("minute");
  for (const Gauge& gauge : gauges) fmt::print("{:>13}", gauge.name);
  fmt::print("{:>9}{:>11}{:>11}{:>7}\n", "p50 ms", "us a move", "CPU s", "jobs");

  Contest contest;
  std::uint64_t moves = 0;
  for (int minute = 0; minute < soak_minutes; ++minute) {
    if (minute % tournament_minutes == 0) {
      contest.await_tournament();
      contest.back_up();
      contest.start_tournament();
    }
    const test::Scratch data;
    const Subject control = Subject::letterpile(data.path(), {"--grace-time", "1", "--log-level", "warning"});
    const Seconds cpu_before = contest.server().cpu();
    const std::uint64_t jobs_before = contest.jobs_done();
    Visits soaked;
    Visits fresh;
    for (int round = 0; round < rounds_a_minute; ++round) {
      const auto end = Clock::now() + 60s / rounds_a_minute;
      soaked.add(contest.server(), round);
      fresh.add(control, round);
      contest.look_on();
      contest.hand_in();
      std::this_thread::sleep_until(end);
    }
    moves += soaked.moves;
    const std::uint64_t jobs = contest.jobs_done() - jobs_before;
    if (jobs == 0) throw std::runtime_error("the ladder has come to a halt");
    const std::array<double, gauges.size()> row{contest.server().anonymous_kb() / 1000,
                                                static_cast<double>(contest.server().descriptors()),
                                                (contest.worker().anonymous_kb() - contest.built_kb()) / 1000,
                                                static_cast<double>(contest.worker().descriptors()),
                                                median(soaked.p50_ms) / median(fresh.p50_ms),
                                                median(soaked.cpu_us_per_move) / median(fresh.cpu_us_per_move)};
    fmt::print("{:6}", minute + 1);
    for (size_t column = 0; column < row.size(); ++column) {
      gauges[column].minutes.push_back(row[column]);
      fmt::print("{:13.2f}", row[column]);
    }
    fmt::print("{:9.2f}{:11.1f}{:11.2f}{:7}\n", median(soaked.p50_ms), median(soaked.cpu_us_per_move),
               (contest.server().cpu() - cpu_before).count(), jobs);
    std::fflush(stdout);
  }
  contest.await_tournament();

  fmt::print("{} moves of the crowds; {}\nMedians of the second and the last quarter of an hour\n", moves,
             contest.summary());
  bool all_level = true;
  for (const Gauge& gauge : gauges) {
    const double early = gauge.median_of_quarter(1);
    const double late = gauge.median_of_quarter(3);
    const bool level = late <= early * gauge.most_growth;
    fmt::print("  {:12}{:8.2f}{:8.2f}  {}\n", gauge.name, early, late, level ? "level" : "GROWS");
    all_level = all_level && level;
  }
  if (!all_level) throw std::runtime_error("something grows");
}

}  // namespace letterpile::bench
