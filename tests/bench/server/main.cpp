// The server's benchmark: the real executable over loopback, with durability on. docs/figures.md has the method.
#include <sys/resource.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <filesystem>
#include <future>
#include <map>
#include <thread>

#include "tests/bench/server/disk.hpp"
#include "tests/bench/server/history.hpp"
#include "tests/bench/server/neighbours.hpp"
#include "tests/bench/server/relay.hpp"
#include "tests/bench/server/soak.hpp"
#include "tests/bench/server/waits.hpp"
#include "tests/bench/server/waves.hpp"

namespace letterpile::bench {
namespace {

using namespace std::chrono_literals;

constexpr int full_speed_matches = 200;
constexpr int repeats = 3;

template <typename... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
  fmt::print("{}\n", fmt::format(format, std::forward<Args>(args)...));
  std::fflush(stdout);
}

std::string describe(const Latencies& latencies) {
  return fmt::format("p50 {:.1f} ms, p99 {:.1f} ms, worst {:.1f} ms", latencies.p50_ms, latencies.p99_ms,
                     latencies.worst_ms);
}

/// The contenders take turns, so that a change in the machine meets them all. The first round only warms them up.
std::vector<Rates> race(const std::vector<std::unique_ptr<Contender>>& contenders, Seconds cpu) {
  std::vector<std::vector<double>> playing(contenders.size());
  std::vector<std::vector<double>> with_joining(contenders.size());
  for (int round = 0; round <= repeats; ++round) {
    for (size_t index = 0; index < contenders.size(); ++index) {
      const Rates rates = measure_waves(*contenders[index], full_speed_matches, cpu);
      if (round == 0) continue;
      playing[index].push_back(rates.playing);
      with_joining[index].push_back(rates.with_joining);
    }
  }
  std::vector<Rates> medians;
  medians.reserve(contenders.size());
  for (size_t index = 0; index < contenders.size(); ++index)
    medians.push_back({median(playing[index]), median(with_joining[index])});
  return medians;
}

double compare_with_relay(Seconds cpu) {
  std::vector<std::unique_ptr<Contender>> contenders;
  contenders.push_back(make_letterpile(Carrier::frames));
  contenders.push_back(make_relay(true));
  contenders.push_back(make_relay(false));
  const auto rates = race(contenders, cpu);
  say("{} matches at full speed, in moves per CPU-second (and with joining and leaving)", full_speed_matches);
  say("  letterpile     {:7.0f} ({:.0f}); {}", rates[0].playing, rates[0].with_joining,
      describe(*contenders[0]->latencies()));
  say("  relay          {:7.0f}; letterpile has {:.2f} of it (target 1.1)", rates[1].playing,
      rates[0].playing / rates[1].playing);
  say("  one-way relay  {:7.0f}; letterpile has {:.2f} of it (target 0.7)", rates[2].playing,
      rates[0].playing / rates[2].playing);
  return rates[0].playing / rates[1].playing;
}

/// The ways in which most bots and people play.
void compare_paths() {
  std::vector<std::unique_ptr<Contender>> contenders;
  contenders.push_back(make_letterpile(Carrier::frames));
  contenders.push_back(make_letterpile(Carrier::lines));
  contenders.push_back(make_letterpile(Carrier::frames, Deals::sought));
  const auto rates = race(contenders, 1.5s);
  say("Other ways to play, in moves per CPU-second (and with joining, dealing and leaving)");
  say("  frames       {:7.0f} ({:.0f})", rates[0].playing, rates[0].with_joining);
  say("  JSON lines   {:7.0f} ({:.0f}); {:.2f} of frames in play (target 0.6)", rates[1].playing, rates[1].with_joining,
      rates[1].playing / rates[0].playing);
  say("  rated seeks  {:7.0f} ({:.0f}); {:.2f} of frames with all of that (target 0.5)", rates[2].playing,
      rates[2].with_joining, rates[2].with_joining / rates[0].with_joining);
}

/// This build against another, in speed and in memory.
void compare_with_earlier(const std::string& earlier) {
  if (earlier.empty()) throw std::runtime_error("name the other build with --earlier FILE");
  const std::array programs{earlier, test::executable()};
  std::vector<std::unique_ptr<Contender>> contenders;
  for (const Carrier carrier : {Carrier::frames, Carrier::web_socket}) {
    for (const std::string& program : programs) contenders.push_back(make_letterpile(carrier, Deals::brought, program));
  }
  for (const std::string& program : programs)
    contenders.push_back(make_letterpile(Carrier::frames, Deals::sought, program));
  const auto rates = race(contenders, 1.5s);
  const auto row = [](std::string_view what, double before, double now) {
    say("  {:34} {:9.2f} {:9.2f} {:6.2f}", what, before, now, now / before);
  };
  say("  {:34} {:>9} {:>9} {:>6}", "", "earlier", "now", "ratio");
  row("moves per CPU-second, frames", rates[0].playing, rates[1].playing);
  row("moves per CPU-second, WebSocket", rates[2].playing, rates[3].playing);
  row("the same, rated seeks with dealing", rates[4].with_joining, rates[5].with_joining);
  row("opponent's p50 in ms, frames", contenders[0]->latencies()->p50_ms, contenders[1]->latencies()->p50_ms);
  const auto kb_for_a_match = [](const std::string& program) {
    return measure_footprint(*make_letterpile(Carrier::web_socket, Deals::brought, program), 1000).begun;
  };
  row("kB for each of 1,000 live matches", kb_for_a_match(programs[0]), kb_for_a_match(programs[1]));
}

constexpr std::array<std::string_view, 3> rivals{"letterpile", "colyseus", "boardgame"};

std::unique_ptr<MatchServer> make_rival(std::string_view name) {
  return name == rivals[0] ? make_letterpile(Carrier::web_socket) : make_peer(std::string(name));
}

void compare_with_peers() {
  std::vector<std::unique_ptr<Contender>> contenders;
  contenders.reserve(rivals.size());
  for (const std::string_view name : rivals) contenders.push_back(make_rival(name));
  const auto rates = race(contenders, 1.5s);
  say("The same over WebSocket (targets: 2.5x against colyseus, 15x against boardgame)");
  for (size_t index = 0; index < rivals.size(); ++index) {
    say("  {:11} {:7.0f} ({:.0f}); letterpile has {:.1f}x ({:.1f}x) the moves", rivals[index], rates[index].playing,
        rates[index].with_joining, rates[0].playing / rates[index].playing,
        rates[0].with_joining / rates[index].with_joining);
  }
}

void compare_memory() {
  say("kB for each of 1,000 live matches, as they begin (and half played)");
  Footprint own;
  for (const std::string_view name : rivals) {
    std::vector<double> begun;
    std::vector<double> half_played;
    for (int round = 0; round < repeats; ++round) {
      const Footprint measured = measure_footprint(*make_rival(name), 1000);
      begun.push_back(measured.begun);
      half_played.push_back(measured.half_played);
    }
    const Footprint size{median(begun), median(half_played)};
    if (name == rivals[0]) own = size;
    say("  {:11} {:5.1f} ({:.1f}); letterpile takes {:.3f} ({:.3f}) of that", name, size.begun, size.half_played,
        own.begun / size.begun, own.half_played / size.half_played);
  }
  say("  targets: 0.25 of colyseus, 0.1 of boardgame");
}

struct Load {
  Latencies latencies;
  double moves_per_second = 0;
  double cpu_us_per_move = 0;
  double grown_kb = 0;
};

/// The medians of `count` periods of steady play, after a second to settle.
Load measure_load(const Subject& server, const CrowdPlan& plan, Clock::duration period, int count = repeats) {
  const double before = server.resident_kb();
  Crowd crowd(server.port(), plan);
  crowd.play(Clock::now() + 1s);
  crowd.take_latencies();
  std::map<std::string_view, std::vector<double>> figures;
  for (; count > 0; --count) {
    const Seconds cpu = server.cpu();
    const std::uint64_t moves_before = crowd.moves();
    crowd.play(Clock::now() + period);
    const auto moves = static_cast<double>(crowd.moves() - moves_before);
    figures["cost"].push_back(1e6 * (server.cpu() - cpu).count() / moves);
    figures["rate"].push_back(moves / Seconds(period).count());
    const Latencies latencies = crowd.take_latencies();
    figures["p50"].push_back(latencies.p50_ms);
    figures["p99"].push_back(latencies.p99_ms);
    figures["worst"].push_back(latencies.worst_ms);
  }
  return {{median(figures["p50"]), median(figures["p99"]), std::ranges::max(figures["worst"])},
          median(figures["rate"]),
          median(figures["cost"]),
          server.resident_kb() - before};
}

double load_many_sockets(int count) {
  const test::Scratch data;
  const Load load =
      measure_load(Subject::letterpile(data.path(), {}), {.matches = 9000, .interval = 2s, .steady = true}, 5s, count);
  say("9,000 matches on 18,000 sockets, {:.0f} moves a second", load.moves_per_second);
  say("  {} (target p99 20); {:.2f} kB a connection (target 5)", describe(load.latencies), load.grown_kb / 18'000);
  return load.grown_kb / 18'000;
}

void load_many_matches() {
  std::vector<double> costs;
  for (const int matches : {1000, 100'000}) {
    const test::Scratch data;
    const CrowdPlan plan{
        .matches = matches, .matches_per_pair = matches / 50, .interval = matches * 20us, .steady = true};
    const Load load = measure_load(Subject::letterpile(data.path(), no_player_limits()), plan, 4s);
    say("{} matches over 100 connections, {:.0f} moves a second", matches, load.moves_per_second);
    say("  {}; {:.1f} us of CPU a move; {:.0f} MB", describe(load.latencies), load.cpu_us_per_move,
        load.grown_kb / 1000);
    costs.push_back(load.cpu_us_per_move);
  }
  say("  a move costs {:.2f} times as much among the many (targets 1.5, and p99 50)", costs[1] / costs[0]);
}

void load_house_bot() {
  const test::Scratch data;
  const Subject server = Subject::letterpile(data.path(), {});
  std::atomic<bool> done = false;
  auto contests = std::async(std::launch::async, [&] {
    // Each name plays three contests at once against the same house bot, and after a second another name takes over.
    v1::DealSpec spec;
    spec.set_kind(v1::DEAL_KIND_CONTEST);
    int names = 0;
    for (; !done; ++names) {
      Crowd(server.port(), {.matches = 3,
                            .matches_per_pair = 3,
                            .house_bot = "house-perfect",
                            .spec = spec,
                            .name = fmt::format("rival{}-", names)})
          .play(Clock::now() + 1s);
    }
    return 3 * names;
  });
  const std::shared_ptr<void> stop_contests(nullptr, [&](void*) { done = true; });
  const Load load = measure_load(server, {.interval = 500ms, .steady = true, .house_bot = "house-perfect"}, 4s);
  done = true;
  say("200 people against house-perfect, {:.0f} moves a second, while {} contest matches are begun against it",
      load.moves_per_second, contests.get());
  say("  replies: {} (target p99 50)", describe(load.latencies));
}

void compare_histories() {
  for (const int matches : {1000, 1'000'000}) {
    const HistoryTimes times = measure_history(matches);
    say("A history of {:7} matches: start-up {:.1f} ms, leaderboard {:.2f} ms, a player's history {:.2f} ms", matches,
        times.start_up, times.leaderboard, times.player_history);
  }
}

int run_parts(Arguments parts) {
  const auto take_flag = [&parts](std::string_view name) {
    const auto flag = std::ranges::find(parts, name);
    if (parts.end() - flag < 2) return std::string();
    std::string path = std::filesystem::absolute(flag[1]);
    parts.erase(flag, flag + 2);
    return path;
  };
  const std::string earlier = take_flag("--earlier");
  const WaitsOptions waits{earlier.empty() ? test::executable() : earlier, take_flag("--stores"), take_flag("--steps")};
  const std::map<std::string, std::function<void()>> known{
      {"relay", [] { compare_with_relay(1.5s); }},
      {"paths", compare_paths},
      {"against", [&] { compare_with_earlier(earlier); }},
      {"peers", compare_with_peers},
      {"memory", compare_memory},
      {"disk", [] { say("The disk alone, with a sync due every 2 ms: {}", describe(measure_disk())); }},
      {"sockets", [] { load_many_sockets(repeats); }},
      {"matches", load_many_matches},
      {"house", load_house_bot},
      {"history", compare_histories},
      {"waits", [&] { measure_waits(false, waits); }},
      {"long-waits", [&] { measure_waits(true, waits); }},
      {"neighbours", measure_neighbours},
      {"soak", soak},
      {"--quick",
       [] {
         const double ratio = compare_with_relay(0.7s);
         say(R"({{"ratio_to_relay":{:.3f},"kb_per_connection":{:.2f}}})", ratio, load_many_sockets(1));
       }},
      {"--relay", [] { run_relay(true); }},
      {"--one-way-relay", [] { run_relay(false); }}};
  if (parts.empty()) parts = {"relay", "paths", "peers", "memory", "disk", "sockets", "matches", "house", "history"};
  if (!std::ranges::all_of(parts, [&](const std::string& part) { return known.contains(part); })) {
    std::fputs(
        "usage: ./run bench server [--quick | relay paths peers memory disk sockets matches house history neighbours "
        "soak] [against --earlier FILE] [waits long-waits [--stores DIR] [--steps FILE] [--earlier FILE]]\n",
        stderr);
    return 2;
  }
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  descriptors.rlim_cur = descriptors.rlim_max;
  setrlimit(RLIMIT_NOFILE, &descriptors);
  for (const std::string& part : parts) known.at(part)();
  return 0;
}

}  // namespace
}  // namespace letterpile::bench

int main(int count, char** arguments) {
  try {
    return letterpile::bench::run_parts({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
