#include "server/store/tables/daily_tables.hpp"

#include "proto/dictionary_text.hpp"
#include "server/store/tables/statement.hpp"

namespace letterpile::server {

void save_daily(SQLite::Database& database, const DailyRecords& changes) {
  if (changes.deal) {
    SQLite::Statement save(database, "REPLACE INTO daily_deal VALUES (1, ?, ?, ?)");
    with(save, changes.deal->day, changes.deal->deal->pile().text(), changes.deal->deal->text()).exec();
  }
  for (const DailyTry& tried : changes.tries) {
    SQLite::Statement save(database, "REPLACE INTO daily_tries VALUES (?, ?, ?, ?, ?, ?)");
    with(save, tried.player, tried.day, tried.match, tried.streak, tried.wins_before, tried.won).exec();
  }
}

DailyRecords load_daily(SQLite::Database& database) {
  DailyRecords saved;
  if (SQLite::Statement row(database, "SELECT day, pile, words FROM daily_deal"); row.executeStep()) {
    const std::string text = row.getColumn(2).getString();
    auto pile = Pile::parse(row.getColumn(1).getString());
    const auto words = parse_canonical_text(text).and_then(Dictionary::make);
    if (!pile || !words) throw Damage("the daily deal is damaged");
    saved.deal = {row.getColumn(0).getUInt(), std::make_shared<const PackedDeal>(std::move(*pile), *words, "", text)};
  }
  SQLite::Statement rows(database, "SELECT player, day, match, streak, wins_before, won FROM daily_tries");
  while (rows.executeStep()) {
    const auto number = [&](int column) { return rows.getColumn(column).getUInt(); };
    saved.tries.push_back({number(0), number(1), number(2), number(3), number(4), number(5) != 0});
  }
  return saved;
}

}  // namespace letterpile::server
