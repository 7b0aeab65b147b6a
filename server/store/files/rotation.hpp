// A folder of backups that are named by their dates, of which only the last few are kept.
#pragma once

#include <cstdint>
#include <ctime>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace SQLite {
class Database;
}

namespace letterpile::server {

/// The path for a backup made at `date`. It makes the folder, but not those above it, which may be a disk that is not
/// mounted. On the store's own disk, it refuses unless a copy would leave `spare_bytes` free.
Result<std::string> next_dated_backup(SQLite::Database& database, const std::string& folder, std::time_t date,
                                      std::uint64_t spare_bytes);

struct Rotation {
  std::vector<std::string> gone;  ///< Backups that the store knows, and can now forget.
  Result<void> outcome;
};

/// Deletes the oldest of the dated backups that this server wrote beside `newest`, until `keep` are left. `newest`
/// stays whatever its date, since the clock may have been wrong. What a crash left of earlier backups goes too.
Rotation rotate_backups(SQLite::Database& database, const std::string& newest, std::uint32_t keep);

}  // namespace letterpile::server
