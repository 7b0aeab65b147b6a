#include "server/store/tables/ladder_tables.hpp"

#include <algorithm>

#include "letterpile/v1/worker.pb.h"
#include "proto/convert.hpp"
#include "server/store/tables/correction_tables.hpp"
#include "server/store/tables/statement.hpp"

namespace letterpile::server {
namespace {

/// Reads the columns of a row from left to right.
class Columns {
 public:
  explicit Columns(SQLite::Statement& row) : row_(row) {}

  SQLite::Column next() { return row_.getColumn(column_++); }
  std::uint32_t number() { return next().getUInt(); }
  std::string text() { return next().getString(); }

 private:
  SQLite::Statement& row_;
  int column_ = 0;
};

template <typename Read, typename... Values>
auto select_all(SQLite::Database& database, const char* query, Read read, const Values&... values) {
  SQLite::Statement rows(database, query);
  std::vector<std::invoke_result_t<Read, Columns>> records;
  for (with(rows, values...); rows.executeStep();) records.push_back(read(Columns(rows)));
  return records;
}

Blob bytes_blob(const std::string& bytes) { return {bytes.begin(), bytes.end()}; }

void save_game(SQLite::Database& database, const HostedGameRecord& game) {
  const bool wrote = std::ranges::any_of(game.errors, [](const std::string& bytes) { return !bytes.empty(); });
  execute(database, "INSERT INTO ladder_games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", game.match,
          to_proto(game.seat), game.version, game.opponent, game.purpose, game.half_points, game.first_ply,
          numbers_blob(game.cpu_ms), wrote || game.errors_dropped, game.pair, game.pair_margin);
  if (!wrote) return;
  v1::PlayedGame errors;
  for (const std::string& bytes : game.errors) errors.add_turns()->set_errors(bytes);
  execute(database, "INSERT INTO ladder_errors (match, seat, author, errors) VALUES (?, ?, ?, ?)", game.match,
          to_proto(game.seat), game.author, message_blob(errors));
  execute(database, R"sql(
    DELETE FROM ladder_errors WHERE id IN (
      SELECT id FROM ladder_errors WHERE author = ? ORDER BY id DESC LIMIT -1 OFFSET ?))sql",
          game.author, games_with_errors_kept);
}

/// The versions keep their results, on which the ratings of others rest.
void remove_files(SQLite::Database& database, const std::vector<VersionId>& versions) {
  if (versions.empty()) return;
  database.exec("INSERT OR IGNORE INTO ladder_bundles VALUES ('', x'')");
  for (const VersionId id : versions) {
    execute(database, "UPDATE ladder_versions SET hash = '', log = '' WHERE id = ?", id);
    execute(database,
            "DELETE FROM ladder_errors WHERE (match, seat) IN (SELECT match, seat FROM ladder_games WHERE version = ?)",
            id);
  }
  database.exec("DELETE FROM ladder_bundles WHERE hash NOT IN (SELECT hash FROM ladder_versions)");
  set_traces(database, true);
}

void save_final(SQLite::Database& database, const FinalRecord& record) {
  std::vector<std::uint32_t> halves;
  for (const std::uint64_t seed : record.seeds) {
    halves.insert(halves.end(), {static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)});
  }
  execute(
      database,
      "INSERT INTO ladder_finals (number, key, rules, versions, seeds, slope, tournament) VALUES (?, ?, ?, ?, ?, ?, ?)",
      record.number, record.key, message_blob(record.rules), numbers_blob(record.versions), numbers_blob(halves),
      record.slope, record.tournament);
}

FinalRecord final_in(Columns row) {
  FinalRecord record{.number = row.number(), .key = row.text()};
  const bool parsed = record.rules.ParseFromString(row.text());
  record.versions = numbers_in(row.text());
  const std::vector<std::uint32_t> halves = numbers_in(row.text());
  if (!parsed || halves.size() != 2 * record.deal_count()) {
    throw Damage(fmt::format("final {} is damaged", record.number));
  }
  for (size_t index = 0; index < halves.size(); index += 2) {
    record.seeds.push_back(std::uint64_t{halves[index + 1]} << 32 | halves[index]);
  }
  record.slope = row.next().getInt();
  record.tournament = row.number();
  return record;
}

VersionRecord version_in(Columns row) {
  return {row.number(),
          row.number(),
          row.number(),
          row.number(),
          row.text(),
          row.text(),
          static_cast<VersionRecord::State>(row.number()),
          {row.number(), row.number()},
          row.number(),
          Millis(row.number())};
}

MeetingRecord meeting_in(Columns row) {
  MeetingRecord meeting{{row.number(), row.number()},
                        {row.number(), row.number()},
                        {row.number(), row.number()},
                        row.number(),
                        row.number()};
  const std::vector<std::uint32_t> bits = numbers_in(row.text());
  meeting.margins.assign(bits.begin(), bits.end());
  return meeting;
}

HostedGameRecord game_in(Columns& row) {
  return {.match = row.number(),
          .seat = row.number() == v1::SEAT_FIRST ? Seat::first : Seat::second,
          .version = row.number(),
          .opponent = row.number(),
          .purpose = static_cast<v1::MatchPurpose>(row.number()),
          .half_points = row.next().getInt(),
          .pair = row.number(),
          .pair_margin = row.next().getInt64()};
}

}  // namespace

void save_ladder(SQLite::Database& database, const LadderChanges& changes) {
  for (const auto& [hash, bytes] : changes.bundles) {
    execute(database, "INSERT OR IGNORE INTO ladder_bundles VALUES (?, ?)", hash, bytes_blob(bytes));
  }
  for (const auto& [version, log] : changes.versions) {
    execute(database, R"sql(
      INSERT INTO ladder_versions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, 0)
      ON CONFLICT (id) DO UPDATE SET language = ?6, state = ?7, date = ?8, ordinal = ?9, previous = ?10, log = ?11)sql",
            version.id, version.author, version.player, version.number, version.hash, version.language, version.state,
            version.submitted.date, version.submitted.order, version.previous, log);
  }
  for (const auto& [author, version, made, by_host] : changes.choices) {
    execute(database, "INSERT INTO ladder_choices VALUES (?, ?, ?, ?, ?)", made.order, made.date, author, version,
            by_host);
  }
  for (const auto& [id, deal, last_version] : changes.deals) {
    execute(database, "INSERT INTO ladder_deals (id, letters, seed, slope, last_version) VALUES (?, ?, ?, ?, ?)", id,
            deal.letters, deal.seed, deal.slope, last_version);
  }
  for (const auto& [hash, deal] : changes.dictionaries) {
    execute(database, "INSERT OR IGNORE INTO dictionaries (hash, words, letters, seed, slope) VALUES (?, '', ?, ?, ?)",
            hash, deal.letters, deal.seed, deal.slope);
  }
  for (const auto& [versions, wins, faults, draws, last_deal, margins] : changes.meetings) {
    const std::vector<std::uint32_t> bits(margins.begin(), margins.end());
    execute(database, "INSERT OR REPLACE INTO ladder_meetings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", versions[0],
            versions[1], wins[0], wins[1], faults[0], faults[1], draws, last_deal, numbers_blob(bits));
  }
  for (const HostedGameRecord& game : changes.games) save_game(database, game);
  for (const FinalRecord& record : changes.finals) save_final(database, record);
  for (const auto& [version, time] : changes.pair_times) {
    execute(database, "UPDATE ladder_versions SET pair_ms = ? WHERE id = ?", time.count(), version);
  }
  remove_files(database, changes.removed_versions);
  if (const auto& settings = changes.settings) {
    execute(database, "UPDATE ladder_settings SET freeze_at = ?, freeze_ordinal = ?, languages = ?",
            settings->freeze_at, settings->freeze_order, bytes_blob(settings->languages));
  }
}

SavedLadder load_ladder(SQLite::Database& database) {
  SavedLadder saved;
  saved.versions = select_all(database, R"sql(
    SELECT id, author, player, number, hash, language, state, date, ordinal, previous, pair_ms
    FROM ladder_versions ORDER BY id)sql",
                              version_in);
  saved.choices = select_all(
      database, "SELECT author, version, date, ordinal, by_host FROM ladder_choices ORDER BY ordinal", [](Columns row) {
        return ChoiceRecord{row.number(), row.number(), {row.number(), row.number()}, row.number() != 0};
      });
  saved.deals = select_all(
      database, "SELECT id, letters, seed, slope, last_version FROM ladder_deals ORDER BY id", [](Columns row) {
        return LadderDealRecord{
            row.number(),
            {row.next().getInt(), static_cast<std::uint64_t>(row.next().getInt64()), row.next().getInt()},
            row.number()};
      });
  saved.meetings = select_all(database, "SELECT * FROM ladder_meetings", meeting_in);
  saved.finals = select_all(
      database, "SELECT number, key, rules, versions, seeds, slope, tournament FROM ladder_finals ORDER BY number",
      final_in);
  const auto settings = select_all(database, "SELECT * FROM ladder_settings",
                                   [](Columns row) { return LadderSettings{row.number(), row.number(), row.text()}; });
  if (settings.size() != 1) throw Damage("the settings of its ladder are missing");
  saved.settings = settings.front();
  saved.last_version = last_id(database, "ladder_versions");
  return saved;
}

std::optional<std::string> read_bundle(Archive& archive, const std::string& hash) {
  SQLite::Statement row(archive.database(), "SELECT files FROM ladder_bundles WHERE hash = ?");
  return with(row, hash).executeStep() ? std::optional(row.getColumn(0).getString()) : std::nullopt;
}

std::string read_build_log(Archive& archive, VersionId version) {
  SQLite::Statement row(archive.database(), "SELECT log FROM ladder_versions WHERE id = ?");
  return with(row, version).executeStep() ? row.getColumn(0).getString() : "";
}

std::vector<HostedGameRecord> read_version_games(Archive& archive, VersionId version, std::uint32_t offset,
                                                 std::uint32_t limit) {
  constexpr const char* query = R"sql(
    SELECT match, seat, version, opponent, purpose, half_points, pair, pair_margin FROM ladder_games
    WHERE version = ? ORDER BY half_points, pair_margin, match DESC LIMIT ? OFFSET ?)sql";
  const auto read = [](Columns row) { return game_in(row); };
  return select_all(archive.database(), query, read, version, limit, offset);
}

bool has_final(Archive& archive, TournamentId tournament) {
  SQLite::Statement row(archive.database(), "SELECT 1 FROM ladder_finals WHERE tournament = ?");
  return with(row, tournament).executeStep();
}

std::vector<HostedGameRecord> read_lost_pairs(Archive& archive, TournamentId tournament, VersionId version,
                                              const std::string& detail) {
  constexpr const char* query = R"sql(
    SELECT match, opponent FROM ladder_games JOIN matches ON id = match
    WHERE version = ? AND half_points < 2 AND seat = 1 AND tournament = ? AND detail = ? AND detail_names = seat
      AND annulment = 0
    ORDER BY match)sql";
  const auto read = [](Columns row) { return HostedGameRecord{.match = row.number(), .opponent = row.number()}; };
  return select_all(archive.database(), query, read, version, tournament, detail);
}

std::vector<HostedGameRecord> read_hosted_games(Archive& archive, MatchId match) {
  constexpr const char* query = R"sql(
    SELECT match, seat, version, opponent, purpose, half_points, pair, pair_margin, first_ply, cpu_ms,
      wrote_errors AND errors IS NULL, errors
    FROM ladder_games LEFT JOIN ladder_errors USING (match, seat) WHERE match = ?)sql";
  const auto read = [match](Columns row) {
    HostedGameRecord game = game_in(row);
    game.first_ply = row.next().getInt();
    game.cpu_ms = numbers_in(row.text());
    game.errors_dropped = row.number() != 0;
    v1::PlayedGame errors;
    if (!errors.ParseFromString(row.text())) throw Damage(fmt::format("match {} is damaged", match));
    for (const v1::PlayedTurn& turn : errors.turns()) game.errors.push_back(turn.errors());
    game.errors.resize(game.cpu_ms.size());
    return game;
  };
  return select_all(archive.database(), query, read, match);
}

}  // namespace letterpile::server
