#include "tests/simulation/world.hpp"

#include <deque>

#include "tests/simulation/actor.hpp"
#include "tests/simulation/tournament.hpp"
#include "tests/simulation/witness.hpp"
#include "tests/support/fake_edge.hpp"

namespace letterpile::simulation {
namespace {

using namespace std::chrono_literals;

constexpr Time faults_until = 20s;
/// Longer than any clock, grace period or offer of the simulated server.
constexpr Millis calm_time = 20s;
constexpr Time tournament_until = 200s;
constexpr Millis tick_period = 100ms;

server::ServiceOptions service_options(std::uint64_t seed) {
  return {.limits = {.matches_per_player = 4,
                     .challenges_per_player = 3,
                     .challenge_time = 3s,
                     .invitation_time = 6s,
                     .first_move_time = 4s,
                     .grace_time = 5s},
          .time_control = {2s, 100ms},
          .host_token = std::string(host_token),
          .seed = seed,
          .seeded_deals = true};
}

class World {
 public:
  World(std::uint64_t seed, Planted planted, bool trace)
      : random_(seed), planted_(planted), trace_(trace), format_(format_of_seed(seed)) {
    const int crowd = random_.between(2, 5);
    for (int number = 0; number < crowd; ++number) {
      actors_.emplace_back(number, crowd, random_, codes_,
                           [this, number](const v1::ClientMessage& message, Millis pause) {
                             after(pause, [this, number, message] { send(number, message); });
                           });
      current_.push_back(0);
      connect(number);
      if (format_ != v1::TOURNAMENT_FORMAT_UNSPECIFIED) actors_.back().compete();
    }
    if (format_ != v1::TOURNAMENT_FORMAT_UNSPECIFIED) plan_tournament(*store_, format_, crowd);
    boot();
    tick();
  }

  Tally run() {
    for (Time time = 0ms; time < faults_until; time += Millis(random_.between(10, 500)))
      after(time, [this] { disturb(); });
    run_until(faults_until);
    calm_ = true;
    for (Actor& actor : actors_) actor.calm_down();
    run_until(now_ + calm_time);
    if (format_ != v1::TOURNAMENT_FORMAT_UNSPECIFIED) {
      while (now_ < tournament_until && !store_->archive().standings(1)) run_until(now_ + 1s);
      check_tournament(*store_, static_cast<int>(actors_.size()));
    }
    require(service_->counts().live_matches == 0, "{} matches never ended", service_->counts().live_matches);

    leaving_ = true;
    for (const ConnectionId connection : current_) drop(connection);
    run_until(now_ + 5s);
    const server::ServiceCounts counts = service_->counts();
    require(counts.sessions + counts.players_online + counts.matches_in_memory + counts.alarms + counts.offers == 0,
            "left over: {} sessions, {} players, {} matches, {} alarms, {} offers", counts.sessions,
            counts.players_online, counts.matches_in_memory, counts.alarms, counts.offers);
    tally_.matches = witness_.finish(store_->load().value(), store_->archive());
    return tally_;
  }

 private:
  /// A connection delivers in order. Each end learns by itself that it has gone.
  struct Wire {
    int actor = 0;
    bool client_open = true;
    bool server_open = false;
    Time up_free{0};
    Time down_free{0};
    std::uint32_t last_request = 0;
  };

  void after(Millis delay, std::function<void()> event) { events_.emplace(now_ + delay, std::move(event)); }

  /// An event that a crash of the server calls off.
  void server_after(Millis delay, std::function<void()> event) {
    after(delay, [this, run = runs_, event = std::move(event)] {
      if (service_ && run == runs_) event();
    });
  }

  Millis delay(int usual_ms) { return Millis(random_.between(0, !calm_ && random_.chance(3) ? 1500 : usual_ms)); }
  Millis in_order(Time& free) { return (free = std::max(free, now_ + delay(40))) - now_; }

  /// It runs fast, so that the minute of a timed tournament ends soon after the faults.
  server::Date date() const { return 1'800'000'000 + static_cast<server::Date>(now_ / 400ms); }

  void run_until(Time end) {
    while (events_.begin()->first <= end) {
      const auto event = events_.extract(events_.begin());
      now_ = event.key();
      if (edge_) edge_->time = now_ - booted_ + stolen_;
      if (edge_) edge_->today = date();
      event.mapped()();
      if (service_) serve_edge();
    }
  }

  void tick() {
    if (service_) service_->tick(edge_->time + (planted_ == Planted::eager_flag ? 1s : 0s));
    after(tick_period, [this] { tick(); });
  }

  void boot() {
    auto saved = store_->load();
    require(saved.has_value(), "the store is lost: {}", saved ? "" : saved.error().message);
    witness_.restarted(*saved, store_->archive());
    booted_ = now_;
    stolen_ = 0ms;
    edge_.emplace(*store_);
    edge_->today = date();
    edge_->on_send = [this](ConnectionId connection, std::string_view bytes) { deliver(connection, bytes); };
    edge_->on_close = [this](ConnectionId connection) {
      after(in_order(wires_.at(connection).down_free), [this, connection] { drop(connection); });
    };
    service_.emplace(*edge_, service_options(random_.next()), std::move(*saved));
    committing_ = false;
    jobs_due_ = 0;
  }

  void crash() {
    note("crash");
    ++tally_.crashes;
    // The commit under way may have reached the disk.
    edge_->save(random_.below(edge_->batches.size() + 1));
    service_.reset();
    edge_.reset();
    ++runs_;
    for (auto& [connection, wire] : wires_) {
      if (std::exchange(wire.server_open, false))
        after(in_order(wire.down_free), [this, id = connection] { drop(id); });
    }
    after(Millis(random_.between(0, 4000)), [this] { boot(); });
  }

  /// Gives the service's commits and jobs their moments.
  void serve_edge() {
    if (std::exchange(edge_->wants_flush, false))
      server_after(Millis(random_.between(0, 2)), [this] { service_->flush(); });
    for (; jobs_due_ < edge_->jobs.size(); ++jobs_due_) {
      server_after(delay(20), [this] { edge_->run_job(random_.below(jobs_due_--)); });
    }
    if (committing_ || edge_->batches.empty()) return;
    committing_ = true;
    const size_t count = edge_->batches.size();
    const Millis took = delay(10);
    if (planted_ == Planted::early_ack) service_->committed(count);
    if (planted_ == Planted::lost_move && now_ > 2s && edge_->batches.back().moves.size() == 1 && random_.chance(5))
      lose_last_move();
    server_after(took, [this, count, took] {
      edge_->save(count);
      committing_ = false;
      if (planted_ != Planted::early_ack) service_->committed(count);
      if (planted_ == Planted::stolen_time) stolen_ += took;
    });
  }

  /// Crashes before the next move of the match could show the gap to the store's own check.
  void lose_last_move() {
    edge_->batches.back().moves.clear();
    server_after(20ms, [this] { crash(); });
  }

  void disturb() {
    const auto actor = static_cast<int>(random_.below(actors_.size()));
    const int choice = random_.between(0, 99);
    if (choice < 3 && service_) {
      crash();
    } else if (choice < 13) {
      ++tally_.drops;
      drop(current_[actor]);
    } else if (choice < 16) {
      connect(actor);  // As from a second device.
    } else {
      actors_[actor].act();
    }
  }

  void connect(int actor) {
    if (leaving_) return;
    const ConnectionId connection = current_[actor] = wires_.size() + 1;
    Wire& wire = wires_[connection] = {.actor = actor};
    after(in_order(wire.up_free), [this, connection, &wire] {
      if (!service_ || !wire.client_open) return drop(connection);
      wire.server_open = true;
      service_->opened(connection, "simulated");
    });
    send(actor, actors_[actor].hello());
  }

  /// The client's end goes now. The server may notice only after the client is back.
  void drop(ConnectionId connection) {
    Wire& wire = wires_.at(connection);
    if (!std::exchange(wire.client_open, false)) return;
    note(fmt::format("connection {} drops", connection));
    after(in_order(wire.up_free) + delay(1000), [this, connection, &wire] {
      if (std::exchange(wire.server_open, false)) service_->closed(connection);
    });
    const bool stays_away = !calm_ && random_.chance(10);
    after(stays_away ? 7s : delay(500), [this, connection, actor = wire.actor] {
      if (current_[actor] == connection) connect(actor);
    });
  }

  void send(int actor, v1::ClientMessage message) {
    const ConnectionId connection = current_[actor];
    Wire& wire = wires_.at(connection);
    if (!wire.client_open) return;
    message.set_id(++wire.last_request);
    for (int copies = !message.has_hello() && random_.chance(8) ? 2 : 1; copies > 0; --copies) {
      after(in_order(wire.up_free), [this, connection, &wire, message] {
        if (!wire.server_open) return;
        if (trace_) note(fmt::format("{} > {}", connection, message.ShortDebugString()));
        witness_.received(connection, message, now_);
        service_->received(connection, message);
      });
    }
  }

  void deliver(ConnectionId connection, std::string_view bytes) {
    v1::ServerMessage message;
    require(message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())), "the server sent no message");
    if (trace_) note(fmt::format("{} < {}", connection, message.ShortDebugString()));
    witness_.told(connection, message, now_);
    Wire& wire = wires_.at(connection);
    after(in_order(wire.down_free), [this, connection, &wire, message = std::move(message)] {
      if (!wire.client_open) return;
      // An actor whose hello was refused, as a banned one's is, tries again on a new connection.
      message.error().code() == v1::ERROR_CODE_NOT_ADMITTED ? drop(connection) : actors_[wire.actor].hear(message);
    });
  }

  void note(std::string_view text) const {
    if (trace_) fmt::print("{:6} {}\n", now_.count(), text);
  }

  Random random_;
  Planted planted_;
  bool trace_;
  v1::TournamentFormat format_;
  Tally tally_;
  Time now_{0};
  std::multimap<Time, std::function<void()>> events_;
  bool calm_ = false;
  bool leaving_ = false;

  std::vector<std::string> codes_;
  std::deque<Actor> actors_;
  std::vector<ConnectionId> current_;
  std::map<ConnectionId, Wire> wires_;
  Witness witness_{service_options(0).limits};

  std::unique_ptr<server::Store> store_ = test::FakeEdge::memory_store();
  std::optional<test::FakeEdge> edge_;
  std::optional<server::Service> service_;
  int runs_ = 0;
  Time booted_{0};
  Millis stolen_{0};
  bool committing_ = false;
  size_t jobs_due_ = 0;
};

}  // namespace

Tally run_world(std::uint64_t seed, Planted planted, bool trace) { return World(seed, planted, trace).run(); }

}  // namespace letterpile::simulation
