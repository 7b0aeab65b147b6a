// The tables of the host's console. Each function throws if the store fails.
#pragma once

#include "server/model/console_records.hpp"

namespace SQLite {
class Database;
}

namespace letterpile::server {

SavedConsole load_console(SQLite::Database& database);
void save_console(SQLite::Database& database, const ConsoleChanges& changes);

/// Up to `count` actions with ids below `before`, latest first.
std::vector<ActionRecord> read_actions(SQLite::Database& database, std::uint32_t before, int count);

}  // namespace letterpile::server
