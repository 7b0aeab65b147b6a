#include "client/terminal/word_table.hpp"

#include <algorithm>
#include <tuple>

namespace letterpile::client {
namespace {

bool by_score(const WordRow& left, const WordRow& right) {
  return std::pair(-left.entry.score, left.entry.word) < std::pair(-right.entry.score, right.entry.word);
}

/// How many letters the seat that is nearer to the word lacks. A word that is already made counts as lacking two,
/// so that it sorts after those that the next move can make. A word of one letter is no nearer than its letter is to
/// the top, or the letters of a contest deal would hide all its other words.
int distance(const WordRow& row) {
  int least = Pile::max_size + 1;
  for (const Seat seat : both_seats) {
    const Prospect& prospect = row.prospects[seat];
    if (prospect.open) least = std::min(least, prospect.made() ? 2 : std::popcount(prospect.missing));
  }
  return std::max(least, row.buried);
}

}  // namespace

std::vector<WordRow> word_table(const Deal& deal, const Position& position) {
  std::vector<WordRow> rows;
  rows.reserve(deal.entries().size());
  for (const Entry& entry : deal.entries()) {
    WordRow& row = rows.emplace_back(WordRow{entry});
    if (std::has_single_bit(entry.needs) && (entry.needs & position.left()) != 0) {
      row.buried = std::popcount(position.left() & (entry.needs - 1));
    }
    for (const Seat seat : both_seats) {
      row.prospects[seat] = {entry.needs & ~position.hand(seat), can_still_make(position, seat, entry.needs)};
    }
  }
  std::ranges::sort(rows, by_score);
  return rows;
}

void sort_by_nearness(std::vector<WordRow>& rows) {
  std::ranges::sort(rows, {},
                    [](const WordRow& row) { return std::tuple(distance(row), -row.entry.score, row.entry.word); });
}

void keep_nearest(std::vector<WordRow>& rows, size_t most) {
  if (rows.size() <= most) return;
  sort_by_nearness(rows);
  rows.resize(most);
  std::ranges::sort(rows, by_score);
}

}  // namespace letterpile::client
