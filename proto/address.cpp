#include "proto/address.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/ascii.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "proto/page_paths.hpp"

namespace letterpile {
namespace {

struct Scheme {
  std::string_view prefix;
  std::uint16_t port;
  bool tls;
  bool web;
};

constexpr std::array schemes{Scheme{"tls://", Address::default_port, true, false}, Scheme{"http://", 80, false, true},
                             Scheme{"https://", 443, true, true}};

bool fits_a_hostname(char byte) {
  return std::isalnum(static_cast<unsigned char>(byte)) != 0 || std::string_view(".-_:%").find(byte) < 5;
}

/// What stands before the page's own part of a URL's path.
Result<std::string> prefix_in(std::string_view given) {
  std::string path;
  for (const char byte : given.substr(0, given.find_first_of("?#"))) {
    if (byte != '/' || !path.ends_with('/')) path += byte;
  }
  if (path.ends_with('/')) path.pop_back();
  const size_t last = path.rfind('/');
  if (last == std::string::npos) return "";
  if (const size_t before = last > 0 ? path.rfind('/', last - 1) : last; is_view(path.substr(before))) {
    path.resize(before);
  } else if (is_view(path.substr(last)) || path.substr(last) == "/index.html") {
    path.resize(last);
  }
  const auto fits = [](char byte) {
    return ascii::is_letter_or_digit(byte) || std::string_view("/-._~%").find(byte) < 6;
  };
  if (!std::ranges::all_of(path, fits) || path.find("/.") != std::string::npos) {
    return fail("the path {} may hold only letters, digits and - . _ ~ %, and no part may start with a dot",
                quote(path));
  }
  return path;
}

}  // namespace

Result<Address> Address::parse(std::string_view text) {
  Address address;
  std::string_view rest = text;
  for (const Scheme& scheme : schemes) {
    if (!text.starts_with(scheme.prefix)) continue;
    rest.remove_prefix(scheme.prefix.size());
    const size_t slash = std::min(rest.find('/'), rest.size());
    const Result<std::string> path = scheme.web ? prefix_in(rest.substr(slash)) : "";
    if (!path) return fail(path.error());
    rest = rest.substr(0, slash);
    address.path = *path;
    address.web = scheme.web;
    address.port = scheme.port;
    address.tls = scheme.tls;
  }

  std::string_view hostname = rest;
  const size_t colon = rest.rfind(':');
  const bool bare_ipv6 = !rest.starts_with('[') && rest.find(':') != colon;
  if (colon != std::string_view::npos && !bare_ipv6 && !rest.ends_with(']')) {
    hostname = rest.substr(0, colon);
    const auto port = number_from<std::uint16_t>(rest.substr(colon + 1));
    if (!port) return fail("the port in {} must be a number from 0 to 65535", quote(text));
    address.port = *port;
  }
  if (hostname.starts_with('[') && hostname.ends_with(']')) hostname = hostname.substr(1, hostname.size() - 2);
  if (hostname.empty() || !std::ranges::all_of(hostname, fits_a_hostname)) {
    return fail("{} is no address; write HOST:PORT, such as 127.0.0.1:{}", quote(text), default_port);
  }
  address.host = hostname;
  return address;
}

std::string Address::authority() const {
  const std::string both = host_and_port();
  return port == (tls ? 443 : 80) ? both.substr(0, both.rfind(':')) : both;
}

std::string Address::host_and_port() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

}  // namespace letterpile
