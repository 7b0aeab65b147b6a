// The host's corrections, through the executable and a real server.
#include <gmock/gmock.h>

#include <filesystem>

#include "base/file.hpp"
#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST(CorrectionCommands, EraseAPersonRemoveMatchesAndStartASeason) {
  Served server;
  const std::string backup = server.scratch.path("backup.db");
  const auto play = [&](const std::string& name) {
    return server.run({"bot", "--name", name, "--challenge", "house-easy", "--rated"}).status;
  };
  ASSERT_EQ(play("quillon"), 0);
  ASSERT_EQ(server.run({"admin", "backup", backup}).status, 0);
  EXPECT_THAT(server.run({"admin", "erase", "quillon", "--dry-run"}).out, testing::StartsWith("would erase quillon\n"));
  EXPECT_THAT(server.run({"admin", "erase", "quillon"}).out,
              ContainsRegex("^erased quillon; their games stay under the name anonymous@6\n"
                            "the backup .*/backup.db of .* holds the name\n"));
  for (const auto& file : std::filesystem::directory_iterator(server.data())) {
    if (file.is_socket()) continue;
    EXPECT_EQ(read_file(file.path()).value().find("quillon"), std::string::npos) << file.path();
  }
  EXPECT_TRUE(std::filesystem::exists(backup));
  EXPECT_THAT(server.run({"admin", "erase", "quillon", "--delete-copies", "--json"}).out,
              HasSubstr(R"("deleted":true)"));
  EXPECT_FALSE(std::filesystem::exists(backup));
  const Finished again = server.run({"admin", "erase", "quillon"});
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.err, HasSubstr("check the spelling"));
  EXPECT_THAT(server.run({"history"}).out, HasSubstr(" anonymous@6 "));
  const std::string record = server.scratch.write("record.txt", server.run({"history", "--export", "1"}).out);
  EXPECT_THAT(run_letterpile({"analyse", record}).out, HasSubstr("anonymous@6"));

  ASSERT_EQ(play("bob"), 0);
  EXPECT_THAT(server.run({"admin", "remove-matches", "--until", "2001-01-01"}).out, HasSubstr("removed 0 matches"));
  EXPECT_THAT(server.run({"admin", "remove-matches", "--until", "2101-01-01"}).out, HasSubstr("removed 2 matches"));
  server.restart();
  EXPECT_EQ(server.run({"history"}).out, "");
  EXPECT_THAT(server.run({"leaderboard"}).out, HasSubstr("bob"));
  EXPECT_THAT(server.run({"admin", "new-season"}).out, HasSubstr("season 2"));
  EXPECT_THAT(server.run({"leaderboard"}).out, Not(HasSubstr("bob")));
}

}  // namespace
}  // namespace letterpile::test
