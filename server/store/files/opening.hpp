// Looking at a store's files before anything is written to them, and saying what is wrong.
#pragma once

#include <exception>
#include <memory>
#include <string>
#include <string_view>

#include "server/model/start_error.hpp"
#include "server/store/files/mark.hpp"
#include "server/store/schema/schema.hpp"

namespace letterpile::server {

/// The database in a data directory; without one, in memory.
std::string store_path(const std::string& directory);

/// Opens an existing database to read it. The file and its write-ahead log stay as they are.
std::unique_ptr<SQLite::Database> open_untouched(const std::string& path);

Progress read_progress(SQLite::Database& database);

/// Refuses a store that is not ours, is newer than `migrations`, or holds less than was saved to it. A directory
/// without a store is fine. SQLite's errors are thrown.
Result<void> check_directory(const std::string& directory, Migrations migrations);

/// "cannot VERB PATH: ...", with advice if what was thrown means damage.
StartError store_error(std::string_view verb, const std::string& path, const std::exception& thrown);

}  // namespace letterpile::server
