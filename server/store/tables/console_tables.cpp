// The tables of the host's console.
#include "base/text.hpp"
#include "server/store/tables/statement.hpp"
#include "server/store/tables/tables.hpp"

namespace letterpile::server {

SavedConsole load_console(SQLite::Database& database) {
  SavedConsole saved{.last_session = last_id(database, "console_sessions"),
                     .last_action = database.execAndGet("SELECT coalesce(max(id), 0) FROM host_actions").getUInt()};
  Query backup(database, R"sql(
    SELECT at FROM host_actions WHERE request IN ('backup', 'prepare_backup') AND NOT failed
    ORDER BY id DESC LIMIT 1)sql");
  backup.next(saved.last_backup_at);
  Query sessions(database, "SELECT id, opened_at, expires_at, address, secret_hash FROM console_sessions");
  for (ConsoleSessionRecord session;
       sessions.next(session.id, session.opened_at, session.expires_at, session.address);) {
    const std::vector<Digest> hash = digests_in(sessions.text());
    Intact("console session", session.id)
        .require(hash.size() == 1 && decode_utf8(session.address), "its secret or its address is unreadable");
    session.secret_hash = hash.front();
    saved.sessions.push_back(session);
  }
  for (Query lists(database, "SELECT name, file, options FROM word_lists"); lists.next();) {
    saved.word_lists.push_back({lists.text(), std::make_shared<const std::string>(lists.text()), lists.text()});
    if (!decode_utf8(saved.word_lists.back().name)) throw Damage("the name of a word list is not text");
  }
  return saved;
}

void save_console(Commands& commands, const ConsoleChanges& changes) {
  for (const ConsoleSessionRecord& session : changes.sessions) {
    commands.run("INSERT OR REPLACE INTO console_sessions VALUES (?, ?, ?, ?, ?)", session.id,
                 digests_blob({&session.secret_hash, 1}), session.opened_at, session.expires_at, session.address);
  }
  for (const std::uint32_t id : changes.ended_sessions) commands.run("DELETE FROM console_sessions WHERE id = ?", id);
  for (const ActionRecord& action : changes.actions) {
    commands.run("INSERT OR REPLACE INTO host_actions VALUES (?, ?, ?, ?, ?, ?, ?)", action.id, action.at,
                 action.request, numbers_blob(action.players), words_text(action.details), action.console_session,
                 action.failed);
  }
  for (const WordListRecord& list : changes.word_lists) {
    commands.run("DELETE FROM word_lists WHERE name = ?", list.name);
    if (!list.file) continue;
    commands.run("INSERT INTO word_lists VALUES (?, ?, ?)", list.name, bytes_blob(*list.file),
                 bytes_blob(list.options));
  }
}

std::vector<ActionRecord> read_actions(SQLite::Database& database, std::uint32_t before, int count) {
  Query rows(database, "SELECT * FROM host_actions WHERE id < ? ORDER BY id DESC LIMIT ?", before, count);
  std::vector<ActionRecord> actions;
  std::string details;
  for (ActionRecord action; rows.next(action.id, action.at, action.request, action.players, details,
                                      action.console_session, action.failed);) {
    Intact("action", action.id).require(decode_utf8(action.request + details).has_value(), "it is not text");
    actions.emplace_back(action).details = words_in(details);
  }
  return actions;
}

}  // namespace letterpile::server
