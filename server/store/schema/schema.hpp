// The tables of the store, and how an older file becomes a current one.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace SQLite {
class Database;
}

namespace letterpile::server {

/// "LPil", which SQLite keeps in the file's header.
inline constexpr int application_id = 0x4c50696c;

/// Step i turns a file of version i into one of version i + 1. A released step never changes.
using Migrations = std::span<const std::string_view>;

Migrations current_migrations();

/// Refuses a database that is not ours or is newer than `migrations`. The error calls it `path`.
Result<void> check_version(SQLite::Database& database, const std::string& path, Migrations migrations);

/// Applies the missing steps in one transaction. A named file that already holds data is first copied to `path.vN`.
void migrate(SQLite::Database& database, Migrations migrations);

}  // namespace letterpile::server
