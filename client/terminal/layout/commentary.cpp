#include "client/terminal/layout/commentary.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "client/terminal/layout/word_panel.hpp"
#include "client/terminal/phrases.hpp"
#include "proto/convert.hpp"

namespace letterpile::client {
namespace {

constexpr size_t words_named = 3;

/// `SE 4, RE 1 and 5 more`, highest score first.
std::string name_words(std::vector<Word> words) {
  std::ranges::sort(words, {}, [](const Word& word) {
    return std::pair(-static_cast<double>(word.score), std::string_view(word.spelling));
  });
  return list_words(words, words_named, words.size());
}

int tile_on(const Position& position, size_t side) {
  return side == 0 ? position.first_choice() : position.second_choice();
}

std::optional<TileValues> values_shown(const Board& board) {
  if (board.review != nullptr) return values_of(board.reviewed());
  return board.ply == board.moves.size() ? board.hint : std::nullopt;
}

Line judge_move(const Board& board, const Labels& labels) {
  const Score given_away = board.reviewed().given_away();
  const TileValues tiles = values_of(board.reviewed());
  const Position position = board.position();
  const Seat mover = position.to_move();
  Line line{{fmt::format("{} took {}", board.subject(mover), labels[board.moves[board.ply]]),
             {.colour = board.colour(mover), .bold = true}}};
  if (given_away > 0) {
    line.push_back({fmt::format(": {}. {} was {} better.", board.is_losing(board.ply) ? "the losing move" : "a mistake",
                                labels[tile_on(position, tiles.better())], counted(given_away, "point")),
                    alarming});
  } else if (std::has_single_bit(position.offer())) {
    line.push_back({", the last letter.", {}});
  } else if (!tiles.exact) {
    const int liked = tile_on(position, tiles.better());
    line.push_back({fmt::format(": too early to prove. By estimate, {} is the better letter.", labels[liked]), {}});
  } else {
    line.push_back({tiles.values[0] == tiles.values[1] ? ": either was as good." : ": the better letter.",
                    {.colour = Colour::good}});
  }
  return line;
}

Line tell_swings(const Board& board) {
  const Seat mover = board.position().to_move();
  Line line;
  // The words that the mistake cost are listed before those that it gained.
  for (const auto& [seat, gained] :
       {std::pair(mover, false), {other(mover), true}, {mover, true}, {other(mover), false}}) {
    std::vector<Word> words;
    for (const v1::WordSwing& swing : board.reviewed().words()) {
      if (from_proto(swing.seat()) == seat && swing.gained() == gained) words.push_back(from_proto(swing.word()));
    }
    if (words.empty()) continue;
    line.push_back({fmt::format(" {} {}{} {}.", board.subject(seat), gained ? "gain" : "lose",
                                seat == board.seat ? "" : "s", name_words(words)),
                    {.colour = board.colour(seat)}});
  }
  if (!line.empty()) return line;
  return {{board.verdict, {}},
          {" A value is the final margin with perfect play from there on; ? marks a mistake, and ?? the losing move.",
           faint}};
}

Line tell_effects(const Board& board, const Labels& labels, const WordPanel& words) {
  const Position position = board.position();
  const int letter = *board.pointed;
  const auto made = words_completed(*board.deal, position.hand(position.to_move()), letter);
  const WordPanel::Totals totals = words.totals(letter);
  return {
      {labels[letter], strong},
      {fmt::format(" {}advances {}, denies {} and gives up {}.", made.empty() ? "" : "makes " + name_words(made) + ", ",
                   counted(totals.advanced, "word"), totals.denied, totals.given_up),
       {}}};
}

}  // namespace

Span tile_caption(const Board& board, size_t side, bool marked) {
  if (const auto tiles = values_shown(board)) {
    const bool best = tiles->values[side] == tiles->values[tiles->better()];
    return {(marked ? "▲" : "") + format_margin(tiles->values[side], tiles->exact),
            {.colour = best ? Colour::good : Colour::bad, .bold = best}};
  }
  if (marked) return {"▲", strong};
  const bool ours = board.seat == board.position().to_move() && board.ply == board.moves.size();
  return {!ours ? "" : side == 0 ? "key [" : "key ]", faint};
}

Line board_headline(const Board& board, const Labels& labels) {
  if (board.review != nullptr) return judge_move(board, labels);
  if (!board.verdict.empty()) return {{board.verdict, strong}};
  const Position position = board.position();
  const Seat mover = position.to_move();
  const Style style{.colour = board.colour(mover), .bold = true};
  if (position.over()) return {{"Counting…", {}}};
  if (board.ply < board.moves.size()) {
    return {{fmt::format("{} take{} {}…", board.subject(mover), mover == board.seat ? "" : "s",
                         labels[board.moves[board.ply]]),
             style}};
  }
  if (mover != board.seat) return {{board.sides[mover].name + " is to move.", {.colour = style.colour}}};
  if (board.hint) {
    const auto& [values, exact] = *board.hint;
    const size_t side = board.hint->better();
    return {{fmt::format("Hint: take {}.", labels[tile_on(position, side)]), style},
            {fmt::format(" {} you end {}{}.", exact ? "With perfect play" : "By estimate",
                         values[side] == 0 ? "level" : format_margin(values[side]),
                         values[0] == values[1] ? " either way" : ""),
             {}}};
  }
  return {{fmt::format("Your move: {}.", labels.spell(position.offer(), " or ")), style}};
}

Line board_details(const Board& board, const Labels& labels, const WordPanel& words) {
  if (board.review != nullptr) return tell_swings(board);
  if (board.pointed && board.ply == board.moves.size()) return tell_effects(board, labels, words);
  if (board.ply == 0) return {{"A word scores for the hand that holds all its letters. The higher score wins.", faint}};
  // The newest comes first, so that it is never the one to be cut.
  Line line;
  for (size_t back = 1; back <= std::min<size_t>(board.ply, 2); ++back) {
    const size_t ply = board.ply - back;
    const Seat seat = both_seats[ply % 2];
    const auto made = words_completed(*board.deal, board.position().hand(seat), board.moves[ply]);
    const std::string what =
        fmt::format("took {}{}", labels[board.moves[ply]], made.empty() ? "" : " and made " + name_words(made));
    line.push_back(
        back == 1
            ? Span{fmt::format("{} {}.", board.subject(seat), what), {.colour = board.colour(seat)}}
            : Span{fmt::format(" Before, {} {}.", seat == board.seat ? "you" : board.sides[seat].name, what), faint});
  }
  return line;
}

}  // namespace letterpile::client
