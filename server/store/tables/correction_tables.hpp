// The host's corrections, in SQL: erasures, old matches and seasons.
#pragma once

#include "server/store/archive.hpp"

namespace letterpile::server {

void save_corrections(SQLite::Database& database, const CorrectionChanges& changes);
std::vector<SeasonRecord> load_seasons(SQLite::Database& database);

/// Whether the host has entered a name with this `name_key` in a tournament while nobody had claimed it.
bool has_unclaimed_entry(SQLite::Database& database, const std::string& key);

struct OldMatches {
  std::uint32_t removable = 0;
  std::uint32_t kept_for_tournaments = 0;
};

OldMatches count_old_matches(SQLite::Database& database, Date ended_before);
/// Also removes what belongs to those matches alone, except their large dictionaries.
void delete_old_matches(SQLite::Database& database, Date ended_before);
void delete_unused_dictionaries(SQLite::Database& database);

/// Whether the store's files may still hold bytes of something that the host has removed.
bool has_traces(SQLite::Database& database);
void set_traces(SQLite::Database& database, bool left);

}  // namespace letterpile::server
