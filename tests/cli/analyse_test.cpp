// `letterpile analyse` on files, through the real executable.
#include <gmock/gmock.h>

#include "game/record.hpp"
#include "tests/support/deals.hpp"
#include "tests/support/process.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile::test {
namespace {

using testing::HasSubstr;

TEST(AnalyseCommand, ReviewsARecord) {
  const Scratch scratch;
  const Record record{deal_of(example_puzzle), {1, 0, 2, 3}, {"north", "south"}};
  const Finished run = run_letterpile({"analyse", scratch.write("match.txt", format_record(record))});
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.out, R"(ply  player  took  passed  gave away
1    north   S +3  A +1
2    south   A -3  R -3
3    north   R -1  E +3    4          the losing move
4    south   E +1
Values are the player's final margin. They and the words below assume perfect play from that ply on.

Ply 3: north took R, not E, and gave away 4 points.
  north loses SE 4

south won, 0-1. Points given away: north 4, south 0.
The losing move was ply 3: north took R, where E would have won.
)");
}

TEST(AnalyseCommand, TakesMovesFromTheFlag) {
  EXPECT_THAT(run_letterpile({"analyse", "--moves", "saer"}, example_puzzle).out,
              HasSubstr("No move lost the match: second never had a chance.\n"));
  EXPECT_THAT(run_letterpile({"analyse", "--moves", "S"}, example_puzzle).out, HasSubstr("Unfinished at 0-0."));
}

TEST(AnalyseCommand, PrintsJson) {
  const std::string json = run_letterpile({"analyse", "--moves", "SARE", "--json"}, example_puzzle).out;
  EXPECT_THAT(json, HasSubstr(R"("scores":[0,1],"finished":true,"exact":true,"losing_ply":3,)"));
  EXPECT_THAT(json, HasSubstr(R"({"ply":3,"seat":"first","played":"R","best":"E","options":[{"letter":"R","value":-1},)"
                              R"({"letter":"E","value":3}],"exact":true,"given_away":4,)"
                              R"("words":[{"word":"SE","score":4,"seat":"first","gained":false,"cost":4}]})"));
}

TEST(AnalyseCommand, MarksEstimates) {
  Random random(1);
  const Record record{random_deal(random, 62, 200, 1, 30), {0, 1, 2}};
  const std::string out = run_letterpile({"analyse", "--time", "0"}, format_record(record)).out;
  EXPECT_THAT(out, testing::ContainsRegex("\n1 +first +. ~"));
  EXPECT_THAT(out, HasSubstr("Values marked ~ are estimates"));
}

TEST(AnalyseCommand, SaysWhatIsWrongWithTheMoves) {
  const Finished none = run_letterpile({"analyse"}, example_puzzle);
  EXPECT_THAT(none.err, HasSubstr("there are no moves; end the file with a line such as 'moves A S', or give --moves"));
  EXPECT_EQ(none.status, 1);
  const Finished illegal = run_letterpile({"analyse", "--moves", "SE"}, example_puzzle);
  EXPECT_EQ(illegal.err, "--moves: move 2 takes 'E', but the choice is A or R\n");
  EXPECT_EQ(illegal.status, 1);
  EXPECT_EQ(illegal.out, "");
}

}  // namespace
}  // namespace letterpile::test
