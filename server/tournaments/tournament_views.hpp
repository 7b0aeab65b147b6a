// A running tournament as the protocol shows it: to everyone, and to each person who waits for a game.
#pragma once

#include "server/tournaments/running.hpp"

namespace letterpile::server {

v1::Player entrant_view(Players& players, const Entrant& entrant);
/// Its line in a list.
v1::Tournament tournament_summary(const Running& running);
/// `ranking`, if given, gets the entry of each line of the standings.
v1::Tournament tournament_view(const Running& running, std::vector<EntryId>* ranking = nullptr);

/// Sends a NextGame to each of those who asked for them, if it is news.
void tell_next_games(Running& running);

/// Tells a person who is not there to play of a replay that waits for them.
void tell_replay(const Running& running, const Player& player);

}  // namespace letterpile::server
