#include "server/net/http.hpp"

#define ZLIB_CONST
#include <fmt/chrono.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <ctime>

#include "base/ascii.hpp"
#include "proto/transport/framing.hpp"
#include "proto/transport/web_socket.hpp"
#include "server/net/http_request.hpp"
#include "server/net/kept_login.hpp"

namespace letterpile::server {
namespace {

std::string_view reason_of(int status) {
  constexpr std::array<std::pair<int, std::string_view>, 13> reasons{{{200, "OK"},
                                                                      {304, "Not Modified"},
                                                                      {307, "Temporary Redirect"},
                                                                      {400, "Bad Request"},
                                                                      {403, "Forbidden"},
                                                                      {404, "Not Found"},
                                                                      {405, "Method Not Allowed"},
                                                                      {408, "Request Timeout"},
                                                                      {426, "Upgrade Required"},
                                                                      {429, "Too Many Requests"},
                                                                      {431, "Request Header Fields Too Large"},
                                                                      {500, "Internal Server Error"},
                                                                      {503, "Service Unavailable"}}};
  for (const auto& [number, reason] : reasons) {
    if (number == status) return reason;
  }
  return "";
}

int status_of(v1::ErrorCode code) {
  if (code == v1::ERROR_CODE_TOO_LARGE) return 431;
  if (code == v1::ERROR_CODE_TIMED_OUT) return 408;
  return code == v1::ERROR_CODE_LIMIT ? 503 : 400;
}

/// Unlike `strftime`, fmt does not follow the C locale, which the terminal's library sets.
std::string http_date() { return fmt::format("{:%a, %d %b %Y %T} GMT", fmt::gmtime(std::time(nullptr))); }

std::optional<std::string> gunzip(std::string_view packed) {
  constexpr int gzip_window = MAX_WBITS + 16;
  z_stream stream{};
  if (inflateInit2(&stream, gzip_window) != Z_OK) return {};
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  std::string plain;
  std::array<char, size_t{16} << 10> piece{};
  int status = Z_OK;
  while (status == Z_OK) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    plain.append(piece.data(), piece.size() - stream.avail_out);
  }
  inflateEnd(&stream);
  if (status != Z_STREAM_END) return {};
  return plain;
}

bool accepts_gzip(const HttpRequest& request) {
  bool accepts_any = false;
  for (const std::string& written : request.items("accept-encoding")) {
    std::string item = ascii::lowered(written);
    std::erase(item, ' ');
    const std::string coding = item.substr(0, item.find(';'));
    const size_t weight = item.find(";q=");
    const bool wanted = weight == std::string::npos || item.find_first_not_of("0.", weight + 3) != std::string::npos;
    if (coding == "gzip") return wanted;
    if (coding == "*") accepts_any = wanted;
  }
  return accepts_any;
}

/// An entity tag without its quotes and its mark of weakness.
std::string_view bare_tag(std::string_view tag) {
  if (tag.starts_with("W/\"")) tag.remove_prefix(2);
  return tag.size() >= 2 && tag.starts_with('"') && tag.ends_with('"') ? tag.substr(1, tag.size() - 2) : tag;
}

bool has_cached(const HttpRequest& request, std::string_view tag) {
  return std::ranges::any_of(request.items("if-none-match"),
                             [&](const std::string& item) { return item == "*" || bare_tag(item) == tag; });
}

struct Response {
  Resource resource;
  std::string headers;  ///< More of them, each with its line ending.
};

Response complaint(int status, const std::string& sentence, std::string headers = "") {
  return {{.content_type = "text/plain; charset=utf-8", .body = sentence + '\n', .status = status}, std::move(headers)};
}

Response login_response(const HttpRequest& request, const Address& target) {
  const Result<KeptLogin> kept = keep_login(request, target);
  if (!kept) return complaint(400, kept.error().message);
  return {{.content_type = "text/plain; charset=utf-8", .body = kept->value}, kept->headers};
}

void write_response(const Response& response, std::string_view policy, bool with_body, bool last, std::string& out) {
  const Resource& resource = response.resource;
  out += fmt::format(
      "HTTP/1.1 {} {}\r\nDate: {}\r\nCache-Control: {}\r\nContent-Security-Policy: {}\r\n"
      "X-Content-Type-Options: nosniff\r\nX-Frame-Options: DENY\r\nReferrer-Policy: no-referrer\r\n"
      "Cross-Origin-Resource-Policy: same-origin\r\n{}{}",
      resource.status, reason_of(resource.status), http_date(), resource.etag.empty() ? "no-store" : "no-cache", policy,
      response.headers, last ? "Connection: close\r\n" : "");
  if (resource.status == 304) {
    out += "\r\n";
    return;
  }
  out += fmt::format("Content-Type: {}\r\nContent-Length: {}\r\n\r\n", resource.content_type, resource.body.size());
  if (with_body) out += resource.body;
}

class HttpCarrier final : public Carrier {
 public:
  HttpCarrier(OriginPolicy& origins, NetworkHandler& handler, const v1::Goodbye* refusal, HttpCallbacks callbacks)
      : origins_(origins), handler_(handler), refusal_(refusal), callbacks_(std::move(callbacks)) {}

  Step read(std::string_view& input, size_t limit, v1::ClientMessage& /*message*/, std::string& out) override {
    if (head_.empty()) input.remove_prefix(std::min(input.size(), input.find_first_not_of("\r\n")));
    while (!head_.ends_with("\n\r\n") && !head_.ends_with("\n\n")) {
      if (input.empty()) return Step::starved;
      const std::string_view line = input.substr(0, std::min(input.find('\n'), input.size() - 1) + 1);
      if (head_.size() + line.size() > limit) return Step::too_large;
      head_ += line;
      input.remove_prefix(line.size());
    }
    const Result<HttpRequest> request = parse_http_request(head_);
    release(head_);
    with_body_ = !request || request->method != "HEAD";
    if (!request) return refuse(complaint(400, "this request cannot be read: " + request.error().message), out);
    return answer(*request, out);
  }

  bool midway() const override { return !head_.empty(); }

  void write(std::string_view /*message*/, std::string& /*out*/) override {
    assert(false && "the handler never learns of a connection that only asks for pages");
  }

  void say_goodbye(const v1::Goodbye& goodbye, std::string& out) override {
    refuse(complaint(status_of(goodbye.code()), goodbye.message()), out);
  }

 private:
  Step refuse(const Response& response, std::string& out) const {
    write_response(response, "default-src 'none'; frame-ancestors 'none'", with_body_, true, out);
    return Step::ended;
  }

  Step forbid(const Error& why, std::string& out) const {
    callbacks_.foreign(why);
    return refuse(complaint(403, why.message), out);
  }

  Step answer(const HttpRequest& request, std::string& out) {
    const std::string_view path = origins_.without_prefix(request.path);
    const bool for_socket = path == web_socket::path || request.path == web_socket::path;
    if (refusal_ != nullptr && !for_socket) {
      say_goodbye(*refusal_, out);
      return Step::ended;
    }
    const std::optional<std::string> host_header = request.header("host");
    if (!host_header && !request.is_http_1_0) return refuse(complaint(400, "a request needs a Host header"), out);
    const Result<Address> host = host_header ? origins_.parse_host(*host_header) : origins_.listen();
    if (!host) return refuse(complaint(400, host.error().message), out);
    const Result<Address> target = host_header ? origins_.check_host(*host) : host;
    if (!target) return forbid(target.error(), out);
    if (request.method != "GET" && request.method != "HEAD") {
      return refuse(complaint(405, "this server takes only GET and HEAD", "Allow: GET, HEAD\r\n"), out);
    }
    if (request.has_body) return refuse(complaint(400, "a request to this server has no body"), out);
    if (for_socket) return upgrade(request, *target, out);
    const bool for_login = path == kept_login_path || request.path == kept_login_path;
    write_response(for_login ? login_response(request, *target) : fetch(request, path),
                   origins_.content_security_policy(*target), with_body_, !request.keep_alive, out);
    with_body_ = true;
    return request.keep_alive ? Step::handled : Step::ended;
  }

  /// `path` is without the prefix.
  Response fetch(const HttpRequest& request, std::string_view path) {
    // The page's files are named relative to it.
    if (path.empty())
      return complaint(307, "the page's address ends in a slash", "Location: " + request.path + "/\r\n");
    std::optional<Resource> found = handler_.get(path);
    // A proxy may have taken the prefix off already, and a path of our own may begin like it.
    if (!found && path != request.path) found = handler_.get(request.path);
    if (!found) return complaint(404, "there is no such page");
    Response response{std::move(*found), ""};
    Resource& resource = response.resource;
    if (resource.gzipped) response.headers += "Vary: Accept-Encoding\r\n";
    if (!resource.etag.empty()) {
      // A weak tag may stand for both encodings.
      response.headers += fmt::format("ETag: {}\"{}\"\r\n", resource.gzipped ? "W/" : "", bare_tag(resource.etag));
      if (resource.status == 200 && has_cached(request, bare_tag(resource.etag))) resource.status = 304;
    }
    if (!resource.gzipped || resource.status == 304) return response;
    if (accepts_gzip(request)) {
      response.headers += "Content-Encoding: gzip\r\n";
    } else if (std::optional<std::string> plain = gunzip(resource.body)) {
      resource.body = std::move(*plain);
    } else {
      return complaint(500, "the server's copy of this page is damaged");
    }
    return response;
  }

  Step upgrade(const HttpRequest& request, const Address& target, std::string& out) {
    constexpr size_t key_bytes = 24;
    if (!request.upgrade || request.method != "GET" || request.is_http_1_0 ||
        ascii::lowered(request.header("upgrade").value_or("")) != "websocket" ||
        request.header("sec-websocket-version") != "13") {
      return refuse(complaint(426,
                              "this path is a WebSocket, version 13; a proxy must speak HTTP/1.1 and pass on the "
                              "headers Upgrade and Connection",
                              "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"),
                    out);
    }
    const std::string key = request.header("sec-websocket-key").value_or("");
    if (key.size() != key_bytes) return refuse(complaint(400, "Sec-WebSocket-Key must be 16 bytes in base64"), out);
    // Only browsers send an Origin, and only they act for a stranger's page.
    if (const std::optional<std::string> origin = request.header("origin")) {
      const Result<void> allowed = origins_.check_origin(*origin, target);
      if (!allowed) return forbid(allowed.error(), out);
    }
    out += fmt::format(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Accept: {}\r\n{}\r\n",
        web_socket::accept_key(key),
        asks_for_json(request) ? fmt::format("Sec-WebSocket-Protocol: {}\r\n", web_socket::json_protocol) : "");
    callbacks_.upgrading(request);
    return Step::upgraded;
  }

  OriginPolicy& origins_;
  NetworkHandler& handler_;
  const v1::Goodbye* refusal_;
  HttpCallbacks callbacks_;
  std::string head_;
  bool with_body_ = true;  ///< Not while it answers a HEAD.
};

}  // namespace

bool asks_for_json(const HttpRequest& request) {
  return std::ranges::count(request.items("sec-websocket-protocol"), web_socket::json_protocol) > 0;
}

std::unique_ptr<Carrier> make_http_carrier(OriginPolicy& origins, NetworkHandler& handler, const v1::Goodbye* refusal,
                                           HttpCallbacks callbacks) {
  return std::make_unique<HttpCarrier>(origins, handler, refusal, std::move(callbacks));
}

}  // namespace letterpile::server
