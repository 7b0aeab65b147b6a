// Help, mistyped commands and completion, through the executable.
#include <gmock/gmock.h>

#include "tests/support/process.hpp"

namespace letterpile::test {
namespace {

using testing::HasSubstr;

TEST(Help, IsACommandToo) {
  EXPECT_EQ(run_letterpile({"help"}).out, run_letterpile({"--help"}).out);
  const Finished done = run_letterpile({"help", "admin", "ban"});
  EXPECT_EQ(done.status, 0);
  EXPECT_THAT(done.out, testing::AllOf(HasSubstr("Usage: letterpile admin ban"), HasSubstr("LETTERPILE_SERVER")));
}

TEST(Help, KeepsEachExampleOnALineOfItsOwn) {
  EXPECT_THAT(run_letterpile({"help", "dictionary"}).out,
              testing::EndsWith("\n\nExample:\n  letterpile dictionary words.csv\n"
                                "  letterpile dictionary frequencies.txt --score-column 3 --rows 20\n"));
}

TEST(Help, ShowsTheFlagsForReadingListsOnlyUnderDictionary) {
  EXPECT_THAT(run_letterpile({"help", "dictionary"}).out, HasSubstr("--decimal-mark"));
  for (const char* command : {"deal", "play", "serve", "solve"}) {
    EXPECT_THAT(run_letterpile({"help", command}).out,
                testing::AllOf(HasSubstr("dictionary'"), testing::Not(HasSubstr("--decimal-mark"))));
  }
}

TEST(Help, HasACommandsRulesAndFormatsAsTheManualPageDoes) {
  const std::string rule = "A bye scores a win for each game of the round.";
  EXPECT_THAT(run_letterpile({"help", "tournament"}).out, testing::HasSubstr(rule));
  EXPECT_THAT(run_letterpile({"generate", "man"}).out, testing::HasSubstr(rule));
}

TEST(Help, AMistypedCommandGetsTheNearest) {
  const Finished done = run_letterpile({"analyze", "x"});
  EXPECT_EQ(done.status, 2);
  EXPECT_EQ(done.err, "there is no command 'analyze'; did you mean 'analyse'?\nSee 'letterpile --help'.\n");
  EXPECT_THAT(run_letterpile({"help", "dict"}).err, HasSubstr("did you mean 'dictionary'?"));
  EXPECT_EQ(run_letterpile({"admin", "frobnicate"}).err,
            "there is no command 'frobnicate'\nSee 'letterpile admin --help'.\n");
}

TEST(Completion, OffersOnlyTheSeatsThatACommandTakes) {
  EXPECT_THAT(run_letterpile({"generate", "bash"}).out,
              testing::AllOf(HasSubstr("'letterpile deal:--seat') words='first second' "),
                             HasSubstr("'letterpile play:--seat') words='first second random' ")));
}

}  // namespace
}  // namespace letterpile::test
