// A match in plain words and lines.
#pragma once

#include <string>

#include "client/match_view.hpp"
#include "letterpile/v1/review.pb.h"
#include "letterpile/v1/tournament.pb.h"

namespace letterpile::client {

/// `9:58`, `1:00:00`, and tenths below ten seconds.
std::string format_clock(Millis time);

/// A player's rating, with a `?` while it is provisional. It is the contest rating where that is at stake.
std::string format_rating(const v1::Player& player);
/// `rated`, `contest-rated` or `unrated`.
const char* describe_stakes(const MatchView& match);
/// Of the rating at stake in a match that has ended.
int rating_change(const MatchView& match, Seat seat);

/// Who plays, and on what terms.
std::string describe_match(const MatchView& match);
/// At most `most_words` words with how they stand for each seat, then the hands, scores and clocks, then the pile with
/// the letters on offer in brackets.
std::string describe_board(const MatchView& match, size_t most_words, MatchView::Instant now);
/// Who took which letter at `ply`, and the words that it made.
std::string describe_move(const MatchView& match, size_t ply);
/// One sentence on who won and why.
std::string describe_verdict(const MatchView& match);
/// The words that each seat made, and the verdict.
std::string describe_ending(const MatchView& match);
std::string describe_hint(const v1::Hint& hint);

/// "3 of 8 games played", or "stopped after 3 of 8 games".
std::string games_so_far(const v1::Tournament& tournament);
/// A tournament's name, and how far it has come.
std::string describe_progress(const v1::Tournament& tournament);
/// `1.5 points: 1 won, 1 drawn, 0 lost`
std::string describe_standing(const v1::TournamentStanding& standing);
/// The progress, and a line for each player.
std::string describe_standings(const v1::Tournament& tournament);

}  // namespace letterpile::client
