// The copies of a store that its server knows: the backups that it wrote, and the stores beside its own file.
#pragma once

#include "letterpile/v1/corrections.pb.h"
#include "server/store/archive.hpp"

namespace letterpile::server {

/// Those that hold the person of `erasure`, or someone who was erased earlier, or that cannot be read.
std::vector<v1::StoreCopy> copies_with_traces(SQLite::Database& database, const Erasure& erasure);

/// Refuses a path at which there is something other than a known copy.
Result<void> check_copies(SQLite::Database& database, const std::vector<std::string>& paths);
/// Deletes a copy, with the files that SQLite may have put beside it. One that is gone is passed over.
Result<void> delete_copy(const std::string& path);
/// Forgets the paths of the backups that are gone, since a path may hold a name.
void forget_missing_backups(SQLite::Database& database);

}  // namespace letterpile::server
