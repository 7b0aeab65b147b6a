// One connection, without its socket: TLS, the choice of carrier, and the limits on what the peer sends and when.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/transport/tls.hpp"
#include "proto/transport/wire.hpp"
#include "server/net/carrier.hpp"
#include "server/net/load.hpp"
#include "server/net/network.hpp"
#include "server/net/origin_policy.hpp"

namespace letterpile::server {

class Conversation;

enum class Conversion { decode, encode };

/// What all the conversations of one network share.
struct NetworkContext {
  NetworkHandler& handler;
  NetworkLimits limits;
  OriginPolicy origins;
  std::optional<TlsContext> tls;
  /// Hears of each peer that is sent away, with the reason for the log: as a rule a limit, such as `hello_time`.
  std::function<void(const Conversation&, std::string_view reason)> dropped;
  /// Hears the X-Forwarded-For of each WebSocket that is about to open, and may change its peer or refuse it.
  std::function<void(Conversation&, const std::vector<std::string>& hops)> forwarded;
  /// How long the server has been serving, as of its last sweep. It stands still while the server is stalled.
  std::chrono::milliseconds now{};
  /// How far `now` may lag. Every time-out waits this much longer, so that none comes early.
  std::chrono::milliseconds lag{};
  std::atomic<bool> stopping = false;  ///< Nothing more is delivered.
  v1::ClientMessage request;           ///< The one being delivered.
  /// Runs `job` on another thread, and then `done` on this one if the conversation is still there. The jobs of one
  /// conversation and kind end in order. Without it, everything is converted at once.
  std::function<void(const Conversation&, Conversion, std::function<void()> job,
                     std::function<void(Conversation&)> done)>
      offload;
  std::function<Load::Instant()> clock = [] { return Load::Instant(); };
  /// When the conversation that is being served must let the others have their turn.
  Load::Instant turn_ends = Load::Instant::max();
  Load load;
};

/// Only `receive`, `resume`, `receive_end` and the end of an offloaded job call the handler. Its `closed` is left to
/// the owner.
class Conversation {
 public:
  Conversation(NetworkContext& shared, ConnectionId id, std::string peer);

  /// Makes it a connection of frames that is open at once, and is free of TLS, heartbeats and limits.
  void trust();
  /// Makes it tell the peer this and end, as soon as the peer's carrier is known.
  void refuse(const v1::Goodbye& goodbye);

  /// Deals with a turn's share of `bytes`. If that is not all, it is `behind`, and must `resume` before it gets more.
  void receive(std::string_view bytes);
  bool behind() const { return behind_ && !over_; }
  void resume();
  /// The peer will send no more.
  void receive_end();

  /// No request is delivered until each `hold` has had its `release`.
  void hold() { ++holds_; }
  void release_hold() { --holds_; }
  /// Whether its next request waits for the server: for a hold, or for another thread. No time-out counts that wait.
  bool paused() const { return !over_ && (holds_ > 0 || unconverted_bytes() > most_unconverted_bytes); }

  void admit(bool must_answer = false) {
    admitted_ = true;
    must_answer_ = must_answer;
  }
  void send(std::string_view message);
  /// Sends heartbeats, and ends it when a time has run out.
  void check_time();
  /// Nothing more is delivered or queued. What is queued stays.
  void end();

  /// What is to go to the socket.
  Wire& wire();
  bool has_output() const { return !wire_.waiting().empty() || unencrypted_bytes() > 0; }
  /// Whether output is still being converted on another thread.
  bool converting() const { return elsewhere_ && !elsewhere_->replies.empty(); }
  /// About how much memory its unfinished input and unsent output take.
  size_t buffered_bytes() const { return unfinished_bytes_ + backlog_.size() + unsent_bytes(); }
  /// Ends it for the sake of the server's memory, and gives its input's memory back.
  void shed();
  /// Whether more waits for the peer than the limit allows.
  bool overflows() const;

  ConnectionId id() const { return id_; }
  const std::string& peer() const { return peer_; }
  void set_peer(std::string peer) { peer_ = std::move(peer); }
  CarrierKind kind() const { return kind_; }
  /// Whether the handler has been told of it.
  bool opened() const { return opened_; }
  bool over() const { return over_; }

 private:
  using Time = std::chrono::milliseconds;

  struct Secured {
    explicit Secured(const TlsContext& context) : layer(context) {}

    Tls layer;
    std::string unencrypted;
  };

  /// What other threads are converting. Their jobs are skipped once this has gone.
  struct Elsewhere {
    struct Reply {
      size_t size = 0;
      std::string behind;  ///< The output that follows it.
    };
    std::list<Reply> replies;
    size_t bytes = 0;  ///< Of those, and of all that follows them but for the last.
  };

  std::string& plain_out() { return tls_ ? tls_->unencrypted : wire_.tail(); }
  std::string& out() { return converting() ? elsewhere_->replies.back().behind : plain_out(); }
  size_t unconverted_bytes() const {
    return converting() ? elsewhere_->bytes + elsewhere_->replies.back().behind.size() : 0;
  }
  size_t unsent_bytes() const { return wire_.waiting().size() + unencrypted_bytes() + unconverted_bytes(); }
  size_t unencrypted_bytes() const { return tls_ ? tls_->unencrypted.size() : 0; }
  bool passed(Time since, Time limit) const { return shared_.now - since >= limit + shared_.lag; }
  size_t size_limit() const;

  void decrypt(std::string_view bytes);
  void take(std::string_view bytes);
  void choose_carrier();
  void open(CarrierKind kind, std::unique_ptr<Carrier> carrier);
  void carry(std::string_view input);
  void act_on(Step step, const v1::ClientMessage& request);
  void offload(Conversion conversion, std::function<void()> job, std::function<void(Conversation&)> done);
  void decode_large();
  void send_later(std::string_view message);
  void converted(const std::string& reply);
  void check_silence();
  void say_goodbye(const v1::Goodbye& goodbye);
  void drop(std::string_view reason, v1::ErrorCode code, const std::string& sentence);

  NetworkContext& shared_;
  std::unique_ptr<Carrier> carrier_;
  Wire wire_;
  Time heard_;          ///< When bytes last came.
  Time message_began_;  ///< When the message that is midway began.
  Time began_;          ///< When it connected or was last served a page; once the input has ended, when it did.
  Time spoke_{};        ///< When a message was last queued.
  CarrierKind kind_ = CarrierKind::undecided;
  std::uint8_t heartbeats_ = 0;  ///< Sent since `heard_`.
  std::uint16_t holds_ = 0;
  std::uint32_t unfinished_bytes_ = 0;  ///< Taken in since the last message was dealt with.
  bool json_ = false;                   ///< It is JSON lines, or a WebSocket of JSON.
  bool trusted_ = false;
  bool must_answer_ = false;
  bool opened_ = false;
  bool admitted_ = false;
  bool behind_ = false;
  bool input_ended_ = false;
  bool over_ = false;
  ConnectionId id_;
  std::unique_ptr<Secured> tls_;
  std::shared_ptr<Elsewhere> elsewhere_;
  std::unique_ptr<v1::Goodbye> refusal_;
  std::string backlog_;  ///< Plain bytes that no carrier has seen.
  std::string peer_;
};

}  // namespace letterpile::server
