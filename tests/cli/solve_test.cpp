// `letterpile solve`, through the real executable.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>

#include "game/puzzle.hpp"
#include "tests/support/deals.hpp"
#include "tests/support/process.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

std::string unsolvable_puzzle() { return format_puzzle(hard_deal()); }

TEST(SolveCommand, ReadsStandardInput) {
  const Finished run = run_letterpile({"solve"}, example_puzzle);
  EXPECT_EQ(run.out, "S 4-1\n");
  EXPECT_EQ(run.err, "");
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run_letterpile({"solve"},
                           "\xEF\xBB\xBF"
                           "3 2\tж é 語\r\n\r\nЖ語 -3 é -5")
                .out,
            "Ж -5-0\n");
}

TEST(SolveCommand, AnswersTheGoodFilesAmongBadOnes) {
  const Scratch scratch;
  const std::string good = scratch.write("good.txt", example_puzzle);
  const std::string bad = scratch.write("bad.txt", "2 1\nA B\nA one\n");
  const Finished run = run_letterpile({"solve", good, bad, scratch.path("none.txt"), good});
  EXPECT_EQ(run.out, "S 4-1\nS 4-1\n");
  EXPECT_THAT(run.err, StartsWith(bad + ":3: "));
  EXPECT_THAT(run.err, HasSubstr("none.txt: No such file"));
  EXPECT_EQ(run.status, 1);
}

TEST(SolveCommand, AnswersEachOfTheDealsThatDealPrints) {
  std::string one_by_one;
  for (const char* seed : {"7", "8", "9"})
    one_by_one += run_letterpile({"solve"}, run_letterpile({"deal", "--seed", seed}).out).out;
  const std::string three = run_letterpile({"deal", "--seed", "7", "--count", "3"}).out;
  const Finished run = run_letterpile({"solve"}, three);
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(run.out, one_by_one);
  EXPECT_EQ(std::ranges::count(run.out, '\n'), 3);
  EXPECT_THAT(run_letterpile({"analyse"}, three).err, HasSubstr("it holds 3 puzzles"));
}

TEST(SolveCommand, SolvesFromThePositionThatARecordReaches) {
  const std::string puzzle(example_puzzle);
  const std::string records = "# match: 7\n" + puzzle + "moves A S\n" + puzzle + "moves S A R E\n" + puzzle;
  EXPECT_EQ(run_letterpile({"solve"}, records).out, "S 4-1\nS 4-1\nS 4-1\n");
  EXPECT_EQ(run_letterpile({"solve", "--after", "all"}, records).out, "E 1-0\n- 0-1\nS 4-1\n");
  EXPECT_EQ(run_letterpile({"solve", "--after", "2"}, records).out, "E 1-0\nE 4-1\nS 4-1\n");
  EXPECT_THAT(
      run_letterpile({"solve", "--after", "all", "--json"}, records).out,
      testing::AllOf(HasSubstr(R"("moves":["A","S","E","R"],"hands":["AE","SR"],"file":"-","match":"7","after":2})"),
                     HasSubstr(R"("letter":null,"scores":[0,1],)")));
  EXPECT_EQ(run_letterpile({"solve", "--after", "some"}, records).status, 2);
}

TEST(SolveCommand, PrintsThePerfectGame) {
  EXPECT_EQ(run_letterpile({"solve", "--line"}, example_puzzle).out,
            "S 4-1\nmoves S A E R\nfirst holds SE and scores 4: SE 4\nsecond holds AR and scores 1: A 1\n");
}

TEST(SolveCommand, PrintsJson) {
  EXPECT_THAT(run_letterpile({"solve", "--json", "--line"}, example_puzzle).out,
              StartsWith(R"({"pile":"ASRE","letter":"S","scores":[4,1],"exact":true,"depth":4,"nodes":1,)"
                         R"("moves":["S","A","E","R"],"hands":["SE","AR"],)"
                         R"("words":[[{"word":"SE","score":4}],[{"word":"A","score":1}]],"file":"-"})"));
  EXPECT_THAT(run_letterpile({"solve", "--json", "--tree"}, example_puzzle).out,
              HasSubstr(R"("tree":{"letter":null,"hands":["",""],"value":3,"best":true,"cut":false,"children":[{)"));
}

TEST(SolveCommand, DrawsTheTreeAsTextAndAsDot) {
  const std::string_view puzzle = "3 1  A B C  A 2";
  EXPECT_THAT(run_letterpile({"solve", "--tree"}, puzzle).out, StartsWith(R"(A 2-0
[- | -]  max +2  *
├─ A [A | -]  min +2  *
│  ├─ B [A | B]  max +2  *
│  │  └─ C [AC | B]  2-0 = +2  *
│  └─ C [A | C]  max +2
│     └─ B [AB | C]  2-0 = +2
└─ B [B | -]  min -2
   ├─ A [B | A]  max -2
   │  └─ C [BC | A]  0-2 = -2
   └─ C [B | C]  max +2  cut
      └─ A [AB | C]  2-0 = +2  cut
)"));
  const std::string dot = run_letterpile({"solve", "--dot"}, puzzle).out;
  EXPECT_THAT(dot, StartsWith("digraph minimax {\n"));
  EXPECT_THAT(dot, HasSubstr("  n0 -> n1 [label=\"A\", penwidth=3];\n"));
  EXPECT_THAT(dot, HasSubstr("  n9 [label=\"B | C\\nmax +2\", style=dashed"));

  const Finished large = run_letterpile({"solve", "--tree"}, "13 0  A B C D E F G H I J K L M");
  EXPECT_EQ(large.err, "standard input: a tree is drawn for at most 12 letters, and this pile has 13\n");
  EXPECT_EQ(large.status, 1);
}

TEST(SolveCommand, SolvesAPileWithAWordList) {
  const Scratch scratch;
  const std::string list = scratch.write("list.csv", "word,score\nsa,2\nse,4\nre,1\na,1\nzoo,9\n");
  EXPECT_EQ(run_letterpile({"solve", "--pile", "asre", "--dictionary", list}).out, "S 4-1\n");
  const Finished foreign = run_letterpile({"solve", "--pile", "ЖД", "--dictionary", list});
  EXPECT_EQ(foreign.out, "Ж 0-0\n");
  EXPECT_THAT(foreign.err, HasSubstr("no word can be spelled"));
  EXPECT_EQ(run_letterpile({"solve", "--pile", "AB", "--dictionary", scratch.path("none")}).status, 1);
}

TEST(SolveCommand, RefusesWrongUsageByName) {
  const std::vector<std::vector<std::string>> wrong{
      {"--pile", "AB"},   {"--dictionary", "x"}, {"--pile", "AA", "--dictionary", "x"},
      {"--threads", "0"}, {"--hash", "0"},       {"--pile", "AB", "--dictionary", "x", "file"},
      {"--time", "-1"},   {"--time", "nan"},     {"--dot", "--json"}};
  for (std::vector<std::string> arguments : wrong) {
    const std::string flag = arguments[0];
    arguments.insert(arguments.begin(), "solve");
    const Finished run = run_letterpile(arguments);
    EXPECT_EQ(run.status, 2) << flag;
    EXPECT_THAT(run.err, HasSubstr(flag));
  }
}

TEST(SolveCommand, MarksAnAnswerThatTimeCutShort) {
  const Finished run = run_letterpile({"solve", "--time", "0.05"}, unsolvable_puzzle());
  EXPECT_THAT(run.out, ContainsRegex("^. [0-9]+-[0-9]+ \\(not exact: looked [0-9]+ of 62 letters ahead\\)\n$"));
  EXPECT_EQ(run.err, "");
  EXPECT_THAT(run_letterpile({"solve", "--time", "0", "--json"}, unsolvable_puzzle()).out,
              HasSubstr("\"exact\":false"));
  EXPECT_EQ(run_letterpile({"solve", "--time", "0"}, example_puzzle).out, "S 4-1\n");
}

TEST(SolveCommand, ShowsProgressOnATerminal) {
  const Scratch scratch;
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  const Process solver({"/bin/sh", "-c", R"(exec "$0" solve --threads 1 "$1" 2>"$2")", executable(),
                        scratch.write("long.txt", unsolvable_puzzle()), ptsname(terminal)});
  std::string shown;
  pollfd waiting{terminal, POLLIN, 0};
  for (char byte = 0; !shown.ends_with("~") && poll(&waiting, 1, patience.count() * 1000) > 0; shown += byte) {
    if (read(terminal, &byte, 1) != 1) break;
  }
  close(terminal);
  EXPECT_THAT(shown, ContainsRegex("[0-9.]+ s, [0-9.]+M nodes, [0-9]+ of 62 letters ahead: . ~"));
}

TEST(SolveCommand, EveryInstructionSetAndThreadCountGivesTheSameGames) {
  const Scratch scratch;
  Random random(1);
  std::vector<std::string> arguments{"solve", "--line"};
  for (const int high : {30, 100'000, 2'000'000'000}) {
    for (const auto& [letters, words] : {std::pair(9, 20), {17, 60}, {22, 2000}, {27, 100}, {40, 200}}) {
      const std::string puzzle = format_puzzle(random_deal(random, letters, words, -high / 2, high));
      arguments.push_back(scratch.write(std::to_string(arguments.size()), puzzle));
    }
  }
  const Finished chosen = run_letterpile(arguments);
  ASSERT_EQ(chosen.status, 0);
  arguments.insert(arguments.end(), {"--threads", "1", "--hash", "1"});
  EXPECT_EQ(run_letterpile(arguments, "", {"LETTERPILE_PORTABLE=1"}).out, chosen.out);
}

TEST(SolveCommand, KnowsTheBuiltInListByItsName) {
  const Finished run = run_letterpile({"solve", "--pile", "AEIOTNSRLD", "--dictionary", "english"});
  EXPECT_EQ(run.err, "");
  EXPECT_THAT(run.out, testing::MatchesRegex("[AE] [1-9][0-9]*-[0-9]+\n"));
}

}  // namespace
}  // namespace letterpile::test
