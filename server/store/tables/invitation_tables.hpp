// The store's table of open invitations.
#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include "server/model/records.hpp"

namespace letterpile::server {

void save_invitations(SQLite::Database& database, const std::vector<InvitationRecord>& changes);
std::vector<InvitationRecord> load_invitations(SQLite::Database& database);

}  // namespace letterpile::server
