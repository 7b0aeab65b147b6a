#include "server/net/poller.hpp"

#include <sys/epoll.h>

#include <algorithm>
#include <array>
#include <span>
#include <system_error>

namespace letterpile::server {
namespace {

/// After so many, the loop's other work has its turn.
constexpr int sockets_per_turn = 128;

int make_epoll() {
  const int descriptor = epoll_create1(EPOLL_CLOEXEC);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), "epoll");
  return descriptor;
}

bool set_interest(int epoll, int operation, int socket, ConnectionId id, std::uint32_t more) {
  epoll_event event{.events = EPOLLET | EPOLLIN | EPOLLRDHUP | more, .data = {.u64 = id}};
  return epoll_ctl(epoll, operation, socket, &event) == 0;
}

SocketNews news_of(std::uint32_t events) {
  const auto any_of = [events](std::uint32_t wanted) { return (events & (wanted | EPOLLERR | EPOLLHUP)) != 0; };
  return {.input = any_of(EPOLLIN | EPOLLRDHUP), .hung_up = any_of(EPOLLRDHUP), .room = any_of(EPOLLOUT)};
}

}  // namespace

Poller::Poller(asio::io_context& context, Listener listener)
    : epoll_(context.get_executor(), make_epoll()), listener_(std::move(listener)) {
  await_news();
}

bool Poller::add(int socket, ConnectionId id) {
  return set_interest(epoll_.native_handle(), EPOLL_CTL_ADD, socket, id, 0);
}

bool Poller::await_room(int socket, ConnectionId id) {
  return set_interest(epoll_.native_handle(), EPOLL_CTL_MOD, socket, id, EPOLLOUT);
}

void Poller::await_news() {
  epoll_.async_wait(asio::posix::descriptor_base::wait_read, [this](const std::error_code& error) {
    if (error) return;
    std::array<epoll_event, sockets_per_turn> events;
    const int count = epoll_wait(epoll_.native_handle(), events.data(), sockets_per_turn, 0);
    for (const epoll_event& event : std::span(events).first(static_cast<size_t>(std::max(count, 0)))) {
      listener_(event.data.u64, news_of(event.events));
    }
    await_news();
  });
}

}  // namespace letterpile::server
