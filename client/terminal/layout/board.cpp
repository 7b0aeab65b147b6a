#include "client/terminal/layout/board.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "client/terminal/layout/commentary.hpp"
#include "client/terminal/layout/word_panel.hpp"
#include "client/terminal/phrases.hpp"

namespace letterpile::client {
namespace {

/// The least height of a page that draws tiles as boxes, and of one that has blank rows between its sections.
constexpr int rows_for_boxes = 14;
constexpr int rows_for_gaps = 26;

/// A hand's letters in the order taken, the newest in brackets. If they do not fit, the oldest are left out.
Line hand_line(const Canvas& canvas, const Board& board, const Labels& labels, Seat seat, int room) {
  Line hand;
  for (const std::string gap : {" ", ""}) {
    hand.clear();
    for (size_t ply = seat == Seat::first ? 0 : 1; ply < board.ply; ply += 2) {
      const bool newest = ply + 1 == board.ply;
      const std::string& label = labels[board.moves[ply]];
      hand.push_back(
          {newest ? "[" + label + "]" : label + gap, {.colour = board.colour(seat), .bold = true, .reverse = newest}});
    }
    if (canvas.measure(hand) <= room) return hand;
  }
  hand.insert(hand.begin(), {"…", faint});
  while (hand.size() > 2 && canvas.measure(hand) > room) hand.erase(hand.begin() + 1);
  return hand;
}

void draw_sides(Canvas& canvas, const Board& board, const Labels& labels) {
  const Position position = board.position();
  BySeat<Line> names;
  BySeat<std::string> scores;
  int name_width = 0;
  int score_width = canvas.width() < 50 ? 2 : 6;
  int clock_width = 0;
  for (const Seat seat : both_seats) {
    const Board::Side& side = board.sides[seat];
    if (side.away) names[seat].push_back({"away ", alarming});
    names[seat].push_back({side.name, {.colour = board.colour(seat), .bold = true}});
    if (seat == board.seat) names[seat].push_back({" (you)", {}});
    if (!side.rating.empty()) names[seat].push_back({" " + side.rating, faint});
    scores[seat] = fmt::format("{}{}", board.deal->score(position.hand(seat)), canvas.width() < 50 ? "" : " pts");
    name_width = std::max(name_width, std::min(canvas.measure(names[seat]), canvas.width() * 2 / 5));
    score_width = std::max(score_width, canvas.measure(scores[seat]));
    if (!side.clock.empty()) clock_width = std::max({clock_width, 8, canvas.measure(side.clock) + 2});
  }
  const bool moving = !position.over() && (board.verdict.empty() || board.review != nullptr);
  for (const Seat seat : both_seats) {
    const Board::Side& side = board.sides[seat];
    const int y = seat == Seat::first ? 0 : 1;
    const bool to_move = moving && seat == position.to_move();
    if (to_move) canvas.put(0, y, "►", {.colour = board.colour(seat), .bold = true});
    canvas.put(2, y, names[seat], name_width);
    int x = 2 + name_width + 2 + score_width;
    canvas.put_right(x, y, scores[seat], strong);
    if (clock_width > 0) {
      x += 1 + clock_width;
      canvas.put_right(x, y, " " + side.clock + " ",
                       {.colour = side.hurried ? Colour::bad : Colour::plain, .reverse = to_move});
    }
    canvas.put(x + 2, y, hand_line(canvas, board, labels, seat, canvas.width() - x - 2));
  }
}

void draw_box(Canvas& canvas, int x, int y, int width, bool heavy, Style style) {
  const std::u32string_view parts = heavy ? U"┏━┓┃ ┃┗━┛" : U"╭─╮│ │╰─╯";
  for (int row = 0; row < 3; ++row) {
    const std::u32string_view three = parts.substr(static_cast<size_t>(row) * 3, 3);
    canvas.put(x, y + row, encode_utf8(three[0] + std::u32string(static_cast<size_t>(width - 2), three[1]) + three[2]),
               style);
  }
}

/// The letters of the pile after those on offer: as tiles if they fit, else as text on up to `rows` rows.
void draw_tail(Canvas& canvas, int x, int y, int rows, const Labels& labels, LetterSet tail) {
  const int tile = labels.width() + 4;
  if (rows == 3 && std::popcount(tail) * tile <= canvas.width() - x) {
    for (; tail != 0; tail &= tail - 1, x += tile) {
      draw_box(canvas, x, y, tile, false, faint);
      canvas.put(x + 2, y + 1, labels[std::countr_zero(tail)], {});
    }
    return;
  }
  const int room = canvas.width() - x;
  std::vector<Line> lines = canvas.wrap({{labels.spell(tail, " "), {}}}, room, rows);
  if (!lines.empty() && canvas.measure(lines.back()) > room) {
    // Without spaces, more of them fit.
    lines.assign(1, {});
    for (; tail != 0; tail &= tail - 1) {
      if (canvas.measure(lines.back()) + labels.width() > room && std::ssize(lines) < rows) lines.emplace_back();
      lines.back().push_back({labels[std::countr_zero(tail)], {}});
    }
  }
  if (rows == 3 && lines.size() < 3) ++y;
  for (const Line& line : lines) canvas.put(x, y++, line);
}

/// Draws the pile and, under boxes, the captions of the offer. Gives the column after the offer.
int draw_pile(Canvas& canvas, int y, bool boxes, const Board& board, const Labels& labels) {
  const Position position = board.position();
  const bool open = board.verdict.empty() || board.review != nullptr;
  const std::optional<int> marked = board.ply < board.moves.size() ? board.moves[board.ply] : board.pointed;
  const int tile = labels.width() + 6;
  int x = 0;
  size_t side = 0;
  for (LetterSet offer = open ? position.offer() : 0; offer != 0; offer &= offer - 1, ++side) {
    const int letter = std::countr_zero(offer);
    const Style edge{.colour = board.colour(position.to_move()), .bold = true};
    const Style face{.colour = edge.colour, .bold = true, .reverse = !marked || marked == letter};
    if (!boxes) {
      x = canvas.put(x, y, fmt::format("{}[{}]", marked == letter ? "►" : "", labels[letter]), face) + 1;
      continue;
    }
    draw_box(canvas, x, y, tile, true, edge);
    canvas.put(x + 1, y + 1, std::string(static_cast<size_t>(tile - 2), ' '), face);
    canvas.put(x + 3, y + 1, labels[letter], face);
    const Span caption = tile_caption(board, side, marked == letter);
    canvas.put(x + std::max((tile - canvas.measure(caption.text)) / 2, 0), y + 3, {caption}, tile);
    x += tile;
  }
  draw_tail(canvas, x + (x > 0 ? 1 : 0), y, boxes ? 3 : 1, labels, position.left() & ~(open ? position.offer() : 0));
  return x;
}

/// Draws the moves before and after the one under review, with mistakes marked, and below each the value of the
/// match after it.
void draw_review_strip(Canvas& canvas, int y, const Board& board, const Labels& labels) {
  const Seat viewer = board.seat.value_or(Seat::first);
  std::vector<std::array<Span, 2>> cells;
  int width = 0;
  Position position = board.deal->start();
  for (const v1::PlyReview& step : board.review->plies()) {
    const TileValues tiles = values_of(step);
    const int letter = board.moves[cells.size()];
    const Score value =
        tiles.values[letter == position.first_choice() ? 0 : 1] * (position.to_move() == viewer ? 1 : -1);
    const bool here = cells.size() == board.ply;
    const char* mark = board.is_losing(cells.size()) ? "??" : step.given_away() > 0 ? "?" : "";
    cells.push_back({Span{(here ? "►" : "") + labels[letter] + mark,
                          {.colour = board.colour(position.to_move()), .bold = true, .reverse = here}},
                     Span{format_margin(value, tiles.exact),
                          {.colour = value > 0   ? Colour::good
                                     : value < 0 ? Colour::bad
                                                 : Colour::plain}}});
    width = std::max({width, labels.width() + 4, canvas.measure(cells.back()[1].text) + 1});
    position = position.after(letter);
  }
  const int left = std::min(canvas.width() / 5, 14);
  canvas.put(0, y, "moves", faint, left);
  canvas.put(0, y + 1, "for " + (board.seat ? "you" : board.sides[viewer].name), faint, left);
  const int count = static_cast<int>(cells.size());
  const int shown = std::min(count, std::max((canvas.width() - left - 1) / std::max(width, 1), 1));
  const int first = std::clamp(static_cast<int>(board.ply) - shown / 2, 0, count - shown);
  for (int place = 0; place < shown; ++place) {
    const auto& [move, value] = cells[static_cast<size_t>(first) + static_cast<size_t>(place)];
    canvas.put_right(left + (place + 1) * width, y, move.text, move.style);
    canvas.put_right(left + (place + 1) * width, y + 1, value.text, value.style);
  }
  if (first > 0) canvas.put(left, y, "…", faint);
  if (first + shown < count) canvas.put(left + shown * width, y, "…", faint);
}

}  // namespace

TileValues values_of(const google::protobuf::RepeatedPtrField<v1::Option>& options, bool exact) {
  if (options.empty()) return {.exact = false};
  const auto value = [](const v1::Option& option) {
    return std::clamp<Score>(option.value(), -score_limit, score_limit);
  };
  return {{value(*options.begin()), value(*options.rbegin())}, exact};
}

Position Board::position() const { return position_after(deal->pile(), std::span(moves).first(ply)); }

Labels::Labels(const Pile& pile, const Canvas& canvas) {
  for (const char32_t point : decode_utf8(pile.text()).value_or(U"")) {
    labels_.push_back(canvas.widths()(point) > 0 ? encode_utf8(point) : fmt::format("#{}", labels_.size() + 1));
    width_ = std::max(width_, canvas.measure(labels_.back()));
  }
}

std::string Labels::spell(LetterSet letters, std::string_view separator) const {
  std::string text;
  for (; letters != 0; letters &= letters - 1) {
    if (!text.empty()) text += separator;
    text += (*this)[std::countr_zero(letters)];
  }
  return text;
}

void draw_board(Canvas& canvas, const Board& board, WordPanel& words) {
  const Labels labels(board.deal->pile(), canvas);
  const bool reviewing = board.review != nullptr;
  const bool boxes = canvas.height() >= rows_for_boxes + (reviewing ? 3 : 0);
  const int gap = canvas.height() >= rows_for_gaps ? 1 : 0;
  const bool narrow = canvas.width() < 60;
  words.show(board);
  draw_sides(canvas, board, labels);

  int y = 2 + gap;
  const int after_offer = draw_pile(canvas, y, boxes, board, labels);
  const Line headline = board_headline(board, labels);
  if (board.position().over() && boxes) {
    // The verdict takes the place of the tiles.
    draw_box(canvas, 0, y, std::min(canvas.measure(headline) + 6, canvas.width()), true, headline.front().style);
    canvas.put(3, y + 1, headline, canvas.width() - 4);
  } else if (boxes && (!narrow || after_offer == 0)) {
    canvas.put(after_offer + (after_offer > 0 ? 1 : 0), y + 3, headline);
  } else {
    const bool fits = canvas.measure(headline) <= canvas.width() || reviewing;
    canvas.put(0, y + (boxes ? 4 : 1), fits ? headline : Line{headline.front()});
  }
  y += boxes ? (narrow ? 5 : 4) + gap : 2;

  const int detail_rows = (reviewing ? 2 : 1) + (boxes && (narrow || gap > 0) ? 1 : 0);
  canvas.put_wrapped(0, y, board_details(board, labels, words), detail_rows);
  y += detail_rows;
  if (reviewing) {
    draw_review_strip(canvas, y, board, labels);
    y += 2 + gap;
  }
  words.draw(canvas, y, board, labels);
}

}  // namespace letterpile::client
