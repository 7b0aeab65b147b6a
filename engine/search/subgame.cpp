#include "engine/search/subgame.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "engine/search/kernels.hpp"

namespace letterpile::engine {
namespace {

void sort_by_needs(std::vector<Term>& terms, int letters) {
  constexpr int digit_bits = 9;
  constexpr size_t digits = size_t{1} << digit_bits;
  if (terms.size() < digits) {
    std::sort(terms.begin(), terms.end(), [](const Term& left, const Term& right) { return left.needs < right.needs; });
    return;
  }
  std::vector<Term> sorted(terms.size());
  for (int shift = 0; shift < letters; shift += digit_bits) {
    std::array<size_t, digits + 1> starts{};
    for (const Term& term : terms) ++starts[(term.needs >> shift) % digits + 1];
    for (size_t digit = 1; digit < digits; ++digit) starts[digit] += starts[digit - 1];
    for (const Term& term : terms) sorted[starts[(term.needs >> shift) % digits]++] = term;
    terms.swap(sorted);
  }
}

/// Gathers the terms of the game that is left once the hands have been taken.
class Builder {
 public:
  /// `hands[0]` is the hand of the side to move.
  Builder(std::array<LetterSet, 2> hands, LetterSet left, size_t most_terms)
      : hands_(hands), left_(left), ply_(std::popcount(hands[0] | hands[1])) {
    game_.letters = std::popcount(left);
    game_.terms.reserve(most_terms);
  }

  void add(LetterSet needs, std::array<Score, 2> score) {
    for (const int side : {0, 1}) score[side] = (needs & hands_[1 - side]) == 0 ? score[side] : 0;
    if ((needs & left_) == 0) {
      game_.banked += score[0] - score[1];
      return;
    }
    const LetterSet lacks = ((needs >> ply_) & ~LetterSet{1}) | ((needs >> std::countr_zero(left_)) & 1);
    for (const int side : {0, 1}) score[side] = can_finish(lacks, side, game_.letters) ? score[side] : 0;
    if ((score[0] | score[1]) != 0) game_.terms.push_back({lacks, score});
  }

  Subgame finish(Score banked) {
    std::vector<Term>& terms = game_.terms;
    sort_by_needs(terms, game_.letters);
    size_t kept = 0;
    for (const Term& term : terms) {
      if (kept > 0 && terms[kept - 1].needs == term.needs) {
        for (const int side : {0, 1}) terms[kept - 1].score[side] += term.score[side];
      } else {
        terms[kept++] = term;
      }
    }
    terms.resize(kept);
    game_.banked += banked;
    return std::move(game_);
  }

 private:
  std::array<LetterSet, 2> hands_;
  LetterSet left_;
  int ply_;
  Subgame game_;
};

/// Each side takes a fixed number of letters, so what every letter scores by itself is as good as banked. Without it
/// the letters of a sloped pile leave more bits to the words.
void bank_common_score(Subgame& game) {
  const auto is_single = [](const Term& term) { return std::has_single_bit(term.needs); };
  if (std::ranges::count_if(game.terms, is_single) < game.letters) return;
  Score common = std::numeric_limits<Score>::max();
  for (const Term& term : game.terms) {
    if (is_single(term)) common = std::min({common, term.score[0], term.score[1]});
  }
  if (common <= 0) return;
  for (Term& term : game.terms) {
    if (is_single(term)) term.score = {term.score[0] - common, term.score[1] - common};
  }
  game.banked += common * (game.letters % 2);
}

/// Narrow numbers are searched faster, and an estimate can afford to be rounded if each term keeps a few bits.
Score divisor_for(const Subgame& game) {
  constexpr Score most_narrow_terms = 1000;
  constexpr Score least_mean_score = 4;
  const Score terms = std::ssize(game.terms);
  const Score reach = game.reach();
  if (terms <= most_narrow_terms) return reach / (std::numeric_limits<std::int16_t>::max() - terms) + 1;
  const Score narrow = game.usual_load() / (narrow_load * 9 / 10) + 1;
  if (reach / narrow >= least_mean_score * terms) return narrow;
  return reach / (std::numeric_limits<std::int32_t>::max() - terms) + 1;
}

}  // namespace

Score Subgame::reach() const {
  Score total = 0;
  for (const Term& term : terms) total += std::max(std::abs(term.score[0]), std::abs(term.score[1]));
  return total;
}

Score Subgame::usual_load() const {
  const LetterSet top = first_letters(std::max(letters - tail_letters, 0));
  double load = 0;
  Score largest = 0;
  for (const Term& term : terms) {
    const Score both = std::abs(term.score[0]) + std::abs(term.score[1]);
    if ((term.needs & ~top) != 0)
      load += static_cast<double>(both) / static_cast<double>(letter_bit(std::popcount(term.needs & top)));
    largest = std::max(largest, both);
  }
  return std::max(static_cast<Score>(load), largest);
}

Subgame Subgame::after(std::span<const Take> moves) const {
  Place place;
  std::array<LetterSet, 2> hands{};
  for (const Take take : moves) {
    hands[place.side()] |= letter_bit(place.letter(take));
    place = place.after(take);
  }
  const int side = place.side();
  Builder builder({hands[side], hands[1 - side]}, first_letters(letters) & ~(hands[0] | hands[1]), terms.size());
  for (const Term& term : terms) builder.add(term.needs, {term.score[side], term.score[1 - side]});
  return builder.finish(side == 0 ? banked : -banked);
}

Subgame subgame_of(std::span<const Entry> entries, const Position& position) {
  const Seat seat = position.to_move();
  Builder builder({position.hand(seat), position.hand(other(seat))}, position.left(), entries.size());
  for (const Entry& entry : entries) builder.add(entry.needs, {entry.score, entry.score});
  return builder.finish(0);
}

Score Horizon::points(Score value) const { return std::llround(static_cast<double>(value) * unit + bonus); }

Horizon cut(const Subgame& game, int letters) {
  // Sums are exact in units of 2^-8 of a point; the scores of a dictionary leave that much room.
  constexpr int fraction_bits = 8;
  Builder builder({}, first_letters(letters), game.terms.size());
  for (const Term& term : game.terms) {
    const int beyond = std::min(std::popcount(term.needs & ~first_letters(letters)), 62);
    const auto expected = [&](int side) { return term.score[side] * (1 << fraction_bits) / (Score{1} << beyond); };
    builder.add(term.needs & first_letters(letters), {expected(0), expected(1)});
  }
  Horizon horizon{builder.finish(game.banked * (1 << fraction_bits))};
  bank_common_score(horizon.game);
  horizon.bonus = std::ldexp(static_cast<double>(std::exchange(horizon.game.banked, 0)), -fraction_bits);

  const Score divisor = divisor_for(horizon.game);
  for (Term& term : horizon.game.terms) {
    for (Score& score : term.score) score = (score + (score < 0 ? -divisor : divisor) / 2) / divisor;
  }
  horizon.unit = std::ldexp(static_cast<double>(divisor), -fraction_bits);
  return horizon;
}

}  // namespace letterpile::engine
