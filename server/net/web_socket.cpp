// The WebSocket carrier: one binary message is one protobuf message, or in the JSON subprotocol one text message is one
// JSON object.
#include "proto/transport/web_socket.hpp"

#include <functional>
#include <utility>

#include "server/model/limits.hpp"
#include "server/net/carrier.hpp"

namespace letterpile::server {
namespace {

using web_socket::CloseCode;
using web_socket::Opcode;

class WebSocketCarrier final : public Carrier {
 public:
  explicit WebSocketCarrier(bool json)
      : json_(json ? make_line_carrier() : nullptr), reader_(json ? Opcode::text : Opcode::binary, true) {}

  Step read(std::string_view& input, size_t limit, v1::ClientMessage& message, std::string& out) override {
    using Status = web_socket::Reader::Status;
    switch (reader_.read(input, limit)) {
      case Status::starved:
        return Step::starved;
      case Status::message:
        return decode(reader_.payload(), message, out, json_ ? inline_json_request_bytes : inline_binary_request_bytes);
      case Status::ping:
        web_socket::append_frame(out, Opcode::pong, reader_.payload());
        [[fallthrough]];
      case Status::pong:
      case Status::fragment:
        return reader_.in_message() ? Step::partial : Step::handled;
      case Status::closed:
        return Step::ended;
      case Status::broken:
        break;
    }
    return reader_.close_code() == CloseCode::too_big ? Step::too_large : Step::broken;
  }

  bool midway() const override { return reader_.midway(); }
  void write(std::string_view message, std::string& out) override {
    if (!json_) return web_socket::append_frame(out, Opcode::binary, message);
    std::string line;
    json_->write(message, line);
    append_text(out, line);
  }

  std::function<std::string()> write_later(std::string_view message) override {
    return [encode = json_->write_later(message)] {
      std::string frame;
      append_text(frame, encode());
      return frame;
    };
  }

  RequestDecoder decoder() const override { return json_ ? json_->decoder() : Carrier::decoder(); }

  Step accept(v1::ClientMessage& message, Decoded decoded, std::string& out) override {
    if (!json_) return Carrier::accept(message, std::move(decoded), out);
    std::string refusal;
    const Step step = json_->accept(message, std::move(decoded), refusal);
    if (!refusal.empty()) append_text(out, refusal);
    return step;
  }
  void ask_for_life(std::string& out) override { web_socket::append_frame(out, Opcode::ping, ""); }

  void say_goodbye(const v1::Goodbye& goodbye, std::string& out) override {
    said_goodbye_ = true;
    Carrier::say_goodbye(goodbye, out);
  }

  void close(std::string& out) override {
    CloseCode code = reader_.close_code();
    if (said_goodbye_ && code == CloseCode::normal) code = CloseCode::policy_violation;
    web_socket::append_frame(out, Opcode::close, web_socket::close_payload(code));
  }

 private:
  static void append_text(std::string& out, std::string_view line) {
    web_socket::append_frame(out, Opcode::text, line.substr(0, line.size() - 1));
  }

  std::unique_ptr<Carrier> json_;  ///< Converts the messages of the JSON subprotocol.
  web_socket::Reader reader_;
  bool said_goodbye_ = false;
};

}  // namespace

std::unique_ptr<Carrier> make_web_socket_carrier(bool json) { return std::make_unique<WebSocketCarrier>(json); }

}  // namespace letterpile::server
