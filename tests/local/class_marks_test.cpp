// A class with hand-ins of every quality, from the files that its teacher has to the marks.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <map>

#include "base/file.hpp"
#include "tests/e2e/ladder_host.hpp"

namespace letterpile::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ClassMarks : public testing::Test {
 protected:
  struct HandIn {
    std::string student;
    std::string file;
    std::string source;
  };

  static std::string source_of(const std::string& path) { return read_file(source_path(path)).value(); }

  static std::vector<HandIn> hand_ins() {
    const std::string right = source_of("tests/local/submissions/search.py");
    std::string shallow = source_of("tests/local/submissions/puzzle.c");
    shallow.replace(shallow.find("DEPTH = 99"), 10, "DEPTH = 8");
    return {{"ann", "player.py", right},
            {"bob", "mine.c", "// All my own work.\r\n" + source_of("bot/examples/greedy.c")},
            {"cyd", "solver.c", shallow},
            {"dan", "answer.c", "/* By Dan. */\n\n" + shallow + "\n\n"},
            {"eve", "typo.c", "int main() { return oops; }"}};
  }

  /// By name. The time is ten times what the right answer needs for the longest counted pile, with its start.
  std::map<std::string, json> grade(Words arguments) const {
    arguments.insert(arguments.begin(),
                     {"grade", "--json", "--seed", "7", "--time", "0.3", "--feedback", folder.path("reports")});
    const Finished finished = run_letterpile(arguments);
    EXPECT_EQ(finished.status, 0) << finished.err;
    std::map<std::string, json> rows;
    for (const std::string& line : lines_of(finished.out)) rows[json::parse(line)["name"]] = json::parse(line);
    return rows;
  }

  static void expect_marks(std::map<std::string, json>& rows) {
    EXPECT_EQ(rows["ann"]["mark"], 100);
    EXPECT_EQ(rows["ann"]["copy_of"], nullptr);
    EXPECT_LE(rows["bob"]["mark"], 20);
    EXPECT_EQ(rows["bob"]["copy_of"], "examples/greedy.c");
    EXPECT_THAT(rows["cyd"]["mark"].get<int>(), AllOf(testing::Gt(20), testing::Lt(80)));
    EXPECT_THAT(rows["cyd"]["remark"], HasSubstr("it has the same source as dan"));
    EXPECT_EQ(rows["dan"]["copy_of"], rows["cyd"]["path"]);
    EXPECT_EQ(rows["eve"]["mark"], 0);
    EXPECT_THAT(rows["eve"]["fault"], HasSubstr("oops"));
  }

  /// Grades a zip in which `name_of` has named each hand-in, by the site's number for its student.
  void expect_marks_from_zip(const std::function<std::string(const HandIn&, int id)>& name_of) const {
    for (int id = 101; const HandIn& hand_in : hand_ins()) {
      const std::string name = "class/" + name_of(hand_in, id++);
      std::filesystem::create_directories(std::filesystem::path(folder.path(name)).parent_path());
      folder.write(name, hand_in.source);
    }
    Process({"python3", "-m", "zipfile", "-c", folder.path("class.zip"), folder.path("class")}).finish();
    auto rows = grade({folder.path("class.zip")});
    ASSERT_EQ(rows.size(), 5U);
    expect_marks(rows);
    for (int id = 101; const auto& [name, row] : rows) EXPECT_EQ(row["id"], std::to_string(id++));
  }

  std::string report(const std::string& name) const { return read_file(folder.path("reports/" + name)).value_or(""); }

  Scratch folder;
};

TEST_F(ClassMarks, ComeFromEnrolmentAndTheLadder) {
  const LadderHost host({"--admit", "enrolled", "--ladder-clock", "0.1+0", "--workers", "1"});
  const std::string list =
      folder.write("class.csv",
                   "username,name,id,email\nann,Ann Lee,101,\nbob,Bob Ray,,bob@example.org\ncyd,Cyd Roe,103,\n"
                   "dan,Dan Das,104,\neve,Eve Orr,105,\nfay,Fay Poe,106,\ngus,Gus Fox,107,\n");
  std::map<std::string, std::string> tokens;
  for (const std::string& line : lines_of(host.run({"admin", "enrol", "--json", list}).out)) {
    tokens[json::parse(line)["name"]] = json::parse(line)["token"];
  }
  const auto submit = [&](const HandIn& hand_in) {
    return run_letterpile(
        {"submit", "--server", host.address(), "--name", hand_in.student, folder.write(hand_in.file, hand_in.source)},
        "", {"XDG_DATA_HOME=" + folder.path("home"), "LETTERPILE_TOKEN=" + tokens.at(hand_in.student)});
  };
  std::map<std::string, Finished> handed_in;
  for (const HandIn& hand_in : hand_ins()) handed_in[hand_in.student] = submit(hand_in);
  EXPECT_THAT(handed_in["ann"].out, HasSubstr("is accepted"));
  EXPECT_THAT(handed_in["ann"].err, AllOf(HasSubstr("too slow"), HasSubstr("stop at a fixed depth")));
  EXPECT_THAT(handed_in["bob"].err, Not(HasSubstr("too slow")));
  ASSERT_EQ(host.run({"ladder", "freeze"}).status, 0);
  submit({"gus", "late.c", "int main() {}"});

  const std::string entries = folder.path("entries");
  EXPECT_THAT(
      host.run({"ladder", "download", entries, "--frozen"}).err,
      AllOf(testing::ContainsRegex("eve has no accepted version: version 1 was rejected: [^\n]*oops"),
            HasSubstr("fay has no accepted version: nothing was handed in\n"),
            HasSubstr("gus has no accepted version: nothing was handed in before the freeze"), Not(HasSubstr("ann"))));
  Words folders;
  for (const auto& [name, token] : tokens) folders.push_back(fmt::format("{}/{}", entries, name));
  auto rows = grade(folders);
  ASSERT_EQ(rows.size(), 7U);
  expect_marks(rows);
  EXPECT_EQ(rows["ann"]["id"], "101");
  EXPECT_EQ(rows["bob"]["id"], "bob@example.org");
  EXPECT_EQ(rows["fay"]["remark"], "nothing was handed in");
  EXPECT_EQ(rows["fay"]["mark"], 0);
  EXPECT_THAT(report("ann.txt"), testing::StartsWith("Ann Lee\n"));

  ASSERT_EQ(host.run({"admin", "erase", "bob"}).status, 0);
  for (const auto& file : std::filesystem::directory_iterator(host.data())) {
    if (!file.is_regular_file()) continue;
    EXPECT_EQ(read_file(file.path()).value().find("bob@example.org"), std::string::npos) << file.path();
  }
}

TEST_F(ClassMarks, AreForTheStartThatTheAuthorChose) {
  const LadderHost host({"--ladder-letters", "10", "--workers", "1"});
  std::filesystem::create_directory(folder.path("work"));
  folder.write("work/new.py", "import shared\n" + source_of("tests/local/submissions/search.py"));
  folder.write("work/old.py", "import shared\n" + source_of("bot/examples/greedy.py"));
  folder.write("work/shared.py", "");
  const Finished done = host.run({"submit", "--name", "ann", "--start", "new.py", folder.path("work")});
  ASSERT_EQ(done.status, 0) << done.err;
  ASSERT_EQ(host.run({"ladder", "download", folder.path("entries")}).status, 0);
  // Whichever files were left out, the download is as unclear as the author's folder.
  std::filesystem::copy(folder.path("work"), folder.path("entries/ann"), std::filesystem::copy_options::skip_existing);
  EXPECT_EQ(grade({folder.path("entries")})["ann"]["mark"], 100);
}

TEST_F(ClassMarks, ComeFromMoodlesZip) {
  expect_marks_from_zip([](const HandIn& one, int id) {
    return fmt::format("{}_{}_assignsubmission_file/{}", one.student, id, one.file);
  });
  EXPECT_THAT(report("ann_101_assignsubmission_file_feedback.txt"), HasSubstr("Mark: 100 of 100"));
  EXPECT_THAT(report("dan_104_assignsubmission_file_feedback.txt"),
              AllOf(HasSubstr("The smallest position"), HasSubstr("├─"), Not(HasSubstr("cyd"))));
}

TEST_F(ClassMarks, ComeFromCanvassZip) {
  expect_marks_from_zip(
      [](const HandIn& one, int id) { return fmt::format("{}_{}_9{}_{}", one.student, id, id, one.file); });
  EXPECT_THAT(report("eve_105_9105_feedback.txt"), HasSubstr("typo.c:1:21: error"));
}

}  // namespace
}  // namespace letterpile::test
