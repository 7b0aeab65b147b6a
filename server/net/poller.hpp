// Tells which of many sockets have news, through an epoll of its own.
//
// Asio's wait costs a system call each time that it is renewed, and some 300 bytes for each socket. Here a socket is
// entered once, and Asio waits for the poller alone.
#pragma once

#include <asio/io_context.hpp>
#include <asio/posix/basic_stream_descriptor.hpp>

#include <functional>

#include "server/model/connection_id.hpp"

namespace letterpile::server {

/// What has happened to a socket. It is told once, whether or not anything is then read or written.
struct SocketNews {
  bool input = false;    ///< Bytes have come, or their end.
  bool hung_up = false;  ///< The input has an end, which only a read of its own will show.
  bool room = false;     ///< A write would get on, or fail.
};

class Poller {
 public:
  using Listener = std::function<void(ConnectionId, SocketNews)>;

  /// Throws if the process has no descriptor left, as Asio's own loop does.
  Poller(asio::io_context& context, Listener listener);

  /// Listens for input, until the socket is closed. False, with `errno` set, if the system refuses.
  bool add(int socket, ConnectionId id);
  /// Listens for room as well.
  bool await_room(int socket, ConnectionId id);

 private:
  void await_news();

  asio::posix::basic_stream_descriptor<asio::io_context::executor_type> epoll_;
  Listener listener_;
};

}  // namespace letterpile::server
