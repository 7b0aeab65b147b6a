#include "server/store/tables/console_tables.hpp"

#include "base/text.hpp"
#include "server/store/tables/statement.hpp"

namespace letterpile::server {

SavedConsole load_console(SQLite::Database& database) {
  SavedConsole saved{.last_session = last_id(database, "console_sessions"),
                     .last_action = database.execAndGet("SELECT coalesce(max(id), 0) FROM host_actions").getUInt()};
  SQLite::Statement backup(database, R"sql(
    SELECT at FROM host_actions WHERE request IN ('backup', 'prepare_backup') AND NOT failed
    ORDER BY id DESC LIMIT 1)sql");
  if (backup.executeStep()) saved.last_backup_at = backup.getColumn(0).getUInt();
  SQLite::Statement sessions(database, "SELECT id, secret_hash, opened_at, expires_at, address FROM console_sessions");
  while (sessions.executeStep()) {
    const std::vector<Digest> hash = digests_in(sessions.getColumn(1).getString());
    const std::string address = sessions.getColumn(4).getString();
    Intact("console session", sessions.getColumn(0).getUInt())
        .require(hash.size() == 1 && decode_utf8(address), "its secret or its address is unreadable");
    saved.sessions.push_back({sessions.getColumn(0).getUInt(), hash.front(), sessions.getColumn(2).getUInt(),
                              sessions.getColumn(3).getUInt(), address});
  }
  SQLite::Statement lists(database, "SELECT name, file, options FROM word_lists");
  while (lists.executeStep()) {
    saved.word_lists.push_back({lists.getColumn(0).getString(),
                                std::make_shared<const std::string>(lists.getColumn(1).getString()),
                                lists.getColumn(2).getString()});
    if (!decode_utf8(saved.word_lists.back().name)) throw Damage("the name of a word list is not text");
  }
  return saved;
}

void save_console(SQLite::Database& database, const ConsoleChanges& changes) {
  const auto run = [&database](const char* sql, const auto&... values) {
    SQLite::Statement statement(database, sql);
    with(statement, values...).exec();
  };
  for (const ConsoleSessionRecord& session : changes.sessions) {
    run("INSERT OR REPLACE INTO console_sessions VALUES (?, ?, ?, ?, ?)", session.id,
        digests_blob({&session.secret_hash, 1}), session.opened_at, session.expires_at, session.address);
  }
  for (const std::uint32_t id : changes.ended_sessions) run("DELETE FROM console_sessions WHERE id = ?", id);
  for (const ActionRecord& action : changes.actions) {
    run("INSERT OR REPLACE INTO host_actions VALUES (?, ?, ?, ?, ?, ?, ?)", action.id, action.at, action.request,
        numbers_blob(action.players), words_text(action.details), action.console_session, action.failed);
  }
  for (const WordListRecord& list : changes.word_lists) {
    run("DELETE FROM word_lists WHERE name = ?", list.name);
    if (!list.file) continue;
    run("INSERT INTO word_lists VALUES (?, ?, ?)", list.name, Blob(list.file->begin(), list.file->end()),
        Blob(list.options.begin(), list.options.end()));
  }
}

std::vector<ActionRecord> read_actions(SQLite::Database& database, std::uint32_t before, int count) {
  SQLite::Statement rows(database, "SELECT * FROM host_actions WHERE id < ? ORDER BY id DESC LIMIT ?");
  with(rows, before, count);
  std::vector<ActionRecord> actions;
  while (rows.executeStep()) {
    int column = 0;
    const auto next = [&] { return rows.getColumn(column++); };
    actions.push_back({next().getUInt(), next().getUInt(), next().getString(), numbers_in(next().getString()),
                       words_in(next().getString()), next().getUInt(), next().getInt() != 0});
    Intact("action", actions.back().id)
        .require(decode_utf8(actions.back().request + words_text(actions.back().details)).has_value(),
                 "it is not text");
  }
  return actions;
}

}  // namespace letterpile::server
