#include "server/store/tables/correction_tables.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "proto/name.hpp"
#include "server/store/tables/statement.hpp"

namespace letterpile::server {
namespace {

/// Conditions on a row of `matches`.
constexpr std::string_view is_old = "reason IS NOT NULL AND ended_at < ?1";
constexpr std::string_view is_needed = "tournament IN (SELECT id FROM tournaments WHERE stage != 5)";

/// The pairs of an id and a value that a query gives, read to the end so that their rows can then be changed.
template <typename... Values>
std::vector<std::pair<std::int64_t, std::string>> values_by_id(SQLite::Database& database, const std::string& query,
                                                               const Values&... values) {
  Query rows(database, query, values...);
  std::vector<std::pair<std::int64_t, std::string>> found;
  for (std::int64_t id = 0; rows.next(id);) found.emplace_back(id, rows.text());
  return found;
}

void erase_from_matches(SQLite::Database& database, const Erasure& erasure, PlayerId player) {
  execute(database, "UPDATE matches SET first_key = '' WHERE first = ? AND reason IS NOT NULL AND first_key != ''",
          player);
  execute(database, "UPDATE matches SET second_key = '' WHERE second = ? AND reason IS NOT NULL AND second_key != ''",
          player);
  // The reason for a loss is in the loser's own words, unless it is one of the server's sentences about a seat.
  const std::string theirs =
      "(first = ?1 AND reason IS NOT NULL OR second = ?1 AND reason IS NOT NULL) AND detail != '' AND detail_names = 0";
  const std::string lost = "winner = iif(first = ?1, 2, 1)";
  execute(database, fmt::format("UPDATE matches SET detail = '' WHERE {} AND {}", theirs, lost).c_str(), player);
  for (const auto& [id, detail] :
       values_by_id(database, fmt::format("SELECT id, detail FROM matches WHERE {} AND winner != 0", theirs), player)) {
    execute(database, "UPDATE matches SET detail = ? WHERE id = ?", erasure.redact(detail), id);
  }
}

template <typename Message>
void redact_titles(SQLite::Database& database, const Erasure& erasure, std::string_view table,
                   std::string_view column) {
  for (const auto& [id, bytes] : values_by_id(database, fmt::format("SELECT rowid, {} FROM {}", column, table))) {
    Message message;
    if (bytes.empty() || !message.ParseFromString(bytes)) continue;
    if constexpr (std::is_same_v<Message, v1::Tournament>) {
      erasure.redact(*message.mutable_rules());
    } else {
      erasure.redact(message);
    }
    if (message.SerializeAsString() == bytes) continue;
    execute(database, fmt::format("UPDATE {} SET {} = ? WHERE rowid = ?", table, column).c_str(), message, id);
  }
}

std::vector<std::pair<std::int64_t, std::string>> unclaimed_entries(SQLite::Database& database) {
  return values_by_id(database, "SELECT tournament, unclaimed_name FROM tournament_entries WHERE player IS NULL");
}

void erase_from_tournaments(SQLite::Database& database, const Erasure& erasure) {
  for (const auto& [tournament, name] : unclaimed_entries(database)) {
    if (!erasure.keys.contains(name_key(name))) continue;
    execute(
        database,
        "UPDATE tournament_entries SET player = ?, unclaimed_name = NULL WHERE tournament = ? AND unclaimed_name = ?",
        erasure.players.front(), tournament, name);
  }
  redact_titles<v1::TournamentRules>(database, erasure, "tournaments", "rules");
  redact_titles<v1::Tournament>(database, erasure, "tournaments", "summary");
  redact_titles<v1::Tournament>(database, erasure, "tournament_standings", "standings");
}

}  // namespace

void save_corrections(SQLite::Database& database, const CorrectionChanges& changes) {
  for (const Erasure& erasure : changes.erasures) {
    for (const PlayerId player : erasure.players) erase_from_matches(database, erasure, player);
    erase_from_tournaments(database, erasure);
    set_traces(database, true);
  }
  for (const auto& [number, key, started_at] : changes.seasons) {
    execute(database, "INSERT INTO seasons VALUES (?, ?, ?)", number, key, started_at);
  }
  for (const auto& [path, there] : changes.backups) {
    execute(database, there ? "INSERT OR IGNORE INTO backups VALUES (?)" : "DELETE FROM backups WHERE path = ?", path);
  }
}

std::vector<SeasonRecord> load_seasons(SQLite::Database& database) {
  Query rows(database, "SELECT number, key, started_at FROM seasons ORDER BY number");
  std::vector<SeasonRecord> seasons;
  for (SeasonRecord season; rows.next(season.number, season.key, season.started_at); seasons.push_back(season)) {
    Intact("season", season.number).require(season.number == seasons.size() + 2, "the one before it is missing");
  }
  return seasons;
}

bool has_unclaimed_entry(SQLite::Database& database, const std::string& key) {
  return std::ranges::any_of(unclaimed_entries(database),
                             [&](const auto& entry) { return name_key(entry.second) == key; });
}

OldMatches count_old_matches(SQLite::Database& database, Date ended_before) {
  const std::string query = fmt::format(
      "SELECT count(*) FILTER (WHERE NOT {0}), count(*) FILTER (WHERE {0}) FROM matches WHERE {1}", is_needed, is_old);
  OldMatches counts;
  Query(database, query, ended_before).next(counts.removable, counts.kept_for_tournaments);
  return counts;
}

void delete_old_matches(SQLite::Database& database, Date ended_before) {
  const std::string command = fmt::format("DELETE FROM matches WHERE {} AND NOT {}", is_old, is_needed);
  if (execute(database, command.c_str(), ended_before) > 0) set_traces(database, true);
}

void delete_unused_dictionaries(SQLite::Database& database) {
  // Those of the ladder are only a seed, and may serve a match that has not been reported yet.
  database.exec(R"sql(
    DELETE FROM dictionaries
    WHERE seed IS NULL AND hash NOT IN (SELECT dictionary FROM matches WHERE dictionary IS NOT NULL))sql");
}

bool has_traces(SQLite::Database& database) {
  return database.execAndGet("SELECT count(*) FROM counters WHERE name = 'traces' AND last != 0").getInt() != 0;
}

void set_traces(SQLite::Database& database, bool left) {
  execute(database, "REPLACE INTO counters VALUES ('traces', ?)", left);
}

}  // namespace letterpile::server
