#include "server/net/conversation.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include "proto/time_control.hpp"
#include "proto/transport/framing.hpp"
#include "server/log/log.hpp"
#include "server/model/limits.hpp"
#include "server/net/http.hpp"
#include "server/net/http_request.hpp"

namespace letterpile::server {
namespace {

using std::chrono::milliseconds;

/// How many messages one connection may deliver in a turn, however quick they are.
int steps_per_turn(CarrierKind kind, bool json) {
  if (kind == CarrierKind::http) return 2;
  return json ? 16 : 256;
}

std::string in_seconds(milliseconds time) { return format_seconds(time) + " s"; }

}  // namespace

Conversation::Conversation(NetworkContext& shared, ConnectionId id, std::string peer)
    : shared_(shared),
      heard_(shared.now),
      message_began_(shared.now),
      began_(shared.now),
      id_(id),
      peer_(std::move(peer)) {}

void Conversation::trust() {
  trusted_ = true;
  open(CarrierKind::frames, make_frame_carrier());
}

void Conversation::refuse(const v1::Goodbye& goodbye) { refusal_ = std::make_unique<v1::Goodbye>(goodbye); }

void Conversation::receive(std::string_view bytes) {
  if (over_ || input_ended_) return;
  heard_ = shared_.now;
  heartbeats_ = 0;
  if (!carrier_ && !tls_ && shared_.tls && backlog_.empty() && sniff(bytes) == CarrierKind::tls) {
    tls_ = std::make_unique<Secured>(*shared_.tls);
  }
  tls_ ? decrypt(bytes) : take(bytes);
}

void Conversation::decrypt(std::string_view bytes) {
  std::string plain;
  const Tls::Status status = tls_->layer.decrypt(bytes, plain, wire_.tail());
  take(plain);
  if (status == Tls::Status::closed) receive_end();
  if (status == Tls::Status::failed) {
    log(LogLevel::debug, "tls_failed", {{"peer", peer_}, {"reason", tls_->layer.failure()}});
    end();
  }
}

void Conversation::take(std::string_view bytes) {
  if (carrier_) {
    if (!carrier_->midway()) message_began_ = shared_.now;
    return carry(bytes);
  }
  message_began_ = shared_.now;
  backlog_ += bytes;
  choose_carrier();
  if (carrier_) resume();
}

void Conversation::choose_carrier() {
  const CarrierKind kind = sniff(backlog_);
  if (kind == CarrierKind::undecided && (!input_ended_ || backlog_.empty())) return;
  if (shared_.tls && !tls_) {
    const std::string_view scheme = kind == CarrierKind::http ? "https://" : "tls://";
    const std::string_view tool = kind == CarrierKind::frames || kind == CarrierKind::http
                                      ? ""
                                      : ", or use `openssl s_client -quiet -connect HOST:PORT` in place of nc";
    refuse(make_goodbye(v1::ERROR_CODE_INVALID,
                        fmt::format("this server uses TLS; put {} before its address{}", scheme, tool), false));
  }
  switch (kind) {
    case CarrierKind::frames:
      return open(kind, make_frame_carrier());
    case CarrierKind::lines:
      json_ = true;
      return open(kind, make_line_carrier());
    case CarrierKind::http:
      kind_ = kind;
      carrier_ = make_http_carrier(shared_.origins, shared_.handler, refusal_.get(),
                                   {[this](const Error& why) { shared_.dropped(*this, why.message); },
                                    [this](const HttpRequest& request) {
                                      json_ = asks_for_json(request);
                                      if (shared_.forwarded && !refusal_)
                                        shared_.forwarded(*this, request.items("x-forwarded-for"));
                                    }});
      return;
    case CarrierKind::tls:
      return say_goodbye(make_goodbye(v1::ERROR_CODE_INVALID,
                                      "this server does not use TLS; connect without tls://, or with http://", false));
    default:
      if (refusal_) return say_goodbye(*refusal_);
      say_goodbye(
          make_goodbye(v1::ERROR_CODE_MALFORMED,
                       fmt::format("this is a Letterpile server; open its address in a browser, run `letterpile "
                                   "play --server HOST:PORT`, or send one JSON object a line, such as {}",
                                   example_line),
                       false));
  }
}

void Conversation::open(CarrierKind kind, std::unique_ptr<Carrier> carrier) {
  kind_ = kind;
  carrier_ = std::move(carrier);
  if (refusal_) return say_goodbye(*refusal_);
  opened_ = true;
  shared_.handler.opened(id_, peer_);
}

void Conversation::resume() {
  std::string input;
  input.swap(backlog_);
  carry(input);
  if (input_ended_ && !behind_ && kind_ != CarrierKind::lines) end();
}

void Conversation::carry(std::string_view input) {
  behind_ = false;
  for (int steps = 0; !over_ && !shared_.stopping; ++steps) {
    const auto out_of_time = [&] { return !input.empty() && shared_.clock() >= shared_.turn_ends; };
    if (steps >= steps_per_turn(kind_, json_) || paused() || (steps > 0 && (overflows() || out_of_time()))) {
      backlog_ = input;
      behind_ = true;
      return;
    }
    const size_t before = input.size();
    const Step step = carrier_->read(input, size_limit(), shared_.request, out());
    unfinished_bytes_ += static_cast<std::uint32_t>(before - input.size());
    if (step == Step::starved) return;
    act_on(step, shared_.request);
  }
}

void Conversation::act_on(Step step, const v1::ClientMessage& request) {
  if (step != Step::partial && step != Step::large) unfinished_bytes_ = 0;
  if (step != Step::partial) message_began_ = heard_ = shared_.now;
  switch (step) {
    case Step::starved:
    case Step::partial:
      return;
    case Step::message:
      return shared_.handler.received(id_, request);
    case Step::malformed:
      return shared_.handler.malformed(id_);
    case Step::large:
      return decode_large();
    case Step::handled:
      if (kind_ == CarrierKind::http) began_ = shared_.now;
      return;
    case Step::upgraded:
      began_ = shared_.now;
      return open(CarrierKind::web_socket, make_web_socket_carrier(json_));
    case Step::ended:
      return end();
    case Step::too_large:
      if (admitted_ || trusted_) {
        return drop("frame_bytes", v1::ERROR_CODE_TOO_LARGE,
                    fmt::format("a message may have {} bytes at most", size_limit()));
      }
      return drop(
          "hello_frame_bytes", v1::ERROR_CODE_TOO_LARGE,
          fmt::format("{} may have {} bytes at most",
                      kind_ == CarrierKind::http ? "a request" : "until a hello is accepted, a message", size_limit()));
    case Step::broken:
      return drop("bad_web_socket", v1::ERROR_CODE_MALFORMED,
                  json_ ? "this WebSocket takes well-formed, masked text messages, each one ClientMessage in JSON"
                        : "this WebSocket takes well-formed, masked, binary messages, each one protobuf ClientMessage");
  }
}

size_t Conversation::size_limit() const {
  if (trusted_) return INT_MAX;
  return admitted_ ? shared_.limits.frame_bytes
                   : std::min(shared_.limits.hello_frame_bytes, shared_.limits.frame_bytes);
}

void Conversation::receive_end() {
  if (over_ || std::exchange(input_ended_, true)) return;
  began_ = spoke_ = shared_.now;
  if (!carrier_) choose_carrier();
  if (!carrier_) return end();
  if (kind_ == CarrierKind::lines) backlog_ += '\n';
  resume();
}

void Conversation::send(std::string_view message) {
  if (over_ || !opened_) return;
  spoke_ = shared_.now;
  if (!json_ || message.size() <= contended_json_reply_bytes) return carrier_->write(message, out());
  const Load::Instant start = shared_.clock();
  if (message.size() > inline_json_reply_bytes || shared_.load.contended(start)) return send_later(message);
  carrier_->write(message, out());
  shared_.load.add(start, shared_.clock());
}

void Conversation::check_time() {
  if (over_ || (trusted_ && !must_answer_)) return;
  const NetworkLimits& limits = shared_.limits;
  if (paused() || behind_) heard_ = message_began_ = shared_.now;
  if (input_ended_) {
    const bool answered = !behind_ && !carrier_->owes_replies() && passed(spoke_, half_closed_time);
    if (answered || passed(began_, limits.frame_time)) end();
  } else if (refusal_) {
    if (passed(began_, std::min(refusal_time, limits.hello_time))) say_goodbye(*refusal_);
  } else if (carrier_ && passed(message_began_, limits.frame_time) && carrier_->midway()) {
    drop("frame_time", v1::ERROR_CODE_TIMED_OUT,
         fmt::format("a message was not finished within {} of its first byte", in_seconds(limits.frame_time)));
  } else if (admitted_) {
    check_silence();
  } else if (passed(began_, limits.hello_time)) {
    if (kind_ == CarrierKind::http && !carrier_->midway()) return end();
    drop("hello_time", v1::ERROR_CODE_TIMED_OUT,
         fmt::format("no hello was accepted within {} of connecting", in_seconds(limits.hello_time)));
  }
}

void Conversation::check_silence() {
  const milliseconds period = shared_.limits.heartbeat;
  if (kind_ == CarrierKind::lines || period <= milliseconds(0) || !passed(heard_, period * (heartbeats_ + 1))) return;
  if (++heartbeats_ < 3) return carrier_->ask_for_life(out());
  drop("heartbeat", v1::ERROR_CODE_TIMED_OUT,
       fmt::format("nothing came for {}, not even the answer to a heartbeat", in_seconds(3 * period)));
}

void Conversation::drop(std::string_view reason, v1::ErrorCode code, const std::string& sentence) {
  shared_.dropped(*this, reason);
  say_goodbye(make_goodbye(code, sentence, code == v1::ERROR_CODE_TIMED_OUT || code == v1::ERROR_CODE_LIMIT));
}

void Conversation::say_goodbye(const v1::Goodbye& goodbye) {
  // A peer that has not shown its carrier may well be a person.
  if (!carrier_) carrier_ = make_line_carrier();
  carrier_->say_goodbye(goodbye, out());
  end();
}

void Conversation::end() {
  if (std::exchange(over_, true)) return;
  if (carrier_) carrier_->close(out());
  if (tls_ && !converting()) tls_->layer.close(wire().tail());
}

void Conversation::shed() {
  if (!over_) {
    drop("buffered_bytes", v1::ERROR_CODE_LIMIT,
         "the server is short of memory for messages, and this connection held the most; try again later");
  }
  carrier_.reset();
  release(backlog_);
  unfinished_bytes_ = 0;
}

Wire& Conversation::wire() {
  if (unencrypted_bytes() > 0) {
    tls_->layer.encrypt(tls_->unencrypted, wire_.tail());
    release(tls_->unencrypted);
  }
  return wire_;
}

bool Conversation::overflows() const { return !trusted_ && unsent_bytes() > shared_.limits.outgoing_bytes; }

}  // namespace letterpile::server
