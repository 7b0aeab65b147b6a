#include "game/position.hpp"

namespace letterpile {

std::optional<Position> Position::from_hands(const Pile& pile, BySeat<LetterSet> hands) {
  const int plies = std::popcount(hands.first | hands.second);
  Position position(pile);
  while (position.ply() < plies) {
    // Where the mover ends up with both letters on offer, either order reaches the same hands.
    const LetterSet wanted = position.offer() & hands[position.to_move()];
    if (wanted == 0) return std::nullopt;
    position = position.after(std::countr_zero(wanted));
  }
  if (position.hands_ != hands) return std::nullopt;
  return position;
}

Position Position::after_all(std::span<const int> moves) const {
  Position position = *this;
  for (const int letter : moves) position = position.after(letter);
  return position;
}

std::string spell_moves(const Pile& pile, std::span<const int> moves) {
  std::string letters;
  for (const int letter : moves) letters += pile.letter(letter);
  return letters;
}

}  // namespace letterpile
