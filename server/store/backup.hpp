// A consistent copy of a store that is in use.
#pragma once

#include <string>

namespace SQLite {
class Database;
}

namespace letterpile::server {

/// Afterwards `path` is a whole copy on disk, which only its owner can read. Otherwise this throws and leaves nothing
/// behind. It never replaces a file.
void write_backup(SQLite::Database& database, const std::string& path);

}  // namespace letterpile::server
