#include "server/server.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>
#include <future>
#include <system_error>

#include "base/private_file.hpp"
#include "base/scheduling.hpp"
#include "base/text.hpp"
#include "server/core/game_clock.hpp"
#include "server/log/log.hpp"
#include "server/metrics.hpp"
#include "server/model/damage.hpp"
#include "server/service.hpp"
#include "server/store/committer.hpp"
#include "server/store/files/backup.hpp"
#include "server/store/files/opening.hpp"
#include "server/threads/fair_thread.hpp"

namespace letterpile::server {
namespace {

constexpr int reader_niceness = 5;

GameClock::Instant instant() { return std::chrono::steady_clock::now(); }

class RealServer final : public Server, private Edge, private NetworkHandler {
 public:
  RealServer(ServerOptions options, std::unique_ptr<Store> store)
      : options_(std::move(options)),
        store_(std::move(store)),
        committer_(*store_, options_.store_limits.disk_patience,
                   {[this](size_t batches) { network_->post([this, batches] { service_->committed(batches); }); },
                    [this](const Error& error) { network_->post([this, error] { give_up(error); }); }}) {}

  Started<void> start() {
    auto saved = store_->load();
    if (!saved) return tl::unexpected(saved.error());
    if (options_.ladder_needs_enrolment) {
      if (std::ranges::none_of(saved->accounts, [](const Account& account) { return account.enrolment != nullptr; }))
        return fail_for_good(Error{std::string(unguarded_ladder)});
      options_.service.admit = Admit::enrolled;
    }
    auto network = Network::open(options_.network, *this);
    if (!network) return tl::unexpected(network.error());
    network_ = std::move(*network);
    if (options_.page_url) options_.service.page_url = options_.page_url(network_->address());
    saved->last_match = std::max(saved->last_match, options_.last_match);
    if (!saved->live.empty()) log(LogLevel::info, "matches_resumed", {{"count", saved->live.size()}});
    options_.service.max_message_bytes = options_.network.limits.frame_bytes;
    try {
      service_.emplace(static_cast<Edge&>(*this), options_.service, std::move(*saved), options_.tournaments);
    } catch (const Damage& damage) {
      return tl::unexpected(store_error("load", store_path(options_.data), damage));
    }
    network_->every(GameClock::period, [this] { tick(); });
    return {};
  }

  Address address() const override { return network_->address(); }

  Result<int> connect_inside() override {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      return fail("cannot make a socket pair: {}", std::generic_category().message(errno));
    }
    network_->post([this, near = ends[0]] { network_->adopt(near); });
    return ends[1];
  }

  void stop_on_signals() override {
    network_->on_stop_signal([this] { stop(); });
  }

  Result<void> run() override {
    prefer_short_turns();
    network_->run();
    return ending_;
  }

  void stop() override {
    network_->post([this] {
      if (!std::exchange(stopping_, true)) service_->shut_down([this] { network_->stop(); });
    });
  }

 private:
  void tick() {
    // Deadlines are judged one tick late: by then the loop has read whatever had arrived in time.
    const Time due = std::exchange(ticked_, now());
    clock_.tick(instant(), committer_.stalled());
    service_->tick(due);
  }

  void give_up(const Error& error) {
    ending_ = fail(
        "the server has stopped, because it cannot save to its data directory: {}. Nothing that players "
        "were told is lost. Free some space or mend the disk, and start it again.",
        error.message);
    network_->stop();
  }

  // Edge
  Time now() override { return clock_.now(instant()); }
  Date date() override { return static_cast<Date>(std::time(nullptr)); }
  Surroundings surroundings() override {
    return {options_.data.empty() ? StoreSpace() : measure_store(store_path(options_.data)), network_->certificate()};
  }
  void send(ConnectionId connection, std::string_view message) override { network_->send(connection, message); }
  void echo(ConnectionId connection, std::string_view message) override { network_->echo(connection, message); }
  void admit(ConnectionId connection, bool must_answer) override { network_->admit(connection, must_answer); }
  void hold(ConnectionId connection) override { network_->hold(connection); }
  void release(ConnectionId connection) override { network_->release(connection); }
  void close(ConnectionId connection) override { network_->close(connection); }
  void flush_soon() override {
    network_->post([this] { service_->flush(); });
  }
  void commit(Batch batch) override { committer_.submit(std::move(batch)); }

  void work(Queue queue, const Client& client, std::function<void()> job, std::function<void(Millis)> done) override {
    (queue == Queue::quick ? quick_ : slow_)
        .submit(client, [this, job = std::move(job), done = std::move(done)]() mutable {
          const auto start = thread_time();
          job();
          network_->post(
              [done = std::move(done), took = std::chrono::round<Millis>(thread_time() - start)] { done(took); });
        });
  }

  void read(Queue queue, const Client& client, std::function<void(Archive&)> job,
            std::function<void(Result<void>)> done) override {
    auto task = [this, queue, job = std::move(job), done = std::move(done)]() mutable {
      Result<void> result;
      try {
        job(queue == Queue::quick ? store_->archive() : store_->second_archive());
      } catch (const std::exception& error) {
        result = fail("cannot read the server's {}: {}", Store::file_name, printable(error.what()));
      }
      network_->post([done = std::move(done), result] { done(result); });
    };
    if (options_.data.empty()) return committer_.run(std::move(task));
    (queue == Queue::quick ? quick_reader_ : slow_reader_).submit(client, std::move(task));
  }

  void maintain(std::function<Result<void>(Store&)> job, std::function<void(Result<void>)> done) override {
    // Both readers wait for it, and so read nothing meanwhile. The quick one goes on until the slow one is free.
    slow_reader_.submit(Client(), [this, job = std::move(job), done = std::move(done)]() mutable {
      std::promise<Result<void>> result;
      quick_reader_.submit(Client(), [&] { result.set_value(committer_.maintain(job)); });
      network_->post([done = std::move(done), outcome = result.get_future().get()] { done(outcome); });
    });
  }

  // NetworkHandler
  void opened(ConnectionId connection, const std::string& peer) override { service_->opened(connection, peer); }
  void received(ConnectionId connection, const v1::ClientMessage& message) override {
    service_->received(connection, message);
  }
  void malformed(ConnectionId connection) override { service_->malformed(connection); }
  void closed(ConnectionId connection) override { service_->closed(connection); }

  std::optional<Resource> get(std::string_view path) override {
    if (path == "/healthz") return health_page(service_->checkup(), committer_.failing());
    if (path == "/metrics") {
      return metrics_page(service_->checkup(), service_->counts(), network_->counts(), committer_.commits(),
                          committer_.failing());
    }
    return options_.pages ? options_.pages(path) : std::nullopt;
  }

  ServerOptions options_;
  GameClock clock_{instant()};
  Time ticked_{0};
  bool stopping_ = false;
  Result<void> ending_;
  std::unique_ptr<Store> store_;
  std::optional<Service> service_;
  std::unique_ptr<Network> network_;
  // The threads come last, so that they stop before what they use.
  Committer committer_;
  FairThread quick_reader_{reader_niceness};
  FairThread slow_reader_{reader_niceness};
  FairThread quick_;
  FairThread slow_{background_niceness};
};

}  // namespace

Started<std::unique_ptr<Server>> Server::open(ServerOptions options) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then one more full disk.
  auto store = Store::open({.directory = options.data});
  if (!store) return tl::unexpected(store.error());
  if (!options.data.empty()) {
    auto token = keep_token(fmt::format("{}/{}", options.data, host_token_file));
    if (!token) return fail(token.error());
    options.service.host_token = std::move(*token);
    // It is made without a ladder too, so that a host can copy it before switching one on.
    token = keep_token(fmt::format("{}/{}", options.data, worker_token_file));
    if (!token) return fail(token.error());
    options.service.worker_token = std::move(*token);
  }
  auto server = std::make_unique<RealServer>(std::move(options), std::move(*store));
  if (const auto started = server->start(); !started) return tl::unexpected(started.error());
  return server;
}

}  // namespace letterpile::server
