// A store whose ladder is damaged is refused with an error, before the ladder can trip over it.
#include <SQLiteCpp/SQLiteCpp.h>

#include <filesystem>

#include "tests/server/ladder/ladder_fixture.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile::test {
namespace {

using DamagedLadder = LadderTest;

TEST_F(DamagedLadder, IsRefusedAtTheStart) {
  enter("ann", "first");
  enter("bob", "second");
  work(worker, 3);
  enter("ann", "third");
  ask(host(), "freeze_ladder {}");
  ask(host(), "start_final {}");
  work(worker, 3);
  const Scratch scratch;
  store->archive().backup(scratch.path("whole.db"));
  const auto error_after = [&](const std::string& change) -> std::string {
    std::filesystem::remove_all(scratch.path("data"));
    std::filesystem::create_directory(scratch.path("data"));
    std::filesystem::copy(scratch.path("whole.db"), scratch.path("data/letterpile.db"));
    SQLite::Database(scratch.path("data/letterpile.db"), SQLite::OPEN_READWRITE)
        .exec("PRAGMA ignore_check_constraints = ON; " + change);
    const auto saved = server::Store::open({.directory = scratch.path("data")}).value()->load();
    return saved ? "" : saved.error().message;
  };
  EXPECT_EQ(error_after("SELECT 1"), "");
  for (const char* change :
       {"DELETE FROM ladder_versions WHERE id = 100", "UPDATE ladder_versions SET author = 999",
        "UPDATE ladder_versions SET state = 9", "UPDATE ladder_choices SET version = 999",
        "UPDATE ladder_meetings SET draws = draws + 1",
        "INSERT INTO ladder_meetings VALUES (50, 100, 2, 0, 0, 0, 0, 1, x'04000000')",
        "UPDATE ladder_meetings SET margins = zeroblob(4000)", "UPDATE ladder_meetings SET margins = x'00000080'",
        "UPDATE ladder_deals SET letters = 63", "UPDATE ladder_finals SET seeds = x''", "DELETE FROM ladder_finals",
        "UPDATE ladder_finals SET tournament = 7", "UPDATE tournament_pairings SET later = 7",
        "DELETE FROM ladder_settings"}) {
    EXPECT_THAT(error_after(change), testing::AnyOf(HasSubstr("is damaged"), HasSubstr("missing"))) << change;
  }
}

}  // namespace
}  // namespace letterpile::test
