// How a conversation has its large messages converted on other threads, and keeps them in order.
#include <google/protobuf/arena.h>

#include "server/net/conversation.hpp"

namespace letterpile::server {
namespace {

google::protobuf::ArenaOptions large_blocks() {
  google::protobuf::ArenaOptions options;
  options.max_block_size = size_t{1} << 20;
  return options;
}

/// On an arena, so that a message of many parts is freed in a few steps.
struct LargeRequest {
  google::protobuf::Arena arena{large_blocks()};
  v1::ClientMessage& message = *v1::ClientMessage::default_instance().New(&arena);
  Decoded decoded;
};

}  // namespace

void Conversation::offload(Conversion conversion, std::function<void()> job, std::function<void(Conversation&)> done) {
  if (!shared_.offload) {
    job();
    return done(*this);
  }
  if (!elsewhere_) elsewhere_ = std::make_shared<Elsewhere>();
  auto unless_gone = [owner = std::weak_ptr(elsewhere_), job = std::move(job)] {
    if (!owner.expired()) job();
  };
  shared_.offload(*this, conversion, std::move(unless_gone), std::move(done));
}

void Conversation::decode_large() {
  const auto request = std::make_shared<LargeRequest>();
  hold();
  offload(
      Conversion::decode,
      [request, decode = carrier_->decoder(), bytes = carrier_->take_large()] {
        request->decoded = decode(bytes, request->message);
        // Handlers may copy a request, and would copy these too.
        request->message.DiscardUnknownFields();
      },
      [request](Conversation& talk) {
        talk.release_hold();
        if (talk.over_ || talk.shared_.stopping) return;
        talk.act_on(talk.carrier_->accept(request->message, std::move(request->decoded), talk.out()), request->message);
      });
}

void Conversation::send_later(std::string_view message) {
  if (!elsewhere_) elsewhere_ = std::make_shared<Elsewhere>();
  elsewhere_->bytes = unconverted_bytes() + message.size();
  elsewhere_->replies.push_back({message.size()});
  const auto reply = std::make_shared<std::string>();
  offload(
      Conversion::encode, [reply, encode = carrier_->write_later(message)] { *reply = encode(); },
      [reply](Conversation& talk) { talk.converted(*reply); });
}

void Conversation::converted(const std::string& reply) {
  const Elsewhere::Reply first = std::move(elsewhere_->replies.front());
  elsewhere_->replies.pop_front();
  elsewhere_->bytes = converting() ? elsewhere_->bytes - first.size - first.behind.size() : 0;
  plain_out().append(reply).append(first.behind);
  if (over_ && tls_ && !converting()) tls_->layer.close(wire().tail());
}

}  // namespace letterpile::server
