// The layouts of the full screen, read as text: so all that they tell here, they tell without colour.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "client/terminal/layout/frame.hpp"
#include "client/terminal/layout/menu.hpp"
#include "client/terminal/layout/word_panel.hpp"
#include "game/random.hpp"
#include "tests/support/deals.hpp"

namespace letterpile::client {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

int any_script(char32_t point) { return display_width(encode_utf8(point)); }
int only_ascii(char32_t point) { return point < 0x7f ? 1 : -1; }

/// The characters alone, a line for each row.
std::string text_of(const Canvas& canvas) {
  std::string all;
  for (int y = 0; y < canvas.height(); ++y) {
    for (int x = 0; x < canvas.width(); ++x) all += encode_utf8(canvas.at(x, y).points);
    all.erase(all.find_last_not_of(' ') + 1);
    all += '\n';
  }
  return all;
}

Board board_with(std::string_view pile, std::vector<Word> words, const std::vector<int>& moves = {}) {
  return {.deal = std::make_shared<Deal>(Pile::parse(pile).value(), Dictionary::make(std::move(words)).value()),
          .moves = moves,
          .ply = moves.size(),
          .sides = {{.name = "north", .clock = "9:58"}, {.name = "south", .clock = "10:00"}},
          .seat = Seat::first};
}

Board example_board(const std::vector<int>& moves = {}) {
  return board_with("ASRE", {{"SA", "SA", 2}, {"SE", "SE", 4}, {"RE", "RE", 1}, {"A", "A", 1}}, moves);
}

/// 64 letters from `first` on, and `count` words of three of them.
Board huge_board(char32_t first, int count) {
  std::u32string pile;
  for (char32_t step = 0; step < 64; ++step) pile += first + step;
  std::vector<Word> words;
  words.reserve(static_cast<size_t>(count));
  Random random(1);
  for (int index = 0; index < count; ++index) {
    const std::string letters = encode_utf8(std::u32string{random.pick(pile), random.pick(pile), random.pick(pile)});
    words.push_back({letters, letters, index});
  }
  return board_with(encode_utf8(pile), std::move(words));
}

std::string drawn(const Board& board, WordPanel& words, int width = 80, int height = 24, Widths widths = any_script) {
  Canvas canvas(width, height, widths);
  draw_frame(canvas, {.title = "match 1", .keys = {{"!", "resign"}, {"/", "help"}}},
             [&](Canvas& page) { draw_board(page, board, words); });
  return text_of(canvas);
}

std::string drawn(const Board& board) {
  WordPanel words;
  return drawn(board, words);
}

TEST(Canvas, CutsWrapsAndEscapes) {
  Canvas canvas(8, 5, any_script);
  canvas.put(0, 0, "山川水火木", {});
  canvas.put(0, 1, "\x1b[2J", {});
  canvas.put(0, 2, "山川e\u0301", {});
  canvas.put(1, 2, "ab", {});
  canvas.put_wrapped(0, 3, {{"one two three four", {}}}, 2);
  EXPECT_EQ(text_of(canvas), "山川水…\n\\x1b[2J\n ab e\u0301\none two\nthree f…\n");
}

TEST(BoardLayout, ShowsWhatEachLetterWouldDo) {
  Board board = example_board();
  board.pointed = 1;
  const std::string text = drawn(board);
  EXPECT_THAT(text, HasSubstr("┃  A  ┃┃  S  ┃ │ R ││ E │"));
  EXPECT_THAT(text, ContainsRegex("► north .you. +0 pts +9:58"));
  EXPECT_THAT(text, ContainsRegex("word +pts you +south +A +S\n"));
  EXPECT_THAT(text, ContainsRegex("\n SE +4 SE +SE +o +\\+×\n"));
  EXPECT_THAT(text, ContainsRegex("\n A +1 A +A +\\*×\n"));
  EXPECT_THAT(text, HasSubstr("S advances 2 words, denies 1 and gives up 0."));
}

TEST(BoardLayout, ShowsTheLastMoveAndWhoCanStillMakeAWord) {
  const std::string text = drawn(example_board({1, 0}));
  EXPECT_THAT(text, ContainsRegex("south +1 pts +10:00 +\\[A\\]"));
  EXPECT_THAT(text, HasSubstr("south took A and made A 1. Before, you took S."));
  EXPECT_THAT(text, ContainsRegex("\n SE +4 E +– +o +\\*\n"));
  EXPECT_THAT(text, ContainsRegex("\n SA +2 – +–\n"));
  EXPECT_THAT(text, ContainsRegex("\n A +1 – +made\n"));
}

TEST(BoardLayout, TheUsualDealFitsEightyByTwentyFour) {
  std::vector<Word> words(23, {"AJAR", "AJAR", 4});
  words.push_back({"TRIANGLE", "TRIANGLE", 1});
  const std::string text = drawn(board_with("ELBNRFAIJUTG", words));
  EXPECT_THAT(text, HasSubstr("\n 24 words "));
  EXPECT_THAT(text, ContainsRegex("TRIANGLE +1 "));
  EXPECT_THAT(text, ContainsRegex("AJAR +4 AJR +AJR"));
  EXPECT_THAT(text, HasSubstr("│ G │"));
}

TEST(WordTable, TheLettersOfAContestDealDoNotHideItsOtherWords) {
  Random random(1);
  const Deal deal = test::with_slope(test::random_deal(random, 62, 0), 25);
  std::vector<Word> words(deal.dictionary().words().begin(), deal.dictionary().words().end());
  words.push_back({"long", deal.pile().spell(0b10101), 3});
  const Deal mixed(deal.pile(), Dictionary::make(std::move(words)).value());
  std::vector<WordRow> rows = word_table(mixed, mixed.start());
  keep_nearest(rows, 5);
  std::vector<Score> scores;
  scores.reserve(rows.size());
  for (const WordRow& row : rows) scores.push_back(row.entry.score);
  EXPECT_EQ(scores, (std::vector<Score>{1550, 1525, 1500, 1475, 3}));
}

TEST(BoardLayout, SixtyFourWideLettersAndThousandsOfWords) {
  const Board board = huge_board(U'一', 3000);
  WordPanel words;
  const std::string text = drawn(board, words);
  const std::string pile = text.substr(0, text.find("Your move"));
  for (int letter = 0; letter < 64; ++letter) EXPECT_THAT(pile, HasSubstr(board.deal->pile().letter(letter)));
  EXPECT_THAT(text, ContainsRegex("\n 1–[0-9]+ of 3000 words by nearness"));
  words.switch_order();
  EXPECT_THAT(drawn(board, words), HasSubstr(" 2999 "));
  words.scroll(1000 * words.page());
  EXPECT_THAT(drawn(board, words), HasSubstr("–3000 of 3000 words "));
}

TEST(BoardLayout, EverySizeKeepsTheOfferAndTheTurn) {
  Board board = huge_board(U'一', 5);
  board.sides.second.name = std::string(32, 'W');
  for (board.ply = 0; board.ply < 40; ++board.ply) board.moves.push_back(static_cast<int>(board.ply));
  for (const int width : {0, 1, 29, 30, 31, 59, 60, 200}) {
    for (const int height : {0, 1, 7, 8, 12, 17, 27, 60}) {
      WordPanel words;
      const std::string text = drawn(board, words, width, height, only_ascii);
      EXPECT_EQ(text.find("Your move: #41 or #42.") != std::string::npos, width >= 30 && height >= 8) << text;
    }
  }
}

TEST(MenuLayout, TheCursorStaysOnItsItemAndInView) {
  std::vector<MenuItem> items(50, {.heading = "Online", .action = MenuItem::Action::challenge});
  for (size_t index = 0; index < items.size(); ++index)
    items[index].name = items[index].label = fmt::format("p{}", index);
  Menu menu;
  menu.replace(items);
  menu.move(30);
  items.erase(items.begin());
  menu.replace(items);
  Canvas canvas(40, 10, any_script);
  menu.draw(canvas, 0);
  EXPECT_THAT(text_of(canvas), ContainsRegex("► p30 +↓ more"));
  EXPECT_THAT(text_of(canvas), Not(HasSubstr("p20")));
}

}  // namespace
}  // namespace letterpile::client
