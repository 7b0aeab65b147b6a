// Judges the turns that a worker reports, and keeps what their authors may see of them.
#pragma once

#include "letterpile/v1/worker.pb.h"
#include "server/core/refusal.hpp"
#include "server/matches/match.hpp"

namespace letterpile::server {

/// What a turn comes to: a move, or the loss of the game.
struct Ruling {
  int letter = 0;
  Millis charge{0};
  std::optional<Outcome> loss;
};

/// For the seat to move. `first_turn` is that of its process. A turn that breaks the rules is the worker's mistake,
/// and is refused.
Refusable<Ruling> rule_on(const Match& match, const v1::PlayedTurn& turn, bool first_turn);

/// Adds the turn at `ply` to a program's record of a game, and keeps its standard error within the limit.
void note_turn(HostedGameRecord& game, int ply, const v1::PlayedTurn& turn);
/// Fills in what the record takes from its match, which has ended.
void note_result(HostedGameRecord& game, const MatchRecord& match);

struct ReplayedGame {
  MatchRecord match;
  BySeat<HostedGameRecord> turns;
};

/// Plays a reported game through, from a record without moves. It is refused unless it ends with its last turn.
Refusable<ReplayedGame> replay(MatchRecord start, const v1::PlayedGame& game, const ServiceLimits& limits);

/// The one line of a rejected version's log that best says why. It is safe to print.
std::string gist_of_build_log(const std::string& log);

}  // namespace letterpile::server
