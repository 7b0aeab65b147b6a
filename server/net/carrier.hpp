// The ways in which messages travel on the one port. A carrier is bytes in and bytes out, and knows no socket.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "server/model/limits.hpp"
#include "server/model/messages.hpp"

namespace letterpile::server {

enum class CarrierKind {
  undecided,  ///< It takes more bytes to tell.
  frames,
  lines,
  http,
  web_socket,
  tls,
  other_text,
};

/// What a connection that begins with these bytes speaks. Eight bytes always decide.
CarrierKind sniff(std::string_view first_bytes);

/// What one call to Carrier::read came to.
enum class Step {
  starved,    ///< All the input is used up.
  partial,    ///< It made progress within a message.
  message,    ///< A ClientMessage is ready.
  handled,    ///< The carrier dealt with something whole by itself: a blank line, a ping, a request for a page.
  malformed,  ///< A message could not be read, and the peer has been told so.
  large,      ///< A message is whole, but too large to decode here: see `take_large`.
  upgraded,   ///< The rest of the input is WebSocket.
  ended,      ///< The carrier's own rules end the connection.
  too_large,  ///< A message is over the limit.
  broken,     ///< The peer broke the carrier's rules, and its bytes can no longer be followed.
};

/// What there is to say of a request's bytes.
struct Decoded {
  std::optional<v1::ServerMessage> refusal;  ///< The reply, if they are no request.
  std::string warning;                       ///< For the reply, if a part of them was ignored.
};

/// Reads the bytes of one request into `message`. Any thread may call it.
using RequestDecoder = Decoded (*)(std::string_view bytes, v1::ClientMessage& message);

/// Each call adds to `out` what must be sent to the peer.
class Carrier {
 public:
  virtual ~Carrier() = default;

  /// Takes bytes off the front of `input`, for one step. Call it until it is `starved`, or says that all is over.
  virtual Step read(std::string_view& input, size_t limit, v1::ClientMessage& message, std::string& out) = 0;
  /// Whether a message has begun and not ended.
  virtual bool midway() const = 0;
  /// Sends a ServerMessage, given in binary form.
  virtual void write(std::string_view message, std::string& out) = 0;

  /// For a carrier that converts what it sends: in place of `write`, a job for any thread that gives the bytes to send.
  virtual std::function<std::string()> write_later(std::string_view /*message*/) { return {}; }

  /// After `Step::large`: the message's bytes. Pass them through `decoder`, and what it gives to `accept`.
  std::string take_large() { return std::exchange(large_, {}); }
  virtual RequestDecoder decoder() const;
  /// Gives `Step::message`, or sends the refusal and gives `Step::malformed`.
  virtual Step accept(v1::ClientMessage& message, Decoded decoded, std::string& out);

  virtual void ask_for_life(std::string& /*out*/) {}
  virtual void say_goodbye(const v1::Goodbye& goodbye, std::string& out);
  /// The last bytes of the connection.
  virtual void close(std::string& /*out*/) {}
  /// Whether a request seems to be unanswered. Only a carrier whose peer may half-close keeps count.
  virtual bool owes_replies() const { return false; }

 protected:
  /// Decodes a whole message of at most `most_bytes`, and keeps a larger one for `take_large`.
  Step decode(std::string_view bytes, v1::ClientMessage& message, std::string& out,
              size_t most_bytes = inline_binary_request_bytes);

 private:
  std::string large_;
};

std::unique_ptr<Carrier> make_frame_carrier();
std::unique_ptr<Carrier> make_line_carrier();
/// For the bytes that follow the upgrade.
std::unique_ptr<Carrier> make_web_socket_carrier(bool json);

/// A line that a person can paste into `nc`.
inline constexpr std::string_view example_line = R"({"id":1,"hello":{"protocol_version":1}})";

}  // namespace letterpile::server
