// The store's tables of the daily deal and of open invitations.
#include "game/record.hpp"
#include "proto/dictionary_text.hpp"
#include "server/store/tables/statement.hpp"
#include "server/store/tables/tables.hpp"

namespace letterpile::server {
namespace {

/// From the columns `pile, words`. Null if it does not parse.
SharedDeal read_deal(Query& row, bool large) {
  auto pile = Pile::parse(row.text());
  const std::string text = row.text();
  const auto words = parse_canonical_text(text).and_then(Dictionary::make);
  if (!pile || !words) return nullptr;
  return std::make_shared<const PackedDeal>(std::move(*pile), *words, large ? sha256(text) : "", text);
}

}  // namespace

void save_lobby(Commands& commands, const Batch& batch) {
  if (const auto& daily = batch.daily.deal) {
    commands.run("REPLACE INTO daily_deal VALUES (1, ?, ?, ?)", daily->day, daily->deal->pile().text(),
                 daily->deal->text());
  }
  for (const DailyTry& tried : batch.daily.tries) {
    commands.run("REPLACE INTO daily_tries VALUES (?, ?, ?, ?, ?, ?)", tried.player, tried.day, tried.match,
                 tried.streak, tried.wins_before, tried.won);
  }
  for (const InvitationRecord& record : batch.invitations) {
    if (!record.deal) {
      commands.run("DELETE FROM invitations WHERE id = ?", record.id);
      continue;
    }
    commands.run("REPLACE INTO invitations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", record.id, record.player,
                 record.fingerprint, record.expires_at, record.terms, to_proto(record.seat), record.winnable,
                 record.earlier_spec, record.earlier_first, record.deal->pile().text(), record.deal->text(),
                 !record.deal->small());
  }
}

DailyRecords load_daily(SQLite::Database& database) {
  DailyRecords saved;
  Query row(database, "SELECT day, pile, words FROM daily_deal");
  if (Day day = 0; row.next(day)) saved.deal = {day, read_deal(row, false)};
  if (saved.deal && !saved.deal->deal) throw Damage("the daily deal is damaged");
  Query rows(database, "SELECT player, day, match, streak, wins_before, won FROM daily_tries");
  for (DailyTry tried; rows.next(tried.player, tried.day, tried.match, tried.streak, tried.wins_before, tried.won);) {
    saved.tries.push_back(tried);
  }
  return saved;
}

std::vector<InvitationRecord> load_invitations(SQLite::Database& database) {
  Query rows(database, R"sql(
    SELECT id, player, fingerprint, expires_at, seat, winnable, earlier_first, large, terms, earlier_spec, pile, words
    FROM invitations ORDER BY expires_at, id)sql");
  std::vector<InvitationRecord> records;
  for (bool large = false; rows.next();) {
    InvitationRecord& record = records.emplace_back();
    rows.read(record.id, record.player, record.fingerprint, record.expires_at, record.seat, record.winnable,
              record.earlier_first, large);
    const Intact intact("invitation", record.id);
    const v1::Challenge& terms = record.terms;
    intact.require(record.terms.ParseFromString(rows.text()) && from_proto(terms.time_control()).has_value() &&
                       from_proto(terms.deal().spec()).has_value() && (!terms.rated() || terms.deal().has_spec()),
                   "its terms make no sense");
    record.earlier_spec = read_spec(rows, intact);
    record.deal = read_deal(rows, large);
    intact.require(record.deal != nullptr, "its deal does not parse");
    const auto opening = parse_moves(record.deal->pile(), terms.opening());
    intact.require(opening && std::ssize(*opening) < record.deal->pile().size(), "its opening does not fit its pile");
  }
  return records;
}

}  // namespace letterpile::server
