// Turns what the server says into the plain values that the layouts draw.
#pragma once

#include <deque>

#include "client/match_view.hpp"
#include "client/terminal/layout/board.hpp"
#include "client/terminal/layout/menu.hpp"
#include "proto/protocol.hpp"

namespace letterpile::client {

/// With a capital and a full stop. One that may begin with a player's name keeps its first letter.
std::string sentence_of(const Error& error);

/// At its latest move, with the clocks as they stand now.
Board board_of(const MatchView& match);
/// Such as `match 7 · clock 600+10 · rated`.
std::string title_of(const MatchView& match);

struct LobbyFacts {
  const v1::Lobby& lobby;
  const std::deque<v1::Offer>& challenges;
  std::vector<const MatchView*> own_matches;
  std::string you;  ///< Empty for a watcher.
  bool shared = true;
};

std::vector<MenuItem> lobby_items(const LobbyFacts& facts);
std::vector<MenuItem> standings_items(const v1::Tournament& tournament, const std::string& you);

}  // namespace letterpile::client
