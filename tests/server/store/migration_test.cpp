// From a released schema to today's: what moves to ids, what is filled in, and a kill on the way.
#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>
#include <sys/wait.h>

#include <csignal>

#include "base/file.hpp"
#include "server/store/tables/statement.hpp"
#include "tests/server/tournaments/tournament_fixture.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile::test {
namespace {

class Migration : public TournamentTest {
 protected:
  Migration() { old().exec(read_file(source_path("tests/server/store/released/schema_1.sql")).value()); }

  SQLite::Database old() const { return {file, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE}; }

  void serve() {
    service.reset();
    store.reset();
    store = server::Store::open({.directory = scratch.path()}).value();
    restart();
  }

  v1::Tournament tournament(int id) {
    return ask(join(""), fmt::format("get_tournament {{ tournament_id: {} }}", id)).tournament();
  }

  /// Makes the finished tournament of the old store a gauntlet of south's, and gives its final standings.
  v1::Tournament make_gauntlet() const {
    SQLite::Database database = old();
    v1::Tournament standings;
    EXPECT_TRUE(
        standings.ParseFromString(database.execAndGet("SELECT standings FROM tournament_standings").getString()));
    standings.mutable_rules()->set_format(v1::TOURNAMENT_FORMAT_GAUNTLET);
    standings.mutable_rules()->set_champion("south");
    // The lines need not be in the order of entry.
    standings.mutable_standings()->SwapElements(0, 1);
    v1::Tournament summary = standings;
    summary.clear_standings();
    SQLite::Statement rules(database, "UPDATE tournaments SET rules = ?, summary = ? WHERE id = 1");
    server::with(rules, standings.rules(), summary).exec();
    SQLite::Statement lines(database, "UPDATE tournament_standings SET standings = ?");
    server::with(lines, standings).exec();
    return standings;
  }

  Scratch scratch;
  std::string file = scratch.path("letterpile.db");
};

TEST_F(Migration, StandingsAndReasonsReadAsBeforeAndThenFollowTheName) {
  v1::Tournament standings = make_gauntlet();
  old().exec(R"sql(
    UPDATE matches SET reason = 5, detail = 'south made no first move' WHERE id = 4;
    UPDATE matches SET reason = 6, detail = 'the host has banned south' WHERE id = 3;
    UPDATE matches SET reason = 5, detail = 'it printed {}' WHERE id = 5)sql");
  for (const std::string name : {"south", "renamed"}) {
    serve();
    standings.mutable_rules()->set_champion(name);
    standings.mutable_standings(1)->mutable_player()->set_name(name);
    EXPECT_EQ(tournament(1).DebugString(), standings.DebugString());
    EXPECT_EQ(ask(join(""), "list_tournaments {}").tournaments().tournaments(1).rules().champion(), name);
    EXPECT_EQ(match(4).outcome().detail(), name + " made no first move");
    EXPECT_EQ(match(3).outcome().detail(), "the host has banned " + name);
    EXPECT_EQ(match(5).outcome().detail(), "it printed {}");
    old().exec("UPDATE players SET name = 'renamed' WHERE name = 'south'");
  }
  store->archive().backup(scratch.path("compact.db"));
  EXPECT_EQ(read_file(scratch.path("compact.db")).value().find("south"), std::string::npos);
}

TEST_F(Migration, AnEntryFindsItsPlayerInAnySpellingOrWaitsForOne) {
  old().exec("INSERT INTO tournament_entries VALUES (2, 2, 'ZOË', 0, 0), (2, 3, 'Late', 0, 0)");
  serve();
  const auto names = [this] {
    std::set<std::string> found;
    const v1::Tournament now = tournament(2);
    for (const auto& line : now.standings()) found.insert(line.player().name());
    return found;
  };
  EXPECT_THAT(names(), ElementsAre("Late", "Zoë", "east", "house-perfect"));
  join("late");
  serve();
  EXPECT_THAT(names(), ElementsAre("Zoë", "east", "house-perfect", "late"));
  EXPECT_EQ(old().execAndGet("SELECT count(unclaimed_name) FROM tournament_entries").getInt(), 0);
}

TEST_F(Migration, FillsInWhatCanBeKnownOfOriginsAndClocks) {
  serve();
  EXPECT_EQ(match(3).origin().purpose(), v1::MATCH_PURPOSE_TOURNAMENT);
  EXPECT_EQ(match(3).origin().spec().letters(), 8U);
  EXPECT_EQ(match(1).origin().purpose(), v1::MATCH_PURPOSE_UNSPECIFIED);
  EXPECT_THAT(match(1).move_clocks_ms(), IsEmpty());
  EXPECT_THAT(match(7).move_clocks_ms(), ElementsAre(600'000, 600'000));
}

TEST_F(Migration, AnIdIsNotGivenOutAgainAfterItsRowIsDeleted) {
  serve();
  join("gone");
  as_host("create_tournament {}");
  old().exec(R"sql(
    DELETE FROM matches WHERE id = 7; DELETE FROM players WHERE name = 'gone'; DELETE FROM tournaments WHERE id = 3)sql");
  serve();
  const ConnectionId ann = join("ann");
  EXPECT_EQ(old().execAndGet("SELECT id FROM players WHERE name = 'ann'").getInt(), 11);
  EXPECT_EQ(begin(ann, join("bob"), "bob", ""), 8U);
  EXPECT_EQ(as_host("create_tournament {}").tournament().tournament_id(), 4U);
}

int statements_to_live = 0;

/// Makes each new connection kill its process once `statements_to_live` statements have run, with its changes so far
/// written out.
int arm(sqlite3* connection, char** /*error*/, const void* /*api*/) {
  const auto count = [](unsigned /*event*/, void* database, void* /*statement*/, void* /*time*/) {
    if (--statements_to_live > 0) return 0;
    sqlite3_db_cacheflush(static_cast<sqlite3*>(database));
    return raise(SIGKILL);
  };
  return sqlite3_trace_v2(connection, SQLITE_TRACE_PROFILE, count, connection);
}

/// Opens the store, which migrates it, and gives every row of every table.
std::string migrated_rows(const Scratch& directory) {
  EXPECT_TRUE(server::Store::open({.directory = directory.path()}).value()->load());
  const SQLite::Database database(directory.path("letterpile.db"));
  std::string rows;
  for (SQLite::Statement table(database, "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY 1");
       table.executeStep();) {
    rows += "\n" + table.getColumn(0).getString();
    for (SQLite::Statement row(database, "SELECT * FROM " + table.getColumn(0).getString()); row.executeStep();) {
      for (int column = 0; column < row.getColumnCount(); ++column) rows += "|" + row.getColumn(column).getString();
    }
  }
  return rows;
}

void kill_after_each_statement(const Scratch& old) {
  const std::string original = read_file(old.path("letterpile.db")).value();
  const std::string whole = migrated_rows(old);
  int kills = 0;
  for (int status = -1; status != 0; kills += WIFSIGNALED(status) ? 1 : 0) {
    const Scratch directory;
    directory.write("letterpile.db", original);
    const pid_t child = fork();
    if (child == 0) {
      statements_to_live = kills + 1;
      sqlite3_auto_extension(reinterpret_cast<void (*)()>(arm));
      _exit(server::Store::open({.directory = directory.path()}) ? 0 : 1);
    }
    ASSERT_EQ(waitpid(child, &status, 0), child);
    ASSERT_TRUE(status == 0 || WIFSIGNALED(status));
    ASSERT_TRUE(migrated_rows(directory) == whole) << "killed after statement " << kills + 1;
  }
  EXPECT_GT(kills, 25);
}

TEST_F(Migration, AKillAfterAnyStatementLosesNothing) { kill_after_each_statement(scratch); }

TEST(MigrationFromSchemaTwo, AKillAfterAnyStatementLosesNothing) {
  const Scratch old;
  SQLite::Database database(old.path("letterpile.db"), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  for (const std::string part : {"", "_word_lists", "_finals"}) {
    database.exec(read_file(source_path("tests/server/store/released/schema_2" + part + ".sql")).value());
  }
  kill_after_each_statement(old);
}

}  // namespace
}  // namespace letterpile::test
