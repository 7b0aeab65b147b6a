#include "tests/bench/server/neighbours.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <future>

#include "tests/bench/server/crowd.hpp"
#include "tests/bench/server/history.hpp"
#include "tests/bench/server/rogues.hpp"

namespace letterpile::bench {
namespace {

using namespace std::chrono_literals;

constexpr double tolerated_ratio = 3;
constexpr double unnoticed_ms = 25;
constexpr double most_mb = 256;

struct Noticed {
  Latencies latencies;
  double deal_ms = 0;
  double peak_mb = 0;
  std::string got;  ///< By the last rogue.
};

Subject serve_neighbours(const std::string& data) {
  return Subject::letterpile(data, {"--join-code", Scene::join_code, "--log-level", "error"});
}

/// Each run has a new server, on a copy of the store in `prepared`.
Noticed play_beside(std::span<const Rogue> company, Scene scene, const std::string& prepared, Clock::duration time) {
  const test::Scratch data;
  std::filesystem::copy(prepared, data.path());
  const Subject server = serve_neighbours(data.path());
  scene.port = server.port();
  Crowd crowd(scene.port, {.matches = 100,
                           .carrier = scene.carrier,
                           .interval = 250ms,
                           .steady = true,
                           .name = "ordinary",
                           .join_code = Scene::join_code});
  crowd.play(Clock::now() + 500ms);
  crowd.take_latencies();

  std::stop_source stop;
  std::vector<std::future<std::string>> running;
  const std::shared_ptr<void> stop_at_the_end(nullptr, [&](void*) { stop.request_stop(); });
  for (const Rogue& rogue : company) {
    running.push_back(std::async(std::launch::async, [&] {
      // A real rogue has a machine of its own, so here it gets only the time that nobody else wants.
      setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), 10);
      return rogue.run(scene, stop.get_token());
    }));
  }
  crowd.play(Clock::now() + time / 2);
  auto deal = std::async(std::launch::async, time_a_deal, scene);
  crowd.play(Clock::now() + time / 2);
  Noticed noticed{crowd.take_latencies(), deal.get(), server.peak_kb() / 1000};
  stop.request_stop();
  for (auto& rogue : running) noticed.got = rogue.get();
  return noticed;
}

}  // namespace

void measure_neighbours() {
  const test::Scratch prepared;
  fill_store(prepared.path(), 1000);
  Scene scene;
  {
    const Subject server = serve_neighbours(prepared.path());
    std::string token;
    std::ifstream(prepared.path("host-token")) >> token;
    scene = set_scene(server.port(), token);
  }
  std::filesystem::remove(prepared.path("socket"));  // A server that is killed leaves it, and it cannot be copied.
  int misses = 0;
  fmt::print("100 ordinary matches, 400 moves a second (targets: p99 under {} ms or {} times the quiet run's; {} MB)\n",
             unnoticed_ms, tolerated_ratio, most_mb);
  for (const auto& [carrier, name] :
       {std::pair{Carrier::frames, "frames"}, {Carrier::web_socket, "WebSocket"}, {Carrier::lines, "JSON lines"}}) {
    scene.carrier = carrier;
    fmt::print("{:14} {:>7} {:>7} {:>8} {:>8}\n", name, "p50 ms", "p99 ms", "deal ms", "peak MB");
    double quiet_ms = 0;
    const auto report = [&](std::string_view label, std::span<const Rogue> company, Clock::duration time) {
      const Noticed noticed = play_beside(company, scene, prepared.path(), time);
      if (company.empty()) quiet_ms = noticed.latencies.p99_ms;
      const bool met =
          noticed.latencies.p99_ms <= std::max(unnoticed_ms, tolerated_ratio * quiet_ms) && noticed.peak_mb < most_mb;
      misses += met ? 0 : 1;
      fmt::print("  {:12} {:7.1f} {:7.1f} {:8.0f} {:8.0f}  {}{}\n", label, noticed.latencies.p50_ms,
                 noticed.latencies.p99_ms, noticed.deal_ms, noticed.peak_mb, met ? "" : "MISSED ",
                 company.size() == 1 ? noticed.got : "");
      std::fflush(stdout);
    };
    report("quiet", {}, 3s);
    for (const Rogue& rogue : rogues()) report(rogue.name, {&rogue, 1}, 3s);
    report("all at once", rogues(), 12s);
  }
  if (misses > 0) throw std::runtime_error(fmt::format("{} runs missed a target", misses));
}

}  // namespace letterpile::bench
