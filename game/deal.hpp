// A pile with its dictionary, and the rules of scoring.
#pragma once

#include <span>
#include <vector>

#include "game/dictionary.hpp"
#include "game/pile.hpp"
#include "game/position.hpp"

namespace letterpile {

/// A word that the pile can spell, in the form that scoring needs.
struct Entry {
  LetterSet needs = 0;  ///< Never empty.
  Score score = 0;
  std::uint32_t word = 0;  ///< Its index in the dictionary.

  bool made_by(LetterSet hand) const { return (needs & ~hand) == 0; }
};

class Deal {
 public:
  Deal(Pile pile, Dictionary dictionary);

  const Pile& pile() const { return pile_; }
  const Dictionary& dictionary() const { return dictionary_; }
  /// The words that the pile can spell, in dictionary order. No other word can ever score.
  std::span<const Entry> entries() const { return entries_; }
  const Word& word(const Entry& entry) const { return dictionary_.words()[entry.word]; }

  Position start() const { return Position(pile_); }
  /// The sum over the words whose letters all lie in `hand`.
  Score score(LetterSet hand) const;
  BySeat<Score> scores(const Position& position) const;
  /// The words whose letters all lie in `hand`.
  std::vector<Entry> made(LetterSet hand) const;

  bool operator==(const Deal& other) const { return pile_ == other.pile_ && dictionary_ == other.dictionary_; }

 private:
  Pile pile_;
  Dictionary dictionary_;
  std::vector<Entry> entries_;
};

/// Whether some sequence of legal moves, by both seats, leaves all of `needs` in the hand of `seat`.
bool can_still_make(const Position& position, Seat seat, LetterSet needs);

/// The seat with the higher score, or nothing for a draw.
std::optional<Seat> leader(const BySeat<Score>& scores);

}  // namespace letterpile
