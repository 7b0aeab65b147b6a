// The parts that run real workers and programs.
#include <cmath>
#include <list>
#include <set>

#include "tests/bench/ladder/parts.hpp"
#include "tests/e2e/ladder_host.hpp"

namespace letterpile::bench {
namespace {

using test::LadderHost;
using test::Process;
using test::Words;

constexpr double target_against_arena = 0.85;
constexpr double target_of_two_workers = 1.7;
constexpr double target_change_in_charge = 0.2;
constexpr std::chrono::hours longest_final{2};

constexpr std::string_view think_20_ms =
    "for (clock_t end = clock() + CLOCKS_PER_SEC / 50; clock() < end;) for (int i = 0; i < 1000; ++i) step();";
constexpr std::string_view do_fixed_work = "for (long i = 0; i < 10000000; ++i) step();";

/// A program in C that does `work` at each turn, on a table that fits a core's own cache.
std::string c_program(std::string_view author, std::string_view work) {
  return fmt::format(R"(// {}
#include <stdio.h>
#include <time.h>
static unsigned long long state = 1;
static volatile unsigned table[1 << 14];
static void step(void) {{ state ^= state << 13, state ^= state >> 7, state ^= state << 17, ++table[state >> 50]; }}
int main(void) {{
  char line[1024];
  int words = 0;
  if (!fgets(line, sizeof line, stdin) || sscanf(line, "%*d %d", &words) != 1) return 1;
  for (int turn = -words - 1; fgets(line, sizeof line, stdin); ++turn) {{
    if (turn < 0) continue;
    {}
    printf("%c\n", line[0]);
    fflush(stdout);
  }}
}}
)",
                     author, work);
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void run_to_success(const Words& command, const Words& environment = {}) {
  const test::Finished done = Process(command, environment).finish();
  if (done.status != 0) throw std::runtime_error(command.front() + " failed: " + done.err);
}

/// A ladder with its default deals and clock, on which two authors have handed in the same work.
class TwoAuthors {
 public:
  explicit TwoAuthors(std::string_view work) {
    add_worker();
    for (const std::string author : {"ada", "bo"}) {
      host.submit(author, host.scratch.write(author + ".c", c_program(author, work)));
    }
  }

  void add_worker() {
    workers_.emplace_back(Words{test::executable(), "worker", "--server", host.address(), "--slots", "1"},
                          host.environment());
    workers_.back().await_log("working for");
  }

  /// Plays a final, in which the two meet only each other, and gives its games a second.
  double play(std::uint32_t pairs) {
    // The time starts after the first pair on each slot, since that waited for a game of the ladder and for a build.
    const auto early = static_cast<std::uint32_t>(workers_.size());
    host.start_final(early + pairs);
    const auto await_pairs = [&](std::uint32_t count) {
      LadderHost::await([&] { return host.latest_final().games_played() >= 2 * count; }, longest_final);
    };
    await_pairs(early);
    return 2 * pairs / seconds_of([&] { await_pairs(early + pairs); });
  }

  LadderHost host{{"--workers", "0"}};

 private:
  std::list<Process> workers_;
};

double arena_games_a_second(const v1::Ladder& ladder, std::uint32_t pairs) {
  const test::Scratch scratch;
  const std::string program = scratch.path("program");
  run_to_success({"gcc", "-O2", "-o", program, scratch.write("program.c", c_program("", think_20_ms))});
  const std::string clock =
      TimeControl{Millis(ladder.time_control().base_ms()), Millis(ladder.time_control().increment_ms())}.text();
  Process arena(
      {test::executable(), "arena", "--bot", "ada=exec:" + program, "--bot", "bo=exec:" + program, "--kind", "contest",
       "--letters", std::to_string(ladder.deal().letters()), "--clock", clock, "--pairs", std::to_string(1 + pairs)},
      {"XDG_STATE_HOME=" + scratch.path()});
  const auto await_pairs = [&](std::uint32_t count) {
    for (std::uint32_t game = 0; game < 2 * count; ++game) {
      if (!arena.await_line("match ").ends_with("finished")) throw std::runtime_error("an arena game ended early");
    }
  };
  await_pairs(1);
  return 2 * pairs / seconds_of([&] { await_pairs(pairs); });
}

struct Charges {
  double ms_a_move = 0;
  int games_cut_short = 0;
};

/// Of the games of finals that are not yet in `seen`.
Charges new_charges(const LadderHost& host, std::set<std::uint32_t>& seen) {
  Charges charges;
  int moves = 0;
  for (const v1::VersionGame& game : host.games("ada")) {
    if (game.purpose() != v1::MATCH_PURPOSE_FINAL || !seen.insert(game.match().match_id()).second) continue;
    if (game.match().outcome().reason() != v1::END_REASON_FINISHED) ++charges.games_cut_short;
    const v1::GameLog log = host.log_of(game);
    for (const v1::LoggedTurn& turn : log.turns()) charges.ms_a_move += turn.cpu_ms();
    moves += log.turns_size();
  }
  charges.ms_a_move /= moves;
  return charges;
}

/// The games that three authors play in a minute on one slot, all together. Their programs take 20 ms a move.
double games_a_minute(bool with_worst) {
  constexpr std::chrono::minutes measured{2};
  LadderHost host({"--workers", "1"});
  const auto program = [&](const std::string& name, std::string_view work) {
    return host.scratch.write(name + ".c", "#include <unistd.h>\n" + c_program(name, work));
  };
  const Words authors{"ada", "bo", "cy"};
  for (const std::string& author : authors) host.submit(author, program(author, "usleep(20000);"));
  const auto games = [&] {
    const v1::Ladder ladder = host.ladder();
    double count = 0;
    for (const v1::LadderEntry& entry : ladder.entries()) {
      if (entry.name() != "eve") count += entry.games().wins() + entry.games().draws() + entry.games().losses();
    }
    return count;
  };
  if (with_worst) {
    // It sleeps for nearly all the idle time that a game allows, and comes in as many versions as an hour allows.
    const std::string sleep = "usleep(200000);";
    host.submit("eve", program("eve", sleep));
    for (std::uint32_t number = 1; number < host.ladder().limits().per_hour(); ++number) {
      host.run({"submit", "--no-wait", "--name", "eve", program(fmt::format("eve{}", number), sleep)});
    }
  }
  const double before = games();
  std::this_thread::sleep_for(measured);
  return (games() - before) / measured.count();
}

bool print_worker_row(std::string_view work, const std::string& measured, const std::string& target, bool met) {
  fmt::print("{:<44}{:<46}{:<22}{}\n", work, measured, target, met ? "met" : "MISSED");
  std::fflush(stdout);
  return met;
}

}  // namespace

bool bench_workers() {
  constexpr std::uint32_t pairs = 6;
  v1::Ladder terms;
  double one = 0;
  double two = 0;
  {
    TwoAuthors ladder(think_20_ms);
    terms = ladder.host.ladder();
    one = ladder.play(pairs);
    ladder.add_worker();
    two = ladder.play(2 * pairs);
    if (std::set<std::uint32_t> seen; new_charges(ladder.host, seen).games_cut_short > 0) {
      throw std::runtime_error("a ladder game ended early");
    }
  }
  const double arena = arena_games_a_second(terms, pairs);
  const bool cheap =
      print_worker_row("20 ms a move, one slot against the arena",
                       fmt::format("{:.2f} ({:.2f} and {:.2f} games a second)", one / arena, one, arena),
                       fmt::format("at least {}", target_against_arena), one / arena >= target_against_arena);
  const bool adds_up = print_worker_row(
      "two workers against one", fmt::format("{:.2f} ({:.2f} and {:.2f} games a second)", two / one, two, one),
      fmt::format("at least {}", target_of_two_workers), two / one >= target_of_two_workers);
  return cheap && adds_up;
}

bool bench_shares() {
  constexpr double target_kept = 0.5;
  const double alone = games_a_minute(false);
  const double beside = games_a_minute(true);
  return print_worker_row("three authors beside the worst, against alone",
                          fmt::format("{:.2f} ({:.0f} and {:.0f} games a minute)", beside / alone, beside, alone),
                          fmt::format("at least {}", target_kept), beside / alone >= target_kept);
}

bool bench_clock() {
  constexpr std::uint32_t pairs = 2;
  TwoAuthors ladder(do_fixed_work);
  std::set<std::uint32_t> seen;
  ladder.play(pairs);
  const Charges idle = new_charges(ladder.host, seen);
  // Each has a session of its own, as a sandbox has, since the scheduler may share the cores out by session.
  std::list<Process> spinners;
  for (unsigned count = 0; count < 2 * std::thread::hardware_concurrency(); ++count) {
    spinners.emplace_back(Words{"setsid", "setpriv", "--pdeathsig", "KILL", "sh", "-c", "while :; do :; done"});
  }
  ladder.play(pairs);
  const Charges busy = new_charges(ladder.host, seen);
  const double ratio = busy.ms_a_move / idle.ms_a_move;
  const int lost = idle.games_cut_short + busy.games_cut_short;
  return print_worker_row(
      "time charged, busy machine against idle",
      fmt::format("{:.2f} ({:.1f} and {:.1f} ms a move), {} lost", ratio, busy.ms_a_move, idle.ms_a_move, lost),
      fmt::format("within {}, 0 lost", target_change_in_charge),
      std::abs(ratio - 1) <= target_change_in_charge && lost == 0);
}

}  // namespace letterpile::bench
