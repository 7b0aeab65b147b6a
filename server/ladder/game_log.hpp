// What a hosted program did in a game, as its author sees it: for a stored game and for a test run alike.
#pragma once

#include "letterpile/v1/ladder.pb.h"
#include "letterpile/v1/review.pb.h"
#include "server/model/ladder_records.hpp"

namespace letterpile::server {

/// Adds the program's turns, with its standard error made safe to show. The log's turns stay in order.
void add_turns(v1::GameLog& log, const HostedGameRecord& game);

/// For a terminal. With an analysis, it has the mistakes and the losing move.
std::string format_game_log(const v1::GameLog& log, const v1::Match& match, const v1::Analysis* analysis = nullptr);

}  // namespace letterpile::server
