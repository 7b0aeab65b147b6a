// The moves of live matches: appended to one log, and folded into their matches when the log grows long.
#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <span>

#include "server/model/records.hpp"

namespace letterpile::server {

/// Every call belongs inside the caller's transaction, and keeps no state that a rollback would falsify.
class MoveLog {
 public:
  /// The log holds `kept_rows` rows, or a little more.
  MoveLog(SQLite::Database& database, std::int64_t kept_rows);

  void append(std::span<const Batch> batches);
  /// Empties the log into the matches.
  void fold_all() { fold(INT64_MAX); }

 private:
  void fold(std::int64_t last_row);

  SQLite::Database& database_;
  std::int64_t kept_rows_;
  SQLite::Statement insert_;
};

}  // namespace letterpile::server
