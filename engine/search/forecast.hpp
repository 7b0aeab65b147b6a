// A guess at what each letter on offer leads to, from which the search chooses the order of its moves.
//
// If a coin shared out the letters, each would have a *worth*: what holding it adds to the expected margin. The game in
// which a letter simply scores its worth has one position for each ply and top letter, so it is solved outright, once.
// Worths that follow the hands guess better and save little: it matters more that like positions are played alike.
#pragma once

#include <array>
#include <vector>

#include "engine/search/subgame.hpp"

namespace letterpile::engine {

/// Its only products are with powers of two, which are exact, so every machine searches the same nodes.
class Forecast {
 public:
  explicit Forecast(const Subgame& game);

  float worth(int letter) const { return worths_[letter]; }
  /// What the mover at `place` gains from there on by `take`.
  float gain(const Place& place, Take take) const {
    return worths_[place.letter(take)] - values_[place.ply + 1][place.letter(other(take))];
  }
  /// The margin of side 0 that does not depend on the worths.
  float head_start() const { return head_start_; }
  /// How far a letter's worth usually moves as the others are shared out.
  float noise() const { return noise_; }
  /// Whether the worths fall so steeply along the pile that a side cannot afford always to take the second letter.
  bool sloped() const { return sloped_; }
  /// The final margin of side 0, banked points aside.
  Score value() const;
  /// What side 0 gains from `ply` on, if no letter has been passed over by then.
  float gain_from(int ply) const { return ply % 2 == 0 ? values_[ply][ply] : -values_[ply][ply]; }

 private:
  using ByLetter = std::array<float, Pile::max_size>;

  void back_up(float doubt);

  ByLetter worths_{};
  /// By ply and top letter, what the mover gains from there on.
  std::vector<ByLetter> values_;
  float head_start_ = 0;
  float noise_ = 0;
  bool sloped_ = false;
};

}  // namespace letterpile::engine
