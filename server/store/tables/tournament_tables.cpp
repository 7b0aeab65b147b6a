#include "server/store/tables/tournament_tables.hpp"

#include "base/text.hpp"
#include "server/store/tables/statement.hpp"

namespace letterpile::server {
namespace {

void require_intact(bool intact, TournamentId id) {
  if (!intact) throw Damage(fmt::format("tournament {} is damaged", id));
}

std::vector<TournamentRecord> read_tournaments(SQLite::Database& database, const std::string& condition) {
  SQLite::Statement rows(database, R"sql(
    SELECT t.id, key, rules, stage, summary, player, unclaimed_name, started_at, rounds_over, seen_at, cut_short_by,
      games_planned
    FROM tournaments t LEFT JOIN tournament_entries e ON tournament = t.id AND e.id = 0 WHERE )sql" +
                                       condition);
  std::vector<TournamentRecord> records;
  while (rows.executeStep()) {
    TournamentRecord& record = records.emplace_back();
    record.id = rows.getColumn(0).getUInt();
    record.key = rows.getColumn(1).getString();
    record.stage = static_cast<TournamentStage>(rows.getColumn(3).getInt());
    record.started_at = rows.getColumn(7).getUInt();
    record.rounds_over = rows.getColumn(8).getInt() != 0;
    record.seen_at = rows.getColumn(9).getUInt();
    record.cut_short_by = rows.getColumn(10).getUInt();
    record.games_planned = rows.getColumn(11).getUInt();
    require_intact(record.rules.ParseFromString(rows.getColumn(2).getString()) &&
                       record.summary.ParseFromString(rows.getColumn(4).getString()),
                   record.id);
    if (record.rules.format() == v1::TOURNAMENT_FORMAT_GAUNTLET) {
      record.champion = {rows.getColumn(5).getUInt(), rows.getColumn(6).getString()};
      require_intact(decode_utf8(record.champion.unclaimed_name).has_value(), record.id);
    }
  }
  return records;
}

SavedTournament read_whole(SQLite::Database& database, TournamentRecord record, Archive& archive) {
  const TournamentId id = record.id;
  SavedTournament saved{std::move(record)};
  const auto fits = [&](PairingId pairing) {
    return pairing.earlier < pairing.later && pairing.later < saved.entries.size();
  };

  SQLite::Statement entries(database, R"sql(
    SELECT id, player, unclaimed_name, came, withdrawn, disqualified FROM tournament_entries
    WHERE tournament = ? ORDER BY id)sql");
  for (with(entries, id); entries.executeStep();) {
    require_intact(entries.getColumn(0).getUInt() == saved.entries.size(), id);
    saved.entries.push_back({id,
                             entries.getColumn(0).getUInt(),
                             {entries.getColumn(1).getUInt(), entries.getColumn(2).getString()},
                             entries.getColumn(3).getInt() != 0,
                             entries.getColumn(4).getInt() != 0,
                             entries.getColumn(5).getInt() != 0});
  }

  SQLite::Statement pairings(database, R"sql(
    SELECT earlier, later, earlier_wins, later_wins, earlier_forfeits, later_forfeits, draws, both_lost, dropped,
           completed, margin, earlier_walkovers, later_walkovers
    FROM tournament_pairings WHERE tournament = ?)sql");
  for (with(pairings, id); pairings.executeStep();) {
    const auto at = [&](int column) { return pairings.getColumn(column).getUInt(); };
    saved.pairings.push_back({id,
                              {at(0), at(1)},
                              {{at(2), at(3)},
                               {at(4), at(5)},
                               at(6),
                               at(7),
                               at(8),
                               at(9),
                               pairings.getColumn(10).getDouble(),
                               {at(11), at(12)}}});
    require_intact(fits(saved.pairings.back().id), id);
  }

  SQLite::Statement rounds(database,
                           "SELECT earlier, later, meetings, round FROM tournament_rounds WHERE tournament = ?");
  for (with(rounds, id); rounds.executeStep();) {
    const auto at = [&](int column) { return rounds.getColumn(column).getUInt(); };
    saved.rounds.push_back({id, {at(0), at(1)}, at(2), at(3)});
    require_intact(at(0) <= at(1) && at(1) < saved.entries.size() && at(2) > 0 && at(2) <= at(3), id);
  }

  SQLite::Statement pairs(
      database,
      "SELECT earlier, later, number, games_left, deal_match, live_match FROM tournament_pairs WHERE tournament = ?");
  for (with(pairs, id); pairs.executeStep();) {
    const auto at = [&](int column) { return pairs.getColumn(column).getUInt(); };
    PairRecord& pair = saved.pairs.emplace_back(PairRecord{id, {{at(0), at(1)}, at(2)}, at(3), at(4), at(5)});
    require_intact(fits(pair.id.pairing), id);
    // A live match is loaded anyway, with its deal.
    if (pair.deal_match == 0 || pair.live_match != 0) continue;
    const auto match = archive.match(pair.deal_match);
    require_intact(match.has_value(), id);
    pair.deal = match->deal;
  }
  return saved;
}

}  // namespace

std::optional<SavedTournament> Archive::finished_tournament(TournamentId id) {
  std::vector<TournamentRecord> found = read_tournaments(*database_, fmt::format("stage = 5 AND t.id = {}", id));
  if (found.empty()) return std::nullopt;
  return read_whole(*database_, std::move(found.front()), *this);
}

std::optional<v1::Tournament> Archive::standings(TournamentId id) {
  SQLite::Statement row(
      *database_,
      "SELECT standings FROM tournament_standings JOIN tournaments ON id = tournament WHERE id = ? AND stage = 5");
  if (!with(row, id).executeStep()) return std::nullopt;
  v1::Tournament view;
  require_intact(view.ParseFromString(row.getColumn(0).getString()), id);

  SQLite::Statement entries(*database_, R"sql(
    SELECT e.id, place, coalesce(name, unclaimed_name) FROM tournament_entries e LEFT JOIN players p ON p.id = player
    WHERE tournament = ?)sql");
  for (with(entries, id); entries.executeStep();) {
    const int place = entries.getColumn(1).getInt();
    require_intact(place >= 0 && place < view.standings_size(), id);
    const std::string name = entries.getColumn(2).getString();
    require_intact(decode_utf8(name).has_value(), id);
    view.mutable_standings(place)->mutable_player()->set_name(name);
    if (entries.getColumn(0).getInt() == 0 && view.rules().format() == v1::TOURNAMENT_FORMAT_GAUNTLET) {
      view.mutable_rules()->set_champion(name);
    }
  }
  return view;
}

TournamentTables::TournamentTables(SQLite::Database& database)
    : database_(database),
      save_tournament_(database, R"sql(
        INSERT INTO tournaments (id, key, rules, stage, summary, started_at, rounds_over, seen_at, cut_short_by,
          games_planned)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
        ON CONFLICT (id) DO UPDATE SET rules = ?3, stage = ?4, summary = ?5, started_at = ?6, rounds_over = ?7,
          seen_at = ?8, cut_short_by = ?9, games_planned = ?10)sql"),
      save_standings_(database, "REPLACE INTO tournament_standings (tournament, standings) VALUES (?, ?)"),
      save_entry_(database, R"sql(
        REPLACE INTO tournament_entries (tournament, id, player, unclaimed_name, came, withdrawn, disqualified)
        VALUES (?, ?, nullif(?, 0), nullif(?, ''), ?, ?, ?))sql"),
      save_place_(database, "UPDATE tournament_entries SET place = ? WHERE tournament = ? AND id = ?"),
      save_pairing_(database, R"sql(
        REPLACE INTO tournament_pairings (tournament, earlier, later, earlier_wins, later_wins, earlier_forfeits,
          later_forfeits, draws, both_lost, dropped, completed, margin, earlier_walkovers, later_walkovers)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?))sql"),
      save_pair_(database, R"sql(
        REPLACE INTO tournament_pairs (tournament, earlier, later, number, games_left, deal_match, live_match)
        VALUES (?, ?, ?, ?, ?, nullif(?, 0), nullif(?, 0)))sql"),
      delete_pair_(database,
                   "DELETE FROM tournament_pairs WHERE tournament = ? AND earlier = ? AND later = ? AND number = ?"),
      save_round_(
          database,
          "REPLACE INTO tournament_rounds (tournament, earlier, later, meetings, round) VALUES (?, ?, ?, ?, ?)"),
      save_annulment_(database, "UPDATE matches SET annulment = ? WHERE id = ?") {}

void TournamentTables::remove(TournamentId id) {
  for (const char* table : {"rounds", "pairs", "pairings", "entries", "standings"}) {
    database_.exec(fmt::format("DELETE FROM tournament_{} WHERE tournament = {}", table, id));
  }
  database_.exec(fmt::format("DELETE FROM tournaments WHERE id = {}", id));
}

void TournamentTables::save(const TournamentChanges& changes) {
  for (const TournamentId id : changes.removed) remove(id);
  for (const auto& [match, annulment] : changes.annulments) with(save_annulment_, annulment, match).exec();
  for (const TournamentRecord& record : changes.tournaments) {
    with(save_tournament_, record.id, record.key, message_blob(record.rules), record.stage,
         message_blob(record.summary), record.started_at, record.rounds_over, record.seen_at, record.cut_short_by,
         record.games_planned)
        .exec();
    if (record.stage == TournamentStage::finished)
      with(save_standings_, record.id, message_blob(record.standings)).exec();
  }
  for (const EntryRecord& entry : changes.entries) {
    with(save_entry_, entry.tournament, entry.id, entry.who.player, entry.who.unclaimed_name, entry.came,
         entry.withdrawn, entry.disqualified)
        .exec();
  }
  for (const TournamentRecord& record : changes.tournaments) {
    for (size_t place = 0; place < record.ranking.size(); ++place) {
      with(save_place_, place, record.id, record.ranking[place]).exec();
    }
  }
  for (const auto& [tournament, id, score] : changes.pairings) {
    with(save_pairing_, tournament, id.earlier, id.later, score.wins[0], score.wins[1], score.forfeits[0],
         score.forfeits[1], score.draws, score.both_lost, score.dropped, score.completed, score.margin,
         score.walkovers[0], score.walkovers[1])
        .exec();
  }
  for (const auto& [tournament, id, meetings, round] : changes.rounds) {
    with(save_round_, tournament, id.earlier, id.later, meetings, round).exec();
  }
  for (const PairRecord& pair : changes.pairs) {
    const auto [earlier, later] = pair.id.pairing;
    if (pair.games_left == 0) {
      with(delete_pair_, pair.tournament, earlier, later, pair.id.number).exec();
    } else {
      with(save_pair_, pair.tournament, earlier, later, pair.id.number, pair.games_left, pair.deal_match,
           pair.live_match)
          .exec();
    }
  }
}

SavedTournaments TournamentTables::load(Archive& archive) {
  SavedTournaments saved{.finished = read_tournaments(
                             database_, fmt::format("stage = 5 ORDER BY t.id DESC LIMIT {}", tournaments_in_a_list)),
                         .last = last_id(database_, "tournaments")};
  for (TournamentRecord& record : read_tournaments(database_, "stage != 5")) {
    saved.unfinished.push_back(read_whole(database_, std::move(record), archive));
  }
  return saved;
}

}  // namespace letterpile::server
