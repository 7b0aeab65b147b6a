// Takes in those who connect to one listening socket.
#pragma once

#include <asio/io_context.hpp>
#include <asio/posix/basic_stream_descriptor.hpp>

#include <functional>

#include "server/net/sockets.hpp"

namespace letterpile::server {

class Acceptor {
 public:
  /// It owns `listener` from now on. `welcome` is called from the loop, and owns each descriptor that it is given.
  Acceptor(asio::io_context& context, int listener, std::function<void(const Arrival&)> welcome);

  /// It pauses when the process runs out of descriptors or memory. Call this now and then, to let it try again.
  void resume();
  void close() { listener_.close(); }

 private:
  void await_arrivals();
  void accept();

  asio::posix::basic_stream_descriptor<asio::io_context::executor_type> listener_;
  std::function<void(const Arrival&)> welcome_;
  bool paused_ = false;
  bool shortage_logged_ = false;
};

}  // namespace letterpile::server
