// The word table of the full screen: in as many columns as fit, scrolled, and with what each letter on offer would do.
#pragma once

#include "client/terminal/layout/board.hpp"
#include "client/terminal/word_table.hpp"

namespace letterpile::client {

/// It works its rows out once for each position, so a running clock costs little even with a whole dictionary.
class WordPanel {
 public:
  /// How many words a letter on offer brings nearer without making them, denies, and puts out of the mover's reach.
  struct Totals {
    int advanced = 0;
    int denied = 0;
    int given_up = 0;
  };

  /// Takes the board's position. A new deal starts at the top, nearest words first if it has very many.
  void show(const Board& board);
  void scroll(int rows) { first_ += rows; }
  int page() const { return page_; }
  /// Between highest score first and nearest first.
  void switch_order();

  Totals totals(int letter) const;
  /// Draws from row `top` down.
  void draw(Canvas& canvas, int top, const Board& board, const Labels& labels);

 private:
  struct Columns;

  void arrange();
  Columns plan_columns(const Canvas& canvas, const Labels& labels, int rows) const;
  void draw_rule(Canvas& canvas, int y, bool with_legend) const;
  void draw_row(Canvas& canvas, int x, int y, const Columns& columns, const WordRow& row, const Board& board,
                const Labels& labels) const;

  std::shared_ptr<const Deal> deal_;
  std::optional<Position> position_;
  std::vector<WordRow> rows_;
  bool nearest_first_ = false;
  LetterSet offer_ = 0;  ///< The letters whose effects are shown.
  int first_ = 0;
  int page_ = 1;
  int longest_spelling_ = 0;
  int longest_score_ = 0;
  int most_needed_ = 0;
};

}  // namespace letterpile::client
