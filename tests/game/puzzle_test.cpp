// The puzzle format: what it accepts, and where its errors point.
#include "game/puzzle.hpp"

#include <gmock/gmock.h>

#include "game/record.hpp"
#include "tests/support/deals.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// The puzzle in its plain form, or the error.
std::string reread(std::string_view text) {
  const auto deal = parse_puzzle(text, "p");
  return deal ? format_puzzle(*deal) : deal.error().message;
}

std::string widened(std::string_view latin1, bool big_endian) {
  std::string bytes;
  for (const char byte : latin1) bytes += big_endian ? std::string{'\0', byte} : std::string{byte, '\0'};
  return bytes;
}

TEST(Puzzle, AnyWhiteSpaceServes) {
  for (const std::string_view text : {
           "4 4\r\nA S R E\r\nSA 2\r\nSE 4\r\nRE 1\r\nA 1\r\n",
           "4 4\rA S R E\rSA 2\rSE 4\rRE 1\rA 1",
           "\xEF\xBB\xBF\n\n4\t4\n\nA  S\tR E \n SA 2\n\nSE\t+4\nRE 1\nA 1\n\n\n",
           "4 4 A S R E SA 2 SE 4 RE 1 A 1",
           "4\n4\nA\nS\nR\nE\nSA\n2\nSE\n4\nRE\n1\nA\n1\n",
           "4 4\nA\u00A0S\u00A0R\u00A0E\nSA\u00A02\nSE 4\nRE 1\nA 1\n",
       }) {
    EXPECT_EQ(reread(text), test::example_puzzle) << text;
  }
}

TEST(Puzzle, OneLineMayGoOnWithWordsOfOneLetter) { EXPECT_EQ(reread("2 2 A B A 1 B 2"), "2 2\nA B\nA 1\nB 2\n"); }

TEST(Puzzle, CaseMattersOnlyIfThePileHasBoth) {
  EXPECT_EQ(test::deal_of("2 1 a b Ab 3").entries().size(), 1U);
  EXPECT_EQ(test::deal_of("3 2 a A b ab 3 AB 4").entries().size(), 1U);
}

TEST(Puzzle, TakesTheEncodingsOfWordLists) {
  const std::string latin1 = "2 1\n\xC9 T\n\xC9T\xC9 -3\n";
  for (const std::string& bytes : {"\xFF\xFE" + widened(latin1, false), "\xFE\xFF" + widened(latin1, true),
                                   std::string("2 1\nE\u0301 T\nE\u0301TE\u0301 \u22123\n")}) {
    EXPECT_EQ(reread(bytes), "2 1\nÉ T\nÉTÉ -3\n");
  }
  EXPECT_THAT(reread(latin1), testing::StartsWith("p:2: this line is not UTF-8"));
  EXPECT_THAT(reread(widened(latin1, false)), testing::HasSubstr("--encoding"));
}

TEST(Puzzle, EveryLineCountsAndScoresPass32Bits) {
  const Deal deal = test::deal_of("2 3\nA B\nA 5000000000\nA 5000000000\nZ 1\n");
  EXPECT_EQ(deal.score(deal.pile().all()), 10'000'000'000);
}

TEST(Puzzle, AnErrorNamesItsLineAndItsCause) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"", "p:1: the file is empty"},
      {"\n \n", "p:1: the file is empty"},
      {"4", "p:1: a puzzle starts with its numbers of letters and of words"},
      {"\ncat 3\ndog 4\n",
       "p:2: a puzzle starts with its numbers of letters and of words, such as '4 4', not with 'cat'"},
      {"2 -1\nA B\n", "p:1: a puzzle starts with"},
      {"1 0\nA\n", "p:1: a pile has 2 to 64 letters, not 1"},
      {"65\n0\n", "p:1: a pile has 2 to 64 letters, not 65"},
      {"3 1\nA B A\nAB 1\n", "p:2: the letter 'A' is in the pile twice"},
      {"3 0\nA\nA\nB\n", "p:3: the letter 'A' is in the pile twice"},
      {"2 0\nA ?\n", "p:2: '?' in the pile is not a letter or a digit"},
      {"3 0\nABC\n", "p:2: the first line promises 3 letters with spaces between them, but 'ABC' is not one letter"},
      {"4 1\nA B C\nAB 1\n", "p:2: the first line promises 4 letters, but the pile has 3"},
      {"4 2\nA B C\nA 1\nAB 2\n", "p:2: the first line promises 4 letters, but the pile has 3"},
      {"4 2\nA B C\nD 1\nAB 2\n", "p:2: the first line promises 4 letters, but the pile has 3"},
      {"4 0\nA B C\n", "p:2: the first line promises 4 letters, but the pile has 3"},
      {"2 1\nA B C\nAB 1\n", "p:2: the first line promises 2 letters, but the pile has 3"},
      {"2 1\nA B C D\nAB 1\n", "p:2: the first line promises 2 letters, but the pile has 4"},
      {"2 3\nA B\nAB 1\nB 2\n\n", "p:4: the first line promises 3 words, but the file ends after 2"},
      {"2 9999999999999\nA B\n", "p:2: the first line promises 9999999999999 words, but the file ends after 0"},
      {"2 1\nA B\nAB 1\n\nB 2\n", "p:5: the first line promises 1 word, but the file goes on with 'B'"},
      {"2 2\r\nA B\r\nAB 1.5\r\nB 2\r\n", "p:3: the score of 'AB' must be an integer, not '1.5'"},
      {"2 2\rA B\rAB\rB 2\r", "p:3: the word 'AB' has no score"},
      {"2 1\nA B\nAB", "p:3: the word 'AB' has no score"},
      {"2 2\nA B\nA-B 1\nB 2\n", "p:3: the word 'A-B' must be made of letters or digits"},
      {"2 2\nA B\nA\x1b 1\nB 2\n", "p:3: the word 'A\\x1b' must"},
      {"2 2\nA B\nA 99999999999999999999\nB 2\n", "p:3: with the word 'A' the scores add up to 2^53"},
      {"2 3\nA B\nA 9007199254740991\nB -1\nAB 0\n", "p:4: with the word 'B' the scores add up to 2^53"},
      {"2 2\nÉ B\nÉ 1\nB\xE9 2\n", "p:4: this line is not UTF-8"},
  };
  for (const auto& [text, error] : cases) EXPECT_THAT(reread(text), StartsWith(std::string(error))) << text;
}

TEST(Puzzle, WritingThenReadingGivesTheSameDeal) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const int letters = random.between(4, 62);
    const Deal deal = test::random_deal(random, letters, random.between(0, 30));
    const auto again = parse_puzzle(format_puzzle(deal), "p");
    ASSERT_TRUE(again) << "seed " << seed << ": " << again.error().message;
    EXPECT_TRUE(*again == deal) << "seed " << seed;
  }
}

TEST(Puzzle, AFileThatCannotBeReadIsNamed) {
  const test::Scratch scratch;
  EXPECT_THAT(read_record(scratch.path("absent.txt")).error().message, HasSubstr("absent.txt: No such file"));
}

}  // namespace
}  // namespace letterpile
