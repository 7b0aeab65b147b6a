#include "client/web_socket_client.hpp"

#include <algorithm>
#include <charconv>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace letterpile::client {
namespace {

std::string_view first_line(std::string_view text) { return text.substr(0, text.find_first_of("\r\n")); }

/// `name` is in lower case.
std::string_view header_in(std::string_view head, std::string_view name) {
  const std::string start = fmt::format("\r\n{}:", name);
  const size_t at = ascii::lowered(head).find(start);
  return at == std::string::npos ? "" : ascii::trim(first_line(head.substr(at + start.size())));
}

}  // namespace

WebSocketClient::WebSocketClient(const Address& server, size_t message_limit, std::string& out)
    : key_(web_socket::make_key()), limit_(message_limit) {
  const Address without_zone{server.host.substr(0, server.host.find('%')), server.port, server.tls};
  out += fmt::format(
      "GET {}{} HTTP/1.1\r\nHost: {}\r\nUser-Agent: letterpile\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
      "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {}\r\n\r\n",
      server.path, web_socket::path, without_zone.authority(), key_);
}

void WebSocketClient::receive(std::string_view bytes) {
  input_.erase(0, consumed_);
  consumed_ = 0;
  input_ += bytes;
}

WebSocketClient::Status WebSocketClient::next(std::string& out) {
  if (!open_) return read_response();
  using Read = web_socket::Reader::Status;
  while (true) {
    std::string_view rest = std::string_view(input_).substr(consumed_);
    const Read read = reader_.read(rest, limit_);
    consumed_ = input_.size() - rest.size();
    if (read == Read::starved) return Status::starved;
    if (read == Read::message) return Status::message;
    if (read == Read::closed) return Status::closed;
    if (read == Read::broken) return Status::broken;
    if (read == Read::ping) web_socket::append_masked_frame(out, web_socket::Opcode::pong, reader_.payload());
  }
}

void WebSocketClient::close(std::string& out) const {
  if (!open_) return;
  web_socket::append_masked_frame(out, web_socket::Opcode::close, web_socket::close_payload(reader_.close_code()));
}

WebSocketClient::Status WebSocketClient::read_response() {
  constexpr std::string_view version = "HTTP/1.";
  constexpr size_t status_at = std::string_view("HTTP/1.1 ").size();
  constexpr size_t most_head_bytes = 64 << 10;
  constexpr size_t longest_reason = 300;
  const std::string_view input = input_;
  if (!version.starts_with(input.substr(0, version.size()))) return Status::broken;
  const size_t end = input.find("\r\n\r\n");
  if (end == std::string_view::npos) return input.size() > most_head_bytes ? Status::broken : Status::starved;
  const std::string_view head = input.substr(0, end);
  const std::string_view line = first_line(head).substr(std::min(status_at, first_line(head).size()));
  if (std::from_chars(line.data(), line.data() + line.size(), status_).ec != std::errc()) return Status::broken;
  consumed_ = end + 4;
  if (status_ == 101) {
    open_ = header_in(head, "sec-websocket-accept") == web_socket::accept_key(key_);
    return open_ ? Status::opened : Status::broken;
  }
  std::string reason(line);
  const std::string_view text = first_line(input.substr(consumed_));
  if (const std::string_view target = header_in(head, "location"); !target.empty()) {
    reason += fmt::format(" to {}", target);
  } else if (header_in(head, "content-type").starts_with("text/plain") &&
             header_in(head, "transfer-encoding").empty() && !text.empty()) {
    reason += fmt::format(": {}", text);
  }
  reason_ = clip(reason, longest_reason);
  return Status::refused;
}

}  // namespace letterpile::client
