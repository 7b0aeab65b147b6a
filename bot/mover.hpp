// What chooses a bot's letters in one match.
#pragma once

#include <functional>
#include <memory>

#include "client/match_view.hpp"

namespace letterpile::bot {

/// Lives on the client's loop from a match's first snapshot to its end, across reconnects. Destroying it stops its
/// work, and no answer follows.
class Mover {
 public:
  /// A letter on offer, or the fault for which the match is forfeited.
  using Answer = std::function<void(Result<int>)>;

  virtual ~Mover() = default;

  /// Called once for each of the bot's turns. It must not block, and answers later, on the loop.
  virtual void think(const client::MatchView& match, const v1::YourTurn& turn, Answer answer) = 0;
};

using MoverFactory = std::function<std::unique_ptr<Mover>(const client::MatchView&)>;

}  // namespace letterpile::bot
