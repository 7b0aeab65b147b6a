#include "server/net/trusted_proxies.hpp"

#include <arpa/inet.h>

#include <algorithm>

#include "base/number.hpp"
#include "base/text.hpp"
#include "proto/address.hpp"

namespace letterpile::server {
namespace {

using IpBytes = std::array<std::uint8_t, 16>;

/// What an IPv4 address starts with, as an IPv6 one.
constexpr std::array<std::uint8_t, 12> mapped_start{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

std::optional<IpBytes> parse_ip(const std::string& text) {
  IpBytes bytes{};
  if (inet_pton(AF_INET6, text.c_str(), bytes.data()) == 1) return bytes;
  std::ranges::copy(mapped_start, bytes.begin());
  if (inet_pton(AF_INET, text.c_str(), &bytes[mapped_start.size()]) == 1) return bytes;
  return std::nullopt;
}

/// The one spelling that an accepted socket's address has too.
std::string format_ip(const IpBytes& bytes) {
  const bool mapped = std::equal(mapped_start.begin(), mapped_start.end(), bytes.begin());
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(mapped ? AF_INET : AF_INET6, &bytes[mapped ? mapped_start.size() : 0], text.data(), text.size());
  return text.data();
}

}  // namespace

Result<TrustedProxies> TrustedProxies::parse(const std::vector<std::string>& ranges) {
  TrustedProxies proxies;
  for (const std::string& text : ranges) {
    const std::string ip = text.substr(0, text.find('/'));
    const std::optional<IpBytes> start = parse_ip(ip);
    const unsigned all_bits = ip.find(':') == std::string::npos ? 32 : 128;
    const auto bits = ip.size() < text.size() ? number_from<unsigned>(text.substr(ip.size() + 1)) : all_bits;
    if (!start || !bits || *bits > all_bits) {
      return fail("--trusted-proxy {} must be a numeric address or a range, such as 127.0.0.1 or 10.0.0.0/24",
                  quote(text));
    }
    proxies.ranges_.push_back({*start, *bits + 128 - all_bits});
  }
  return proxies;
}

bool TrustedProxies::contains(const std::string& ip) const {
  const std::optional<IpBytes> bytes = ranges_.empty() ? std::nullopt : parse_ip(ip);
  if (!bytes) return false;
  return std::ranges::any_of(ranges_, [&](const Range& range) {
    for (unsigned bit = 0; bit < range.bits; ++bit) {
      if ((((*bytes)[bit / 8] ^ range.start[bit / 8]) & (0x80U >> (bit % 8))) != 0) return false;
    }
    return true;
  });
}

std::optional<std::string> TrustedProxies::visitor(const std::string& ip, std::span<const std::string> hops) const {
  std::optional<std::string> found;
  for (; !hops.empty() && contains(found.value_or(ip)); hops = hops.first(hops.size() - 1)) {
    // Some proxies add the port.
    const Result<Address> hop = Address::parse(hops.back());
    const std::optional<IpBytes> bytes = hop ? parse_ip(hop->host) : std::nullopt;
    if (!bytes) break;
    found = format_ip(*bytes);
  }
  return found;
}

}  // namespace letterpile::server
