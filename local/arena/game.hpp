// What the arena needs to know of one game that has a result.
#pragma once

#include <optional>
#include <string>

#include "client/match_view.hpp"

namespace letterpile::local {

struct ArenaGame {
  client::MatchId id = 0;
  std::uint32_t pair = 0;  ///< Among the pairs of its pairing, from 0.
  BySeat<std::string> names;
  v1::EndReason reason = v1::END_REASON_FINISHED;
  std::optional<Seat> winner;
  BySeat<Score> scores;
  int letters = 0;
  int plies = 0;
  std::string detail;  ///< About a forfeit; not kept between runs.

  bool has_moved(Seat seat) const { return plies > (seat == Seat::first ? 0 : 1); }
  /// Whether the seat lost other than on the board.
  bool fault_of(Seat seat) const { return reason != v1::END_REASON_FINISHED && winner == other(seat); }
  bool forfeited_by(Seat seat) const { return reason == v1::END_REASON_FORFEITED && winner == other(seat); }
};

}  // namespace letterpile::local
