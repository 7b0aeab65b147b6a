// Recognising and building programs.
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "bot/program/sandbox/sandbox.hpp"
#include "bot/program/sandbox/view.hpp"
#include "tests/bot/sandbox/seated.hpp"

namespace letterpile::test {
namespace {

using testing::HasSubstr;

std::string refusal(bot::ProgramFiles files, const std::string& language = "") {
  const bot::Build build = bot::build_program(bot::builtin_languages(), language, std::move(files)).value();
  EXPECT_EQ(build.program, nullptr);
  return build.log;
}

TEST(Build, EveryStarterPlaysLettersBeyondAsciiAsWindowsSavesIt) {
  for (const bot::Language& language : bot::builtin_languages()) {
    std::string saved = "\xEF\xBB\xBF";
    for (const char byte : language.starter.content) saved += byte == '\n' ? "\r\n" : std::string(1, byte);
    Seated seated(built({{language.starter.path, saved}}), "4 2\nA É R Ж\nÉЖ 9\nA 1\n");
    for (int count = 0; count < 2; ++count) {
      const SandboxedTurn turn = seated.turn();
      EXPECT_EQ(turn.letter, "É") << language.name << ": " << turn.fault << turn.errors;
      EXPECT_EQ(turn.errors, "") << language.name;
    }
  }
}

TEST(Build, FindsWhereAProgramOfSeveralFilesStarts) {
  const auto said = [](bot::ProgramFiles files) {
    return bot::run_in_sandbox(built(std::move(files)), Millis(20'000)).value().output;
  };
  EXPECT_EQ(said({{"a.py", "x = 1"}, {"main.py", "import a; print(a.x, open('b.c').read())"}, {"b.c", "2"}}), "1 2\n");
  EXPECT_EQ(said({{"a.py", "x = 1"}, {"my bot.py", "if __name__ == '__main__': print(3)"}}), "3\n");
  EXPECT_EQ(said({{"src/a.c", "int f() { return 4; }"},
                  {"b.c", "#include <stdio.h>\nint f(); int main() { printf(\"%d\", f()); }"}}),
            "4");
  EXPECT_EQ(said({{"my/A.java", "package my; class A { static int x = 5; }"},
                  {"my/Bot.java",
                   "package my;\r\nclass Bot { public static void main(String[] a) { System.out.print(A.x); } }"}}),
            "5");
}

TEST(Build, StartsACompiledProgramWhileAnotherThreadForks) {
  const bot::SandboxSpec program =
      built({{"a.c", "#include <stdio.h>\nchar bulk[8 << 20] = {1};\nint main() { putchar('0' + bulk[0]); }"}});
  const std::jthread forking([](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::array<pid_t, 20> children{};
      for (pid_t& child : children) {
        if (child = fork(); child == 0) usleep(30'000), _exit(0);
        usleep(1'000);
      }
      for (const pid_t child : children) waitpid(child, nullptr, 0);
    }
  });
  for (int run = 0; run < 20; ++run) EXPECT_EQ(bot::run_in_sandbox(program, Millis(20'000)).value().output, "1");
}

TEST(Build, LetsProgramsUseThreadsAndChildren) {
  const auto run = bot::run_in_sandbox(built({{"a.py", R"py(
import asyncio, multiprocessing, subprocess
with multiprocessing.Pool(2) as pool:
    print(pool.map(abs, [-1, -2]), flush=True)
asyncio.run(asyncio.sleep(0))
subprocess.run(["python3", "-c", "print(3)"])
)py"}}),
                                       Millis(20'000));
  EXPECT_EQ(run.value().output, "[1, 2]\n3\n");
}

TEST(Build, SaysWhyFilesMakeNoProgram) {
  EXPECT_THAT(refusal({{"a.c", "int main() { return oops; }"}}),
              testing::AllOf(HasSubstr("a.c:1:21: error"), HasSubstr("the build exited with status 1")));
  EXPECT_THAT(refusal({{"notes.txt", ""}}), HasSubstr("the languages here are python (.py), c (.c)"));
  EXPECT_THAT(refusal({{"a.py", ""}}, "cobol"), HasSubstr("'cobol' is unknown"));
  EXPECT_THAT(refusal({{"a.py", ""}}, "c"), HasSubstr("no file ends in .c"));
  EXPECT_THAT(refusal({{"a.py", ""}, {"b.js", ""}}), HasSubstr("files in Python and in JavaScript"));
  EXPECT_THAT(refusal({{"a.py", ""}, {"b.py", ""}}), HasSubstr("call that one main.py"));
  EXPECT_THAT(refusal({{"a.py", "\xFF\xFEp"}}), HasSubstr("saved as UTF-16"));
}

TEST(Build, ShutsTheCompilerInToo) {
  const Scratch scratch;
  const std::string planted = scratch.write("planted.h", "int main() {}");
  std::filesystem::permissions(scratch.path(), std::filesystem::perms::all);
  EXPECT_THAT(refusal({{"a.c", "#include \"" + planted + "\""}}), HasSubstr("No such file"));
  EXPECT_THAT(refusal({{"a.c", "char large[80000000] = {1}; int main() {}"}}),
              HasSubstr("the build passed the limit of 64 MB of scratch space"));
}

TEST(Build, TakesNoFileOfTheHostsThroughALink) {
  const Scratch scratch;
  const std::string planted = scratch.write("planted", "secret");
  const auto after = [&](const std::string& command) {
    return bot::run_in_sandbox({.view = bot::make_view({"ln", "mv"}, {}), .command = command}, Millis(10'000)).value();
  };
  const auto linked = after(fmt::format("ln -s '{}' file; ln -s '{}' folder; echo 1 > own", planted, scratch.path()));
  ASSERT_EQ(linked.files.size(), 1U);
  EXPECT_EQ(linked.files[0].path, "own");
  EXPECT_EQ(after(fmt::format("cd ..; mv bot old; ln -s '{}' bot", scratch.path())).failure,
            "ended, but its folder is gone");
}

TEST(Build, RecognisesALanguageThatThisMachineLacks) {
  bot::Languages python = bot::builtin_languages();
  python.resize(1);
  const bot::Languages elsewhere{{.name = "perl", .title = "Perl", .extensions = {".pl"}}};
  for (const auto& [main, language] : {std::pair("main.c", "c"), std::pair("main.pl", "perl")}) {
    const bot::Build build = bot::build_program(python, "", {{main, ""}, {"tune.py", ""}}, {}, elsewhere).value();
    EXPECT_EQ(build.language, language);
    EXPECT_TRUE(build.language_missing);
    EXPECT_EQ(build.program, nullptr);
  }
  EXPECT_FALSE(bot::build_program(python, "pyton", {{"main.py", ""}}).value().language_missing);
}

TEST(Build, NamesAMissingCompiler) {
  bot::Languages languages = bot::builtin_languages();
  languages[1].programs.emplace_back("no-such-compiler");
  EXPECT_THAT(bot::drop_missing(languages),
              testing::ElementsAre(testing::MatchesRegex("C is not offered, .* no-such-compiler .*apt install gcc.*")));
  EXPECT_EQ(languages.size(), 6U);
}

}  // namespace
}  // namespace letterpile::test
