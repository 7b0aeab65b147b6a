#include "server/store/archive.hpp"

#include <SQLiteCpp/SQLiteCpp.h>

#include <algorithm>
#include <set>

#include "proto/convert.hpp"
#include "proto/dictionary_text.hpp"
#include "server/model/damage.hpp"
#include "server/store/checks/checks.hpp"
#include "server/store/files/backup.hpp"
#include "server/store/tables/blobs.hpp"

namespace letterpile::server {
namespace {

constexpr size_t dictionaries_kept = 4;

/// The columns that `read_summary` takes, in its order, and then those that `read_match` adds.
std::string select_matches(bool with_deal, std::string_view condition) {
  return fmt::format(
      R"sql(
    SELECT m.id, first, a.name, first_bot, first_rating, first_provisional, first_key,
           second, b.name, second_bot, second_rating, second_provisional, second_key,
           first_contest_rating, first_contest_provisional, second_contest_rating, second_contest_provisional,
           why_unrated, purpose,
           base_ms, increment_ms, rated, practice, tournament, started_at, opening_plies, length(pile), moves,
           first_clock_ms, second_clock_ms, reason, winner, detail, first_score, second_score,
           first_rating_change, second_rating_change, ended_at, detail_names, annulment {}
    FROM matches m JOIN players a ON a.id = first JOIN players b ON b.id = second
    WHERE {})sql",
      with_deal ? ", chosen_first, spec, move_clocks, allowance_ms, first_move_ms, pile, dictionary, words" : "",
      condition);
}

Summary read_summary(SQLite::Statement& row) {
  int column = 0;
  const auto next = [&] { return row.getColumn(column++); };
  Summary summary;
  MatchRecord& record = summary.record;
  record.id = next().getUInt();
  for (const Seat seat : both_seats) {
    record.players[seat] = {next().getUInt(), next().getString(),   next().getInt() != 0,
                            next().getInt(),  next().getInt() != 0, next().getString()};
  }
  for (const Seat seat : both_seats) {
    if (const SQLite::Column rating = next(); !rating.isNull()) record.players[seat].contest_rating = rating.getInt();
    record.players[seat].contest_provisional = next().getInt() != 0;
  }
  record.why_unrated = static_cast<WhyUnrated>(next().getInt());
  record.origin.purpose = static_cast<v1::MatchPurpose>(next().getInt());
  record.time_control = {Millis(next().getInt64()), Millis(next().getInt64())};
  record.rated = next().getInt() != 0;
  record.practice = next().getInt() != 0;
  record.tournament = next().getUInt();
  record.started_at = next().getUInt();
  record.opening_plies = next().getInt();
  summary.letters = next().getInt();
  const std::string moves = next().getString();
  record.moves.assign(moves.begin(), moves.end());
  record.clocks = {Millis(next().getInt64()), Millis(next().getInt64())};
  if (const SQLite::Column reason = next(); !reason.isNull()) {
    record.outcome = std::make_shared<const Outcome>(Outcome{static_cast<v1::EndReason>(reason.getInt()),
                                                             from_proto(static_cast<v1::Seat>(next().getInt())),
                                                             next().getString(),
                                                             {next().getInt64(), next().getInt64()},
                                                             {next().getInt(), next().getInt()},
                                                             next().getUInt(),
                                                             from_proto(static_cast<v1::Seat>(next().getInt())),
                                                             static_cast<v1::Annulment>(next().getInt())});
  }
  check_match(record);
  return summary;
}

template <typename T>
T intact(Result<T> result, std::string_view what) {
  if (!result) throw Damage(fmt::format("{} is damaged: {}", what, result.error().message));
  return std::move(*result);
}

Digest read_token_hash(const std::string& hex) {
  if (hex.empty()) return {};
  return intact(parse_digest(hex), "a player's token");
}

std::shared_ptr<const v1::DealSpec> read_spec(const SQLite::Column& column, const std::string& what) {
  if (column.isNull()) return nullptr;
  auto spec = std::make_shared<v1::DealSpec>();
  if (!spec->ParseFromString(column.getString())) throw Damage(what + " is damaged: its spec does not parse");
  return spec;
}

Dictionary read_words(std::string_view text, std::string_view what) {
  return intact(parse_canonical_text(text).and_then(Dictionary::make), what);
}

/// From a row of `words, letters, seed, slope`.
std::string dictionary_text(SQLite::Statement& row, const std::string& hash) {
  if (row.getColumn(2).isNull()) return row.getColumn(0).getString();
  const SeededDeal seeded{row.getColumn(1).getInt(), static_cast<std::uint64_t>(row.getColumn(2).getInt64()),
                          row.getColumn(3).getInt()};
  if (!seeded.possible())
    throw Damage(fmt::format("dictionary {} is damaged: its size or slope is out of range", hash));
  return seeded.make()->text();
}

/// A match whose deal has not been put together yet.
struct MatchRow {
  MatchRecord record;
  Pile pile;
  std::string hash;  ///< Of a large dictionary.
  std::string text;  ///< Of a small one.

  std::string name() const { return fmt::format("match {}", record.id); }
  Dictionary require(std::optional<Dictionary> words) const {
    if (!words) throw Damage(name() + " is damaged: its dictionary is missing");
    return std::move(*words);
  }
};

MatchRow read_row(SQLite::Statement& row) {
  MatchRecord record = read_summary(row).record;
  const std::string what = fmt::format("match {}", record.id);
  constexpr int columns_after_summary = 8;
  int column = row.getColumnCount() - columns_after_summary;
  const auto next = [&] { return row.getColumn(column++); };
  record.origin.chosen_first = from_proto(static_cast<v1::Seat>(next().getInt()));
  record.origin.spec = read_spec(next(), what);
  record.move_clocks = numbers_in(next().getString());
  for (auto* time : {&record.times.allowance_ms, &record.times.first_move_ms}) {
    if (const SQLite::Column stored = next(); !stored.isNull()) *time = stored.getUInt();
  }
  Pile pile = intact(Pile::parse(next().getString()), what);
  if (record.move_clocks.size() > record.moves.size())
    throw Damage(what + " is damaged: it has more clocks than moves");
  Position position(pile);
  for (const int letter : record.moves) {
    if (!position.can_take(letter)) throw Damage(what + " is damaged: it holds an illegal move");
    position = position.after(letter);
  }
  return {std::move(record), std::move(pile), next().getString(), next().getString()};
}

SQLite::Statement select_history(SQLite::Database& database, bool with_deal, const HistoryQuery& query) {
  // The second half lets SQLite use the index of tournaments.
  const std::string ended = fmt::format("reason IS NOT NULL AND m.id < ?1{}",
                                        query.tournament != 0 ? " AND tournament = ?4 AND tournament != 0" : "");
  // Each seat's index yields its newest ids at once, however long the player's history is.
  const std::string of_player = fmt::format(R"sql(m.id IN (
    SELECT * FROM (SELECT id FROM matches m WHERE first = ?3 AND {0} ORDER BY id DESC LIMIT ?2)
    UNION ALL
    SELECT * FROM (SELECT id FROM matches m WHERE second = ?3 AND {0} ORDER BY id DESC LIMIT ?2)
  ))sql",
                                            ended);
  SQLite::Statement rows(
      database, select_matches(with_deal, query.player != 0 ? of_player : ended) + " ORDER BY m.id DESC LIMIT ?2");
  rows.bind(1, query.before);
  rows.bind(2, query.limit);
  if (query.player != 0) rows.bind(3, query.player);
  if (query.tournament != 0) rows.bind(4, query.tournament);
  return rows;
}

}  // namespace

Archive::Archive(std::shared_ptr<SQLite::Database> database) : database_(std::move(database)) {}

MatchRecord Archive::read_match(SQLite::Statement& row) {
  MatchRow match = read_row(row);
  const Dictionary words =
      match.hash.empty() ? read_words(match.text, match.name()) : match.require(dictionary(match.hash));
  match.record.deal = std::make_shared<const PackedDeal>(std::move(match.pile), words, match.hash, match.text);
  return std::move(match.record);
}

void Archive::check_ended_matches(const std::function<void(size_t)>& progress) {
  std::set<std::string> checked;
  // The plus keeps SQLite from going by an index, so the table is read in its own order.
  SQLite::Statement rows(*database_, select_matches(true, "+reason IS NOT NULL"));
  for (size_t done = 0; rows.executeStep(); progress(++done)) {
    const MatchRow match = read_row(rows);
    if (match.hash.empty()) {
      read_words(match.text, match.name());
    } else if (checked.insert(match.hash).second) {
      match.require(dictionary(match.hash));
    }
  }
}

std::optional<MatchRecord> Archive::match(MatchId id) {
  SQLite::Statement row(*database_, select_matches(true, "m.id = ? AND reason IS NOT NULL"));
  row.bind(1, id);
  if (!row.executeStep()) return std::nullopt;
  MatchRecord record = read_match(row);
  Intact("match", id).require(record.outcome != nullptr, "its result is missing");
  return record;
}

std::vector<Summary> Archive::history(const HistoryQuery& query) {
  SQLite::Statement rows = select_history(*database_, false, query);
  std::vector<Summary> page;
  while (rows.executeStep()) page.push_back(read_summary(rows));
  return page;
}

void Archive::whole_history(const HistoryQuery& query, const std::function<bool(MatchRecord)>& take) {
  SQLite::Statement rows = select_history(*database_, true, query);
  while (rows.executeStep() && take(read_match(rows))) continue;
}

bool Archive::has_tournament(TournamentId id) {
  SQLite::Statement row(*database_, "SELECT 1 FROM tournaments WHERE id = ?");
  row.bind(1, id);
  return row.executeStep();
}

std::optional<Dictionary> Archive::dictionary(const std::string& hash) {
  for (const auto& [name, words] : recent_) {
    if (name == hash) return words;
  }
  SQLite::Statement row(*database_, "SELECT words, letters, seed, slope FROM dictionaries WHERE hash = ?");
  row.bind(1, hash);
  if (!row.executeStep()) return std::nullopt;
  const std::string text = dictionary_text(row, hash);
  if (sha256(text) != hash) throw Damage(fmt::format("dictionary {} is damaged: its words have another hash", hash));
  if (recent_.size() == dictionaries_kept) recent_.erase(recent_.begin());
  recent_.emplace_back(hash, read_words(text, "dictionary " + hash));
  return recent_.back().second;
}

void Archive::backup(const std::string& path) { write_backup(*database_, path); }

std::vector<MatchRecord> Archive::live_matches() {
  SQLite::Statement rows(*database_, select_matches(true, "reason IS NULL ORDER BY m.id"));
  std::vector<MatchRecord> records;
  while (rows.executeStep()) records.push_back(read_match(rows));
  // The join passes over a match whose player is gone.
  if (std::ssize(records) != database_->execAndGet("SELECT count(*) FROM matches WHERE reason IS NULL").getInt64()) {
    throw Damage("a player of a live match is missing");
  }
  return records;
}

std::vector<MatchRecord> Archive::last_ended(int count) {
  SQLite::Statement rows(*database_, select_matches(false, "end_order IS NOT NULL ORDER BY end_order DESC LIMIT ?"));
  rows.bind(1, count);
  std::vector<MatchRecord> records;
  while (rows.executeStep()) records.push_back(read_summary(rows).record);
  std::ranges::reverse(records);
  return records;
}

std::vector<std::uint32_t> Archive::ids(const std::string& table) {
  SQLite::Statement rows(*database_, "SELECT id FROM " + table);
  std::vector<std::uint32_t> found;
  while (rows.executeStep()) found.push_back(rows.getColumn(0).getUInt());
  return found;
}

std::vector<Account> Archive::accounts() {
  SQLite::Statement rows(*database_, R"sql(
    SELECT id, name, token_hash, bot, banned,
      rating, deviation, volatility, proven_rating, proven_deviation, proven_volatility, rated_at, wins, draws, losses,
      contest_rating, contest_deviation, contest_volatility, contest_proven_rating, contest_proven_deviation,
      contest_proven_volatility, contest_rated_at, contest_wins, contest_draws, contest_losses, walkout_games_owed,
      old_names, device_tokens, owner, token_ended, kept_code_hash, full_name, card_salt, code_hash, class_id
    FROM players ORDER BY id)sql");
  std::vector<Account> accounts;
  while (rows.executeStep()) {
    int column = 0;
    const auto next = [&] { return rows.getColumn(column++); };
    const auto rating = [&] { return Rating{next().getDouble(), next().getDouble(), next().getDouble()}; };
    const auto career = [&] {
      return Career{rating(), rating(), next().getUInt(), next().getUInt(), next().getUInt(), next().getUInt()};
    };
    accounts.push_back({next().getUInt(), next().getString(), read_token_hash(next().getString()), next().getInt() != 0,
                        next().getInt() != 0, career(), career(), Walkouts{next().getUInt()},
                        words_in(next().getString()), digests_in(next().getString()), next().getUInt()});
    accounts.back().token_ended = next().getInt() != 0;
    accounts.back().kept_code_hash = read_token_hash(next().getString());
    if (const SQLite::Column full_name = next(); !full_name.isNull()) {
      accounts.back().enrolment = std::make_shared<const Enrolment>(Enrolment{
          full_name.getString(), next().getString(), read_token_hash(next().getString()), next().getString()});
    }
  }
  return accounts;
}

}  // namespace letterpile::server
