#include "game/deal.hpp"

namespace letterpile {

Deal::Deal(Pile pile, Dictionary dictionary) : pile_(std::move(pile)), dictionary_(std::move(dictionary)) {
  // A pile as long as an alphabet spells most of a list, and room that stays unused is never touched.
  entries_.reserve(dictionary_.size());
  std::uint32_t index = 0;
  for (const Word& word : dictionary_.words()) {
    if (const auto needs = pile_.letters_of(word.letters)) entries_.push_back({*needs, word.score, index});
    ++index;
  }
}

Score Deal::score(LetterSet hand) const {
  Score total = 0;
  for (const Entry& entry : entries_) total += entry.made_by(hand) ? entry.score : 0;
  return total;
}

BySeat<Score> Deal::scores(const Position& position) const {
  return {score(position.hand(Seat::first)), score(position.hand(Seat::second))};
}

std::vector<Entry> Deal::made(LetterSet hand) const {
  std::vector<Entry> words;
  for (const Entry& entry : entries_) {
    if (entry.made_by(hand)) words.push_back(entry);
  }
  return words;
}

bool can_still_make(const Position& position, Seat seat, LetterSet needs) {
  if ((needs & position.hand(other(seat))) != 0) return false;
  // The seat takes a needed letter whenever one is on offer, and the opponent leaves one whenever it can.
  Position now = position;
  while ((needs & now.left()) != 0) {
    const bool own_turn = now.to_move() == seat;
    const LetterSet helpful = now.offer() & (own_turn ? needs : ~needs);
    if (helpful == 0 && !own_turn) return false;
    now = now.after(helpful != 0 ? std::countr_zero(helpful) : now.first_choice());
  }
  return true;
}

std::optional<Seat> leader(const BySeat<Score>& scores) {
  if (scores.first == scores.second) return std::nullopt;
  return scores.first > scores.second ? Seat::first : Seat::second;
}

}  // namespace letterpile
