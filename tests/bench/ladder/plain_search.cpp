#include "tests/bench/ladder/plain_search.hpp"

#include <algorithm>

namespace letterpile::bench {
namespace {

constexpr int plain_table_bits = 20;
constexpr std::uint64_t nodes_between_clocks = 1024;

}  // namespace

PlainSearch::PlainSearch(const Deal& deal)
    : letters_(deal.pile().size()), words_with_(Pile::max_size), table_(size_t{1} << plain_table_bits) {
  for (const Entry& entry : deal.entries()) {
    for (LetterSet rest = entry.needs; rest != 0; rest &= rest - 1) {
      words_with_[std::countr_zero(rest)].push_back(entry);
    }
  }
}

int PlainSearch::choose(const Position& position, std::chrono::milliseconds time) {
  deadline_ = std::clock() + time.count() * CLOCKS_PER_SEC / 1000;
  late_ = false;
  int best = position.first_choice();
  for (horizon_ = position.ply() + 2 - (letters_ - position.ply()) % 2; horizon_ <= letters_; horizon_ += 2) {
    search(position, -score_limit, score_limit);
    if (late_) break;
    best = slot_of(position).best;
  }
  return best;
}

PlainSearch::Slot& PlainSearch::slot_of(const Position& position) {
  const LetterSet mixed = position.hand(Seat::first) * 0xbf58476d1ce4e5b9 + position.hand(Seat::second);
  return table_[(mixed ^ mixed >> 31) * 0x9e3779b97f4a7c15 >> (64 - plain_table_bits)];
}

Score PlainSearch::search(const Position& position, Score alpha, Score beta) {
  if (position.ply() == horizon_) return 0;
  if (++nodes_ % nodes_between_clocks == 0 && std::clock() > deadline_) late_ = true;
  const BySeat<LetterSet> hands{position.hand(Seat::first), position.hand(Seat::second)};
  Slot slot = slot_of(position);
  if (slot.hands != hands) slot = {.hands = hands, .best = position.first_choice()};
  if (slot.horizon != horizon_) slot = {.hands = hands, .horizon = horizon_, .best = slot.best};
  if (slot.lower >= beta || slot.lower == slot.upper) return slot.lower;
  if (slot.upper <= alpha) return slot.upper;

  Score best = -score_limit;
  for (const int letter : {slot.best, position.first_choice() + position.second_choice() - slot.best}) {
    const LetterSet hand = hands[position.to_move()] | letter_bit(letter);
    Score made = 0;
    for (const Entry& entry : words_with_[letter]) made += entry.made_by(hand) ? entry.score : 0;
    const Score value = made - search(position.after(letter), made - beta, made - std::max(alpha, best));
    if (late_) return 0;
    if (value > best && value > alpha) slot.best = letter;
    best = std::max(best, value);
    if (best >= beta) break;
  }
  if (best > alpha) slot.lower = best;
  if (best < beta) slot.upper = best;
  slot_of(position) = slot;
  return best;
}

}  // namespace letterpile::bench
