// The server's edge: one port, three carriers, and the I/O thread. Asio stays behind this header.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "proto/address.hpp"
#include "server/model/connection_id.hpp"
#include "server/model/limits.hpp"
#include "server/model/resource.hpp"
#include "server/model/start_error.hpp"
#include "server/model/surroundings.hpp"

namespace letterpile::v1 {
class ClientMessage;
}

namespace letterpile::server {

/// What the network calls, always on its own thread and never from inside a call to the Network.
class NetworkHandler {
 public:
  virtual ~NetworkHandler() = default;

  /// A connection turned out to carry the protocol. `peer` is its address, for logs and for the host.
  virtual void opened(ConnectionId connection, const std::string& peer) = 0;
  virtual void received(ConnectionId connection, const v1::ClientMessage& message) = 0;
  /// The connection sent something that is no request, and has been told so.
  virtual void malformed(ConnectionId /*connection*/) {}
  /// Called once for each opened connection, whoever closed it.
  virtual void closed(ConnectionId connection) = 0;
  /// `path` is without its query. Nothing means 404.
  virtual std::optional<Resource> get(std::string_view path) = 0;
};

struct NetworkOptions {
  /// Its `tls` is ignored. The hostname `*` means every address, of IPv6 too where the machine has it.
  Address listen;
  std::string tls_certificate;  ///< A PEM file. With the key, it turns TLS on. Both are read again when they change.
  std::string tls_key;
  /// URLs by which a proxy or a DNS name reaches this server, such as `https://letters.example.org`.
  std::vector<std::string> public_urls;
  NetworkLimits limits;
  /// The addresses or ranges of the proxies whose X-Forwarded-For is believed.
  std::vector<std::string> trusted_proxies;
  /// If set, it also listens at the socket in this data directory, whose lock the caller holds. It adopts those who
  /// come.
  std::string data_directory;
};

struct NetworkCounts {
  std::uint64_t connections = 0;  ///< Open now.
  std::uint64_t accepted = 0;
  std::uint64_t dropped = 0;  ///< Closed by the server for breaking a limit.
  std::uint64_t bytes_in = 0;
  std::uint64_t bytes_out = 0;
};

/// Only `post` and `stop` may be called from other threads while `run` runs.
class Network {
 public:
  /// Binds the port. The error is a sentence that says what to do.
  static Started<std::unique_ptr<Network>> open(const NetworkOptions& options, NetworkHandler& handler);
  virtual ~Network() = default;

  /// What it listens on, with the real port, and `tls` set if it is on. A `*` reads `0.0.0.0` or `::`.
  virtual Address address() const = 0;
  virtual NetworkCounts counts() const = 0;
  /// Of the one in use, if TLS is on.
  virtual std::optional<CertificateDates> certificate() const = 0;

  /// Serves until `stop`.
  virtual void run() = 0;
  /// Stops accepting and reading, gives queued messages a second at most to go out, and lets `run` return.
  virtual void stop() = 0;
  virtual void post(std::function<void()> task) = 0;
  /// Calls `task` again and again, each time `period` after the last call ended.
  virtual void every(std::chrono::milliseconds period, std::function<void()> task) = 0;
  /// Calls `task` on SIGINT and SIGTERM.
  virtual void on_stop_signal(std::function<void()> task) = 0;

  /// Takes over one end of a socket pair as a connection of protobuf frames, without TLS, heartbeats or limits.
  virtual void adopt(int descriptor) = 0;
  /// Lifts the limits of a connection that has not said hello. With `must_answer`, even an adopted one gets heartbeats.
  virtual void admit(ConnectionId connection, bool must_answer) = 0;
  /// Delivers no more of its requests until each `hold` has had its `release`.
  virtual void hold(ConnectionId connection) = 0;
  virtual void release(ConnectionId connection) = 0;
  /// Queues a ServerMessage, given in binary form. All that is queued in one turn of the loop goes out in one write.
  /// This and `close` ignore a connection that is gone.
  virtual void send(ConnectionId connection, std::string_view message) = 0;
  /// The same for a short message that nobody is likely to wait for. It goes out with the next that is sent to the
  /// connection, and after 20 ms at the latest. `EchoWait` has the rules.
  virtual void echo(ConnectionId connection, std::string_view message) = 0;
  /// Delivers no more of its requests, and closes it once its queue has gone out.
  virtual void close(ConnectionId connection) = 0;
};

/// The addresses by which other machines on the local network can reach this one, the likeliest first.
std::vector<std::string> lan_ips();

}  // namespace letterpile::server
