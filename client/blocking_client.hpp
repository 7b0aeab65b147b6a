// A client that waits for each reply, for commands that need no events.
#pragma once

#include <optional>

#include "client/deal_fetcher.hpp"
#include "client/match_view.hpp"

namespace letterpile::client {

/// It connects at once, and does not reconnect.
class BlockingClient {
 public:
  explicit BlockingClient(Login login);

  /// The reply, or its error message.
  Result<v1::ServerMessage> ask(v1::ClientMessage message);

  /// A match that has ended, with its dictionary however large.
  Result<MatchView> finished_match(MatchId id);
  Result<MatchView> finished_match(const v1::Match& snapshot);

 private:
  /// Gives what `start` hands to the callback that it is given, unless the connection fails first.
  template <typename T, typename Start>
  Result<T> await(Start start);
  void give_up(const Error& error);

  Loop loop_;
  std::optional<Error> failure_;
  Session session_;
  DealFetcher deals_{session_};
};

}  // namespace letterpile::client
