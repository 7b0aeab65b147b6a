#include "server/store/tables/ladder_tables.hpp"

#include <algorithm>

#include "letterpile/v1/worker.pb.h"
#include "proto/convert.hpp"
#include "server/store/tables/correction_tables.hpp"
#include "server/store/tables/statement.hpp"

namespace letterpile::server {
namespace {

void save_game(SQLite::Database& database, const HostedGameRecord& game) {
  const bool wrote = std::ranges::any_of(game.errors, [](const std::string& bytes) { return !bytes.empty(); });
  execute(database, "INSERT INTO ladder_games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", game.match,
          to_proto(game.seat), game.version, game.opponent, game.purpose, game.half_points, game.first_ply,
          numbers_blob(game.cpu_ms), wrote || game.errors_dropped, game.pair, game.pair_margin);
  if (!wrote) return;
  v1::PlayedGame errors;
  for (const std::string& bytes : game.errors) errors.add_turns()->set_errors(bytes);
  execute(database, "INSERT INTO ladder_errors (match, seat, author, errors) VALUES (?, ?, ?, ?)", game.match,
          to_proto(game.seat), game.author, errors);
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
      record.number, record.key, record.rules, numbers_blob(record.versions), numbers_blob(halves), record.slope,
      record.tournament);
}

FinalRecord final_in(Query& row) {
  FinalRecord record;
  std::vector<std::uint32_t> halves;
  row.read(record.number, record.key, record.versions, halves, record.slope, record.tournament);
  if (!record.rules.ParseFromString(row.text()) || halves.size() != 2 * record.deal_count()) {
    throw Damage(fmt::format("final {} is damaged", record.number));
  }
  for (size_t index = 0; index < halves.size(); index += 2) {
    record.seeds.push_back(std::uint64_t{halves[index + 1]} << 32 | halves[index]);
  }
  return record;
}

/// Without their turns.
template <typename... Values>
std::vector<HostedGameRecord> read_games(Archive& archive, const std::string& from, const Values&... values) {
  Query rows(
      archive.database(),
      "SELECT match, seat, version, opponent, g.purpose, half_points, pair, pair_margin FROM ladder_games g " + from,
      values...);
  std::vector<HostedGameRecord> games;
  for (HostedGameRecord game; rows.next(game.match, game.seat, game.version, game.opponent, game.purpose,
                                        game.half_points, game.pair, game.pair_margin);) {
    games.push_back(game);
  }
  return games;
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
  Query versions(database, R"sql(
    SELECT id, author, player, number, hash, language, state, date, ordinal, previous, pair_ms
    FROM ladder_versions ORDER BY id)sql");
  for (std::uint32_t pair_ms = 0; versions.next();) {
    VersionRecord& version = saved.versions.emplace_back();
    versions.read(version.id, version.author, version.player, version.number, version.hash, version.language,
                  version.state, version.submitted.date, version.submitted.order, version.previous, pair_ms);
    version.pair_time = Millis(pair_ms);
  }
  Query choices(database, "SELECT author, version, date, ordinal, by_host FROM ladder_choices ORDER BY ordinal");
  for (ChoiceRecord choice;
       choices.next(choice.author, choice.version, choice.made.date, choice.made.order, choice.by_host);) {
    saved.choices.push_back(choice);
  }
  Query deals(database, "SELECT id, letters, seed, slope, last_version FROM ladder_deals ORDER BY id");
  for (LadderDealRecord row; deals.next(row.id, row.deal.letters, row.deal.seed, row.deal.slope, row.last_version);) {
    saved.deals.push_back(row);
  }
  for (Query meetings(database, "SELECT * FROM ladder_meetings"); meetings.next();) {
    auto& [ids, wins, faults, draws, last_deal, margins] = saved.meetings.emplace_back();
    std::vector<std::uint32_t> bits;
    meetings.read(ids[0], ids[1], wins[0], wins[1], faults[0], faults[1], draws, last_deal, bits);
    margins.assign(bits.begin(), bits.end());
  }
  Query finals(database,
               "SELECT number, key, versions, seeds, slope, tournament, rules FROM ladder_finals ORDER BY number");
  while (finals.next()) saved.finals.push_back(final_in(finals));
  Query settings(database, "SELECT * FROM ladder_settings");
  if (!settings.next(saved.settings.freeze_at, saved.settings.freeze_order, saved.settings.languages) ||
      settings.next()) {
    throw Damage("the settings of its ladder are missing");
  }
  saved.last_version = last_id(database, "ladder_versions");
  return saved;
}

std::optional<std::string> read_bundle(Archive& archive, const std::string& hash) {
  Query row(archive.database(), "SELECT files FROM ladder_bundles WHERE hash = ?", hash);
  return row.next() ? std::optional(row.text()) : std::nullopt;
}

std::string read_build_log(Archive& archive, VersionId version) {
  Query row(archive.database(), "SELECT log FROM ladder_versions WHERE id = ?", version);
  return row.next() ? row.text() : "";
}

std::vector<HostedGameRecord> read_version_games(Archive& archive, VersionId version, std::uint32_t offset,
                                                 std::uint32_t limit) {
  return read_games(archive, "WHERE version = ? ORDER BY half_points, pair_margin, match DESC LIMIT ? OFFSET ?",
                    version, limit, offset);
}

bool has_final(Archive& archive, TournamentId tournament) {
  return Query(archive.database(), "SELECT 1 FROM ladder_finals WHERE tournament = ?", tournament).next();
}

std::vector<HostedGameRecord> read_lost_pairs(Archive& archive, TournamentId tournament, VersionId version,
                                              const std::string& detail) {
  constexpr const char* lost = R"sql(JOIN matches ON id = match
    WHERE version = ? AND half_points < 2 AND seat = 1 AND tournament = ? AND detail = ? AND detail_names = seat
      AND annulment = 0
    ORDER BY match)sql";
  return read_games(archive, lost, version, tournament, detail);
}

std::vector<HostedGameRecord> read_hosted_games(Archive& archive, MatchId match) {
  constexpr const char* query = R"sql(
    SELECT first_ply, cpu_ms, wrote_errors AND errors IS NULL, errors
    FROM ladder_games LEFT JOIN ladder_errors USING (match, seat) WHERE match = ? AND seat = ?)sql";
  std::vector<HostedGameRecord> games = read_games(archive, "WHERE match = ?", match);
  for (HostedGameRecord& game : games) {
    Query row(archive.database(), query, match, to_proto(game.seat));
    v1::PlayedGame errors;
    if (!row.next(game.first_ply, game.cpu_ms, game.errors_dropped) || !errors.ParseFromString(row.text())) {
      throw Damage(fmt::format("match {} is damaged", match));
    }
    for (const v1::PlayedTurn& turn : errors.turns()) game.errors.push_back(turn.errors());
    game.errors.resize(game.cpu_ms.size());
  }
  return games;
}

}  // namespace letterpile::server
