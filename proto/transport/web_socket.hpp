// What both ends of a WebSocket need of RFC 6455.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace letterpile::web_socket {

/// Below the page's prefix, if it has one.
inline constexpr std::string_view path = "/ws";
/// The subprotocol in which each message is JSON text. Without it, each is binary protobuf.
inline constexpr std::string_view json_protocol = "letterpile.json";

enum class Opcode : std::uint8_t { continuation = 0, text = 1, binary = 2, close = 8, ping = 9, pong = 10 };

/// Why a connection ends, as a Close frame says it.
enum class CloseCode : std::uint16_t {
  normal = 1000,
  protocol_error = 1002,
  unsupported_data = 1003,
  invalid_text = 1007,
  policy_violation = 1008,
  too_big = 1009,
};

/// Adds a whole frame, as a server sends it.
void append_frame(std::string& out, Opcode opcode, std::string_view payload);
/// The same as a client sends it, under a new mask.
void append_masked_frame(std::string& out, Opcode opcode, std::string_view payload);

/// The payload of a Close frame.
std::string close_payload(CloseCode code);

/// Cuts the bytes from the other end into messages and control frames. It holds only bytes that have come, whatever
/// a header claims, and nothing once it is starved between two messages.
class Reader {
 public:
  enum class Status {
    starved,   ///< All the input is used up.
    fragment,  ///< A frame has ended, and its message has not.
    message,
    ping,  ///< It must be answered with a pong of the same payload.
    pong,
    closed,  ///< It must be answered with a Close frame, and ends the stream.
    broken,  ///< The same, for a breach of the rules or of the limit.
  };

  /// Messages must be of `kind`, which is text or binary. A client's frames must be masked, and a server's must not.
  Reader(Opcode kind, bool masked) : kind_(kind), masked_(masked) {}

  /// Takes bytes off the front of `input`, to the end of one frame at most. A message may have `limit` bytes.
  Status read(std::string_view& input, size_t limit);

  /// Of a message or a ping, until the next `read`.
  std::string_view payload() const { return is_control() ? control_ : message_; }
  /// For the Close frame that answers `closed` or `broken`.
  CloseCode close_code() const { return close_code_; }
  /// Whether a message has begun and not ended.
  bool in_message() const { return in_message_; }
  /// The same for a message or any frame.
  bool midway() const { return in_message_ || !header_.empty(); }

 private:
  bool is_control() const { return opcode_ >= Opcode::close; }
  /// As far as the bytes of the header so far tell.
  size_t header_size() const;
  /// Reads the whole header, and gives what is wrong with it, or `normal`.
  CloseCode begin_frame(size_t limit);
  Status end_frame();

  std::string header_;
  std::string message_;
  std::string control_;
  std::uint64_t length_ = 0;  ///< Of the frame's payload.
  std::uint64_t taken_ = 0;   ///< Of that length.
  CloseCode close_code_ = CloseCode::normal;
  Opcode kind_;
  Opcode opcode_ = Opcode::continuation;
  bool masked_;
  bool in_message_ = false;
};

/// A new Sec-WebSocket-Key.
std::string make_key();
/// The proof that the server has read that key.
std::string accept_key(const std::string& key);

}  // namespace letterpile::web_socket
