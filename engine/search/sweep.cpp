#include "engine/search/sweep.hpp"

#include <algorithm>

#include "engine/search/levels.hpp"

namespace letterpile::engine {
namespace {

/// Scoring this many tilings is counted as one node: they take about as long.
constexpr std::uint64_t tilings_per_node = 512;

/// Room for every level, and for the scratch of `Sweep::score`, which overlays the upper levels.
size_t scratch_lanes(int letters) { return level_start[letters + 1] + lane_block; }
size_t all_lanes(int letters) { return scratch_lanes(letters) + padded(tilings[letters]) + lane_block; }

template <typename Lane>
class Sweep {
 public:
  Sweep(const Subgame& game, Meter& meter)
      : game_(game),
        meter_(meter),
        lanes_(all_lanes(game.letters)),
        levels_(lanes_.data() + scratch_lanes(game.letters) - level_start[game.letters]) {}

  std::optional<Answer> run() {
    const int letters = game_.letters;
    score(game_.terms, letters, {true, true}, {levels_ + level_start[letters], tilings[letters]}, lanes_.data());
    if (stopped_) return std::nullopt;
    kernels_.back_up(levels_, letters);
    meter_.spend(1 + tilings[letters] / tilings_per_node);
    const Take best = levels().choose({}, levels().value({}));
    return Answer{line(best), line(letters > 1 ? other(best) : best)};
  }

 private:
  using Sides = std::array<bool, 2>;

  /// Sets `out` to the margin that `terms`, as far as they lie in the first `letters` letters, give `sides` in each
  /// tiling. The tilings are those of `letters` letters, then (if `out` is long enough) those whose last letter opens a
  /// domino. The terms that lack the last letter are scored once for all its owners, which makes large dictionaries
  /// cheap.
  void score(std::span<const Term> terms, int letters, Sides sides, std::span<Lane> out, Lane* scratch) {
    constexpr size_t few_tilings = 64;
    constexpr size_t little_work = 2048;
    if (letters <= pattern_letters && (out.size() <= few_tilings || terms.size() * out.size() <= little_work)) {
      return score_each(terms, letters, sides, out);
    }
    if (letters > pattern_letters) stopped_ = stopped_ || !meter_.spend(out.size() / tilings_per_node);
    if (stopped_) return;

    const int last = letters - 1;
    const size_t kept = tilings[last];        // Tilings below this index keep the last letter with its natural owner.
    const size_t closed = tilings[last + 1];  // Those from this index on open a domino with it.
    const auto split = std::ranges::partition_point(terms, [&](const Term& term) { return !(term.needs >> last & 1); });
    score({terms.begin(), split}, last, sides, out.first(closed), scratch);
    std::copy_n(out.begin(), out.size() - closed, out.data() + closed);
    for (const int side : {0, 1}) {
      if (!sides[side] || split == terms.end()) continue;
      score({split, terms.end()}, last, {side == 0, side == 1}, {scratch, closed}, scratch + padded(closed));
      if (side == last % 2) {
        kernels_.add(out.data(), scratch, kept);
      } else {
        kernels_.add(out.data() + kept, scratch + kept, closed - kept);
        kernels_.add(out.data() + closed, scratch, out.size() - closed);
      }
    }
  }

  void score_each(std::span<const Term> terms, int letters, Sides sides, std::span<Lane> out) {
    if (patterns_.size() <= 2 * terms.size()) patterns_.resize(2 * terms.size() + 1);
    size_t count = 0;
    for (const Term& term : terms) {
      const auto needs = static_cast<Lane>(term.needs & first_letters(letters));
      patterns_[count] = {needs, needs, static_cast<Lane>(term.score[0])};
      count += sides[0] && term.score[0] != 0;
      patterns_[count] = {needs, 0, static_cast<Lane>(-term.score[1])};
      count += sides[1] && term.score[1] != 0;
    }
    std::fill_n(out.data(), padded(out.size()), Lane{0});
    kernels_.add_patterns(out.data(), out.data(), out.size(), {patterns_.data(), count});
  }

  Levels<Lane> levels() const { return {levels_, game_.letters}; }

  Answer::Line line(Take opening) const {
    Place place = Place().after(opening);
    Answer::Line found{game_.banked + levels().value(place), {}};
    found.moves.reserve(static_cast<size_t>(game_.letters));
    found.moves.push_back(opening);
    for (; place.ply < game_.letters; place = place.after(found.moves.back()))
      found.moves.push_back(levels().choose(place, found.value - game_.banked));
    return found;
  }

  const Subgame& game_;
  Meter& meter_;
  const Kernels<Lane>& kernels_ = kernels<Lane>();
  Lanes<Lane> lanes_;
  Lane* levels_;
  std::vector<Pattern<Lane>> patterns_;
  bool stopped_ = false;
};

}  // namespace

bool suits_sweep(const Subgame& game, size_t memory_bytes) {
  constexpr int always = 21;
  if (game.letters <= always) return true;
  // A sweep grows faster with the letters, and a search with the words.
  constexpr std::uint64_t tilings_per_term = 25;
  const size_t lane_bytes = with_lane(game, [](auto lane) { return sizeof(lane); });
  return tilings[game.letters] <= game.terms.size() * tilings_per_term &&
         all_lanes(game.letters) * lane_bytes <= memory_bytes;
}

std::optional<Answer> sweep(const Subgame& game, Meter& meter) {
  return with_lane(game, [&]<typename Lane>(Lane) { return Sweep<Lane>(game, meter).run(); });
}

}  // namespace letterpile::engine
