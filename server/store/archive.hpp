// Reading matches, dictionaries and standings back from the store.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/model/records.hpp"

namespace SQLite {
class Database;
}  // namespace SQLite

namespace letterpile::server {

class Query;

/// A line of history: a record whose `deal` is not loaded.
struct Summary {
  MatchRecord record;
  int letters = 0;
};

/// Chooses ended matches, highest id first.
struct HistoryQuery {
  PlayerId player = 0;          ///< 0 for anyone's.
  TournamentId tournament = 0;  ///< 0 for any match, in a tournament or not.
  MatchId before = UINT32_MAX;
  int limit = INT32_MAX;
};

/// For one thread at a time. It sees only what is committed. A failing disk or a damaged row throws.
class Archive {
 public:
  explicit Archive(std::shared_ptr<SQLite::Database> database);

  /// A match that has ended.
  std::optional<MatchRecord> match(MatchId id);
  std::vector<Summary> history(const HistoryQuery& query);
  /// The same matches with their deals, for as long as `take` returns true.
  void whole_history(const HistoryQuery& query, const std::function<bool(MatchRecord)>& take);
  bool has_tournament(TournamentId id);
  /// A large dictionary.
  std::optional<Dictionary> dictionary(const std::string& hash);
  /// The final standings of a tournament that has finished.
  std::optional<v1::Tournament> standings(TournamentId id);
  /// All that is stored of such a tournament but its standings, for a correction.
  std::optional<SavedTournament> finished_tournament(TournamentId id);
  void backup(const std::string& path);

  /// For the queries of ladder_tables.hpp.
  SQLite::Database& database() { return *database_; }

  /// The live matches, without the moves that are still in the log.
  std::vector<MatchRecord> live_matches();
  /// The last `count` matches to have ended, in that order and without their deals.
  std::vector<MatchRecord> last_ended(int count);
  std::vector<Account> accounts();
  /// Throws whatever `match` would for any of them, but makes each large dictionary only once. `progress` hears how
  /// many it has read.
  void check_ended_matches(const std::function<void(size_t)>& progress);
  /// The ids in a table, for reading all of it.
  std::vector<std::uint32_t> ids(const std::string& table);

 private:
  MatchRecord read_match(Query& row);

  std::shared_ptr<SQLite::Database> database_;
  /// The last few dictionaries, newest last: clients fetch one page after another.
  std::vector<std::pair<std::string, Dictionary>> recent_;
};

}  // namespace letterpile::server
