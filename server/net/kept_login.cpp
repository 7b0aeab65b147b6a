#include "server/net/kept_login.hpp"

#include <algorithm>

#include "base/ascii.hpp"

namespace letterpile::server {
namespace {

constexpr size_t most_kept_bytes = 2000;
/// The longest that browsers allow.
constexpr int kept_seconds = 400 * 24 * 3600;

/// What `encodeURIComponent` gives.
bool is_keepable(std::string_view value) {
  return value.size() <= most_kept_bytes && std::ranges::all_of(value, [](char byte) {
           return ascii::is_letter_or_digit(byte) ||
                  std::string_view("%-_.!~*'()").find(byte) != std::string_view::npos;
         });
}

}  // namespace

Result<KeptLogin> keep_login(const HttpRequest& request, const Address& target) {
  // Cookies take no notice of ports.
  const std::string name = fmt::format("letterpile-{}=", target.port);
  const std::optional<std::string> given = request.header("letterpile-keep");
  const auto set_cookie = [&](const std::string& value) {
    return fmt::format("Set-Cookie: {}{}; Max-Age={}; HttpOnly; SameSite=Strict{}\r\n", name, value,
                       value.empty() ? 0 : kept_seconds, target.tls ? "; Secure" : "");
  };
  if (!given) {
    const std::string cookies = "; " + request.header("cookie").value_or("");
    const size_t found = cookies.find("; " + name);
    const std::string rest = found == std::string::npos ? "" : cookies.substr(found + 2 + name.size());
    const std::string value = rest.substr(0, rest.find(';'));
    return KeptLogin{is_keepable(value) ? value : "", target.tls ? "" : set_cookie("")};
  }
  if (!is_keepable(*given))
    return fail("Letterpile-Keep takes up to {} bytes of percent-encoded text", most_kept_bytes);
  const std::string value = *given == "-" || !target.tls ? "" : *given;
  return KeptLogin{value, set_cookie(value)};
}

}  // namespace letterpile::server
