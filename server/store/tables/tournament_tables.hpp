// Saving and loading tournaments.
#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include "server/store/archive.hpp"

namespace letterpile::server {

/// A failing disk or a damaged row throws.
class TournamentTables {
 public:
  explicit TournamentTables(SQLite::Database& database);

  /// Inside a transaction that has saved the matches that the changes name.
  void save(const TournamentChanges& changes);
  /// It reads nothing of a finished tournament but its summary.
  SavedTournaments load(Archive& archive);

 private:
  void remove(TournamentId id);

  SQLite::Database& database_;
  SQLite::Statement save_tournament_;
  SQLite::Statement save_standings_;
  SQLite::Statement save_entry_;
  SQLite::Statement save_place_;
  SQLite::Statement save_pairing_;
  SQLite::Statement save_pair_;
  SQLite::Statement delete_pair_;
  SQLite::Statement save_round_;
  SQLite::Statement save_annulment_;
};

}  // namespace letterpile::server
