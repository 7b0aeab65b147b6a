// Moves bytes between sockets and conversations, on Asio's loop.
//
// A connection has no read buffer and no timer of its own. It waits until its socket is readable and reads once into
// the buffer that all share. What a turn queues goes out in `settle`, and one sweep looks after every time-out.
//
// Turns are short. While costly ones crowd the thread, connections queue for theirs, and the least served goes first.
#include "server/net/network.hpp"

#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <ctime>
#include <list>
#include <unordered_map>

#include "base/descriptor.hpp"
#include "base/scheduling.hpp"
#include "proto/transport/data_socket.hpp"
#include "server/log/log.hpp"
#include "server/model/limits.hpp"
#include "server/net/acceptor.hpp"
#include "server/net/certificate_files.hpp"
#include "server/net/connection_limiter.hpp"
#include "server/net/conversation.hpp"
#include "server/net/echo_wait.hpp"
#include "server/net/poller.hpp"
#include "server/net/sockets.hpp"
#include "server/threads/fair_thread.hpp"

namespace letterpile::server {
namespace {

using std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;

constexpr milliseconds stop_linger_time{50};
constexpr milliseconds stop_sweep_period{10};
constexpr milliseconds certificate_check_period{1'000};
constexpr int encoder_niceness = 5;

milliseconds sweep_period(const NetworkLimits& limits) {
  milliseconds shortest = std::min(limits.hello_time, limits.frame_time);
  if (limits.heartbeat > milliseconds(0)) shortest = std::min(shortest, limits.heartbeat);
  return std::clamp(shortest / 8, milliseconds(5), milliseconds(250));
}

struct Connection {
  enum class Phase : std::uint8_t {
    talking,
    draining,   ///< The conversation is over, and its queue is going out.
    lingering,  ///< All has gone out.
  };

  Connection(int descriptor, NetworkContext& shared, ConnectionId id, std::string peer)
      : socket(descriptor), talk(shared, id, std::move(peer)) {}

  Descriptor socket;
  Phase phase = Phase::talking;
  bool unsettled = false;  ///< It is on the list for `settle`.
  bool blocked = false;    ///< It waits for room in the socket.
  bool idle = false;       ///< It waits for input, and no turn is arranged.
  bool readable = false;   ///< The socket may hold input, of which the poller will not tell again.
  bool hung_up = false;
  bool input_ended = false;
  bool doomed = false;    ///< Close it without waiting for anything.
  bool accepted = false;  ///< It was not adopted.
  bool refused = false;
  bool kept_alive = false;
  bool parked = false;   ///< Its conversation is paused, and no turn is arranged.
  bool echoing = false;  ///< It is on the list for `expire_echoes`.
  EchoWait echo;
  std::uint32_t buffered_bytes = 0;  ///< As last counted.
  Conversation talk;
  milliseconds phase_began{};
};

Client client_of(const Conversation& talk) { return {ip_of(talk.peer()), talk.id()}; }

class AsioNetwork final : public Network {
 public:
  AsioNetwork(const Listener& listener, NetworkHandler& handler, const NetworkLimits& limits, OriginPolicy origins,
              std::optional<TlsContext> tls, TrustedProxies proxies)
      : address_(listener.address),
        shared_{handler, limits, std::move(origins), std::move(tls)},
        limiter_(shared_.limits, raise_descriptor_limit(), std::move(proxies)) {
    acceptors_.emplace_back(context_, listener.descriptor, [this](const Arrival& arrival) { welcome(arrival); });
    shared_.lag = sweep_period(shared_.limits);
    shared_.clock = Clock::now;
    shared_.offload = [this](auto&&... arguments) { offload(std::forward<decltype(arguments)>(arguments)...); };
    shared_.dropped = [this](const Conversation& talk, std::string_view reason) {
      ++counts_.dropped;
      log(LogLevel::warning, "connection_dropped",
          {{"connection", talk.id()}, {"peer", talk.peer()}, {"reason", reason}});
    };
    shared_.forwarded = [this](Conversation& talk, const std::vector<std::string>& hops) { forward(talk, hops); };
  }

  ~AsioNetwork() override {
    if (!data_directory_.empty()) remove_socket_from(data_directory_);
  }

  /// A file system that has no sockets costs the host only the need to give --server.
  void listen_in(const std::string& directory) {
    const Result<int> descriptor = listen_in_directory(directory);
    if (!descriptor) return log(LogLevel::warning, "no_data_socket", {{"reason", descriptor.error().message}});
    data_directory_ = directory;
    acceptors_.emplace_back(context_, *descriptor, [this](const Arrival& arrival) { adopt(arrival.descriptor); });
  }

  /// Open connections keep the certificate that they began with.
  void follow(CertificateFiles files) {
    auto check = [this, files = std::move(files)]() mutable {
      if (!files.refresh(std::time(nullptr))) return;
      shared_.tls = files.context();
      shared_.origins.renew(files.context());
    };
    check();
    every(certificate_check_period, std::move(check));
  }

  Address address() const override { return address_; }

  std::optional<CertificateDates> certificate() const override {
    return shared_.tls ? std::optional(shared_.tls->validity()) : std::nullopt;
  }

  NetworkCounts counts() const override {
    NetworkCounts counts = counts_;
    counts.connections = connections_.size();
    return counts;
  }

  void run() override {
    await_sweep();
    context_.run();
  }

  void stop() override {
    if (!shared_.stopping.exchange(true)) post([this] { begin_stop(); });
  }

  void post(std::function<void()> task) override { asio::post(context_, std::move(task)); }

  void every(milliseconds period, std::function<void()> task) override {
    repeat(chores_.emplace_back(Chore{asio::steady_timer(context_), period, std::move(task)}));
  }

  void on_stop_signal(std::function<void()> task) override {
    signal_tasks_.push_back(std::move(task));
    if (signal_tasks_.size() > 1) return;
    signals_.add(SIGINT);
    signals_.add(SIGTERM);
    await_signal();
  }

  void adopt(int descriptor) override {
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    Connection* added = add(descriptor, "local");
    if (added == nullptr) return;
    post([this, id = added->talk.id()] {
      Connection* connection = find(id);
      if (connection == nullptr) return;
      if (!connection->talk.over()) connection->talk.trust();
      go_on(*connection);
    });
  }

  void admit(ConnectionId id, bool must_answer) override {
    if (Connection* connection = find(id)) connection->talk.admit(must_answer);
  }

  void hold(ConnectionId id) override {
    if (Connection* connection = find(id)) connection->talk.hold();
  }

  void release(ConnectionId id) override {
    Connection* connection = find(id);
    if (connection == nullptr) return;
    connection->talk.release_hold();
    unsettle(*connection);
  }

  void send(ConnectionId id, std::string_view message) override {
    Connection* connection = find(id);
    if (connection == nullptr) return;
    connection->talk.send(message);
    if (connection->talk.overflows()) write(*connection);
    unsettle(*connection);
  }

  void echo(ConnectionId id, std::string_view message) override {
    Connection* connection = find(id);
    if (connection == nullptr) return;
    if (connection->unsettled || connection->blocked || !connection->echo.begin()) return send(id, message);
    connection->talk.send(message);
    if (std::exchange(connection->echoing, true)) return;
    if (echoing_.empty()) await_echoes();
    echoing_.push_back(id);
  }

  void close(ConnectionId id) override {
    Connection* connection = find(id);
    if (connection == nullptr) return;
    connection->talk.end();
    unsettle(*connection);
  }

 private:
  struct Chore {
    asio::steady_timer timer;
    milliseconds period;
    std::function<void()> task;
  };

  Connection* find(ConnectionId id) {
    const auto found = connections_.find(id);
    return found == connections_.end() ? nullptr : &found->second;
  }

  void repeat(Chore& chore) {
    chore.timer.expires_after(chore.period);
    chore.timer.async_wait([this, &chore](const std::error_code& error) {
      if (error || shared_.stopping) return;
      chore.task();
      repeat(chore);
    });
  }

  void await_signal() {
    signals_.async_wait([this](const std::error_code& error, int /*number*/) {
      if (error) return;
      await_signal();
      for (const auto& task : signal_tasks_) task();
    });
  }

  Connection* add(int descriptor, const std::string& peer) {
    const ConnectionId id = ++counts_.accepted;
    Connection& connection = connections_.try_emplace(id, descriptor, shared_, id, peer).first->second;
    if (poller_.add(descriptor, id)) return &connection;
    shared_.dropped(connection.talk, std::strerror(errno));
    connections_.erase(id);
    return nullptr;
  }

  /// Refuses a connection that is one too many, and says whether there is room to keep it at least until it is told.
  bool count_in(Connection& connection) {
    const ConnectionLimiter::Verdict verdict = limiter_.enter(ip_of(connection.talk.peer()));
    if (!verdict.limit.empty()) {
      connection.refused = true;
      connection.talk.refuse(make_goodbye(v1::ERROR_CODE_LIMIT, verdict.sentence, true));
      shared_.dropped(connection.talk, verdict.limit);
    }
    return verdict.may_wait;
  }

  /// Counts a trusted proxy's connection as its visitor's from now on.
  void forward(Conversation& talk, const std::vector<std::string>& hops) {
    const std::string proxy = ip_of(talk.peer());
    const std::optional<std::string> visitor = limiter_.proxies().visitor(proxy, hops);
    if (!visitor) return;
    limiter_.leave(proxy, false);
    talk.set_peer(Address{*visitor, 0}.host_and_port());
    count_in(*find(talk.id()));
  }

  void welcome(const Arrival& arrival) {
    Connection* connection = add(arrival.descriptor, arrival.peer.host_and_port());
    if (connection == nullptr) return;
    connection->accepted = true;
    if (count_in(*connection)) return go_on(*connection);
    shared_.turn_ends = Clock::now() + turn_time;
    read(*connection);
    write(*connection);
    remove(*connection);
  }

  /// Arranges the connection's next turn.
  void go_on(Connection& connection) {
    if (connection.talk.has_output() || connection.talk.over()) unsettle(connection);
    connection.parked = connection.talk.paused();
    if (connection.parked) return;
    if (connection.talk.behind() || (connection.readable && !connection.input_ended)) {
      queue_turn(connection);
    } else {
      connection.idle = !connection.input_ended;
    }
  }

  void hear(ConnectionId id, SocketNews news) {
    Connection* connection = find(id);
    if (connection == nullptr) return;
    if (news.room && std::exchange(connection->blocked, false)) unsettle(*connection);
    if (!news.input) return;
    connection->readable = true;
    connection->hung_up = connection->hung_up || news.hung_up;
    if (!std::exchange(connection->idle, false)) return;
    const Clock::time_point now = Clock::now();
    shared_.load.contended(now) ? queue_turn(*connection) : void(take_turn(*connection, now));
  }

  /// Gives the time at which the turn ended.
  Clock::time_point take_turn(Connection& connection, Clock::time_point start) {
    shared_.turn_ends = start + turn_time;
    if (connection.talk.behind()) {
      connection.talk.resume();
    } else if (!connection.input_ended) {
      read(connection);
    }
    const Clock::time_point end = Clock::now();
    shared_.load.add(start, end);
    count_buffers(connection);
    go_on(connection);
    return end;
  }

  void queue_turn(const Connection& connection) {
    turns_.push(client_of(connection.talk), connection.talk.id());
    if (!std::exchange(turns_posted_, true)) asio::post(context_, [this] { serve_turns(); });
  }

  /// Serves the queue for about one turn's time, and then lets the loop look for new work.
  void serve_turns() {
    Clock::time_point now = Clock::now();
    for (const Clock::time_point end = now + turn_time; now < end && !turns_.empty();) {
      const Clock::time_point start = now;
      if (Connection* connection = find(turns_.start())) now = take_turn(*connection, start);
      turns_.finish(now - start);
    }
    turns_posted_ = !turns_.empty();
    if (turns_posted_) asio::post(context_, [this] { serve_turns(); });
  }

  void offload(const Conversation& talk, Conversion conversion, std::function<void()> job,
               std::function<void(Conversation&)> done) {
    auto finish = [this, id = talk.id(), conversion, done = std::move(done)]() mutable {
      if (Connection* connection = find(id); connection != nullptr && !connection->doomed) {
        done(connection->talk);
        unsettle(*connection);
      }
      // A decoded request can fill many megabytes, which take milliseconds to give back to the system.
      if (conversion == Conversion::decode) disposer_.submit([spent = std::exchange(done, nullptr)] {});
    };
    (conversion == Conversion::encode ? encoder_ : decoder_)
        .submit(client_of(talk), [this, job = std::move(job), finish = std::move(finish)]() mutable {
          std::exchange(job, nullptr)();
          asio::post(context_, std::move(finish));
        });
  }

  /// Keeps the sum of all buffers within its limit, at the cost of whoever holds the most.
  void count_buffers(Connection& connection) {
    recount(connection);
    const NetworkLimits& limits = shared_.limits;
    const auto most =
        std::max<std::uint64_t>(limits.buffered_bytes, 2 * (std::uint64_t{limits.frame_bytes} + limits.outgoing_bytes));
    while (buffered_bytes_ > most) {
      const auto held = [](const auto& entry) { return entry.second.buffered_bytes; };
      Connection& largest = std::ranges::max_element(connections_, {}, held)->second;
      // A peer that is not reading would not see a goodbye.
      const bool reads = !largest.talk.has_output() && !largest.talk.converting();
      largest.talk.shed();
      reads ? unsettle(largest) : doom(largest);
      recount(largest);
    }
  }

  void recount(Connection& connection) {
    const auto bytes = static_cast<std::uint32_t>(connection.doomed ? 0 : connection.talk.buffered_bytes());
    buffered_bytes_ = buffered_bytes_ + bytes - std::exchange(connection.buffered_bytes, bytes);
  }

  void read(Connection& connection) {
    const ssize_t count = recv(connection.socket.get(), buffer_.data(), buffer_.size(), MSG_DONTWAIT);
    connection.readable = count == std::ssize(buffer_) || (count > 0 && connection.hung_up);
    if (count < 0) {
      if (!would_block()) doom(connection);
      return;
    }
    counts_.bytes_in += static_cast<size_t>(count);
    connection.input_ended = count == 0;
    if (shared_.stopping) return;
    if (count == 0) return connection.talk.receive_end();
    connection.talk.receive({buffer_.data(), static_cast<size_t>(count)});
    if (connection.talk.kind() == CarrierKind::lines && !std::exchange(connection.kept_alive, true)) {
      keep_alive(connection.socket.get(), shared_.limits.heartbeat);
    }
  }

  /// A failed write is left for the reader to find, after the requests that may still be waiting.
  void write(Connection& connection) {
    connection.echo.end();
    Wire& wire = connection.talk.wire();
    const Wire::Sent sent = wire.send(connection.socket.get());
    counts_.bytes_out += sent.bytes;
    if (sent.broken && connection.input_ended) doom(connection);
    if (!connection.talk.overflows()) return;
    shared_.dropped(connection.talk, "outgoing_bytes");
    reset_on_close(connection.socket.get());
    doom(connection);
  }

  void doom(Connection& connection) {
    connection.doomed = connection.input_ended = true;
    connection.talk.end();
    connection.talk.wire().clear();
    unsettle(connection);
  }

  void unsettle(Connection& connection) {
    if (std::exchange(connection.unsettled, true)) return;
    if (unsettled_.empty()) asio::post(context_, [this] { settle_all(); });
    unsettled_.push_back(connection.talk.id());
  }

  void settle_all() {
    settling_.swap(unsettled_);
    for (const ConnectionId id : settling_) {
      if (Connection* connection = find(id)) settle(*connection);
    }
    settling_.clear();
  }

  /// Writes the connection's queue, and takes the next step of closing it. Nothing that the handler calls gets here.
  void settle(Connection& connection) {
    using enum Connection::Phase;
    Conversation& talk = connection.talk;
    if (!connection.blocked || talk.overflows()) write(connection);
    count_buffers(connection);
    if (connection.parked && !talk.paused()) go_on(connection);
    connection.unsettled = false;
    if (connection.phase == talking && talk.over()) {
      enter(connection, draining);
      if (talk.opened()) shared_.handler.closed(talk.id());
    }
    if (talk.has_output() && !connection.doomed) {
      if (std::exchange(connection.blocked, true)) return;
      if (!poller_.await_room(connection.socket.get(), talk.id())) doom(connection);
    } else if (talk.converting() && !connection.doomed) {
      return;
    } else if (connection.phase != talking && connection.input_ended) {
      remove(connection);
    } else if (connection.phase == draining) {
      shutdown(connection.socket.get(), SHUT_WR);
      enter(connection, lingering);
    }
  }

  void enter(Connection& connection, Connection::Phase phase) const {
    connection.phase = phase;
    connection.phase_began = shared_.now;
  }

  void remove(Connection& connection) {
    if (connection.accepted) limiter_.leave(ip_of(connection.talk.peer()), connection.refused);
    buffered_bytes_ -= connection.buffered_bytes;
    connections_.erase(connection.talk.id());
  }

  void await_echoes() {
    echo_timer_.expires_after(EchoWait::period);
    echo_timer_.async_wait([this](const std::error_code& error) {
      if (!error) expire_echoes();
    });
  }

  void expire_echoes() {
    std::erase_if(echoing_, [this](ConnectionId id) {
      Connection* connection = find(id);
      if (connection == nullptr) return true;
      if (connection->echo.expire()) unsettle(*connection);
      connection->echoing = connection->echo.waiting();
      return !connection->echoing;
    });
    if (!echoing_.empty()) await_echoes();
  }

  void await_sweep() {
    const milliseconds period = stop_deadline_ ? stop_sweep_period : shared_.lag;
    sweep_timer_.expires_after(period);
    sweep_timer_.async_wait([this, period](const std::error_code& error) {
      if (error) return;
      // However late the sweep is: time in which the server could not listen is not held against its peers.
      shared_.now += period;
      sweep();
      await_sweep();
    });
  }

  void sweep() {
    const bool out_of_time = stop_deadline_ && Clock::now() >= *stop_deadline_;
    for (auto& [id, connection] : connections_) {
      if (connection.phase == Connection::Phase::talking && !out_of_time) {
        connection.talk.check_time();
        if (connection.talk.over() || (connection.talk.has_output() && !connection.echo.waiting()))
          unsettle(connection);
      } else if (out_of_time || shared_.now - connection.phase_began > time_to_close(connection)) {
        doom(connection);
      }
    }
    for (Acceptor& acceptor : acceptors_) acceptor.resume();
    if (stop_deadline_ && connections_.empty()) context_.stop();
  }

  milliseconds time_to_close(const Connection& connection) const {
    if (connection.phase == Connection::Phase::draining) return std::max(shared_.limits.frame_time, linger_time);
    return stop_deadline_ ? stop_linger_time : linger_time;
  }

  void begin_stop() {
    stop_deadline_ = Clock::now() + stop_time - 2 * stop_sweep_period;
    for (Acceptor& acceptor : acceptors_) acceptor.close();
    for (auto& [id, connection] : connections_) close(id);
    await_sweep();
  }

  // Other threads only post, so the reactor needs no locks.
  asio::io_context context_{ASIO_CONCURRENCY_HINT_UNSAFE_IO};
  Poller poller_{context_, [this](ConnectionId id, SocketNews news) { hear(id, news); }};
  std::list<Acceptor> acceptors_;
  asio::steady_timer echo_timer_{context_};
  asio::steady_timer sweep_timer_{context_};
  asio::signal_set signals_{context_};
  std::list<std::function<void()>> signal_tasks_;
  std::list<Chore> chores_;

  Address address_;
  std::string data_directory_;  ///< If it listens there.
  NetworkContext shared_;
  ConnectionLimiter limiter_;
  NetworkCounts counts_;
  std::unordered_map<ConnectionId, Connection> connections_;
  std::vector<ConnectionId> unsettled_;
  std::vector<ConnectionId> settling_;
  std::vector<ConnectionId> echoing_;
  std::array<char, size_t{16} << 10> buffer_{};
  std::optional<Clock::time_point> stop_deadline_;
  FairQueue<ConnectionId> turns_;
  bool turns_posted_ = false;
  std::uint64_t buffered_bytes_ = 0;
  // The threads come last, so that they stop before what they use. A slow request to decode delays nobody's replies.
  ThreadPool disposer_{1, encoder_niceness};
  FairThread encoder_{encoder_niceness};
  FairThread decoder_{background_niceness};
};

}  // namespace

Started<std::unique_ptr<Network>> Network::open(const NetworkOptions& options, NetworkHandler& handler) {
  std::optional<CertificateFiles> certificate;
  std::optional<TlsContext> tls;
  if (!options.tls_certificate.empty() || !options.tls_key.empty()) {
    Result<CertificateFiles> files = CertificateFiles::load(options.tls_certificate, options.tls_key);
    if (!files) return fail_for_good(files.error());
    tls = certificate.emplace(std::move(*files)).context();
  }
  const Result<std::vector<Address>> public_urls = parse_public_urls(options.public_urls);
  if (!public_urls) return fail_for_good(public_urls.error());
  const Result<TrustedProxies> proxies = TrustedProxies::parse(options.trusted_proxies);
  if (!proxies) return fail_for_good(proxies.error());
  Started<Listener> listener = listen_on(options.listen);
  if (!listener) return tl::unexpected(listener.error());
  listener->address.tls = tls.has_value();
  const OriginPolicy origins({options.listen.host, listener->address.port, tls.has_value()}, *public_urls, tls);
  auto network = std::make_unique<AsioNetwork>(*listener, handler, options.limits, origins, tls, *proxies);
  if (certificate) network->follow(std::move(*certificate));
  if (!options.data_directory.empty()) network->listen_in(options.data_directory);
  return network;
}

}  // namespace letterpile::server
