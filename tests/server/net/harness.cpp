#include "tests/server/net/harness.hpp"

#include <gtest/gtest.h>
#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <future>
#include <system_error>

#include "proto/json.hpp"
#include "proto/transport/framing.hpp"
#include "server/net/sockets.hpp"
#include "tests/support/process.hpp"

namespace letterpile::test {
namespace {

using server::ConnectionId;
using server::Resource;

[[noreturn]] void throw_errno(const char* what) { throw std::system_error(errno, std::generic_category(), what); }

void await_readable(int descriptor) {
  pollfd wanted{descriptor, POLLIN, 0};
  while (true) {
    const int ready = poll(&wanted, 1, static_cast<int>(std::chrono::milliseconds(patience).count()));
    if (ready > 0) return;
    if (ready == 0) throw std::runtime_error("nothing came");
  }
}

int connect_to(const Address& address) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  hints.ai_flags = AI_NUMERICHOST;
  addrinfo* found = nullptr;
  if (getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found) != 0) {
    throw std::runtime_error("no numeric address");
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  const int descriptor = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connect(descriptor, found->ai_addr, found->ai_addrlen) != 0) throw_errno("connect");
  return descriptor;
}

std::string gzipped_page() {
  static const std::string packed = [] {
    Process gzip({"gzip"});
    gzip.write(fake_page);
    return gzip.finish().out;
  }();
  return packed;
}

}  // namespace

FakeServer::FakeServer(server::NetworkOptions options) {
  if (options.listen.port == Address::default_port) options.listen.port = 0;
  auto network = server::Network::open(options, *this);
  if (!network) throw std::runtime_error(network.error().message);
  network_ = std::move(*network);
  thread_ = std::thread([this] { network_->run(); });
}

FakeServer::~FakeServer() {
  stop();
  EXPECT_EQ(opens, closes);
}

void FakeServer::stop() {
  network_->stop();
  if (thread_.joinable()) thread_.join();
}

std::string FakeServer::url(std::string_view scheme, std::string_view path) const {
  return fmt::format("{}://{}{}", scheme, address().host_and_port(), path);
}

void FakeServer::call(const std::function<void()>& task) {
  const auto done = std::make_shared<std::promise<void>>();
  const std::future<void> finished = done->get_future();
  network_->post([&task, done] {
    task();
    done->set_value();
  });
  finished.wait();
}

server::NetworkCounts FakeServer::counts() {
  server::NetworkCounts counts;
  call([&] { counts = network_->counts(); });
  return counts;
}

void FakeServer::opened(ConnectionId /*connection*/, const std::string& peer) {
  EXPECT_FALSE(inside_call_);
  last_peer = peer;
  ++opens;
}

void FakeServer::closed(ConnectionId connection) {
  EXPECT_FALSE(inside_call_);
  send(connection, {});
  network_->close(connection);
  ++closes;
}

void FakeServer::received(ConnectionId connection, const v1::ClientMessage& message) {
  EXPECT_FALSE(inside_call_);
  ++requests;
  instead ? instead(connection, message) : answer(connection, message);
}

void FakeServer::answer(ConnectionId connection, const v1::ClientMessage& message) {
  v1::ServerMessage reply;
  reply.mutable_welcome()->set_server_version(std::string(1000, 'x'));
  for (std::uint32_t count = 0; count < message.watch().match_id(); ++count) send(connection, reply);
  reply.set_id(message.id());
  if (message.has_hello()) {
    network_->admit(connection, false);
    reply.mutable_welcome()->set_server_version(message.hello().name());
  } else {
    reply.mutable_ok();
  }
  send(connection, reply);
  if (message.has_resign()) network_->close(connection);
}

void FakeServer::send(ConnectionId connection, const v1::ServerMessage& message) {
  inside_call_ = true;
  network_->send(connection, message.SerializeAsString());
  inside_call_ = false;
}

std::optional<Resource> FakeServer::get(std::string_view path) {
  if (path == "/") return Resource{.content_type = "text/html", .body = gzipped_page(), .gzipped = true, .etag = "v1"};
  if (path == "/healthz") return Resource{.content_type = "text/plain", .body = "ok\n"};
  if (path == "/ill") return Resource{.content_type = "text/plain", .body = "disk\n", .status = 503};
  if (path == "/damaged") return Resource{.content_type = "text/html", .body = "\x1f\x8b", .gzipped = true};
  return {};
}

Peer::Peer(const Address& address) : descriptor_(connect_to(address)) {}

Peer::Peer(int descriptor) : descriptor_(descriptor) {}

void Peer::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0) throw_errno("send");
    bytes.remove_prefix(static_cast<size_t>(count));
  }
}

void Peer::send(const v1::ClientMessage& message) const { write(frame_of(message)); }

void Peer::half_close() const { shutdown(descriptor_, SHUT_WR); }

void Peer::close() {
  if (descriptor_ >= 0) ::close(std::exchange(descriptor_, -1));
}

bool Peer::fill() {
  await_readable(descriptor_);
  std::array<char, size_t{16} << 10> bytes{};
  const ssize_t count = recv(descriptor_, bytes.data(), bytes.size(), 0);
  if (count < 0) throw_errno("recv");
  buffer_.append(bytes.data(), static_cast<size_t>(count));
  return count > 0;
}

std::string Peer::read(size_t count) {
  while (buffer_.size() < count) {
    if (!fill()) throw std::runtime_error("closed after: " + buffer_);
  }
  std::string bytes = buffer_.substr(0, count);
  buffer_.erase(0, count);
  return bytes;
}

std::string Peer::read_through(std::string_view ending) {
  while (buffer_.find(ending) == std::string::npos) {
    if (!fill()) throw std::runtime_error("closed after: " + buffer_);
  }
  return read(buffer_.find(ending) + ending.size());
}

std::string Peer::read_to_end() {
  while (fill()) continue;
  return std::exchange(buffer_, "");
}

void Peer::read_to_reset() { EXPECT_THROW(read_to_end(), std::system_error); }

v1::ServerMessage Peer::read_frame() {
  size_t length = 0;
  for (const char byte : read(4)) length = length * 256 + static_cast<unsigned char>(byte);
  v1::ServerMessage message;
  EXPECT_TRUE(message.ParseFromString(read(length)));
  return message;
}

v1::ServerMessage Peer::read_line() {
  const std::string line = read_through("\n");
  v1::ServerMessage message;
  EXPECT_TRUE(from_json(line, message)) << line;
  return message;
}

void Peer::greet() {
  send(hello());
  EXPECT_TRUE(read_frame().has_welcome());
}

v1::ClientMessage hello(std::uint32_t id, const std::string& name) {
  v1::ClientMessage message = ping(id);
  message.mutable_hello()->set_name(name);
  return message;
}

v1::ClientMessage ping(std::uint32_t id) {
  v1::ClientMessage message;
  message.set_id(id);
  message.mutable_ping();
  return message;
}

v1::ClientMessage resign(std::uint32_t id) {
  v1::ClientMessage message = ping(id);
  message.mutable_resign();
  return message;
}

v1::ClientMessage watch(std::uint32_t id, std::uint32_t kilobytes) {
  v1::ClientMessage message = ping(id);
  message.mutable_watch()->set_match_id(kilobytes);
  return message;
}

std::string frame_of(const v1::ClientMessage& message) {
  std::string bytes;
  append_frame(bytes, message);
  return bytes;
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

IdlePort::IdlePort() {
  const server::Listener listener = server::listen_on({.port = 0}).value();
  descriptor_ = listener.descriptor;
  address_ = listener.address;
}

IdlePort::~IdlePort() { close(descriptor_); }

int IdlePort::accept() const {
  await_readable(descriptor_);
  return accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC);
}

}  // namespace letterpile::test
