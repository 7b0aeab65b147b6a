#include "engine/dealer/quality.hpp"

#include <algorithm>
#include <utility>

#include "engine/dealer/selection.hpp"

namespace letterpile {
namespace {

/// 256 times the sum of score / 2^(letters missing) over the words with `letter` that either seat has not lost.
Score greed(std::span<const Entry> words, const Position& position, int letter) {
  Score sum = 0;
  for (const Entry& entry : words) {
    if ((entry.needs & letter_bit(letter)) == 0) continue;
    for (const Seat seat : both_seats) {
      if ((entry.needs & position.hand(other(seat))) != 0) continue;
      sum += entry.score * (256 >> std::popcount(entry.needs & position.left()));
    }
  }
  return sum;
}

int greedy_choice(std::span<const Entry> words, const Position& position) {
  const int first = position.first_choice();
  const int second = position.second_choice();
  return greed(words, position, second) > greed(words, position, first) ? second : first;
}

BySeat<LetterSet> hands_after(const std::vector<int>& line) {
  BySeat<LetterSet> hands;
  for (size_t ply = 0; ply < line.size(); ++ply) hands[both_seats.at(ply % 2)] |= letter_bit(line[ply]);
  return hands;
}

int missing_words(std::span<const Entry> words, const BySeat<LetterSet>& hands) {
  int missing = 0;
  for (const Seat seat : both_seats) {
    int made = 0;
    for (const Entry& entry : words) made += static_cast<int>(entry.made_by(hands[seat]));
    missing += std::max(0, lively_words - made);
  }
  return missing;
}

}  // namespace

Verdict Judge::judge(const Pile& pile, std::span<const Entry> words, const Shortfall& to_beat) {
  ++solves_;
  perfect_.set_deal(pile.size(), words);
  const Position start(pile);
  const std::vector<int> line = perfect_.line(start);
  const BySeat<LetterSet> hands = hands_after(line);
  Score value = 0;
  for (const Entry& entry : words) value += lead_from(entry, hands);
  if (favoured_ == Seat::second) value = -value;
  Shortfall lacks{.words = missing_words(words, hands), .plies = pile.size()};
  // A winnable deal first closes in on a narrow win, which greedy play is the most likely to miss.
  lacks.points = kind_ == DealKind::fair ? std::abs(value) : value > 0 ? 0 : 1 - value;
  if (lacks.words > to_beat.words) return {lacks, hands};
  if (kind_ == DealKind::winnable && value > 0) {
    lacks.points = lacks.words > 0 || greedy_margin(words, start, line) > 0 ? value : 0;
  }
  if (lacks.words == 0 && lacks.points == 0) lacks.plies = idle_plies(start, line, value);
  return {lacks, hands};
}

Score Judge::margin(const Position& position) const {
  return perfect_.margin(position) * (favoured_ == Seat::first ? 1 : -1);
}

int Judge::idle_plies(Position position, const std::vector<int>& line, Score value) {
  // From the end, where solving is cheapest, until enough plies have mattered.
  std::vector<Position> positions;
  positions.reserve(line.size());
  for (const int letter : line) positions.push_back(std::exchange(position, position.after(letter)));
  int wanted = static_cast<int>(line.size() + 1) / 2;
  for (size_t ply = line.size() - 1; ply-- > 0 && wanted > 0;) {
    const int passed_over = std::countr_zero(positions[ply].offer() & ~letter_bit(line[ply]));
    ++solves_;
    if (margin(positions[ply].after(passed_over)) != value) --wanted;
  }
  return wanted;
}

Score Judge::greedy_margin(std::span<const Entry> words, Position position, std::vector<int> line) {
  // `line` is always perfect play from `position` on, so the engine is called only when a greedy move departs from it.
  for (size_t next = 0; !position.over();) {
    const int perfect = line[next++];
    const int letter = position.to_move() == favoured_ ? greedy_choice(words, position) : perfect;
    position = position.after(letter);
    if (letter == perfect) continue;
    ++solves_;
    line = perfect_.line(position);
    next = 0;
  }
  return margin(position);
}

}  // namespace letterpile
