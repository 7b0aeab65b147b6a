// A client's end of the WebSocket, as bytes in and bytes out.
#pragma once

#include <string>
#include <string_view>

#include "proto/address.hpp"
#include "proto/transport/web_socket.hpp"

namespace letterpile::client {

class WebSocketClient {
 public:
  enum class Status {
    starved,  ///< All that has come is used up.
    opened,   ///< The server has agreed to the upgrade.
    refused,  ///< It has answered with another `status`.
    message,
    closed,
    broken,  ///< It speaks neither HTTP nor WebSocket, or a message is over the limit.
  };

  /// Adds the request for an upgrade to `out`.
  WebSocketClient(const Address& server, size_t message_limit, std::string& out);

  void receive(std::string_view bytes);
  /// Takes one step through what has come, and adds any pongs to `out`.
  Status next(std::string& out);
  bool open() const { return open_; }
  /// Adds the Close frame with which it leaves, or answers the server's, if it is open.
  void close(std::string& out) const;

  /// After `Status::message`, until the next call.
  std::string_view message() const { return reader_.payload(); }
  /// After `Status::refused`: its code, and its reason or, if that came with it, the first line of a plain text.
  int status() const { return status_; }
  const std::string& reason() const { return reason_; }

 private:
  Status read_response();

  std::string key_;
  size_t limit_;
  std::string input_;
  size_t consumed_ = 0;
  web_socket::Reader reader_{web_socket::Opcode::binary, false};
  bool open_ = false;
  int status_ = 0;
  std::string reason_;
};

}  // namespace letterpile::client
