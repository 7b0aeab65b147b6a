// Where a command takes its settings from: the command line, the environment, a file and the defaults.
#include <gmock/gmock.h>

#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Settings, AFlagBeatsTheEnvironmentInEveryCommand) {
  const Served meant({"--join-code", "maple"});
  const Served other;
  const Words variables{"LETTERPILE_SERVER=" + other.address(), "LETTERPILE_JOIN_CODE=oak"};
  for (Words command : {Words{"admin", "players", "--data", meant.data()},
                        Words{"tournament", "create", "--data", meant.data()}, Words{"tournament", "show", "1"}}) {
    command.insert(command.end(), {"--server", meant.address(), "--join-code", "maple"});
    const Finished done = run_letterpile(command, "", variables);
    EXPECT_EQ(done.status, 0) << done.err;
  }
  EXPECT_THAT(run_letterpile({"tournament", "list", "--server", meant.address()}, "", variables).err,
              HasSubstr("that join code is wrong"));
}

TEST(Settings, AWrongVariableTroublesOnlyTheCommandsThatReadIt) {
  const Words variables{"LETTERPILE_SERVER=no where"};
  EXPECT_EQ(run_letterpile({"solve"}, example_puzzle, variables).out, "S 4-1\n");
  const Finished done = run_letterpile({"play"}, "", variables);
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(done.err, AllOf(HasSubstr("LETTERPILE_SERVER"), HasSubstr("is no address")));
}

}  // namespace
}  // namespace letterpile::test
