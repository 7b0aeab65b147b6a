#include "tests/bench/server/waves.hpp"

#include <filesystem>
#include <numeric>
#include <thread>

#include "game/puzzle.hpp"
#include "tests/bench/server/relay.hpp"

namespace letterpile::bench {
namespace {

/// As the peers' players arrive: see peers/game.mjs.
constexpr int pairs_at_once = 50;

class Letterpile final : public MatchServer {
 public:
  Letterpile(Carrier carrier, Deals deals, const std::string& program)
      : carrier_(carrier),
        deals_(deals),
        server_(Subject::letterpile(data_.path(), {"--max-new-names", "10000000"}, program)) {}

  const Subject& server() const override { return server_; }
  void join(int matches) override {
    CrowdPlan plan{
        .matches = matches, .pairs_at_once = pairs_at_once, .carrier = carrier_, .seeks = deals_ == Deals::sought};
    // Ratings that have drifted apart would keep their seeks waiting for seconds, so each wave has new names.
    if (plan.seeks) plan.name = fmt::format("wave{}-", ++waves_);
    crowd_.emplace(server_.port(), plan);
  }
  std::uint64_t play() override {
    crowd_->play();
    latencies_ = crowd_->take_latencies();
    return crowd_->moves();
  }
  void play_to(int plies) override { crowd_->play_to(plies); }
  void leave() override { crowd_.reset(); }
  std::optional<Latencies> latencies() override { return latencies_; }

 private:
  Carrier carrier_;
  Deals deals_;
  int waves_ = 0;
  test::Scratch data_;
  Subject server_;
  std::optional<Crowd> crowd_;
  Latencies latencies_;
};

class Relay final : public Contender {
 public:
  explicit Relay(bool both_ways) : server_({"/proc/self/exe", both_ways ? "--relay" : "--one-way-relay"}) {}

  const Subject& server() const override { return server_; }

  void join(int matches) override {
    plies_.assign(static_cast<size_t>(matches), 0);
    sockets_.emplace(server_.port(), Carrier::frames, [this](int socket, std::string_view message) {
      if (message.size() != sizes_.your_turn) return;
      ++plies_[static_cast<size_t>(socket / 2)] < bench_deal().pile().size() ? sockets_->send(socket, move_)
                                                                             : void(--live_);
    });
    for (int count = 0; count < 2 * matches; ++count) sockets_->open();
  }

  std::uint64_t play() override {
    for (live_ = 0; live_ < std::ssize(plies_); ++live_) sockets_->send(2 * live_, move_);
    for (const auto deadline = Clock::now() + test::patience; live_ > 0; sockets_->poll(1)) {
      if (Clock::now() > deadline) throw std::runtime_error("the relay has come to a halt");
    }
    return std::accumulate(plies_.begin(), plies_.end(), std::uint64_t{0});
  }

  void leave() override { sockets_.reset(); }

 private:
  Subject server_;
  MoveSizes sizes_ = move_sizes();
  std::string move_ = std::string(sizes_.move, '.');
  std::optional<Sockets> sockets_;
  std::vector<int> plies_;
  int live_ = 0;
};

/// One script is the framework's server, and another its players, who use the framework's own client.
class Peer final : public MatchServer {
 public:
  explicit Peer(const std::string& script)
      : server_({"node", script, "server", puzzle_}),
        players_({"node", script, "players", puzzle_, std::to_string(server_.port())}) {}

  const Subject& server() const override { return server_; }
  void join(int matches) override { command(fmt::format("join {}", matches_ = matches)); }
  std::uint64_t play() override {
    play_to(bench_deal().pile().size());
    return static_cast<std::uint64_t>(matches_) * bench_deal().pile().size();
  }
  void play_to(int plies) override { command(fmt::format("play {}", plies)); }
  void leave() override { command("leave"); }

 private:
  void command(const std::string& line) {
    players_.write(line + "\n");
    players_.await_line("done");
  }

  test::Scratch scratch_;
  std::string puzzle_ = scratch_.write("puzzle.txt", format_puzzle(bench_deal()));
  Subject server_;
  test::Process players_;
  int matches_ = 0;
};

/// Lets a server finish the work of one phase, so that it is not counted in the next.
Seconds cpu_at_rest(const Subject& server) {
  Seconds before = server.cpu();
  for (int look = 0; look < 200; ++look) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const Seconds now = server.cpu();
    if (now - std::exchange(before, now) < std::chrono::microseconds(500)) break;
  }
  return before;
}

}  // namespace

std::unique_ptr<MatchServer> make_letterpile(Carrier carrier, Deals deals, const std::string& program) {
  return std::make_unique<Letterpile>(carrier, deals, program);
}
std::unique_ptr<Contender> make_relay(bool both_ways) { return std::make_unique<Relay>(both_ways); }

std::unique_ptr<MatchServer> make_peer(const std::string& name) {
  const std::string folder = test::source_path("tests/bench/server/peers");
  if (!std::filesystem::exists(folder + "/node_modules")) {
    const auto install =
        test::Process({"npm", "ci", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"}).finish();
    if (install.status != 0) throw std::runtime_error("npm could not install the peers:\n" + install.err);
  }
  return std::make_unique<Peer>(fmt::format("{}/{}.mjs", folder, name));
}

Rates measure_waves(Contender& contender, int matches, Seconds cpu) {
  const Subject& server = contender.server();
  const Seconds start = cpu_at_rest(server);
  Seconds playing{0};
  Seconds all{0};
  double moves = 0;
  for (; all < cpu; all = cpu_at_rest(server) - start) {
    contender.join(matches);
    const Seconds joined = cpu_at_rest(server);
    moves += static_cast<double>(contender.play());
    playing += cpu_at_rest(server) - joined;
    contender.leave();
  }
  return {moves / playing.count(), moves / all.count()};
}

Footprint measure_footprint(MatchServer& contender, int matches) {
  const Subject& server = contender.server();
  measure_waves(contender, 10, Seconds(1e-9));
  const auto growth = [&, before = server.resident_kb()] {
    cpu_at_rest(server);
    return (server.resident_kb() - before) / matches;
  };
  contender.join(matches);
  const double begun = growth();
  contender.play_to(bench_deal().pile().size() / 2);
  return {begun, growth()};
}

}  // namespace letterpile::bench
