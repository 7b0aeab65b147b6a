// The words chosen for a deal, out of all that its pile spells.
#pragma once

#include <array>
#include <vector>

#include "game/deal.hpp"
#include "game/random.hpp"

namespace letterpile {

/// What a word adds to the first seat's margin.
inline Score lead_from(const Entry& word, const BySeat<LetterSet>& hands) {
  return word.score * (static_cast<int>(word.made_by(hands.first)) - static_cast<int>(word.made_by(hands.second)));
}

/// How many different sets of letters the words need.
size_t count_letter_sets(std::vector<Entry> words);

/// Mostly words of two or three distinct letters, with a few longer ones as prizes. No set of letters comes twice
/// unless the words run out otherwise.
class Selection {
 public:
  /// Chooses `count` of `spelled`, or all of them if they are fewer.
  Selection(std::vector<Entry> spelled, size_t count, Random& random);

  const std::vector<Entry>& chosen() const { return chosen_; }

  /// Exchanges one chosen word for an unchosen one, if there is any.
  bool swap_one(Random& random);
  /// The same, for an exchange that levels the scores of these hands. Scores that spread widely would hardly ever come
  /// out level by chance.
  bool swap_to_level(const BySeat<LetterSet>& hands, Random& random);
  /// Takes the last exchange back.
  void undo() { exchange(); }

 private:
  enum Tier { core, prize, long_word, leftover, tier_count };

  static Tier tier_of(const Entry& entry);
  void take(Tier tier, size_t up_to);
  void exchange();

  std::vector<Entry> chosen_;
  std::array<std::vector<Entry>, tier_count> spare_;
  size_t last_spare_ = 0;
  size_t last_place_ = 0;
};

}  // namespace letterpile
