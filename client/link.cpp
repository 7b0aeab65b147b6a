#include "client/link.hpp"

#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cerrno>
#include <optional>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "client/loop_inner.hpp"
#include "client/web_socket_client.hpp"
#include "proto/protocol.hpp"
#include "proto/transport/data_socket.hpp"
#include "proto/transport/framing.hpp"
#include "proto/transport/tls.hpp"
#include "proto/transport/web_socket.hpp"
#include "proto/transport/wire.hpp"

namespace letterpile::client {
namespace {

using asio::ip::tcp;
using std::chrono::milliseconds;

constexpr milliseconds connect_time{10'000};
/// Larger than any message, but smaller than any four bytes of text read as a length, so that a peer which sends
/// text is noticed.
constexpr size_t max_frame_bytes = size_t{128} << 20;
constexpr char tls_alert_byte = 0x15;

/// The implementation of Link. Asio's handlers share it, so that it outlives a callback which destroys the Link.
class Channel : public std::enable_shared_from_this<Channel> {
 public:
  Channel(Loop& loop, Endpoint endpoint, Link::Callbacks callbacks, std::string web_refusal = "")
      : loop_(loop),
        endpoint_(std::move(endpoint)),
        callbacks_(std::move(callbacks)),
        web_refusal_(std::move(web_refusal)),
        socket_(inner_of(loop).context) {
    if (by_address() && endpoint_.address.web && web_refusal_.empty())
      web_.emplace(endpoint_.address, max_frame_bytes, out());
  }

  void start() {
    if (endpoint_.descriptor < 0) return soon(by_address() ? &Channel::resolve : &Channel::connect_in_directory);
    fcntl(endpoint_.descriptor, F_SETFD, FD_CLOEXEC);
    std::error_code error;
    if (socket_.assign(tcp::v4(), endpoint_.descriptor, error)) return soon(&Channel::lose);
    connected_ = true;
    await_input();
  }

  void send(const v1::ClientMessage& message) {
    if (successor_) return successor_->send(message);
    if (over_) return;
    if (!web_) {
      append_frame(out(), message);
    } else if (web_->open()) {
      web_socket::append_masked_frame(out(), web_socket::Opcode::binary, message.SerializeAsString());
    } else {
      held_.push_back(message);
    }
    if (!std::exchange(flush_due_, true)) soon(&Channel::flush);
  }

  void close() {
    if (successor_) successor_->close();
    if (!over_ && connected_) {
      if (web_) web_->close(out());
      encrypt();
      if (tls_) tls_->close(wire_.tail());
      wire_.send(socket_.native_handle());
    }
    over_ = true;
    timer_.reset();
    resolver_.reset();
    close_socket();
  }

 private:
  bool by_address() const { return endpoint_.descriptor < 0 && endpoint_.data_directory.empty(); }
  bool uses_tls() const { return by_address() && endpoint_.address.tls; }
  std::string& out() { return uses_tls() ? unencrypted_ : wire_.tail(); }
  std::string server() const { return by_address() ? endpoint_.address.text() : "the server"; }

  void soon(void (Channel::*step)()) {
    asio::post(inner_of(loop_).context, [self = shared_from_this(), step] {
      if (!self->over_) (*self.*step)();
    });
  }

  void close_socket() {
    std::error_code error;
    [[maybe_unused]] const std::error_code closed_anyway = socket_.close(error);
  }

  void give_up(std::string sentence, bool lasting = false) {
    const auto self = shared_from_this();
    close();
    if (callbacks_.failed) callbacks_.failed({{std::move(sentence)}, lasting});
  }

  void lose() {
    if (heard_) return give_up(fmt::format("the connection to {} was lost; check that it still runs", server()));
    give_up(fmt::format("{} closed the connection without a word; check the address, or try again later", server()));
  }

  void time_out() {
    give_up(fmt::format("{} did not answer within ten seconds; check the address and the network", server()));
  }

  void connect_in_directory() {
    const Result<int> descriptor = connect_to_directory(endpoint_.data_directory);
    if (!descriptor) {
      return give_up(fmt::format(
          "no server answers in {} ({}); start `letterpile serve` with that --data, or name one with --server",
          printable(endpoint_.data_directory), descriptor.error().message));
    }
    socket_.assign(tcp::v4(), *descriptor);
    begin();
  }

  void resolve() {
    const Address& address = endpoint_.address;
    if (uses_tls()) {
      const Result<TlsContext> context = TlsContext::for_client(endpoint_.tls_authority);
      if (!context) return give_up(context.error().message, true);
      tls_.emplace(*context, address.host);
    }
    deadline_ = std::chrono::steady_clock::now() + connect_time;
    std::error_code no_number;
    if (const auto number = asio::ip::make_address(address.host, no_number); !no_number) {
      untried_.emplace_back(number, address.port);
      return connect({});
    }
    timer_ = loop_.after(connect_time, [this] { time_out(); });
    resolver_.emplace(inner_of(loop_).context);
    resolver_->async_resolve(
        address.host, std::to_string(address.port), tcp::resolver::numeric_service,
        [this, self = shared_from_this()](const std::error_code& error, const tcp::resolver::results_type& found) {
          if (over_) return;
          if (error || found.empty()) {
            return give_up(
                fmt::format("cannot find the host {}; check its spelling and the network", endpoint_.address.host));
          }
          for (const auto& entry : found) untried_.insert(untried_.begin(), entry.endpoint());
          connect({});
        });
  }

  milliseconds time_left() const {
    return std::chrono::ceil<milliseconds>(deadline_ - std::chrono::steady_clock::now());
  }

  /// Tries the next address, with its share of the time that is left.
  void connect(std::error_code last_error) {
    close_socket();
    while (!untried_.empty()) {
      const tcp::endpoint target = untried_.back();
      untried_.pop_back();
      // Asio does not set close-on-exec, so a child process that another thread starts would inherit its socket.
      const int descriptor = ::socket(target.protocol().family(), SOCK_STREAM | SOCK_CLOEXEC, 0);
      if (descriptor < 0) {
        last_error.assign(errno, std::generic_category());
        continue;
      }
      const int on = 1;
      setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
      socket_.assign(target.protocol(), descriptor);
      timer_ =
          loop_.after(time_left() / (untried_.size() + 1), [this] { untried_.empty() ? time_out() : connect({}); });
      socket_.async_connect(target, [this, self = shared_from_this(), left = untried_.size()](std::error_code error) {
        if (!over_ && left == untried_.size()) error ? connect(error) : begin();
      });
      return;
    }
    give_up(fmt::format("cannot reach {} ({}); check the address, and that `letterpile serve` runs there", server(),
                        last_error.message()));
  }

  void begin() {
    connected_ = true;
    timer_ = tls_ || web_ ? loop_.after(time_left(), [this] { time_out(); }) : nullptr;
    await_input();
    tls_ ? decrypt({}) : flush();
  }

  void await_input() {
    socket_.async_wait(tcp::socket::wait_read, [this, self = shared_from_this()](const std::error_code& error) {
      if (!over_) error ? lose() : read();
    });
  }

  void read() {
    auto& buffer = inner_of(loop_).buffer;
    const ssize_t count = recv(socket_.native_handle(), buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (count < 0 && would_block()) return await_input();
    if (count <= 0) return lose();
    const std::string_view bytes(buffer.data(), static_cast<size_t>(count));
    if (!first_byte_) first_byte_ = bytes.front();
    tls_ ? decrypt(bytes) : deliver(bytes);
    if (!over_) await_input();
  }

  bool peer_speaks_tls() const { return first_byte_ == tls_handshake_byte || first_byte_ == tls_alert_byte; }

  void decrypt(std::string_view bytes) {
    std::string plain;
    const Tls::Status status = tls_->decrypt(bytes, plain, wire_.tail());
    if (tls_->established() && !web_) timer_.reset();
    flush();
    deliver(plain);
    if (over_ || status == Tls::Status::open) return;
    if (status == Tls::Status::closed || heard_) return lose();
    if (const std::string fault = tls_->certificate_fault(); !fault.empty()) {
      return give_up(fmt::format("the certificate of {} {}", server(), fault), true);
    }
    if (!peer_speaks_tls()) {
      const std::string address = endpoint_.address.host_and_port();
      const std::string_view how = endpoint_.address.web ? "with http://" : "without tls://";
      return give_up(fmt::format("{} does not use TLS; connect to it {}", address, how), true);
    }
    give_up(fmt::format("TLS with {} failed ({}); check the address, or tell the host", server(), tls_->failure()));
  }

  void deliver(std::string_view bytes) {
    if (web_) return deliver_from_web(bytes);
    std::string_view frame;
    while (!over_) {
      const FrameReader::Status status = reader_.read(bytes, max_frame_bytes, frame);
      if (status == FrameReader::Status::starved) return;
      status == FrameReader::Status::whole ? hand_over(frame) : refuse_peer();
    }
  }

  void hand_over(std::string_view bytes) {
    v1::ServerMessage message;
    if (!parse_binary(bytes, message)) return refuse_peer();
    heard_ = true;
    if (callbacks_.received) callbacks_.received(message);
  }

  void deliver_from_web(std::string_view bytes) {
    using enum WebSocketClient::Status;
    web_->receive(bytes);
    while (!over_) {
      switch (web_->next(out())) {
        case starved:
          return flush();
        case opened:
          timer_.reset();
          for (const v1::ClientMessage& request : std::exchange(held_, {})) send(request);
          break;
        case message:
          hand_over(web_->message());
          break;
        case refused:
          return upgrade_refused();
        case closed:
          return lose();
        case broken:
          return refuse_peer();
      }
    }
  }

  void upgrade_refused() {
    const int status = web_->status();
    // A proxy says so while the server behind it restarts.
    const bool passing = status >= 500 || status == 408 || status == 429;
    std::string sentence =
        fmt::format("{} gives no WebSocket ({}); {}", server(), web_->reason(),
                    passing ? "try again later, or tell its host" : "check the address, or tell its host");
    if (status != 403 || !endpoint_.address.path.empty()) return give_up(std::move(sentence), !passing);
    // A server refuses HTTP under a name that it does not know as its own, but takes frames under any.
    close();
    successor_ = std::make_shared<Channel>(loop_, endpoint_, callbacks_, std::move(sentence));
    successor_->start();
    for (const v1::ClientMessage& request : std::exchange(held_, {})) send(request);
  }

  void refuse_peer() {
    if (heard_) return give_up(fmt::format("{} sent a message that cannot be read; connect again", server()));
    if (!web_refusal_.empty()) return give_up(web_refusal_, true);
    if (!tls_ && peer_speaks_tls()) {
      Address secure = endpoint_.address;
      secure.tls = true;
      return give_up(fmt::format("{} uses TLS; connect to {}", server(), secure.text()), true);
    }
    give_up(fmt::format("{} is no Letterpile server; check the address{}", server(),
                        web_ ? "" : " and the port, or behind a web server give the URL of its page"),
            true);
  }

  void encrypt() {
    if (!tls_ || !tls_->established()) return;
    tls_->encrypt(unencrypted_, wire_.tail());
    release(unencrypted_);
  }

  /// A failed write is left for the reader to report, after the goodbye that may still be waiting.
  void flush() {
    flush_due_ = false;
    if (!connected_ || blocked_) return;
    encrypt();
    wire_.send(socket_.native_handle());
    if (wire_.waiting().empty()) return;
    blocked_ = true;
    socket_.async_wait(tcp::socket::wait_write, [this, self = shared_from_this()](const std::error_code& error) {
      blocked_ = false;
      if (!over_) error ? lose() : flush();
    });
  }

  Loop& loop_;
  const Endpoint endpoint_;
  const Link::Callbacks callbacks_;
  const std::string web_refusal_;  ///< Why the WebSocket was refused, if this tries frames in its place.
  tcp::socket socket_;
  std::optional<tcp::resolver> resolver_;
  std::vector<tcp::endpoint> untried_;  ///< Tried from the back.
  std::chrono::steady_clock::time_point deadline_;
  Pending timer_;
  std::optional<Tls> tls_;
  FrameReader reader_;
  std::string unencrypted_;
  Wire wire_;
  std::optional<WebSocketClient> web_;
  std::vector<v1::ClientMessage> held_;  ///< Until the WebSocket is open.
  std::shared_ptr<Channel> successor_;   ///< It has taken this one's place.
  std::optional<char> first_byte_;
  bool connected_ = false;
  bool heard_ = false;  ///< A whole message has come.
  bool flush_due_ = false;
  bool blocked_ = false;  ///< It waits for room in the socket.
  bool over_ = false;
};

class SocketLink final : public Link {
 public:
  explicit SocketLink(std::shared_ptr<Channel> channel) : channel_(std::move(channel)) { channel_->start(); }
  ~SocketLink() override { channel_->close(); }

  void send(const v1::ClientMessage& message) override { channel_->send(message); }

 private:
  std::shared_ptr<Channel> channel_;
};

}  // namespace

std::unique_ptr<Link> Link::open(Loop& loop, const Endpoint& endpoint, Callbacks callbacks) {
  return std::make_unique<SocketLink>(std::make_shared<Channel>(loop, endpoint, std::move(callbacks)));
}

}  // namespace letterpile::client
