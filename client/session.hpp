// A session with a server, across any number of connections: it says hello, matches replies to requests, notices a
// dead server, and connects again by itself.
#pragma once

#include <map>
#include <memory>

#include "base/result.hpp"
#include "client/endpoint.hpp"
#include "client/loop.hpp"
#include "game/random.hpp"
#include "proto/protocol.hpp"

namespace letterpile::client {

class Link;

/// Where to connect, and as whom.
struct Login {
  Endpoint endpoint;
  v1::Hello hello;  ///< The session fills in the protocol version.
  /// What to add to the server's sentence if it refuses the hello with one of these codes.
  std::map<v1::ErrorCode, std::string> advice;
  /// If set, it is called when the hello is first accepted.
  std::function<void()> accepted{};
  /// If set, it is told the code with which a hello is refused, before the session fails.
  std::function<void(v1::ErrorCode)> refused{};
};

/// A callback may make requests, but must not destroy the session.
class Session {
 public:
  struct Callbacks {
    /// After each accepted hello, ahead of the requests that are sent again.
    std::function<void(const v1::Welcome&)> welcomed;
    std::function<void(const v1::ServerMessage&)> event;
    /// The connection was lost, and the session is trying to get it back. Once for each outage.
    std::function<void(const Error&)> interrupted;
    /// The first connection failed, the hello was refused, or the server said not to come back. Nothing follows.
    std::function<void(const Error&)> failed;
  };
  using OnReply = std::function<void(const v1::ServerMessage&)>;

  Session(Loop& loop, Login login, Callbacks callbacks);
  ~Session();

  /// Sends the request now or once connected, and again after a reconnect or a refusal for its rate, until it has a
  /// reply. The protocol makes that harmless. Gives the request's id.
  std::uint32_t request(v1::ClientMessage message, OnReply on_reply = {});
  /// Stops resending a request, and ignores its reply. The server may have it already.
  void forget(std::uint32_t id) { waiting_.erase(id); }

  bool online() const { return online_; }
  bool read_only() const { return login_.hello.read_only() || login_.hello.name().empty(); }
  /// The latest welcome; empty before the first.
  const v1::Welcome& welcome() const { return welcome_; }

 private:
  struct Waiting {
    v1::ClientMessage message;
    OnReply on_reply;
    Pending retry;
  };

  void connect();
  void received(const v1::ServerMessage& message);
  void greeted(const v1::ServerMessage& reply);
  void transmit(std::uint32_t id);
  void lost(const Error& error, bool lasting);
  void watch_silence();

  Loop& loop_;
  Login login_;
  Callbacks callbacks_;
  std::unique_ptr<Link> link_;
  v1::Welcome welcome_;
  bool online_ = false;
  std::map<std::uint32_t, Waiting> waiting_;
  std::uint32_t last_id_;
  int attempts_ = 0;
  int silent_periods_ = 0;
  Pending timer_;  ///< Times the server's silence, or the pause before the next attempt to connect.
  Random jitter_{fresh_seed()};
};

/// The error message of a reply, safe to print.
Error error_of(const v1::ServerMessage& reply);

}  // namespace letterpile::client
