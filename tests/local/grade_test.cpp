// `letterpile grade`, with real programs in the real sandbox.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <filesystem>

#include "base/file.hpp"
#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;

class Grade : public testing::Test {
 protected:
  /// A file of submissions/, with one piece of its text replaced.
  std::string changed(const std::string& name, const std::string& source, const std::string& from,
                      const std::string& to) const {
    std::string text = read_file(source_path("tests/local/submissions/" + source)).value();
    return folder.write(name, text.replace(text.find(from), from.size(), to));
  }

  std::string of_depth(const std::string& name, const std::string& source, int depth) const {
    return changed(name, source, "DEPTH = 99", "DEPTH = " + std::to_string(depth));
  }

  /// The time is ample unless the arguments give one, so that no mark depends on this machine's speed.
  static std::vector<json> grade(Words arguments) {
    if (arguments.front() != "--time") arguments.insert(arguments.begin(), {"--time", "30"});
    if (std::ranges::count(arguments, "--seed") == 0) arguments.insert(arguments.begin(), {"--seed", "1"});
    arguments.insert(arguments.begin(), {"grade", "--json"});
    const Finished finished = run_letterpile(arguments);
    EXPECT_EQ(finished.status, 0) << finished.err;
    std::vector<json> all;
    for (const std::string& line : lines_of(finished.out)) all.push_back(json::parse(line));
    return all;
  }

  static json marks_of(const json& line) {
    return {line["optimal"], line["given_away"], line["longest_pile"], line["faults"]};
  }

  Scratch folder;
};

TEST_F(Grade, SaysWhatToInstallForAProgramWhoseLanguageThisMachineLacks) {
  const std::string languages = folder.write("languages.conf", "[java]\nprograms = no-such-javac\n");
  const std::string program = source_path("bot/examples/Main.java");
  const Finished graded = run_letterpile({"grade", "--json", "--languages", languages, program});
  EXPECT_THAT(json::parse(graded.out)["remark"], HasSubstr("it was not run, since this machine lacks its language"));
  const Finished checked = run_letterpile({"bot", "--check", "--languages", languages, "--sandbox", program});
  EXPECT_THAT((Words{graded.err, checked.err}), testing::Each(HasSubstr("apt install default-jdk-headless")));
}

TEST_F(Grade, PutsDepthsInOrderInBothFormsAndGivesCopiesTheSameMarks) {
  std::filesystem::create_directory(folder.path("Ann.Lee"));
  const std::vector<json> all = grade(
      {of_depth("four.c", "puzzle.c", 4), of_depth("eight.c", "puzzle.c", 8), of_depth("twelve.c", "puzzle.c", 12),
       of_depth("bot.py", "search.py", 8), changed("reworded.c", "puzzle.c", "DEPTH = 99", "DEPTH = 4 + 4"),
       std::filesystem::path(of_depth("Ann.Lee/main.c", "puzzle.c", 8)).parent_path() / ""});
  ASSERT_EQ(all.size(), 6U);
  for (const size_t index : {0U, 1U, 2U}) {
    EXPECT_EQ(all[index]["kind"], "puzzle");
    EXPECT_EQ(all[index]["faults"], 0);
    EXPECT_EQ(all[index]["longest_pile"], 4 + 4 * index);
    EXPECT_GT(all[index]["wrong_scores"], 0);
    if (index == 0) continue;
    EXPECT_GT(all[index]["optimal"], all[index - 1]["optimal"]);
    EXPECT_LT(all[index]["given_away"], all[index - 1]["given_away"]);
  }
  EXPECT_EQ(all[3]["kind"], "bot");
  for (const size_t index : {3U, 4U, 5U}) EXPECT_EQ(marks_of(all[index]), marks_of(all[1])) << index;
  EXPECT_EQ(all[4]["worst"], all[1]["worst"]);
  EXPECT_EQ(all[4]["copy_of"], nullptr);
  EXPECT_EQ(all[5]["copy_of"], all[1]["path"]);
  EXPECT_EQ(all[0]["name"], "four");
  EXPECT_EQ(all[5]["name"], "Ann.Lee");

  const json& worst = all[0]["worst"];
  EXPECT_THAT(run_letterpile({"solve"}, worst["input"].get<std::string>()).out, testing::StartsWith(worst["best"]));
  EXPECT_NE(worst["taken"], worst["best"]);
  EXPECT_NE(grade({"--seed", "2", all[0]["path"]})[0]["worst"]["input"], worst["input"]);
}

TEST_F(Grade, FollowsAPerfectSolverToItsLimitAndSeesWrongScores) {
  const std::vector<json> all = grade({changed("right.c", "puzzle.c", "MOST_LETTERS = 26", "MOST_LETTERS = 20"),
                                       changed("wrong.c", "puzzle.c", "score_of(hands[1]));\n  return 0",
                                               "-1);\n  return letter_count > 14 ? *(volatile int*)0 : 3")});
  EXPECT_EQ(marks_of(all.at(0)), json({1, 0, 20, 0}));
  EXPECT_EQ(all[0]["limit"], "the program exited with status 1");
  EXPECT_EQ(all[0]["wrong_scores"], 0);
  EXPECT_EQ(marks_of(all.at(1)), json({1, 0, 14, 0}));
  EXPECT_EQ(all[1]["wrong_scores"], 48);
}

TEST_F(Grade, MarksDownABotThatForgetsItsHandOrItsLastMove) {
  const std::vector<json> all = grade(
      {changed("handless.py", "search.py", "frozenset(own), frozenset(other), DEPTH", "frozenset(), frozenset(), 4"),
       changed("hasty.py", "search.py",
               "range(min(2, len(left))), key=lambda place: value(place, left, frozenset(own), frozenset(other), DEPTH",
               "range(2), key=lambda place: value(place, left, frozenset(own), frozenset(other), 4")});
  EXPECT_LT(all.at(0)["optimal"], all.at(1)["optimal"]);
  EXPECT_EQ(all[0]["faults"], 0);
  EXPECT_EQ(all[1]["faults"], 1);
  EXPECT_EQ(all[1]["mark"], std::lround((all[1]["best_choices"].get<int>() - 31) * 100.0 / 18));
  EXPECT_THAT(all[1]["fault"], HasSubstr("IndexError"));
}

TEST_F(Grade, ShowsTheSmallestPositionThatADepthGetsWrong) {
  const std::vector<json> all = grade(
      {of_depth("four.py", "search.py", 4), of_depth("eight.c", "puzzle.c", 8), of_depth("eight.py", "search.py", 8)});
  for (const auto& [index, letters] : {std::pair(0U, 5U), {1U, 10U}, {2U, 9U}}) {
    const json& smallest = all.at(index)["smallest"];
    EXPECT_EQ(smallest["pile"].get<std::string>().size(), letters);
    EXPECT_LE(smallest["words"].size(), letters);
    const json solved = json::parse(run_letterpile({"solve", "--json"}, smallest["input"].get<std::string>()).out);
    EXPECT_EQ(solved["letter"], smallest["best"]);
    EXPECT_EQ(smallest["tree"]["value"], solved["scores"][0].get<int>() - solved["scores"][1].get<int>());
  }
  const std::string input = folder.write("input", all[0]["smallest"]["input"].get<std::string>());
  EXPECT_EQ(Process({"sh", "-c", R"(python3 "$0" < "$1")", folder.path("four.py"), input}).finish().out,
            all[0]["smallest"]["taken"].get<std::string>() + "\n");
}

TEST_F(Grade, TakesNewPositionsUnlessASeedIsGiven) {
  const std::string four = of_depth("four.c", "puzzle.c", 4);
  const Finished first = run_letterpile({"grade", "--json", four});
  const json marks = json::parse(first.out);
  EXPECT_THAT(first.err, HasSubstr("--seed " + marks["seed"].dump() + " gives them again"));
  EXPECT_NE(json::parse(run_letterpile({"grade", "--json", four}).out)["seed"], marks["seed"]);
  EXPECT_EQ(grade({"--seed", marks["seed"].dump(), four}).at(0), marks);
}

TEST_F(Grade, AsksEveryPositionOfAProgramThatIsSlowButInTime) {
  // In all it takes several times the ten answers' time that a program has for longer piles.
  const std::string slow = changed("slow.c", "puzzle.c", "  char text[16];",
                                   "  char text[16];\n  extern long clock(void);\n  while (clock() < 20000) {}");
  const json marks = grade({"--time", "0.02", slow}).at(0);
  EXPECT_EQ(marks["mark"], 100);
  EXPECT_EQ(marks["longest_pile"], 14);
}

TEST_F(Grade, NamesEachFaultAndMarksTheRest) {
  const std::vector<std::array<std::string, 3>> cases{
      {"typo.c", "int main() { return oops; }", "could not be built: .*typo.c:1:21: error"},
      {"essay.pdf", "%PDF", "no files to hand in, but for documents"},
      {"broken.zip", "PK\x03\x04 and no more", "could not be built: .*broken.zip"},
      {"raises.py", "raise SystemExit('bad \\x1b[2J luck')", R"(status 1 .* ends in 'bad .x1b.2J luck')"},
      {"spins.c", "int main() { for (volatile int n = 0;; n = 1) {} }", "CPU time"},
      {"waits.py", "import sys\nsys.stdin.read()", "idle time.*flush"},
      {"chats.py", "print('hello', flush=True)\nimport sys\nsys.stdin.read()", "'hello'"},
      {"spaced.py", "print('S 4 1')", "printed 'S 4 1', and not one line such as 'S 4-1'"},
      {"greedy.c",
       "#include <stdlib.h>\n#include <string.h>\nchar* volatile p;\nint main() { p = malloc(1ul << 33); return 1; }",
       "MB of memory"},
  };
  Words arguments{"--time", "0.2", "--jobs", "4"};
  for (const auto& [name, source, fault] : cases) arguments.push_back(folder.write(name, source));
  const std::vector<json> all = grade(arguments);
  ASSERT_EQ(all.size(), cases.size());
  for (size_t index = 0; index < cases.size(); ++index) {
    EXPECT_THAT(all[index]["fault"], ContainsRegex(cases[index][2])) << cases[index][0];
    EXPECT_EQ(all[index]["optimal"], 0) << cases[index][0];
    EXPECT_EQ(all[index]["given_away"], all[0]["given_away"]) << cases[index][0];
    EXPECT_GE(all[index]["unasked"], 45) << cases[index][0];
  }
}

TEST_F(Grade, PrintsATableAndKeepsAuthorsTextFromASpreadsheet) {
  const std::string four = of_depth("four.c", "puzzle.c", 4);
  const std::string sly = folder.write("=1+1.py", "raise SystemExit('a;=2+2,@b')");
  const std::string table = run_letterpile({"grade", "--seed", "1", four, sly}).out;
  EXPECT_THAT(
      table,
      ContainsRegex(
          "\nfour +c +puzzle +[12]?[0-9] +3[1-4] of 48 +[0-9]+ +4 +0\n=1.1 +python +bot +0 +0 of 48 +[0-9]+ +0 +3\n"));
  EXPECT_THAT(table, ContainsRegex("\nfour\n.*on which it errs:\n    pile   ([A-Z] ){5}[A-Z]\n.*It took [A-Z], which"));
  const Words csv = lines_of(run_letterpile({"grade", "--csv", "--decimal-comma", sly}).out);
  ASSERT_EQ(csv.size(), 2U);
  EXPECT_THAT(csv[1], testing::AllOf(testing::StartsWith(R"("=""=1+1""";)"), HasSubstr(R"(;"0,0000";0;48;)"),
                                     HasSubstr("'a; =2+2, @b'")));

  const Finished missing = run_letterpile({"grade", four, folder.path("none.py")});
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(missing.err, HasSubstr("none.py: No such file"));
}

}  // namespace
}  // namespace letterpile::test
