// Word lists as people keep them.
#include "game/word_list.hpp"

#include <gmock/gmock.h>

#include "base/file.hpp"
#include "game/random.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile {
namespace {

using namespace std::string_view_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

/// `CAT=3 DOG=3`, then `skipped 1` and `doubt 1` (a line) where they apply; or the error.
std::string read(std::string_view bytes, const ListOptions& options = {}, std::string_view label = "l") {
  const auto list = parse_word_list(bytes, label, options);
  if (!list) return list.error().message;
  std::string text;
  for (const Word& word : list->dictionary.words()) text += fmt::format(" {}={}", word.letters, word.score);
  if (list->report.skipped > 0) text += fmt::format(" skipped {}", list->report.skipped);
  if (list->report.doubtful_heading) text += fmt::format(" doubt {}", list->report.doubtful_heading->number);
  return text.substr(1);
}

void expect_each(std::string_view expected, std::initializer_list<std::string_view> lists) {
  for (const std::string_view list : lists) EXPECT_EQ(read(list), expected) << list;
}

auto refusal(int line, const std::string& part) {
  return AllOf(StartsWith(fmt::format("l:{}: ", line)), HasSubstr(part));
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    const std::string pair{static_cast<char>(unit >> 8), static_cast<char>(unit & 0xFF)};
    bytes += big_endian ? pair : std::string(pair.rbegin(), pair.rend());
  }
  return bytes;
}

TEST(WordList, ABareWordScoresItsLength) {
  expect_each(
      "CAT=3 HORSE=5 OX=2",
      {"cat\nhorse\nox\n", "Cat\r\nHORSE\r\nox", "cat\rhorse\rox\r", "cat\u2028horse\u0085ox",
       " cat \n\n\thorse\n  \nox\n\x1A", "\"cat\"\n'horse'\n“ox”\n", "cat,\nhorse,\nox,\n,\n", "- cat\n- horse\n- ox\n",
       "1. cat\n2. horse\n3. ox\n", "# pets\ncat\n// and others\nhorse # big\nox\n", "```text\ncat\nhorse\nox\n```\n",
       "cat, horse, ox\n", "cat horse ox", "; pets\ncat\n;; others\nhorse\nox\n",
       "[\n  \"cat\",\n  \"horse\",\n  \"ox\"\n]\n", "cat\0\0\nhorse\nox\n"sv});
}

TEST(WordList, DefinitionsArePassedOver) {
  expect_each(
      "CAT=3 HORSE=5 OX=2",
      {"CAT a pet, with 9 lives [n -S]\nHORSE a mount, with 4 legs\nOX\n", "cat a pet\nhorse a mount\nox a beast\n",
       "cat\ta pet\nhorse\ta mount, or a frame\nox\tcattle\n", "cat: a pet\nhorse: a mount\nox: cattle\n",
       "cat - a pet\nhorse - a mount\nox - cattle\n", "cat,chat\nhorse,cheval\nox,boeuf\n",
       "Word,Definition\ncat,\"a pet,\nor \"\"puss\"\"\"\nhorse,a mount\nox,cattle\n",
       "Category,Word\npet,cat\nfarm,horse\nfarm,ox\n", "CAT pet, mouser\nHORSE mount, steed\nOX bullock\n"});
}

TEST(WordList, OneWordWithItsDefinitionIsNotALineOfWords) { EXPECT_EQ(read("CAT a pet\n"), "CAT=3"); }

TEST(WordList, WordAndScoreComeInEitherOrderWithAnySeparator) {
  expect_each(
      "CAT=7 HORSE=-2 OX=0",
      {"cat 7\nhorse -2\nox 0\n", "  7 cat\n -2 horse\n  0 ox", "cat\t7\nhorse\t\t-2\nox 0\n",
       "cat,7\nhorse,-2\nox,0\n", "7;cat\n-2;horse\n0;ox\n;\n", "cat , +7\nhorse, \u22122\nox ,0\n",
       "\"cat\",\"7\"\n\"horse\",\"-2\"\n\"ox\",\"0\"\n", "\"cat\" 7\n\"horse\" -2\n\"ox\" 0\n",
       "cat: 7\nhorse: -2\nox: 0\n", "cat=7\nhorse=2-\nox=0\n", "cat 7\nhorse,-2\n0 ox\n",
       "cat 7 a pet\nhorse -2 has 4 legs\nox 0\n", "cat noun 7\nhorse noun -2\nox noun 0\n",
       "cat,7,a pet\nhorse,-2,\nox,0,cattle\n", "cat,7 # best\nhorse,-2\nox,0\n", "1. cat 7\n2. horse -2\n3. ox 0\n",
       "cat,7.0\nhorse,-2.00\nox,0\n", "cat,0.7E+01\nhorse,-20e-1\nox,0E0\n",
       "| Word | Score |\n|---|---|\n| cat | 7 |\n| horse | -2 |\n| ox | 0 |\n"});
}

TEST(WordList, TitlesAndHeadersAreNoEntries) {
  expect_each("CAT=7 OX=2", {"Word,Score\ncat,7\nox,2\n", "word score\ncat 7\nox 2\n", "Wort;Punkte\ncat;7\nox;2\n",
                             ",0\ncat,7\nox,2\n", "Our club list\n\ncat 7\nox 2\n",
                             "Rows,2\nMade,2026-01-02\n\nword,score\ncat,7\nox,2\n", "sep=;\nword;score\ncat;7\nox;2\n",
                             "word,score\ncat,7\nox,2\nTotal,9\n", "Rank,Word,Count\n1,cat,7\n2,ox,2\n",
                             "word,length,score\ncat,3,7\nox,2,2\n", "2\ncat 7\nox 2\n"});
  expect_each("CAT=3 OX=2", {"Farm list (2026)\n\ncat\nox\n", "Farm animals\n============\ncat\nox\n", "2\ncat\nox\n"});
}

TEST(WordList, WhatStandsAboveANumberedListIsItsTitleHoweverShortTheList) {
  expect_each("CAT=3 OX=2", {"My words\n1. cat\n2. ox\n", "Spelling list\nWeek 3\n1) cat\n2) ox\n",
                             "My words\n1. cat a pet\n2. ox a beast\n"});
  EXPECT_EQ(read("Spelling list\n1. cat\n2. dog\n3. hen\n4. pig\n"), "CAT=3 DOG=3 HEN=3 PIG=3");
  EXPECT_EQ(read("My words\n1. cat 7\n2. ox 2\n"), "CAT=7 OX=2");
  EXPECT_EQ(read("Animals\n1. cat\n2. ox\n"), "CAT=3 OX=2");
  EXPECT_THAT(read("hen\ndog\n1. cat\n2. ox\n"), HasSubstr("skipped"));
}

TEST(WordList, AHeadingThatCouldBeAnEntryIsReported) {
  EXPECT_EQ(read("Animals\n\ncat\nox\nhen\n"), "CAT=3 OX=2 HEN=3 doubt 1");
  EXPECT_EQ(read("word\ncat\nox\n"), "CAT=3 OX=2 doubt 1");
  EXPECT_EQ(read("word\ncat\nox\n", {.skip_lines = 0}), "WORD=4 CAT=3 OX=2");
  EXPECT_EQ(read("hen,n/a\ncat,7\nox,2\n"), "CAT=7 OX=2 doubt 1");
  EXPECT_EQ(read("Club word list\nCAT a pet\nOX a beast\nHEN a bird\n"), "CAT=3 OX=2 HEN=3 doubt 1");
  EXPECT_EQ(read("any\nthing\ncat\n", {.skip_lines = 2}), "CAT=3");
}

TEST(WordList, EntriesThatResembleHeadingsAreKept) {
  EXPECT_EQ(read("cat\n\nox\nhen\nant\n"), "CAT=3 OX=2 HEN=3 ANT=3");
  EXPECT_EQ(read("word,4\nscore,5\ntotal,1\n"), "WORD=4 SCORE=5 TOTAL=1");
  EXPECT_EQ(read("cat\nword\nscore\n"), "CAT=3 WORD=4 SCORE=5");
}

TEST(WordList, WhatIsNoSingleWordIsSkippedAndCounted) {
  EXPECT_EQ(read("ice cream\ncat\ndon't\nx-ray\n1999\nox\ncatch 22\nhen\n😀\nant\n"),
            "CAT=3 OX=2 HEN=3 ANT=3 skipped 6");
  EXPECT_EQ(read("cat 7\na long phrase 50\nox 2\nhen 1\n"), "CAT=7 OX=2 HEN=1 skipped 1");
  EXPECT_EQ(read("Week 3\ncat\nox\n"), "CAT=3 OX=2 skipped 1");
  EXPECT_EQ(read("7 cat\n50 ice cream\n2 ox\n"), "CAT=7 OX=2 skipped 1");
  EXPECT_EQ(read("ice cream;50\ncat;7\n\"a;b\";1\nox;2\n"), "CAT=7 OX=2 skipped 2");
  EXPECT_EQ(read("cat\n" + std::string(1000, 'a') + "\n"), "CAT=3 skipped 1");
}

TEST(WordList, APhraseBeforeItsMeaningIsSkippedWhole) {
  for (const std::string_view mark : {"\t", "=", " = ", ";", ",", " | "}) {
    EXPECT_EQ(read(fmt::format("look after{0}mind\ngive up{0}quit\nrun{0}jog\ndon't go{0}stay\n", mark)),
              "RUN=3 skipped 3")
        << mark;
    EXPECT_THAT(read(fmt::format("la casa{0}house\nel gato{0}cat\n", mark)), refusal(1, "2 of 2 entries")) << mark;
  }
  EXPECT_EQ(read("la casa\thouse\nel gato\tcat\n", {.word_column = 2}), "HOUSE=5 CAT=3");
  expect_each("CAT=3 OX=2", {"1. cat = a pet\n2. ox = a beast\n", "cat (n)\ta pet\nox (n)\ta beast\n"});
}

TEST(WordList, TheHeaderOfFlashCardsIsNoEntry) {
  expect_each("HEN=3 OX=2",
              {"Front,Back\nhen,poule\nox,boeuf\n", "Question\tAnswer\nhen\tpoule\nox\tboeuf\n",
               "Unit 3\nEnglish;French\nhen;poule\nox;boeuf\n", "Deck,Front,Back\nfarm,hen,poule\nfarm,ox,boeuf\n"});
  EXPECT_EQ(read("front,back\nup,down\nin,out\n"), "UP=2 IN=2 doubt 1");
  EXPECT_EQ(read("up,down\nfront,back\nin,out\n"), "UP=2 FRONT=5 IN=2");
  EXPECT_EQ(read("front\nback\n"), "FRONT=5 BACK=4");
}

TEST(WordList, JsonGivesItsWords) {
  expect_each("HEN=3 OX=2",
              {R"(["hen", " \u006fx\u00a0"])", "\xEF\xBB\xBF[\"hen\", /* big */ \"ox\"]\r\n",
               "[\n\"hen\",\n\"ox\",\n]\n", R"({"about": "farm", "version": 2, "animals": ["hen", "ox"]})",
               R"({"term": "Autumn", "weeks": [{"id": 1, "words": ["hen"]}, {"id": 2, "words": ["ox"]}]})",
               R"({"sets": [{"label": "a", "items": [{"id": 7, "Word": "hen", "tags": ["x"]}, {"Word": "ox"}]}]})",
               "{\"word\": \"hen\"}\n\n{\"word\": \"ox\"}\n", "[Farm animals]\n\nhen\nox\n"});
  EXPECT_EQ(read("\"h\\u0065n\"\n\"ox\"\n", {}, "l.jsonl"), "HEN=3 OX=2");
  EXPECT_EQ(read("Farm\n[\"hen\", \"ox\"]", {.skip_lines = 1}), "HEN=3 OX=2");
  EXPECT_EQ(read(R"([{"word": "hen"}, {"wrod": "ox"}, {"word": null}, {"word": "sea lion"}])"), "HEN=3 skipped 3");
  EXPECT_EQ(read(R"([{"fr": "poule", "en": "hen", "n": 4}])", {.word_column = 2, .score_column = 3}), "HEN=4");
}

TEST(WordList, JsonGivesItsScores) {
  expect_each("WORD=7 OX=-2",
              {R"({"word": 7, "ox": -2, "ox": 5})", R"({"name": "x", "words": {"word": "7", "ox": -2.0}})",
               R"([{"id": 1, "word": "word", "score": 7}, {"score": -2, "word": "ox"}])",
               R"({"word": "word", "freq": 7} {"word": "ox", "freq": -2})"});
  EXPECT_EQ(read(R"({"hen": 1.234})", {.score_scale = 100}), "HEN=123");
  EXPECT_EQ(read(R"({"hen": 1.234})", {.score_column = ListOptions::no_column}), "HEN=3");
  EXPECT_THAT(read("{\"ox\": 1,\n\"hen\": 1.234\n}"), refusal(2, "--score-scale"));
  EXPECT_THAT(read(R"({"ox": 1, "hen": null})"), refusal(1, "must be a number, not 'null'"));
  EXPECT_THAT(read("{\"word\": \"ox\", \"score\": 1}\n{\"word\": \"hen\"}"), refusal(2, "'hen' has no score"));
}

TEST(WordList, OtherJsonIsRefusedWithItsReason) {
  EXPECT_THAT(read("[\n{\"id\": 1, \"label\": \"hen\"}]"), refusal(2, "they have 'id', 'label'"));
  EXPECT_THAT(read(R"({"hen": "poule", "word": "mot"})"), refusal(1, "holds no scores"));
  EXPECT_THAT(read(R"({"hen": ["bird"], "ox": ["beast"]})"), refusal(1, "none called 'words'"));
  EXPECT_THAT(read(R"([["hen", "poule"]])"), refusal(1, "array holds arrays"));
  EXPECT_THAT(read("[\n\"hen\",\n\"o"), refusal(3, "not valid JSON"));
  EXPECT_THAT(read("[{'word': 'hen'}]"), refusal(1, "not valid JSON"));
  EXPECT_THAT(read(std::string(100'000, '[') + "\"hen\""), refusal(1, "nested 100 deep"));
}

TEST(WordList, AWordListedTwiceCountsOnce) {
  const auto list = parse_word_list("Bill 1\nbill 1\nÉTÉ 2\nété 3\nete 4\n", "l");
  ASSERT_TRUE(list);
  EXPECT_THAT(list->dictionary.words(),
              testing::ElementsAre(Word{"bill", "BILL", 1}, Word{"été", "ETE", 2}, Word{"ete", "ETE", 4}));
  EXPECT_EQ(list->report.repeated, 2U);
  EXPECT_EQ(list->report.rescored, 1U);
  EXPECT_EQ(list->report.first_rescored.number, 4);
}

TEST(WordList, RepeatsAreFoundInALongListWithoutLineFeeds) {
  std::string text;
  for (int index = 0; index < 6000; ++index) text += fmt::format("w{}\r", index % 5000);
  EXPECT_EQ(parse_word_list(text, "l")->dictionary.size(), 5000U);
}

TEST(WordList, ScoresMayBeLargeAndHaveThousands) {
  expect_each("CAT=5000000000 OX=1234",
              {"cat 5000000000\nox 1234\n", "cat 5,000,000,000\nox 1,234\n", "cat,\"5,000,000,000\"\nox,\"1,234\"\n",
               "cat;5.000.000.000\nox;1.234\n", "cat;5 000 000 000\nox;1\u00A0234,0\n",
               "cat 5'000'000'000\nox 1\u202F234\n", "cat\t5,00,00,00,000\nox\t1,234\n", "cat,5E+09\nox,1.234e3\n"});
  EXPECT_EQ(read("cat 1,500\nox 20\n"), "CAT=1500 OX=20");
  EXPECT_EQ(read("cat 9007199254740991\n"), "CAT=9007199254740991");
  EXPECT_THAT(read("cat 9007199254740991\nox -1\n"), refusal(2, "2^53"));
  EXPECT_THAT(read("cat 1\nox 123456789012345678901234567890\n"), refusal(2, "too large"));
  EXPECT_THAT(read("cat 1\nox 1e999\n"), refusal(2, "too large"));
}

TEST(WordList, DecimalsNeedAScale) {
  EXPECT_THAT(read("cat,2\nox,0.25\n"), refusal(2, "--score-scale"));
  EXPECT_THAT(read("cat;2,5\n"), refusal(1, "--score-scale"));
  EXPECT_THAT(read("cat 1.00000000000000000000001\n"), refusal(1, "--score-scale"));
  EXPECT_EQ(read("cat,2\nox,0.25\nhen,-0.25\nant,0.049\nbee,1e-400\n", {.score_scale = 10}),
            "CAT=20 OX=3 HEN=-3 ANT=0 BEE=0");
  EXPECT_EQ(read("cat;1,234\nox;0,5\n", {.score_scale = 1000}), "CAT=1234 OX=500");
}

TEST(WordList, AMarkWithTwoReadingsNeedsAFlag) {
  EXPECT_THAT(read("ox 20\ncat 1.234\n"), refusal(2, "--decimal-mark"));
  EXPECT_THAT(read("ox;20\ncat;1,234\n"), refusal(2, "--decimal-mark"));
  EXPECT_EQ(read("ox 20\ncat 1.234\n", {.decimal_mark = ','}), "OX=20 CAT=1234");
  EXPECT_THAT(read("ox 1,234,567\ncat 1.234.567\n"), refusal(2, "--decimal-mark"));
}

TEST(WordList, SeveralNumberColumnsNeedAFlag) {
  constexpr std::string_view two = "cat 3 70\nox 2 20\n";
  EXPECT_THAT(read(two), refusal(1, "'3' in column 2, '70' in column 3); choose the score with --score-column"));
  EXPECT_EQ(read(two, {.score_column = 3}), "CAT=70 OX=20");
  EXPECT_EQ(read("cat 9 70\nox 9 20\n", {.score_column = ListOptions::no_column}), "CAT=3 OX=2");
  EXPECT_THAT(read("cat,7\nox,1,500\nhen,2\n"), refusal(2, "--score-column"));
  EXPECT_THAT(read("word,score\ncat,7\nox,1,500\nhen,2\n"), refusal(3, "--score-column"));
  EXPECT_THAT(read("cat 7\nox 1 500\nhen 2\n"), refusal(2, "--score-column"));
  EXPECT_THAT(read(two, {.score_column = 4}), refusal(1, "no score in column 4"));
}

TEST(WordList, AColumnThatMayNumberTheRowsNeedsAFlag) {
  std::string text;
  for (int row = 1; row <= 12; ++row) text += fmt::format("{} w{}\n", row, row);
  EXPECT_THAT(read(text), refusal(1, "--score-column none or --score-column 1"));
  EXPECT_THAT(read(text, {.score_column = 1}), StartsWith("W1=1 W2=2"));
}

TEST(WordList, RowsOfSeveralWordsNeedAFlag) {
  for (const std::string_view grid : {"cat ox hen\nant bee\n", "cat,ox,hen\nant,bee\n"}) {
    EXPECT_THAT(read(grid), refusal(1, "--word-column all"));
    EXPECT_EQ(read(grid, {.word_column = ListOptions::all_columns}), "CAT=3 OX=2 HEN=3 ANT=3 BEE=3");
    EXPECT_EQ(read(grid, {.word_column = 2}), "OX=2 BEE=3");
  }
}

TEST(WordList, AMissingOrWrongScoreIsAnError) {
  EXPECT_THAT(read("cat 7\nox\nhen 2\n"), refusal(2, "'ox' has no score"));
  EXPECT_THAT(read("word,score\ncat,NaN\nox,2\n"), refusal(2, "must be a number, not 'NaN'"));
  EXPECT_THAT(read("cat,7\nox,(2)\nhen,1\n"), refusal(2, "not '(2)'"));
  EXPECT_THAT(read("cat,7 pts\nox,2 pts\n"), refusal(1, "not '7 pts'"));
  EXPECT_THAT(read("cat 7%\nox 2%\nhen 1%\n"), refusal(1, "not '7%'"));
  EXPECT_THAT(read("ant,4\ncat,\nox,\nhen,\n"), refusal(2, "has no score"));
}

TEST(WordList, AScoreFarDownABareListIsNotDropped) {
  std::string text;
  for (int row = 0; row < 600; ++row) text += fmt::format("w{},\n", row);
  EXPECT_THAT(read(text + "cat,7\n"), refusal(601, "--score-column"));
}

TEST(WordList, AFileWithoutWordsIsAnError) {
  EXPECT_THAT(read(""), refusal(1, "no words"));
  EXPECT_THAT(read("# nothing\n\n"), refusal(1, "no words"));
  EXPECT_THAT(read("word,score\n"), refusal(2, "no words"));
  EXPECT_THAT(read("score\n1\n2\n3\n4\n5\n6\n7\n"), refusal(2, "--word-column"));
  EXPECT_THAT(read("PK\3\4rest"), refusal(1, "workbook"));
  EXPECT_THAT(read("\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\3\0>\0\1\0\0\0"sv), refusal(1, "not a text file"));
}

TEST(WordList, HunspellFlagsAndCommentsAreDropped) {
  EXPECT_EQ(read("4\n\tby us\ncat/SM\nox po:noun\nhen/12,7\t3\nad hoc/X\n"), "CAT=3 OX=2 HEN=3 skipped 1");
  EXPECT_EQ(read("2\n remark\ncat\nox\n", {}, "en.dic"), "CAT=3 OX=2");
}

TEST(WordList, EveryLineOfAPuzzleCounts) {
  EXPECT_EQ(read("3 3\nA Ñ O\naño 2\naño 2\ncafé 1\n"), "AÑO=2 AÑO=2 CAFE=1");
  EXPECT_EQ(read("2 1\na A\naA 2\n"), "aA=2");
  EXPECT_THAT(read("2 2\nA B\nAB 1\n"), refusal(3, "promises 2 words"));
}

TEST(WordList, IsUnicodeByItsMarkOrElseUtf8) {
  const std::vector<std::pair<std::string, std::string_view>> cases{
      {"été\ncœur\n", "UTF-8"},
      {"\xEF\xBB\xBFété\n\xEF\xBB\xBF"
       "cœur\n",
       "UTF-8"},
      {"e\u0301te\u0301\ncœur\n", "UTF-8"},
      {utf16(u"\uFEFFété\r\ncœur\r\n", false), "UTF-16LE"},
      {utf16(u"\uFEFFété\ncœur\n", true), "UTF-16BE"},
  };
  for (const auto& [bytes, encoding] : cases) {
    const auto list = parse_word_list(bytes, "l");
    ASSERT_TRUE(list) << list.error().message;
    EXPECT_EQ(list->report.encoding, encoding);
    EXPECT_THAT(list->dictionary.words(), testing::ElementsAre(Word{"été", "ETE", 3}, Word{"cœur", "COEUR", 5}));
  }
}

TEST(WordList, NoEncodingIsGuessed) {
  for (const auto& [bytes, encoding, words] : std::vector<std::tuple<std::string, std::string, std::string>>{
           {"\xA3ukasz\n", "Windows-1250", "LUKASZ=6"},
           {"\xE9t\xE9\nc\x9Cur\n", "Windows-1252", "ETE=3 COEUR=5"},
           {utf16(u"cat\nox", false), "UTF-16LE", "CAT=3 OX=2"},
           {utf16(u"cat\nox", true), "UTF-16BE", "CAT=3 OX=2"},
           {utf16(u"кот\nдом\n", false), "UTF-16LE", "КОТ=3 ДОМ=3"},
           {utf16(u"кот\nдом\n", true), "UTF-16BE", "КОТ=3 ДОМ=3"}}) {
    EXPECT_THAT(read(bytes), refusal(1, "--encoding")) << encoding;
    EXPECT_EQ(read(bytes, {.encoding = encoding}), words);
  }
}

TEST(WordList, AByteOrderMarkOverrulesTheFlag) {
  EXPECT_EQ(read("\uFEFFŁukasz\n", {.encoding = "Windows-1250"}), "LUKASZ=6");
  EXPECT_THAT(read("\uFEFFcat\ncaf\xE9\n"), AllOf(refusal(2, "not UTF-8"), testing::Not(HasSubstr("--encoding"))));
}

TEST(WordList, OtherEncodingsNeedAFlag) {
  constexpr std::string_view russian = "\xCB\xCF\xD4\n\xC4\xCF\xCD\n";
  EXPECT_THAT(read(russian), refusal(1, "--encoding"));
  EXPECT_EQ(read(russian, {.encoding = "KOI8-R"}), "КОТ=3 ДОМ=3");
  EXPECT_THAT(read("kot\nma\xB3y\n"), refusal(2, "--encoding"));
  EXPECT_EQ(read("kot\nma\xB3y\n", {.encoding = "ISO-8859-2"}), "KOT=3 MALY=4");
  EXPECT_THAT(read("cat\n", {.encoding = "runes"}), HasSubstr("no encoding 'runes'"));
  EXPECT_THAT(read("été\ncaf\xE9\n"), refusal(2, "not UTF-8; save the file as UTF-8"));
  EXPECT_THAT(read(utf16(u"\uFEFFcat\nox", false) + "x"), refusal(2, "not UTF-16LE"));
}

TEST(WordList, LatinAccentsAndLigaturesFold) {
  EXPECT_EQ(read("Straße\nÆrø\nłódź\nﬁn\nĳs\nİyi\nılık\nViệt\ncol·la\nso\u00ADft\nþú\n"),
            "STRASSE=7 AERO=4 LODZ=4 FIN=3 IJS=3 IYI=3 ILIK=4 VIET=4 COLLA=5 SOFT=4 ÞU=2");
}

TEST(WordList, KeptLettersAreTilesOfTheirOwn) {
  EXPECT_EQ(read("an\u0303o\nÅÄ\nniñés\n", {.keep_letters = "ñ, A\u030A"}), "AÑO=3 ÅA=2 NIÑES=5");
  EXPECT_EQ(read("iyi\nılık\n", {.keep_letters = "İ"}), "İYİ=3 ILIK=4");
  EXPECT_EQ(read("việt\n", {.keep_letters = "Ê"}), "VIÊT=4");
  EXPECT_THAT(read("cat\n", {.keep_letters = "Ñ?"}), HasSubstr("'?' in --keep-letters"));
}

TEST(WordList, OtherScriptsKeepTheirLetters) {
  EXPECT_EQ(read("ёж\nмои\u0306\nλόγος\nשָׁלוֹם\nがく\n한글\n汉字\nकिताब\n"),
            "ЁЖ=2 МОЙ=3 ΛΟΓΟΣ=5 שלום=4 がく=2 한글=2 汉字=2 कतब=3");
}

TEST(WordList, AFilePastTheLimitIsRefused) {
  const test::Scratch scratch;
  const std::string path = scratch.write("huge.txt", "cat\n");
  std::filesystem::resize_file(path, max_file_bytes + 1);
  EXPECT_THAT(read_word_list(path).error().message, HasSubstr("limit of 64 MB"));
}

TEST(WordList, AnyJumbleGivesWordsOrAnErrorWithItsLine) {
  const std::vector<std::string_view> pieces{
      "cat", "É",  "word", "score", "7", "1,234", "-",   ".",    "\n",   "\n",     "\r",     " ", "\t",     ",",
      ";",   "\"", "/",    "#",     ":", "2 1",   "a b", "\0"sv, "\xE9", "\u0301", "\u200D", "ǅ", "\u00A0", "1e9"};
  for (std::uint64_t seed = 0; seed < 20'000; ++seed) {
    Random random(seed);
    std::string text;
    for (int count = random.between(0, 24); count > 0; --count) text += random.pick(pieces);
    const auto list = parse_word_list(text, "l");
    const bool sound = list ? list->dictionary.size() > 0 : std::isdigit(list.error().message.at(2)) != 0;
    ASSERT_TRUE(sound) << "seed " << seed;
  }
}

}  // namespace
}  // namespace letterpile
