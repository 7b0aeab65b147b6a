// `letterpile deal` and `letterpile dictionary`, through the executable.
#include <gmock/gmock.h>

#include "game/puzzle.hpp"
#include "tests/support/process.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

TEST(DealCommand, PrintsAPuzzleThatSolvesLevel) {
  const Finished dealt = run_letterpile({"deal"});
  EXPECT_EQ(dealt.status, 0);
  EXPECT_EQ(dealt.err, "");
  const std::string answer = run_letterpile({"solve"}, dealt.out).out;
  const Score score = std::stoll(answer.substr(2));
  EXPECT_EQ(answer.substr(2), format_scores({score, score}) + "\n") << dealt.out;
  EXPECT_NE(run_letterpile({"deal"}).out, dealt.out);
}

TEST(DealCommand, SeedsCountUp) {
  EXPECT_EQ(run_letterpile({"deal", "--seed", "4", "--count", "2"}).out,
            run_letterpile({"deal", "--seed", "4"}).out + "\n" +
                run_letterpile({"deal", "--seed", "5", "--dictionary", "english"}).out);
}

TEST(DealCommand, JsonKeepsTheSpellingAndTheSeed) {
  const Finished dealt = run_letterpile(
      {"deal", "--dictionary", "-", "--words", "all", "--seed", "18446744073709551615", "--json"}, "été\n");
  EXPECT_THAT(dealt.out, AllOf(StartsWith(R"({"kind":"random","seed":"18446744073709551615","pile":")"),
                               HasSubstr(R"("words":[{"spelling":"été","letters":"ETE","score":3}]})")));
}

TEST(DealCommand, SaysWhatItChoseAndLeftOut) {
  const Finished dealt = run_letterpile({"deal", "--dictionary", "-", "--json"}, "cat\ndog\nкот\n");
  EXPECT_THAT(dealt.out, StartsWith(R"({"kind":"random",)"));
  EXPECT_THAT(dealt.err, AllOf(HasSubstr("1 word outside the list's main script: 'кот'"),
                               HasSubstr("a level game of 6 letters and 2 words, which perfect play ends 3-3")));
}

TEST(DealCommand, APuzzleIsPrintedInItsPlainForm) {
  EXPECT_EQ(run_letterpile({"deal", "--puzzle", "-"}, "4 4 a s r e SA 2 SE 4 RE 1 A 1").out, example_puzzle);
}

TEST(DealCommand, WrongUsageAndFailureHaveTheirStatuses) {
  struct Case {
    std::vector<std::string> arguments;
    int status;
    std::string error;
  };
  for (const Case& each : std::vector<Case>{
           {{"deal", "--kind", "easy"}, 2, "choose fair, winnable, random or contest"},
           {{"deal", "--words", "many"}, 2, "nor 'all'"},
           {{"deal", "--kind", "fair", "--letters", "40"}, 2, "8 to 26 letters"},
           {{"deal", "--puzzle", "p.txt", "--letters", "8"}, 2, "excludes"},
           {{"deal", "--kind", "contest", "--dictionary", "english"}, 2, "takes no --dictionary"},
           {{"deal", "--keep-letters", "Ñ"}, 2, "need --dictionary FILE"},
           {{"deal", "--dictionary", "english", "--score-scale", "100"}, 2, "no file 'english' here"},
           {{"dictionary", "english", "--score-scale", "100"}, 2, "no file 'english' here"},
           {{"solve", "--pile", "AB", "--dictionary", "english", "--score-scale", "100"}, 2, "no file 'english' here"},
           {{"deal", "--dictionary", "klingon"}, 1, "the only built-in list is 'english'"},
           {{"deal", "--dictionary", "absent.txt"}, 1, "absent.txt: No such file"},
           {{"deal", "--letters", "40"}, 1, "only 26 different letters"},
           {{"dictionary"}, 2, "required"},
           {{"dictionary", "-", "--score-column", "0"}, 2, "nor 'none'"},
           {{"dictionary", "-"}, 1, "standard input:1: the list has no words"},
       }) {
    const Finished finished = run_letterpile(each.arguments);
    EXPECT_EQ(finished.status, each.status) << each.error;
    EXPECT_THAT(finished.err, HasSubstr(each.error));
    EXPECT_EQ(finished.out, "");
  }
}

constexpr std::string_view club_list = "Word;Score\r\nCaf\xE9;18\r\nice cream;5\r\nox;-3\r\nOX;4\r\n";

TEST(DictionaryCommand, ReportsWhatItUnderstood) {
  const Finished finished = run_letterpile({"dictionary", "-", "--encoding", "ISO-8859-1"}, club_list);
  EXPECT_EQ(finished.status, 0);
  EXPECT_EQ(finished.out,
            "encoding  ISO-8859-1\n"
            "format    table\n"
            "columns   split at each semicolon; words in column 1; scores in column 2\n"
            "heading   line 1: 'Word;Score'\n"
            "alphabet  ACEFOX (6 letters)\n"
            "kept      2\n"
            "repeated  1\n"
            "skipped   1\n"
            "          line 3: 'ice cream;5'\n"
            "\n"
            "word  letters  score\n"
            "Café  CAFE     18\n"
            "ox    OX       -3\n");
  EXPECT_EQ(finished.err,
            "standard input: skipped 1 entry that is no single word: 'ice cream;5' on line 3; "
            "ignored 1 later score for a repeated word: 'OX' on line 5\n");
}

TEST(DictionaryCommand, ReportsAsJson) {
  EXPECT_EQ(
      run_letterpile({"dictionary", "-", "--json", "--rows", "1", "--keep-letters", "É", "--encoding", "ISO-8859-1"},
                     club_list)
          .out,
      R"({"encoding":"ISO-8859-1","format":"table","separator":"semicolon","word_column":1,"score_column":2,)"
      R"("headings":[{"line":1,"text":"Word;Score"}],"alphabet":"ACFOXÉ","kept":2,"repeated":1,"skipped":1,)"
      R"("first_skipped":[{"line":3,"text":"ice cream;5"}],)"
      R"("rows":[{"spelling":"Café","letters":"CAFÉ","score":18}]})"
      "\n");
}

TEST(DictionaryCommand, EachFlagReachesTheReader) {
  const Finished finished =
      run_letterpile({"dictionary", "-", "--json", "--encoding", "KOI8-R", "--skip-lines", "1", "--word-column", "2",
                      "--score-column", "4", "--score-scale", "100", "--decimal-mark", "comma"},
                     "x;y;1;2\nx;\xC4\xC1;9;1,234\n");
  EXPECT_THAT(finished.out, HasSubstr(R"("rows":[{"spelling":"да","letters":"ДА","score":123}])")) << finished.err;
}

TEST(DictionaryCommand, NamesTheFieldsOfJson) {
  EXPECT_THAT(run_letterpile({"dictionary", "-"}, R"([{"term": "ox", "points": 2}])").out,
              HasSubstr("format    json\ncolumns   words in the field 'term'; scores in the field 'points'\n"));
}

TEST(DictionaryCommand, AnEncodingThatWasNamedNeedsNoNotice) {
  EXPECT_EQ(run_letterpile({"dictionary", "-", "--encoding", "CP1250"},
                           "\xE8"
                           "aj\n")
                .err,
            "");
}

TEST(Encoding, EachCommandThatReadsAPuzzleAsksForItAndTakesIt) {
  const Scratch scratch;
  const std::string file = scratch.write("polish.txt", "2 1\n\xA3 B\n\xA3 1\nmoves \xA3 B\n");
  for (Words command : std::vector<Words>{
           {"solve", file}, {"analyse", file}, {"replay", file, "--as", "first"}, {"deal", "--puzzle", file}}) {
    const Finished refused = run_letterpile(command);
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, testing::AllOf(HasSubstr("polish.txt:2: "), HasSubstr("--encoding")));
    command.insert(command.end(), {"--encoding", "Windows-1250"});
    EXPECT_THAT(run_letterpile(command).out, HasSubstr("Ł")) << command[0];
  }
}

TEST(DictionaryCommand, AListCannotSteerTheTerminal) {
  const Finished finished = run_letterpile({"dictionary", "-"}, "cat\n\x1b[2Jox\n");
  EXPECT_THAT(finished.out + finished.err, AllOf(HasSubstr("\\x1b[2Jox"), testing::Not(HasSubstr("\x1b"))));
}

}  // namespace
}  // namespace letterpile::test
