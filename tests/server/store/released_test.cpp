// What users stored with a release opens, whole, in this one. released/ holds a store of each schema version.
#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <thread>

#include "base/file.hpp"
#include "server/ladder/anchors.hpp"
#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

std::string tables_of(const std::string& path) {
  return SQLite::Database(path).execAndGet(
      "SELECT group_concat(sql) FROM (SELECT sql FROM sqlite_schema ORDER BY name)");
}

class ReleasedStore : public testing::Test {
 protected:
  /// Serves from the store of that version, which must come out with the tables of a new one. `rows` are added first.
  void open(int version, Words flags = {}, const std::string& rows = "") {
    const std::string dump = source_path(fmt::format("tests/server/store/released/schema_{}.sql", version));
    SQLite::Database(old.path("letterpile.db"), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
        .exec(read_file(dump).value() + rows);
    flags.insert(flags.end(), {"--data", old.path()});
    server.flags = std::move(flags);
    server.restart();
    EXPECT_EQ(tables_of(old.path("letterpile.db")), tables_of(server.data() + "/letterpile.db"))
        << "a released step of the schema has changed: add a new step instead";
  }

  Finished as_player(Words command, std::string_view input = "", const std::string& token = "a token of the fixture") {
    command.insert(command.end(), {"--server", server.address()});
    return run_letterpile(command, input, {"LETTERPILE_TOKEN=" + token});
  }

  std::string as_host(Words command) {
    command.insert(command.end(), {"--data", old.path()});
    return server.run(std::move(command)).out;
  }

  const Scratch old;
  Served server;
};

TEST_F(ReleasedStore, OfSchemaOneOpensWhole) {
  open(1);
  EXPECT_EQ(server.run({"history"}).out,
            "match 5 east house-perfect 0-0 house-perfect resigned\n"
            "match 4 house-random south 3-14 south finished\n"
            "match 3 south house-random 5-2 south finished\n"
            "match 2 Zoë house-easy 501-0 Zoë finished\n"
            "match 1 north house-perfect 4-1 north finished\n");
  EXPECT_THAT(server.run({"history", "--export", "2"}).out, HasSubstr("2 501\nÉ B\nÉ 1\n"));
  EXPECT_THAT(server.run({"leaderboard"}).out, ContainsRegex("south +1720\\? +2 +0 +0"));
  EXPECT_THAT(server.run({"tournament", "show", "1"}).out, ContainsRegex("south +2.0 +2 +0 +0 +0 +\\+7.0"));

  EXPECT_EQ(as_player({"play", "--name", "Zoë"}, "").err, "the host has banned Zoë\n");
  EXPECT_EQ(as_player({"play", "--name", "north"}, "E\n").out, "match 7 north house-perfect 4-1 north finished\n");
  EXPECT_THAT(as_player({"bot", "--name", "east", "--tournament", "2"}, "").out,
              HasSubstr("match 6 house-perfect east"));
  EXPECT_THAT(server.run({"tournament", "show", "2"}).out, HasSubstr("finished, 2 of 2 games played"));
}

TEST_F(ReleasedStore, OfSchemaTwoKeepsItsMatchesAndTournaments) {
  open(2);
  EXPECT_THAT(server.run({"history"}).out,
              AllOf(StartsWith("match 15 bob@ladder ada@ladder 115-160 ada@ladder finished\n"),
                    EndsWith("match 7 north house-perfect 0-0 house-perfect resigned\n"
                             "match 6 house-easy south 3-12 south finished\n"
                             "match 5 south house-easy 9-7 south finished\n"
                             "match 4 anonymous@8 house-easy 16-16 draw finished\n"
                             "match 3 house-random south 0-15 south finished\n"
                             "match 2 south house-random 17-6 south finished\n"
                             "match 1 north house-perfect 4-1 north finished\n")));
  EXPECT_THAT(server.run({"history", "--export", "1"}).out, HasSubstr("# clocks: 60 60 61 61\n"));
  EXPECT_THAT(server.run({"history", "--export", "6"}).out, HasSubstr("# annulled: void\n"));
  EXPECT_THAT(server.run({"tournament", "show", "1"}).out,
              AllOf(HasSubstr("Swiss of 1 round"), ContainsRegex("south +1.0 +1 +0 +0 +0 +\\+2.0")));
  EXPECT_THAT(server.run({"tournament", "show", "2"}).out,
              AllOf(HasSubstr("timed, 20 minutes"), HasSubstr("not started"), HasSubstr("late")));
  EXPECT_EQ(as_player({"play", "--name", "north"}, "E\n").out, "match 16 north house-perfect 4-1 north finished\n");
  EXPECT_EQ(run_letterpile({"admin", "check", "--data", old.path()}).status, 0);
}

TEST_F(ReleasedStore, OfSchemaTwoKeepsItsPeopleAndWhatTheHostDid) {
  open(2);
  EXPECT_THAT(server.run({"leaderboard"}).out, ContainsRegex("south +1741\\? +4 +0 +0"));
  EXPECT_THAT(as_player({"bot", "--name", "west", "--challenge", "house-easy"}).out, HasSubstr(" south "));
  EXPECT_THAT(
      as_player({"bot", "--name", "Zoë.Lee", "--challenge", "house-easy", "--dictionary", "pets", "--kind", "random"},
                "", "34271981ede34dff09522630f61ad162")
          .out,
      AllOf(HasSubstr("Zoë.Lee"), EndsWith("finished\n")));
  EXPECT_THAT(as_player({"play", "--name", "stranger"}).err, HasSubstr("enrol"));
  EXPECT_THAT(as_host({"admin", "actions"}), ContainsRegex("erase_player +anonymous@8"));
  EXPECT_THAT(as_host({"admin", "new-season"}), HasSubstr("season 3 "));
}

TEST_F(ReleasedStore, OfSchemaTwoReadsEachUploadedListAsItDid) {
  open(2, {}, read_file(source_path("tests/server/store/released/schema_2_word_lists.sql")).value());
  for (const auto& [list, letters, word] : std::vector<std::array<std::string, 3>>{{"latin", "5", "café"},
                                                                                   {"windows", "8", "cœur"},
                                                                                   {"utf8", "5", "café"},
                                                                                   {"marked", "5", "café"},
                                                                                   {"little", "5", "café"},
                                                                                   {"big", "5", "кот"},
                                                                                   {"padded", "5", "cat"},
                                                                                   {"named", "3", "żal"}}) {
    const Finished played = as_player({"play", "--name", "north", "--vs", "house-random", "--kind", "random", "--words",
                                       "all", "--dictionary", list, "--letters", letters},
                                      "resign\n");
    EXPECT_THAT(played.err, HasSubstr(word)) << list;
  }
}

TEST_F(ReleasedStore, OfSchemaTwoKeepsItsLadder) {
  open(2, {"--ladder", "--workers", "0"});
  EXPECT_THAT(server.run({"ladder"}).out, ContainsRegex("1 +ada +1 .* python +4 +0.*2 +bob +1 .* python +2 +0"));
  EXPECT_THAT(server.run({"ladder", "final"}).out, ContainsRegex("1 +bob +1.0 +1 +0 +1 +0 +\\+2.0"));
  EXPECT_THAT(as_player({"ladder", "versions", "--name", "ada"}).out,
              ContainsRegex("rejected +c.*current, frozen +python"));
  EXPECT_THAT(as_player({"ladder", "build", "2", "--name", "ada"}).out, HasSubstr("not a program"));
  EXPECT_THAT(as_player({"ladder", "log", "8", "--name", "ada"}).out, HasSubstr("top\n"));
  as_host({"ladder", "download", old.path("entries"), "--frozen"});
  EXPECT_THAT(read_file(old.path("entries/ada/top.py")).value(), StartsWith("import sys\n"));
  // Its deal is stored as a seed.
  const std::string record = server.run({"history", "--export", "8"}).out;
  EXPECT_THAT(run_letterpile({"solve", "--after", "all"}, record).out, StartsWith("- 143-198"));
  // So are those of its ladder and its final, and none has gained a slope.
  SQLite::Database store(old.path("letterpile.db"));
  for (const std::string table : {"dictionaries", "ladder_deals", "ladder_finals"}) {
    EXPECT_EQ(store.execAndGet("SELECT min(slope) || max(slope) FROM " + table).getString(), "00") << table;
  }
}

TEST_F(ReleasedStore, OfSchemaTwoRatesItsLadderAfreshSinceItsDealsHadNoSlope) {
  // By these games, ada's version was settled, and level with the anchor that is now far beyond it.
  open(2, {"--ladder", "--workers", "0"}, "INSERT INTO ladder_meetings VALUES (6, 100, 130, 130, 0, 0, 0, 3);");
  const std::string before = server.run({"ladder"}).out;
  EXPECT_THAT(before, ContainsRegex("ada +1 +1500 +±1960 +python +264 +0 +waits for a worker"));
  for (const server::Anchor& anchor : server::all_anchors) {
    EXPECT_THAT(before, ContainsRegex(fmt::format(" {}@anchor +{} ", anchor.name, anchor.rating)));
  }

  server.flags = {"--data", old.path(), "--ladder", "--ladder-letters", "14", "--workers", "1"};
  server.restart();
  const testing::Matcher<std::string> rated = ContainsRegex("ada +1 +-?[0-9]+ +±[0-9]{3} ");
  std::string after;
  for (int tries = 0; tries < 600 && !rated.Matches(after); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    after = server.run({"ladder"}).out;
  }
  EXPECT_THAT(after, rated);
}

TEST_F(ReleasedStore, OfSchemaTwoKeepsAStoppedFinalAndGoesOnWithARunningOne) {
  open(2, {"--ladder", "--workers", "1"},
       read_file(source_path("tests/server/store/released/schema_2_finals.sql")).value());
  EXPECT_THAT(server.run({"ladder", "final", "--number", "2"}).out,
              AllOf(HasSubstr("stopped after 2 of 6 games"), ContainsRegex("\n +ada +2.0 +2 +0 +0 +0 +\\+5.0")));
  EXPECT_THAT(server.run({"tournament", "show", "5", "--follow"}).out, HasSubstr("finished, 6 of 6 games played"));
  EXPECT_EQ(lines_of(server.run({"history", "--tournament", "5"}).out).size(), 4U);
  EXPECT_EQ(lines_of(server.run({"history", "--tournament", "3"}).out).size(), 2U);
}

TEST_F(ReleasedStore, OfSchemaThreeKeepsItsMatchesItsInvitationAndAKeptCode) {
  open(3, {"--admit", "anyone"}, "UPDATE invitations SET expires_at = unixepoch() + 3600;");
  EXPECT_THAT(server.run({"history"}).out,
              AllOf(StartsWith("match 10 bob@ladder ada@ladder 1788-1402 bob@ladder finished\n"),
                    EndsWith("match 1 south house-easy 1767-1382 south finished\n")));
  EXPECT_EQ(as_player({"play", "--name", "north"}, "N\nE\n").out, "match 2 north house-perfect 0-0 draw finished\n");
  // Its maker comes back, with the code that they kept.
  Process maker({"nc", "127.0.0.1", server.address().substr(server.address().rfind(':') + 1)});
  maker.write(R"({"id":1,"hello":{"protocol_version":1,"sign_in_code":"fzz-g5q-bt8","token":"a new token"}})"
              "\n");
  ASSERT_THAT(maker.await_line(), HasSubstr(R"("you":{"name":"north")"));
  Process guest = server.start({"play", "--name", "guest", "--accept", "3cc9a345e9008"});
  EXPECT_THAT(guest.await_log("Match 11"), HasSubstr("north moves first, against guest"));
  EXPECT_THAT(guest.await_log("  pile  "), HasSubstr("[L] [A] T D E C S O"));
  EXPECT_EQ(run_letterpile({"admin", "check", "--data", old.path()}).status, 0);
}

TEST_F(ReleasedStore, OfSchemaThreeKeepsItsPeopleAndItsWordList) {
  open(3);
  EXPECT_THAT(as_host({"admin", "cards", "--json"}), HasSubstr(R"("full_name":"Łukasz Nowak","id":"s1234")"));
  const Finished played = as_player({"play", "--name", "ada", "--vs", "house-random", "--kind", "random", "--words",
                                     "all", "--dictionary", "polish", "--letters", "3"},
                                    "resign\n");
  EXPECT_THAT(played.err, AllOf(HasSubstr("żal"), HasSubstr("łza")));
}

TEST_F(ReleasedStore, OfSchemaThreeKeepsItsPairsAndGoesOnWithItsFinal) {
  open(3, {"--ladder", "--ladder-letters", "14", "--workers", "0"});
  EXPECT_THAT(server.run({"ladder"}).out, ContainsRegex("1 +ada +1 +1265 +±601 +python +4 +0"));
  EXPECT_THAT(as_player({"ladder", "games", "1", "--name", "ada"}).out,
              ContainsRegex("lost -353.*tied \\+0.*won \\+167"));
  // Its deal is stored as a seed and a slope.
  const std::string record = server.run({"history", "--export", "9"}).out;
  EXPECT_THAT(run_letterpile({"solve", "--after", "all"}, record).out, StartsWith("- 1788-1402"));
  EXPECT_THAT(server.run({"ladder", "final"}).out, HasSubstr("2 of 6 games played"));

  server.flags = {"--data", old.path(), "--ladder", "--ladder-letters", "14", "--workers", "1"};
  server.restart();
  EXPECT_THAT(server.run({"tournament", "show", "1", "--follow"}).out, HasSubstr("finished, 6 of 6 games played"));
}

}  // namespace
}  // namespace letterpile::test
