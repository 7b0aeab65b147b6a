// What stored data must satisfy before the server relies on it. Each check throws Damage.
#pragma once

#include "server/model/records.hpp"

namespace SQLite {
class Database;
}

namespace letterpile::server {

/// SQLite's own checks of every page, index, constraint and reference. They read the whole file.
void check_pages(SQLite::Database& database);

/// The values of one match, apart from its deal and moves.
void check_match(const MatchRecord& record);

/// The values of players and tournaments, and that all the parts agree on who plays where. Whether a tournament's games
/// fit its schedule is for the Tournament to check.
void check_saved(const Saved& saved);

}  // namespace letterpile::server
