#include "server/net/sockets.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <map>
#include <memory>
#include <system_error>

#include "base/text.hpp"
#include "server/net/network.hpp"

namespace letterpile::server {
namespace {

void set_option(int socket, int level, int name, int value) { setsockopt(socket, level, name, &value, sizeof value); }

Address address_of(const sockaddr* raw) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  if (raw->sa_family == AF_INET) {
    const auto* v4 = reinterpret_cast<const sockaddr_in*>(raw);
    inet_ntop(AF_INET, &v4->sin_addr, text.data(), text.size());
    return {text.data(), ntohs(v4->sin_port)};
  }
  const auto* v6 = reinterpret_cast<const sockaddr_in6*>(raw);
  const bool mapped = IN6_IS_ADDR_V4MAPPED(&v6->sin6_addr);
  inet_ntop(mapped ? AF_INET : AF_INET6, &v6->sin6_addr.s6_addr[mapped ? 12 : 0], text.data(), text.size());
  return {text.data(), ntohs(v6->sin6_port)};
}

/// The error is `errno`.
tl::expected<Listener, int> bind_to(const addrinfo& place) {
  const int descriptor = socket(place.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (descriptor < 0) return tl::unexpected(errno);
  set_option(descriptor, SOL_SOCKET, SO_REUSEADDR, 1);
  set_option(descriptor, IPPROTO_TCP, TCP_NODELAY, 1);  // Accepted sockets inherit it.
  if (place.ai_family == AF_INET6) set_option(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  constexpr int backlog = 65535;  // The system cuts it to its own limit.
  sockaddr_storage bound{};
  socklen_t size = sizeof bound;
  if (bind(descriptor, place.ai_addr, place.ai_addrlen) != 0 || listen(descriptor, backlog) != 0 ||
      getsockname(descriptor, reinterpret_cast<sockaddr*>(&bound), &size) != 0) {
    const int error = errno;
    close(descriptor);
    return tl::unexpected(error);
  }
  return Listener{descriptor, address_of(reinterpret_cast<sockaddr*>(&bound))};
}

Error explain(int error, const Address& address) {
  switch (error) {
    case EADDRINUSE:
      return {
          fmt::format("port {} is already in use; stop the program that holds it, or choose another port with "
                      "--listen HOST:PORT",
                      address.port)};
    case EACCES:
      return {fmt::format("this user may not listen on port {}; choose one above 1023 with --listen", address.port)};
    case EADDRNOTAVAIL:
    case EAFNOSUPPORT:
      return {fmt::format("{} is not an address of this machine; use --listen 127.0.0.1:{}, or --lan for all of them",
                          quote(address.host), address.port)};
    default:
      return {fmt::format("cannot listen on {} ({}); try another address with --listen", address.host_and_port(),
                          std::generic_category().message(error))};
  }
}

struct Interface {
  std::string name;
  std::string ip;
  unsigned flags = 0;
};

std::vector<Interface> interfaces() {
  ifaddrs* list = nullptr;
  if (getifaddrs(&list) != 0) return {};
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(list, freeifaddrs);
  std::vector<Interface> found;
  for (const ifaddrs* entry = list; entry != nullptr; entry = entry->ifa_next) {
    const sockaddr* raw = entry->ifa_addr;
    if (raw == nullptr || (raw->sa_family != AF_INET && raw->sa_family != AF_INET6)) continue;
    found.push_back({entry->ifa_name, address_of(raw).host, entry->ifa_flags});
  }
  return found;
}

/// Lower is likelier: a real network before a container's bridge or a tunnel, and IPv4 before IPv6.
int unlikeliness(const Interface& interface) {
  constexpr std::array virtual_names{"docker",  "br-", "veth", "virbr", "vmnet",
                                     "vboxnet", "lxc", "lxd",  "cni",   "podman"};
  const bool is_virtual =
      (interface.flags & IFF_POINTOPOINT) != 0 ||
      std::ranges::any_of(virtual_names, [&](auto name) { return interface.name.starts_with(name); });
  const bool is_v6 = interface.ip.find(':') != std::string::npos;
  return (is_virtual ? 4 : 0) + (is_v6 ? 2 : 0) + (interface.ip.starts_with("169.254.") ? 3 : 0);
}

}  // namespace

Started<Listener> listen_on(const Address& address) {
  const bool everywhere = address.host == "*";
  addrinfo hints{};
  hints.ai_flags = AI_PASSIVE | AI_NUMERICSERV;
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* list = nullptr;
  const std::string port = std::to_string(address.port);
  if (getaddrinfo(everywhere ? nullptr : address.host.c_str(), port.c_str(), &hints, &list) != 0) {
    return fail("cannot find the host {}; use --listen 127.0.0.1:{}, or --lan for every address of this machine",
                quote(address.host), port);
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(list, freeaddrinfo);

  // For `*`, one IPv6 socket serves both families. For a name, IPv4 is what more clients reach.
  int error = EADDRNOTAVAIL;
  for (const int family : {everywhere ? AF_INET6 : AF_INET, everywhere ? AF_INET : AF_INET6}) {
    for (const addrinfo* place = list; place != nullptr; place = place->ai_next) {
      if (place->ai_family != family) continue;
      const auto listener = bind_to(*place);
      if (listener) return *listener;
      error = listener.error();
      if (error == EADDRINUSE) return fail(explain(error, address));
    }
  }
  // An address may yet come, while the machine is starting.
  return tl::unexpected(StartError(explain(error, address), error == EACCES));
}

Arrival accept_from(int listener) {
  sockaddr_storage peer{};
  socklen_t size = sizeof peer;
  const int descriptor = accept4(listener, reinterpret_cast<sockaddr*>(&peer), &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
  if (descriptor < 0) return {};
  return {descriptor, peer.ss_family == AF_UNIX ? Address() : address_of(reinterpret_cast<sockaddr*>(&peer))};
}

void keep_alive(int socket, std::chrono::milliseconds period) {
  if (period.count() <= 0) return;
  const int seconds = static_cast<int>(std::clamp<std::int64_t>(period.count() / 1000, 1, 32767));
  set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
  set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, seconds);
  set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, seconds);
  set_option(socket, IPPROTO_TCP, TCP_KEEPCNT, 3);
}

void reset_on_close(int socket) {
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  setsockopt(socket, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
}

std::vector<std::string> own_addresses() {
  std::vector<std::string> ips;
  for (Interface& interface : interfaces()) ips.push_back(std::move(interface.ip));
  return ips;
}

std::vector<std::string> lan_ips() {
  std::multimap<int, std::string> ranked;
  for (const Interface& interface : interfaces()) {
    const bool live = (interface.flags & (IFF_UP | IFF_RUNNING | IFF_LOOPBACK)) == (IFF_UP | IFF_RUNNING);
    // A link-local IPv6 address needs a zone, which browsers do not take.
    if (live && !interface.ip.starts_with("fe80:")) ranked.emplace(unlikeliness(interface), interface.ip);
  }
  std::vector<std::string> ips;
  ips.reserve(ranked.size());
  for (const auto& [rank, ip] : ranked) ips.push_back(ip);
  return ips;
}

std::uint64_t raise_descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

}  // namespace letterpile::server
