#include "client/session.hpp"

#include "base/text.hpp"
#include "client/link.hpp"

namespace letterpile::client {
namespace {

using std::chrono::milliseconds;

// Ids up to `ping_id` are the session's own. The hello's puts a newline into the first frame: a web server such as
// Caddy, if it is reached by mistake, says nothing until it has read a line.
constexpr std::uint32_t hello_id = '\n';
constexpr std::uint32_t ping_id = hello_id + 1;

/// A silent server is pinged after the second and the third period, and counts as dead after the fourth.
constexpr milliseconds silence_period{10'000};
constexpr milliseconds first_pause{100};
constexpr milliseconds longest_pause{3'000};
constexpr milliseconds rate_pause{500};

v1::ClientMessage ping() {
  v1::ClientMessage message;
  message.set_id(ping_id);
  message.mutable_ping();
  return message;
}

}  // namespace

Error error_of(const v1::ServerMessage& reply) {
  return {reply.has_error() ? printable(reply.error().message()) : "the server's reply was not the one expected"};
}

Session::Session(Loop& loop, Login login, Callbacks callbacks)
    : loop_(loop), login_(std::move(login)), callbacks_(std::move(callbacks)), last_id_(ping_id) {
  login_.hello.set_protocol_version(protocol_version);
  connect();
}

Session::~Session() = default;

void Session::connect() {
  link_ = Link::open(loop_, login_.endpoint,
                     {[this](const v1::ServerMessage& message) { received(message); },
                      [this](const LinkFailure& failure) { lost(failure.error, failure.lasting); }});
  v1::ClientMessage hello;
  hello.set_id(hello_id);
  *hello.mutable_hello() = login_.hello;
  link_->send(hello);
  silent_periods_ = 0;
  watch_silence();
}

void Session::watch_silence() {
  if (login_.endpoint.descriptor >= 0) return;
  timer_ = loop_.after(silence_period, [this] {
    if (++silent_periods_ > 3) {
      lost({fmt::format("the server at {} does not answer", login_.endpoint.text())}, false);
      return;
    }
    if (silent_periods_ > 1 && online_) link_->send(ping());
    watch_silence();
  });
}

std::uint32_t Session::request(v1::ClientMessage message, OnReply on_reply) {
  last_id_ = std::max(last_id_ + 1, ping_id + 1);
  message.set_id(last_id_);
  waiting_[last_id_] = {std::move(message), std::move(on_reply), nullptr};
  transmit(last_id_);
  return last_id_;
}

void Session::transmit(std::uint32_t id) {
  if (!online_) return;
  Waiting& waiting = waiting_.at(id);
  waiting.retry = nullptr;
  const size_t size = waiting.message.ByteSizeLong();
  if (size <= welcome_.max_message_bytes()) {
    link_->send(waiting.message);
    return;
  }
  // The server would close the connection, and the request would be sent again for ever.
  waiting.retry = loop_.after(milliseconds(0), [this, id, size] {
    v1::ServerMessage refusal;
    refusal.set_id(id);
    refusal.mutable_error()->set_code(v1::ERROR_CODE_TOO_LARGE);
    refusal.mutable_error()->set_message(fmt::format(
        "the request has {} bytes, and this server takes {}; use a smaller deal", size, welcome_.max_message_bytes()));
    received(refusal);
  });
}

void Session::received(const v1::ServerMessage& message) {
  silent_periods_ = 0;
  if (message.has_goodbye()) {
    lost({printable(message.goodbye().message())}, !message.goodbye().reconnect());
  } else if (message.has_heartbeat()) {
    link_->send(ping());
  } else if (message.id() == hello_id) {
    greeted(message);
  } else if (message.id() == 0) {
    if (callbacks_.event) callbacks_.event(message);
  } else if (const auto found = waiting_.find(message.id()); found != waiting_.end()) {
    if (message.error().code() == v1::ERROR_CODE_RATE_LIMITED) {
      found->second.retry = loop_.after(rate_pause, [this, id = message.id()] { transmit(id); });
    } else if (const OnReply on_reply = std::move(waiting_.extract(found).mapped().on_reply)) {
      on_reply(message);
    }
  }
}

void Session::greeted(const v1::ServerMessage& reply) {
  if (!reply.has_welcome()) {
    Error error = error_of(reply);
    error.message += login_.advice[reply.error().code()];
    if (login_.refused) login_.refused(reply.error().code());
    lost(error, true);
    return;
  }
  welcome_ = reply.welcome();
  attempts_ = 0;
  if (login_.accepted) std::exchange(login_.accepted, nullptr)();
  if (callbacks_.welcomed) callbacks_.welcomed(welcome_);
  online_ = true;
  for (const auto& [id, waiting] : waiting_) transmit(id);
}

void Session::lost(const Error& error, bool lasting) {
  const bool was_online = std::exchange(online_, false);
  link_.reset();
  timer_ = nullptr;
  if (lasting || welcome_.protocol_version() == 0 || login_.endpoint.descriptor >= 0) {
    callbacks_.failed(error);
    return;
  }
  // Jitter keeps a room full of clients from all coming back at the same moment.
  const auto pause = static_cast<int>(std::min(first_pause * (1 << std::min(attempts_++, 10)), longest_pause).count());
  timer_ = loop_.after(milliseconds(jitter_.between(pause / 2, pause)), [this] { connect(); });
  if (was_online && callbacks_.interrupted) callbacks_.interrupted(error);
}

}  // namespace letterpile::client
