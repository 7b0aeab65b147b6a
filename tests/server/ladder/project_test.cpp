// Which files of a project make its program, and which of them starts it.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "game/random.hpp"
#include "server/ladder/bundle.hpp"

namespace letterpile::test {
namespace {

using Tree = std::map<std::string, std::string>;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* py_player = "import sys\nfor line in sys.stdin:\n    print(line[0])\n";
constexpr const char* py_guarded = "def main():\n    print(input())\nif __name__ == '__main__':\n    main()\n";
constexpr const char* py_tests = "import unittest, player\nif __name__ == '__main__':\n    unittest.main()\n";
constexpr const char* cpp_player = "#include \"board.hpp\"\nint main() { std::cin >> x; }";
constexpr const char* java_player =
    "public class Bot { public static void main(String[] a) { new Board(System.in); } }";

/// What is directly in `folder`, with folders that open only when they are asked to.
server::ProjectFiles listed(const Tree& tree, const std::string& folder) {
  server::ProjectFiles files;
  std::set<std::string> folders;
  for (const auto& [path, content] : tree) {
    if (!path.starts_with(folder)) continue;
    const size_t end = path.find('/', folder.size());
    if (end == std::string::npos) files.push_back({path, content.size(), [&text = content] { return text; }});
    if (end != std::string::npos) folders.insert(path.substr(0, end));
  }
  for (const std::string& path : folders) {
    const server::ProjectFiles inside = listed(tree, path + "/");
    files.push_back(
        {path, inside.size(), {}, v1::ENTRY_KIND_FOLDER, [inside] { return server::ProjectFiles(inside); }});
  }
  return files;
}

/// The kept paths, with a star before the one that starts the program; or the error.
std::string paths_of(const Result<v1::Bundle>& bundle) {
  if (!bundle) return bundle.error().message;
  std::string text;
  for (const auto& file : bundle->files())
    text += (text.empty() ? "" : " ") + std::string(file.starts() ? "*" : "") + file.path();
  return text;
}

/// It must be the same if all files come at once, and again when the server gets the kept ones.
std::string kept(const Tree& tree, const std::string& start = "") {
  const auto bundle = server::gather_project(listed(tree, ""), {.start = start}).map(&server::Project::bundle);
  v1::Submit all;
  for (const auto& [path, content] : tree) {
    all.add_files()->set_path(path);
    all.mutable_files()->rbegin()->set_content(content);
  }
  EXPECT_EQ(paths_of(server::gather_submitted(all, {.start = start}).map(&server::Project::bundle)), paths_of(bundle));
  if (bundle) {
    *all.mutable_files() = bundle->files();
    EXPECT_EQ(paths_of(server::make_bundle(all)), paths_of(bundle));
  }
  return paths_of(bundle);
}

TEST(Project, LeavesOutWhatPythonsToolsAdd) {
  Tree tree{{"hw/player.py", py_player},
            {"hw/test_player.py", py_tests},
            {"hw/checks.py", py_tests},
            {"hw/runner.py", py_guarded},
            {"hw/report.pdf", std::string(700'000, 'x')},
            {"hw/.idea/misc.xml", ""},
            {"hw/anything/pyvenv.cfg", ""},
            {"hw/anything/bin/tool.py", py_player},
            {"hw/env/conda-meta/history", ""},
            {"hw/env/lib/os.py", py_player}};
  for (int count = 0; count < 3000; ++count) tree[fmt::format("hw/games/{}.txt", count)] = "";
  EXPECT_EQ(kept(tree), "player.py");
  EXPECT_THAT(server::gather_project(listed(tree, "")).value().notes,
              ElementsAre("The program starts in player.py.", "Left out as documents: report.pdf",
                          "Left out as folders with too many files: games/", "Left out as hidden files: .idea/",
                          "Left out as installed packages: anything/, env/",
                          "Left out as tests: checks.py, test_player.py", "Left out as tools: runner.py"));
  EXPECT_EQ(kept({{"a.py", py_player}, {"pyvenv.cfg", ""}, {"bin/activate_this.py", py_player}}), "a.py");
  EXPECT_EQ(kept({{"main.py", "if __name__ == '__main__':\n    print('Hi, PyCharm')"}, {"mine.py", py_player}}),
            "mine.py");
}

TEST(Project, KeepsAPythonPackageWhole) {
  EXPECT_EQ(kept({{"main.py", "import lib.play"}, {"lib/play.py", py_player}}), "lib/play.py *main.py");
  EXPECT_EQ(kept({{"pyproject.toml", ""},
                  {"poetry.lock", ""},
                  {"src/bot/__init__.py", ""},
                  {"src/bot/__main__.py", "from .play import main\nmain()"},
                  {"src/bot/play.py", py_guarded},
                  {"tests/test_play.py", py_tests}}),
            "pyproject.toml src/bot/__init__.py *src/bot/__main__.py src/bot/play.py");
  EXPECT_EQ(kept({{"bot/go.py", "from bot.play import main\nmain()"}, {"bot/play.py", "def main(): input()"}}),
            "*bot/go.py bot/play.py");
}

TEST(Project, LeavesOutWhatCompilersAndTheirEditorsAdd) {
  EXPECT_EQ(kept({{"CMakeLists.txt", ""},
                  {"src/main.cpp", cpp_player},
                  {"src/rules.cpp", "int rules;"},
                  {"src/check.cpp", "#include <gtest/gtest.h>\nTEST(A, B) {}"},
                  {"src/solver.cpp", "int main() {}"},
                  {"include/board.hpp", "#include \"hash.h\""},
                  {"third_party/hash.h", ""},
                  {"third_party/hash.cpp", ""},
                  {"third_party/other.cpp", ""},
                  {"catch.hpp", std::string(600'000, ' ')},
                  {"mine/CMakeCache.txt", ""},
                  {"mine/id.cpp", cpp_player}}),
            "CMakeLists.txt include/board.hpp *src/main.cpp src/rules.cpp third_party/hash.cpp third_party/hash.h");
  EXPECT_EQ(kept({{"Bot.sln", ""}, {"Bot/Bot.vcxproj", ""}, {"Bot/Bot.cpp", cpp_player}, {"x64/Debug/Bot.exe", ""}}),
            "Bot.cpp");
  EXPECT_EQ(kept({{"Bot.xcodeproj/project.pbxproj", ""}, {"Bot/main.cpp", cpp_player}, {"BotTests/a.cpp", ""}}),
            "main.cpp");
  EXPECT_EQ(kept({{"CMakeLists.txt", ""}, {"CMakeCache.txt", ""}, {"CMakeFiles/id.c", ""}, {"a.cpp", cpp_player}}),
            "CMakeLists.txt *a.cpp");
}

TEST(Project, TakesOnlyTheJavaClassesThatTheProgramUses) {
  EXPECT_EQ(kept({{"gradlew", ""},
                  {"gradle/wrapper/gradle-wrapper.jar", ""},
                  {"app/build.gradle", ""},
                  {"app/build/classes/Bot.class", ""},
                  {"app/src/main/java/module-info.java", "module bot {}"},
                  {"app/src/main/java/org/example/Bot.java", java_player},
                  {"app/src/main/java/org/example/Parts.java", "class Board {}"},
                  {"app/src/main/java/org/example/View.java", "import javafx.*; class View {}"},
                  {"app/src/test/java/org/example/BotTest.java", "import org.junit.Test;"}}),
            "build.gradle *src/main/java/org/example/Bot.java src/main/java/org/example/Parts.java");
}

TEST(Project, KnowsNpmCargoAndGo) {
  EXPECT_EQ(kept({{"package.json", R"({"main": "b.js"})"},
                  {"a.js", "readline()"},
                  {"b.js", "require('./c'); readline()"},
                  {"c.js", "exports.x = 1"},
                  {"eslint.config.js", ""},
                  {"node_modules/x/index.js", "readline()"}}),
            "*b.js c.js package.json");
  EXPECT_EQ(kept({{"Cargo.toml", ""},
                  {"src/main.rs", "mod tests; fn main() { stdin(); }"},
                  {"src/tests.rs", ""},
                  {"benches/speed.rs", "fn main() {}"},
                  {"target/CACHEDIR.TAG", ""}}),
            "Cargo.toml *src/main.rs src/tests.rs");
  EXPECT_EQ(kept({{"go.mod", ""},
                  {"cmd/bot/main.go", "import \"x/search\"\nfunc main() {}"},
                  {"search/a.go", "func Best() { os.Stdin }"},
                  {"search/a_test.go", ""}}),
            "*cmd/bot/main.go go.mod search/a.go");
}

TEST(Project, AsksOnlyWhereTheStartIsReallyUnclear) {
  const Tree two{{"greedy.py", py_player}, {"minimax.py", py_guarded}};
  EXPECT_THAT(kept(two), HasSubstr("whether 'greedy.py' or 'minimax.py' starts the program"));
  EXPECT_EQ(kept(two, "minimax.py"), "minimax.py");
  EXPECT_THAT(kept(two, "none.py"), HasSubstr("no file 'none.py'"));
  const auto answered = server::gather_project(listed(two, ""), {.ask = [](const auto& starts) { return starts[1]; }});
  EXPECT_EQ(paths_of(answered.map(&server::Project::bundle)), "minimax.py");
  EXPECT_EQ(kept({{"player.py", py_guarded}, {"tune.py", "import player\nprint(1)"}}), "player.py");
  EXPECT_EQ(kept({{"a.py", py_player}, {"a - Copy.py", py_player}, {"old/a.py", py_player}}), "a.py");
  EXPECT_EQ(kept({{"a.cpp", cpp_player}, {"plot.py", "print(1)"}}), "a.cpp");
  EXPECT_EQ(kept({{"test/test.py", py_player}}), "test.py");
  EXPECT_EQ(kept({{"v1/a.cpp", cpp_player}, {"v1/b.cpp", ""}, {"v2/a.cpp", cpp_player}, {"v2/b.cpp", ""}}, "v2/a.cpp"),
            "*a.cpp b.cpp");
  EXPECT_EQ(kept({{"main.pl", ""}, {"Makefile", ""}, {"notes.pdf", ""}}), "Makefile main.pl");
}

TEST(Project, CountsOnlyTheFilesThatItKeeps) {
  const std::string large(600'000, 'x');
  EXPECT_EQ(kept({{"a.py", py_player}, {"small.txt", "1"}, {"large.txt", large}}), "*a.py small.txt");
  EXPECT_THAT(kept({{"a.py", "print(open('book.txt'))"}, {"book.txt", large}}), HasSubstr("'book.txt' has 586 KiB"));
  EXPECT_EQ(kept({{"notes.txt", ""}, {"code/a.py", "print(open('book.txt'))"}, {"code/book.txt", ""}}),
            "*a.py book.txt");
  EXPECT_EQ(kept({{"src/a.py", "print(open('src/book.txt'))"}, {"src/book.txt", ""}}), "*src/a.py src/book.txt");
  EXPECT_THAT(kept({{"bot.7z", "x"}}), HasSubstr("pack it as a zip"));
}

TEST(Project, ChoosesAlikeHoweverItsFilesCome) {
  const std::vector<std::string> folders{"", "", "src/", "src/bot/", "tests/", "build/", "v2/", "v2/old/"};
  const std::vector<std::pair<std::string, std::string>> files{
      {"player.py", py_player},  {"main.py", "import player\nplayer.go()"},
      {"test_a.py", py_tests},   {"main.cpp", cpp_player},
      {"board.hpp", ""},         {"board.cpp", "int x;"},
      {"Bot.java", java_player}, {"Board.java", ""},
      {"data.txt", "1"},         {"Makefile", ""},
      {"report.pdf", "1"}};
  for (std::uint64_t seed = 1; seed <= 300; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Tree tree;
    for (int count = 0; count < 6; ++count) {
      const auto& [name, content] = random.pick(files);
      tree[random.pick(folders) + name] = content;
    }
    kept(tree);
  }
}

}  // namespace
}  // namespace letterpile::test
