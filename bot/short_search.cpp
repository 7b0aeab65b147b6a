#include "bot/short_search.hpp"

#include <algorithm>

namespace letterpile::bot {
namespace {

/// For the seat to move.
Score judge_position(const Deal& deal, const Position& position, Outlook outlook) {
  constexpr int fraction_bits = 6;
  const LetterSet in_reach = outlook == Outlook::likely_words ? position.left() : 0;
  const LetterSet lacked_by_mover = ~position.hand(position.to_move());
  const LetterSet lacked_by_other = ~position.hand(other(position.to_move()));
  Score margin = 0;
  for (const Entry& entry : deal.entries()) {
    const LetterSet mover = entry.needs & lacked_by_mover;
    const LetterSet opponent = entry.needs & lacked_by_other;
    if ((mover & ~in_reach) == 0) margin += entry.score << fraction_bits >> std::popcount(mover);
    if ((opponent & ~in_reach) == 0) margin -= entry.score << fraction_bits >> std::popcount(opponent);
  }
  return margin;
}

/// Negamax with alpha-beta.
Score search_ahead(const Deal& deal, const Position& position, int plies, Outlook outlook, Score alpha, Score beta) {
  if (plies == 0 || position.over()) return judge_position(deal, position, outlook);
  const auto value = [&](int letter, Score least) {
    return -search_ahead(deal, position.after(letter), plies - 1, outlook, -beta, -least);
  };
  const Score first = value(position.first_choice(), alpha);
  if (first >= beta || position.first_choice() == position.second_choice()) return first;
  return std::max(first, value(position.second_choice(), std::max(alpha, first)));
}

}  // namespace

Score look_ahead(const Deal& deal, const Position& position, int letter, int plies, Outlook outlook) {
  return -search_ahead(deal, position.after(letter), plies - 1, outlook, -score_limit, score_limit);
}

}  // namespace letterpile::bot
