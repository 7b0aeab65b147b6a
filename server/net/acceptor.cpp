#include "server/net/acceptor.hpp"

#include <cerrno>
#include <cstring>
#include <utility>

#include "server/log/log.hpp"

namespace letterpile::server {
namespace {

constexpr int accepts_per_turn = 64;

}  // namespace

Acceptor::Acceptor(asio::io_context& context, int listener, std::function<void(const Arrival&)> welcome)
    : listener_(context.get_executor(), listener), welcome_(std::move(welcome)) {
  await_arrivals();
}

void Acceptor::resume() {
  if (std::exchange(paused_, false)) accept();
}

void Acceptor::await_arrivals() {
  listener_.async_wait(asio::posix::descriptor_base::wait_read, [this](const std::error_code& /*error*/) { accept(); });
}

void Acceptor::accept() {
  if (!listener_.is_open()) return;
  for (int count = 0; count < accepts_per_turn; ++count) {
    const Arrival arrival = accept_from(listener_.native_handle());
    if (arrival.descriptor >= 0) {
      welcome_(arrival);
    } else if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
      // The listener stays readable, so to wait for it would spin.
      const std::string_view reason = std::strerror(errno);
      if (!std::exchange(shortage_logged_, true)) log(LogLevel::error, "cannot_accept", {{"reason", reason}});
      paused_ = true;
      return;
    } else {
      shortage_logged_ = false;
      break;
    }
  }
  await_arrivals();
}

}  // namespace letterpile::server
