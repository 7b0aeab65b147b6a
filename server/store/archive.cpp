#include "server/store/archive.hpp"

#include <algorithm>
#include <set>

#include "proto/convert.hpp"
#include "proto/dictionary_text.hpp"
#include "server/model/damage.hpp"
#include "server/store/checks/checks.hpp"
#include "server/store/files/backup.hpp"
#include "server/store/tables/statement.hpp"

namespace letterpile::server {
namespace {

constexpr size_t dictionaries_kept = 4;

/// The columns that `read_summary` takes, in its order, and then those that `read_match` adds.
std::string select_matches(bool with_deal, std::string_view condition) {
  return fmt::format(
      R"sql(
    SELECT m.id, first, a.name, first_bot, first_rating, first_provisional, first_key, first_contest_rating,
           first_contest_provisional, second, b.name, second_bot, second_rating, second_provisional, second_key,
           second_contest_rating, second_contest_provisional, why_unrated, purpose, base_ms, increment_ms, rated,
           practice, tournament, started_at, opening_plies, length(pile), first_clock_ms, second_clock_ms, moves,
           reason, winner, detail, first_score, second_score, first_rating_change, second_rating_change, ended_at,
           detail_names, annulment {}
    FROM matches m JOIN players a ON a.id = first JOIN players b ON b.id = second
    WHERE {})sql",
      with_deal ? ", chosen_first, move_clocks, allowance_ms, first_move_ms, spec, pile, dictionary, words" : "",
      condition);
}

Summary read_summary(Query& row) {
  Summary summary;
  MatchRecord& record = summary.record;
  row.read(record.id);
  for (const Seat seat : both_seats) {
    Participant& player = record.players[seat];
    row.read(player.id, player.name, player.bot, player.rating, player.provisional, player.key, player.contest_rating,
             player.contest_provisional);
  }
  row.read(record.why_unrated, record.origin.purpose, record.time_control.base, record.time_control.increment,
           record.rated, record.practice, record.tournament, record.started_at, record.opening_plies, summary.letters,
           record.clocks.first, record.clocks.second);
  const std::string moves = row.text();
  record.moves.assign(moves.begin(), moves.end());
  std::optional<v1::EndReason> reason;
  Outcome outcome;
  row.read(reason, outcome.winner, outcome.detail, outcome.scores.first, outcome.scores.second,
           outcome.rating_changes.first, outcome.rating_changes.second, outcome.date, outcome.detail_names,
           outcome.annulment);
  if (reason) {
    outcome.reason = *reason;
    record.outcome = std::make_shared<const Outcome>(std::move(outcome));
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

Dictionary read_words(std::string_view text, std::string_view what) {
  return intact(parse_canonical_text(text).and_then(Dictionary::make), what);
}

/// From a row of `words, letters, seed, slope`.
std::string dictionary_text(Query& row, const std::string& hash) {
  std::string words = row.text();
  SeededDeal seeded;
  std::optional<std::uint64_t> seed;
  row.read(seeded.letters, seed, seeded.slope);
  if (!seed) return words;
  seeded.seed = *seed;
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

MatchRow read_row(Query& row) {
  MatchRecord record = read_summary(row).record;
  const Intact match("match", record.id);
  row.read(record.origin.chosen_first, record.move_clocks, record.times.allowance_ms, record.times.first_move_ms);
  record.origin.spec = read_spec(row, match);
  Pile pile = intact(Pile::parse(row.text()), fmt::format("match {}", record.id));
  match.require(record.move_clocks.size() <= record.moves.size(), "it has more clocks than moves");
  Position position(pile);
  for (const int letter : record.moves) {
    match.require(position.can_take(letter), "it holds an illegal move");
    position = position.after(letter);
  }
  return {std::move(record), std::move(pile), row.text(), row.text()};
}

Query select_history(SQLite::Database& database, bool with_deal, const HistoryQuery& query) {
  std::string ended = "reason IS NOT NULL AND m.id < ?1";
  // The second half lets SQLite use the index of tournaments.
  if (query.tournament != 0) ended += fmt::format(" AND tournament = {} AND tournament != 0", query.tournament);
  // Each seat's index yields its newest ids at once, however long the player's history is.
  constexpr std::string_view of_player = R"sql(m.id IN (
    SELECT * FROM (SELECT id FROM matches m WHERE first = {0} AND {1} ORDER BY id DESC LIMIT ?2)
    UNION ALL
    SELECT * FROM (SELECT id FROM matches m WHERE second = {0} AND {1} ORDER BY id DESC LIMIT ?2)
  ))sql";
  const std::string chosen = query.player != 0 ? fmt::format(of_player, query.player, ended) : ended;
  return {database, select_matches(with_deal, chosen + " ORDER BY m.id DESC LIMIT ?2"), query.before, query.limit};
}

}  // namespace

Archive::Archive(std::shared_ptr<SQLite::Database> database) : database_(std::move(database)) {}

MatchRecord Archive::read_match(Query& row) {
  MatchRow match = read_row(row);
  const Dictionary words =
      match.hash.empty() ? read_words(match.text, match.name()) : match.require(dictionary(match.hash));
  match.record.deal = std::make_shared<const PackedDeal>(std::move(match.pile), words, match.hash, match.text);
  return std::move(match.record);
}

void Archive::check_ended_matches(const std::function<void(size_t)>& progress) {
  std::set<std::string> checked;
  // The plus keeps SQLite from going by an index, so the table is read in its own order.
  Query rows(*database_, select_matches(true, "+reason IS NOT NULL"));
  for (size_t done = 0; rows.next(); progress(++done)) {
    const MatchRow match = read_row(rows);
    if (match.hash.empty()) {
      read_words(match.text, match.name());
    } else if (checked.insert(match.hash).second) {
      match.require(dictionary(match.hash));
    }
  }
}

std::optional<MatchRecord> Archive::match(MatchId id) {
  Query row(*database_, select_matches(true, "m.id = ? AND reason IS NOT NULL"), id);
  if (!row.next()) return std::nullopt;
  MatchRecord record = read_match(row);
  Intact("match", id).require(record.outcome != nullptr, "its result is missing");
  return record;
}

std::vector<Summary> Archive::history(const HistoryQuery& query) {
  Query rows = select_history(*database_, false, query);
  std::vector<Summary> page;
  while (rows.next()) page.push_back(read_summary(rows));
  return page;
}

void Archive::whole_history(const HistoryQuery& query, const std::function<bool(MatchRecord)>& take) {
  Query rows = select_history(*database_, true, query);
  while (rows.next() && take(read_match(rows))) continue;
}

bool Archive::has_tournament(TournamentId id) {
  return Query(*database_, "SELECT 1 FROM tournaments WHERE id = ?", id).next();
}

std::optional<Dictionary> Archive::dictionary(const std::string& hash) {
  for (const auto& [name, words] : recent_) {
    if (name == hash) return words;
  }
  Query row(*database_, "SELECT words, letters, seed, slope FROM dictionaries WHERE hash = ?", hash);
  if (!row.next()) return std::nullopt;
  const std::string text = dictionary_text(row, hash);
  if (sha256(text) != hash) throw Damage(fmt::format("dictionary {} is damaged: its words have another hash", hash));
  if (recent_.size() == dictionaries_kept) recent_.erase(recent_.begin());
  recent_.emplace_back(hash, read_words(text, "dictionary " + hash));
  return recent_.back().second;
}

void Archive::backup(const std::string& path) { write_backup(*database_, path); }

std::vector<MatchRecord> Archive::live_matches() {
  Query rows(*database_, select_matches(true, "reason IS NULL ORDER BY m.id"));
  std::vector<MatchRecord> records;
  while (rows.next()) records.push_back(read_match(rows));
  // The join passes over a match whose player is gone.
  if (std::ssize(records) != database_->execAndGet("SELECT count(*) FROM matches WHERE reason IS NULL").getInt64()) {
    throw Damage("a player of a live match is missing");
  }
  return records;
}

std::vector<MatchRecord> Archive::last_ended(int count) {
  Query rows(*database_, select_matches(false, "end_order IS NOT NULL ORDER BY end_order DESC LIMIT ?"), count);
  std::vector<MatchRecord> records;
  while (rows.next()) records.push_back(read_summary(rows).record);
  std::ranges::reverse(records);
  return records;
}

std::vector<std::uint32_t> Archive::ids(const std::string& table) {
  return Query(*database_, "SELECT id FROM " + table).all<std::uint32_t>();
}

std::vector<Account> Archive::accounts() {
  Query rows(*database_, R"sql(
    SELECT id, name, token_hash, bot, banned,
      rating, deviation, volatility, proven_rating, proven_deviation, proven_volatility, rated_at, wins, draws, losses,
      contest_rating, contest_deviation, contest_volatility, contest_proven_rating, contest_proven_deviation,
      contest_proven_volatility, contest_rated_at, contest_wins, contest_draws, contest_losses, old_names,
      device_tokens, kept_code_hash, walkout_games_owed, owner, token_ended, full_name, card_salt, code_hash, class_id
    FROM players ORDER BY id)sql");
  std::vector<Account> accounts;
  while (rows.next()) {
    Account& account = accounts.emplace_back();
    rows.read(account.id, account.name);
    account.token_hash = read_token_hash(rows.text());
    rows.read(account.bot, account.banned);
    for (Career* career : {&account.fair, &account.contest}) {
      auto& [rating, proven, rated_at, wins, draws, losses] = *career;
      rows.read(rating.value, rating.deviation, rating.volatility, proven.value, proven.deviation, proven.volatility,
                rated_at, wins, draws, losses);
    }
    account.old_names = words_in(rows.text());
    account.device_tokens = digests_in(rows.text());
    account.kept_code_hash = read_token_hash(rows.text());
    std::optional<std::string> full_name;
    rows.read(account.walkouts.games_owed, account.owner, account.token_ended, full_name);
    if (!full_name) continue;
    account.enrolment = std::make_shared<const Enrolment>(
        Enrolment{*full_name, rows.text(), read_token_hash(rows.text()), rows.text()});
  }
  return accounts;
}

}  // namespace letterpile::server
