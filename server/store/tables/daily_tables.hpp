// The store's tables for the daily deal.
#pragma once

#include "server/model/records.hpp"

namespace SQLite {
class Database;
}  // namespace SQLite

namespace letterpile::server {

void save_daily(SQLite::Database& database, const DailyRecords& changes);
DailyRecords load_daily(SQLite::Database& database);

}  // namespace letterpile::server
