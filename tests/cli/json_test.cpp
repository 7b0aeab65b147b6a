// The exact bytes of `--json`, for the commands that need no server. Other people's programs read them.
#include <gmock/gmock.h>

#include <regex>

#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

using testing::EndsWith;

class JsonOutput : public testing::Test {
 protected:
  /// The last line that the command prints with `--json`.
  std::string json(Words arguments, std::string_view input = "") const {
    arguments.emplace_back("--json");
    const Finished run = run_letterpile(arguments, input, {"XDG_STATE_HOME=" + scratch.path("state")});
    EXPECT_THAT(run.out, EndsWith("}\n")) << run.err;
    return run.out.empty() ? "" : lines_of(run.out).back();
  }

  Scratch scratch;
  std::string puzzle = scratch.write("puzzle.txt", example_puzzle);
  /// Takes the top letter.
  std::string program = "sh " + scratch.write("top.sh", R"(read -r letters words; read -r pile
while [ "$words" -gt 0 ]; do read -r word; words=$((words - 1)); done
while read -r pile rest; do echo "${pile%"${pile#?}"}"; done)");
};

TEST_F(JsonOutput, Solve) {
  EXPECT_EQ(json({"solve"}, example_puzzle),
            R"({"pile":"ASRE","letter":"S","scores":[4,1],"exact":true,"depth":4,"nodes":1,"moves":["S","A",)"
            R"("E","R"],"hands":["SE","AR"],"file":"-"})");
  EXPECT_EQ(json({"solve", "--line", "--tree"}, "2 1\nA B\nA 3\n"),
            R"({"pile":"AB","letter":"A","scores":[3,0],"exact":true,"depth":2,"nodes":1,"moves":["A","B"],)"
            R"("hands":["A","B"],"words":[[{"word":"A","score":3}],[]],"file":"-","tree":{"letter":null,)"
            R"("hands":["",""],"value":3,"best":true,"cut":false,"children":[{"letter":"A","hands":["A",""],)"
            R"("value":3,"best":true,"cut":false,"children":[{"letter":"B","hands":["A","B"],"value":3,)"
            R"("best":true,"cut":false,"children":[]}]},{"letter":"B","hands":["B",""],"value":-3,"best":false,)"
            R"("cut":false,"children":[{"letter":"A","hands":["B","A"],"value":-3,"best":false,"cut":false,)"
            R"("children":[]}]}]}})");
  EXPECT_EQ(json({"solve", "--pile", "AB", "--dictionary", "-"}, "A 999999999999999\n"),
            R"({"pile":"AB","letter":"A","scores":[999999999999999,0],"exact":true,"depth":2,"nodes":1,)"
            R"("moves":["A","B"],"hands":["A","B"],"file":null})");
}

TEST_F(JsonOutput, ControlCharactersAndInvalidUtf8AreEscaped) {
  const std::vector<std::pair<std::string, std::string>> names{
      {"\b\t\n\f\r\x1b\x7f\u0080\u009f", R"(\b\t\n\f\r\u001b\u007f\u0080\u009f)"},
      {R"(\n"1.0,\)", R"(\\n\"1.0,\\)"},
      {"\u00a0é\u0100\u2028\U0001f600", "\u00a0é\u0100\u2028\U0001f600"},
      {"é\xff\t\u2028\xc2", R"(é\\xff\\x09\\u2028\\xc2)"}};
  for (const auto& [name, escaped] : names) {
    EXPECT_THAT(json({"solve", scratch.write(name, example_puzzle)}),
                EndsWith(R"("file":")" + scratch.path(escaped) + R"("})"));
  }
}

TEST_F(JsonOutput, Analyse) {
  EXPECT_EQ(json({"analyse", "--moves", "SARE"}, example_puzzle),
            R"({"pile":"ASRE","players":[null,null],"scores":[0,1],"finished":true,"exact":true,"losing_ply":3,)"
            R"("plies":[{"ply":1,"seat":"first","played":"S","best":"S","options":[{"letter":"A","value":1},)"
            R"({"letter":"S","value":3}],"exact":true,"given_away":0,"words":[]},{"ply":2,"seat":"second",)"
            R"("played":"A","best":"A","options":[{"letter":"A","value":-3},{"letter":"R","value":-3}],)"
            R"("exact":true,"given_away":0,"words":[]},{"ply":3,"seat":"first","played":"R","best":"E",)"
            R"("options":[{"letter":"R","value":-1},{"letter":"E","value":3}],"exact":true,"given_away":4,)"
            R"("words":[{"word":"SE","score":4,"seat":"first","gained":false,"cost":4}]},{"ply":4,)"
            R"("seat":"second","played":"E","best":"E","options":[{"letter":"E","value":1}],"exact":true,)"
            R"("given_away":0,"words":[]}]})");
  EXPECT_EQ(json({"analyse", "--moves", "S"}, example_puzzle),
            R"({"pile":"ASRE","players":[null,null],"scores":[0,0],"finished":false,"exact":true,)"
            R"("losing_ply":null,"plies":[{"ply":1,"seat":"first","played":"S","best":"S",)"
            R"("options":[{"letter":"A","value":1},{"letter":"S","value":3}],"exact":true,"given_away":0,)"
            R"("words":[]}]})");
}

TEST_F(JsonOutput, Deal) {
  EXPECT_EQ(json({"deal", "--puzzle", puzzle}),
            R"({"kind":null,"seed":null,"pile":"ASRE","words":[{"spelling":"SA","letters":"SA","score":2},)"
            R"({"spelling":"SE","letters":"SE","score":4},{"spelling":"RE","letters":"RE","score":1},)"
            R"({"spelling":"A","letters":"A","score":1}]})");
  EXPECT_EQ(json({"deal", "--kind", "random", "--letters", "4", "--words", "all", "--dictionary", "-", "--seed",
                  "18446744073709551615"},
                 "AB 3\nCD 2\n"),
            R"({"kind":"random","seed":"18446744073709551615","pile":"BCAD","words":[{"spelling":"AB",)"
            R"("letters":"AB","score":3},{"spelling":"CD","letters":"CD","score":2}]})");
}

TEST_F(JsonOutput, Dictionary) {
  EXPECT_EQ(json({"dictionary", "-"}, "word;score\nété;3\nab;2\nab;2\nx\ty!;1\n"),
            R"({"encoding":"UTF-8","format":"table","separator":"semicolon","word_column":1,"score_column":2,)"
            R"("headings":[{"line":1,"text":"word;score"}],"alphabet":"ABET","kept":2,"repeated":1,"skipped":1,)"
            R"("first_skipped":[{"line":5,"text":"x\ty!;1"}],"rows":[{"spelling":"été","letters":"ETE",)"
            R"("score":3},{"spelling":"ab","letters":"AB","score":2}]})");
  EXPECT_EQ(json({"dictionary", "-", "--rows", "0"}, "ab\n"),
            R"({"encoding":"UTF-8","format":"words","separator":null,"word_column":1,"score_column":null,)"
            R"("headings":[],"alphabet":"AB","kept":1,"repeated":0,"skipped":0,"first_skipped":[],"rows":[]})");
}

TEST_F(JsonOutput, BotCheck) {
  const auto check = [this](const std::string& command) {
    return std::regex_replace(
        json({"bot", "--check", "--exec", command, "--puzzle", puzzle, "--games", "2", "--clock", "none"}),
        std::regex(R"("replay":"[^"]+ < [^"]+\.txt")"), R"("replay":"...")");
  };
  EXPECT_EQ(check(program),
            R"({"fault":null,"games":[{"seat":"first","letters":4,"result":"lost","score":1,"opponent_score":4,)"
            R"("given_away":6},{"seat":"second","letters":4,"result":"lost","score":1,"opponent_score":4,)"
            R"("given_away":0}],"given_away":6,"choices":3,"mistakes":2,"unsolved":0,"worst":{"game":1,)"
            R"("line":"RE A S 2147483647","replay":"...","taken":"R","best":"E","given_away":4},"smallest":)"
            R"({"input":"4 1\nA S R E\nSE 4\nRE A S 2147483647\n","pile":"RE","seat":"first","words":[{"word":"SE)"
            R"(","score":4}],"taken":"R","best":"E","given_away":4,"tree":{"letter":null,"hands":["A","S"],"value)"
            R"(":0,"best":true,"cut":false,"children":[{"letter":"R","hands":["AR","S"],"value":-4,"best":false,")"
            R"(cut":false,"children":[{"letter":"E","hands":["AR","SE"],"value":-4,"best":false,"cut":false,"chil)"
            R"(dren":[]}]},{"letter":"E","hands":["AE","S"],"value":0,"best":true,"cut":false,"children":[{"lette)"
            R"(r":"R","hands":["AE","SR"],"value":0,"best":true,"cut":false,"children":[]}]}]},"replay":"..."})"
            R"(})");
  EXPECT_EQ(check("exit 3"),
            R"({"fault":"the program exited with status 3 before the match was over","games":[{"seat":"first",)"
            R"("letters":4,"result":"forfeited","score":0,"opponent_score":0,"given_away":0}],"given_away":0,)"
            R"("choices":0,"mistakes":0,"unsolved":0,"worst":{"game":1,"line":"ASRE - - 2147483647",)"
            R"("replay":"..."},"smallest":null})");
}

TEST_F(JsonOutput, ArenaPrintsInfinitiesAsNull) {
  const auto arena = [this](Words more) {
    more.insert(more.begin(),
                {"arena", "--puzzle", puzzle, "--pairs", "1", "--clock", "none", "--seed", "7", "--bot", "a=perfect"});
    return json(more);
  };
  EXPECT_EQ(arena({"--bot", "b=perfect"}),
            R"({"games_played":2,"games_total":2,"standings":[{"rank":1,"name":"a","points":1.0,"wins":1,"draws":0,)"
            R"("losses":1,"forfeits":0,"mean_margin":0.0,"pairs":[0,0,1,0,0],"elo":0.0,"elo_low":-505.60427627367534,)"
            R"("elo_high":505.60427627367505,"given_away":0.0,"points_against":[0.0,1.0],"games_against":[0,2],)"
            R"("never_ran":false},{"rank":1,"name":"b","points":1.0,"wins":1,"draws":0,"losses":1,"forfeits":0,)"
            R"("mean_margin":0.0,"pairs":[0,0,1,0,0],"elo":0.0,"elo_low":-505.60427627367534,)"
            R"("elo_high":505.60427627367505,"given_away":0.0,"points_against":[1.0,0.0],"games_against":[2,0],)"
            R"("never_ran":false}],"sprt":null,"seed":"7"})");
  EXPECT_EQ(arena({"--bot", "b=exec:" + program, "--sprt", "--error-rate", "0.0001", "--elo0", "-0.00001"}),
            R"({"games_played":2,"games_total":2,"standings":[{"rank":1,"name":"a","points":2.0,"wins":2,"draws":0,)"
            R"("losses":0,"forfeits":0,"mean_margin":3.0,"pairs":[0,0,0,0,1],"elo":null,"elo_low":-465.38742929122543,)"
            R"("elo_high":null,"given_away":0.0,"points_against":[0.0,2.0],"games_against":[0,2],)"
            R"("never_ran":false},{"rank":2,"name":"b","points":0.0,"wins":0,"draws":0,"losses":2,"forfeits":0,)"
            R"("mean_margin":-3.0,"pairs":[1,0,0,0,0],"elo":null,"elo_low":null,"elo_high":465.38742929122543,)"
            R"("given_away":3.0,"points_against":[0.0,0.0],"games_against":[2,0],"never_ran":false}],)"
            R"("sprt":{"verdict":"undecided","elo0":-1e-05,"elo1":20.0,"error_rate":0.0001,)"
            R"("log_ratio":0.05590872718293449,"bound":9.21024036697585},"seed":"7"})");
  EXPECT_THAT(arena({"--bot", "b=perfect", "--sprt", "--elo0", "-0", "--elo1", "10.05"}),
              testing::HasSubstr(R"("elo0":-0.0,"elo1":10.05,)"));
}

}  // namespace
}  // namespace letterpile::test
