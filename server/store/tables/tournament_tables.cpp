// Saving and loading tournaments.
#include "base/text.hpp"
#include "server/store/tables/statement.hpp"
#include "server/store/tables/tables.hpp"

namespace letterpile::server {
namespace {

void require_intact(bool intact, TournamentId id) {
  if (!intact) throw Damage(fmt::format("tournament {} is damaged", id));
}

std::vector<TournamentRecord> read_tournaments(SQLite::Database& database, const std::string& condition) {
  Query rows(database, R"sql(
    SELECT t.id, key, stage, started_at, rounds_over, seen_at, cut_short_by, games_planned, rules, summary, player,
      unclaimed_name
    FROM tournaments t LEFT JOIN tournament_entries e ON tournament = t.id AND e.id = 0 WHERE )sql" +
                           condition);
  std::vector<TournamentRecord> records;
  while (rows.next()) {
    TournamentRecord& record = records.emplace_back();
    rows.read(record.id, record.key, record.stage, record.started_at, record.rounds_over, record.seen_at,
              record.cut_short_by, record.games_planned);
    require_intact(record.rules.ParseFromString(rows.text()) && record.summary.ParseFromString(rows.text()), record.id);
    if (record.rules.format() == v1::TOURNAMENT_FORMAT_GAUNTLET) {
      rows.read(record.champion.player, record.champion.unclaimed_name);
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

  Query entries(database, R"sql(
    SELECT id, player, unclaimed_name, came, withdrawn, disqualified FROM tournament_entries
    WHERE tournament = ? ORDER BY id)sql",
                id);
  for (EntryRecord entry{id}; entries.next(entry.id, entry.who.player, entry.who.unclaimed_name, entry.came,
                                           entry.withdrawn, entry.disqualified);) {
    require_intact(entry.id == saved.entries.size(), id);
    saved.entries.push_back(entry);
  }

  Query pairings(database, R"sql(
    SELECT earlier, later, earlier_wins, later_wins, earlier_forfeits, later_forfeits, draws, both_lost, dropped,
           completed, margin, earlier_walkovers, later_walkovers
    FROM tournament_pairings WHERE tournament = ?)sql",
                 id);
  for (PairingId pairing; pairings.next(pairing.earlier, pairing.later);) {
    require_intact(fits(pairing), id);
    PairingScore& score = saved.pairings.emplace_back(PairingRecord{id, pairing}).score;
    pairings.read(score.wins[0], score.wins[1], score.forfeits[0], score.forfeits[1], score.draws, score.both_lost,
                  score.dropped, score.completed, score.margin, score.walkovers[0], score.walkovers[1]);
  }

  Query rounds(database, "SELECT earlier, later, meetings, round FROM tournament_rounds WHERE tournament = ?", id);
  for (RoundRecord met{id}; rounds.next(met.id.earlier, met.id.later, met.meetings, met.round);) {
    require_intact(met.id.earlier <= met.id.later && met.id.later < saved.entries.size() && met.meetings > 0 &&
                       met.meetings <= met.round,
                   id);
    saved.rounds.push_back(met);
  }

  const char* query =
      "SELECT earlier, later, number, games_left, deal_match, live_match FROM tournament_pairs WHERE tournament = ?";
  for (Query pairs(database, query, id); pairs.next();) {
    PairRecord& pair = saved.pairs.emplace_back(PairRecord{id});
    pairs.read(pair.id.pairing.earlier, pair.id.pairing.later, pair.id.number, pair.games_left, pair.deal_match,
               pair.live_match);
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
  Query row(*database_,
            "SELECT standings FROM tournament_standings JOIN tournaments ON id = tournament WHERE id = ? AND stage = 5",
            id);
  if (!row.next()) return std::nullopt;
  v1::Tournament view;
  require_intact(view.ParseFromString(row.text()), id);

  Query entries(*database_, R"sql(
    SELECT e.id, place, coalesce(name, unclaimed_name) FROM tournament_entries e LEFT JOIN players p ON p.id = player
    WHERE tournament = ?)sql",
                id);
  for (int entry = 0, place = 0; entries.next(entry, place);) {
    const std::string name = entries.text();
    require_intact(place >= 0 && place < view.standings_size() && decode_utf8(name), id);
    view.mutable_standings(place)->mutable_player()->set_name(name);
    if (entry == 0 && view.rules().format() == v1::TOURNAMENT_FORMAT_GAUNTLET) {
      view.mutable_rules()->set_champion(name);
    }
  }
  return view;
}

void save_tournaments(Commands& commands, const TournamentChanges& changes) {
  for (const TournamentId id : changes.removed) {
    for (const char* table : {"rounds", "pairs", "pairings", "entries", "standings"}) {
      commands.database.exec(fmt::format("DELETE FROM tournament_{} WHERE tournament = {}", table, id));
    }
    commands.run("DELETE FROM tournaments WHERE id = ?", id);
  }
  for (const auto& [match, annulment] : changes.annulments) {
    commands.run("UPDATE matches SET annulment = ? WHERE id = ?", annulment, match);
  }
  for (const TournamentRecord& record : changes.tournaments) {
    commands.run(R"sql(
      INSERT INTO tournaments (id, key, rules, stage, summary, started_at, rounds_over, seen_at, cut_short_by,
        games_planned)
      VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
      ON CONFLICT (id) DO UPDATE SET rules = ?3, stage = ?4, summary = ?5, started_at = ?6, rounds_over = ?7,
        seen_at = ?8, cut_short_by = ?9, games_planned = ?10)sql",
                 record.id, record.key, record.rules, record.stage, record.summary, record.started_at,
                 record.rounds_over, record.seen_at, record.cut_short_by, record.games_planned);
    if (record.stage == TournamentStage::finished)
      commands.run("REPLACE INTO tournament_standings (tournament, standings) VALUES (?, ?)", record.id,
                   record.standings);
  }
  for (const EntryRecord& entry : changes.entries) {
    commands.run(R"sql(
      REPLACE INTO tournament_entries (tournament, id, player, unclaimed_name, came, withdrawn, disqualified)
      VALUES (?, ?, nullif(?, 0), nullif(?, ''), ?, ?, ?))sql",
                 entry.tournament, entry.id, entry.who.player, entry.who.unclaimed_name, entry.came, entry.withdrawn,
                 entry.disqualified);
  }
  for (const TournamentRecord& record : changes.tournaments) {
    for (size_t place = 0; place < record.ranking.size(); ++place) {
      commands.run("UPDATE tournament_entries SET place = ? WHERE tournament = ? AND id = ?", place, record.id,
                   record.ranking[place]);
    }
  }
  for (const auto& [tournament, id, score] : changes.pairings) {
    commands.run(R"sql(
      REPLACE INTO tournament_pairings (tournament, earlier, later, earlier_wins, later_wins, earlier_forfeits,
        later_forfeits, draws, both_lost, dropped, completed, margin, earlier_walkovers, later_walkovers)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?))sql",
                 tournament, id.earlier, id.later, score.wins[0], score.wins[1], score.forfeits[0], score.forfeits[1],
                 score.draws, score.both_lost, score.dropped, score.completed, score.margin, score.walkovers[0],
                 score.walkovers[1]);
  }
  for (const auto& [tournament, id, meetings, round] : changes.rounds) {
    commands.run("REPLACE INTO tournament_rounds (tournament, earlier, later, meetings, round) VALUES (?, ?, ?, ?, ?)",
                 tournament, id.earlier, id.later, meetings, round);
  }
  for (const PairRecord& pair : changes.pairs) {
    const auto [earlier, later] = pair.id.pairing;
    if (pair.games_left == 0) {
      commands.run("DELETE FROM tournament_pairs WHERE tournament = ? AND earlier = ? AND later = ? AND number = ?",
                   pair.tournament, earlier, later, pair.id.number);
    } else {
      commands.run(R"sql(
        REPLACE INTO tournament_pairs (tournament, earlier, later, number, games_left, deal_match, live_match)
        VALUES (?, ?, ?, ?, ?, nullif(?, 0), nullif(?, 0)))sql",
                   pair.tournament, earlier, later, pair.id.number, pair.games_left, pair.deal_match, pair.live_match);
    }
  }
}

SavedTournaments load_tournaments(SQLite::Database& database, Archive& archive) {
  SavedTournaments saved{.finished = read_tournaments(
                             database, fmt::format("stage = 5 ORDER BY t.id DESC LIMIT {}", tournaments_in_a_list)),
                         .last = last_id(database, "tournaments")};
  for (TournamentRecord& record : read_tournaments(database, "stage != 5")) {
    saved.unfinished.push_back(read_whole(database, std::move(record), archive));
  }
  return saved;
}

}  // namespace letterpile::server
