// The rules of a move. A position is a small value: the two hands and the size of the pile.
#pragma once

#include <array>
#include <bit>
#include <cassert>
#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "game/pile.hpp"

namespace letterpile {

enum class Seat : std::uint8_t { first, second };

inline constexpr std::array<Seat, 2> both_seats{Seat::first, Seat::second};

constexpr Seat other(Seat seat) { return seat == Seat::first ? Seat::second : Seat::first; }

/// One value for each seat.
template <typename T>
struct BySeat {
  T first{};
  T second{};

  constexpr T& operator[](Seat seat) { return seat == Seat::first ? first : second; }
  constexpr const T& operator[](Seat seat) const { return seat == Seat::first ? first : second; }
  bool operator==(const BySeat&) const = default;
};

/// After k moves, what is left is one passed-over letter and the untouched tail:
///
///     pile    A S R E T O      first took S, second took R, first took A
///     first   1 1 . . . .
///     second  . . 1 . . .
///     left    . . . 1 1 1      E and T are on offer
class Position {
 public:
  /// The start of a match.
  explicit Position(const Pile& pile) : left_(pile.all()) {}

  /// The position with these hands, if legal moves lead to it. It is how a stateless bot reads its turn.
  static std::optional<Position> from_hands(const Pile& pile, BySeat<LetterSet> hands);

  LetterSet hand(Seat seat) const { return hands_[seat]; }
  LetterSet left() const { return left_; }
  /// How many moves have been made.
  int ply() const { return std::popcount(hands_.first | hands_.second); }
  Seat to_move() const { return ply() % 2 == 0 ? Seat::first : Seat::second; }
  bool over() const { return left_ == 0; }

  /// The letters on offer: two, or one for the last move, or none.
  LetterSet offer() const {
    const LetterSet after_first = left_ & (left_ - 1);
    return left_ ^ (after_first & (after_first - 1));
  }
  /// The top letter. The match must not be over.
  int first_choice() const { return std::countr_zero(left_); }
  /// The letter below it; on the last move, the top letter again.
  int second_choice() const { return Pile::max_size - 1 - std::countl_zero(offer()); }
  bool can_take(int letter) const { return letter >= 0 && letter < Pile::max_size && (offer() & letter_bit(letter)); }

  /// The position once the seat to move has taken `letter`, which must be on offer.
  [[nodiscard]] Position after(int letter) const {
    assert(can_take(letter));
    Position next = *this;
    next.hands_[to_move()] |= letter_bit(letter);
    next.left_ &= ~letter_bit(letter);
    return next;
  }

  /// The same for legal moves, one after another.
  [[nodiscard]] Position after_all(std::span<const int> moves) const;

  bool operator==(const Position&) const = default;

 private:
  BySeat<LetterSet> hands_;
  LetterSet left_;
};

/// The position after legal moves from the start.
inline Position position_after(const Pile& pile, std::span<const int> moves) { return Position(pile).after_all(moves); }

/// The letters of moves, written together.
std::string spell_moves(const Pile& pile, std::span<const int> moves);

}  // namespace letterpile
