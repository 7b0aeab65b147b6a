// The copies of a store that its server knows: the backups that it wrote, and the stores beside its own file.
#pragma once

#include "letterpile/v1/corrections.pb.h"
#include "server/store/archive.hpp"

namespace letterpile::server {

/// Where this server has written backups, or begun to, in the order of the alphabet.
std::vector<std::string> backup_paths(SQLite::Database& database);

/// Those that hold the person of `erasure`, or someone who was erased earlier, or that cannot be read.
std::vector<v1::StoreCopy> copies_with_traces(SQLite::Database& database, const Erasure& erasure);

/// Whether nothing is at `path`, though its folder is there. A folder that is missing may be a disk that is not
/// mounted.
bool is_vacant(const std::string& path);

/// Refuses a path at which there is something other than a known copy that holds someone erased, or that is `listed`.
Result<void> check_copies(SQLite::Database& database, const std::vector<std::string>& paths,
                          const std::set<std::string>& listed);
/// Deletes a copy, with the files that SQLite may have put beside it. One that is gone is passed over.
Result<void> delete_copy(const std::string& path);
/// Forgets the paths of the backups that are gone, since a path may hold a name.
void forget_missing_backups(SQLite::Database& database);

}  // namespace letterpile::server
