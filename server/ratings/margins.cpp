// A margin, in the right unit, is the lead in strength plus logistic luck. Its likelihood is then that of one win and
// one loss at a handicap of that size, so the Bradley-Terry fit does the work. The unit is ten times as many points
// between weak programs as between strong ones, so a first fit, of who won alone, finds it for each contender.
#include "server/ratings/margins.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace letterpile::server {
namespace {

/// A wider margin than this, in Elo, says only that it was at least so wide. That bounds what one pair can do.
constexpr double widest_margin = 300;
/// Fewer margins than this do not show how wide a contender's usually are.
constexpr size_t fewest_margins = 5;

Meeting by_sign(const PairMargin& pair) {
  return {pair.one, pair.another, 1, pair.margin > 0 ? 1 : pair.margin == 0 ? 0.5 : 0};
}

Meeting by_size(const PairMargin& pair, double elo_of_a_point) {
  const double elo = elo_of_a_point * pair.margin;
  if (std::abs(elo) < widest_margin) return {pair.one, pair.another, 2, 1, elo};
  Meeting wide = by_sign(pair);
  wide.handicap = std::copysign(widest_margin, elo);
  return wide;
}

/// The width, in Elo, that half of the margins pass between two who are `lead` apart.
double median_width(double lead) {
  const double stretch = std::cosh(lead / elo_per_unit);
  return elo_per_unit * std::log(stretch + std::hypot(stretch, std::numbers::sqrt3));
}

/// For each contender, what a point of margin is worth in its pairs, or 0 if that is not known.
std::vector<double> elo_of_a_point(std::span<const Strength> strengths, std::span<const PairMargin> pairs) {
  std::vector<std::vector<double>> samples(strengths.size());
  for (const auto& [one, another, margin, related] : pairs) {
    if (related || std::abs(margin) == margin_of_a_fault) continue;
    const double worth =
        median_width(strengths[one].rating - strengths[another].rating) / std::max(std::abs(margin), 1);
    for (const std::uint32_t side : {one, another}) samples[side].push_back(worth);
  }
  std::vector<double> medians;
  medians.reserve(samples.size());
  for (std::vector<double>& own : samples) {
    std::ranges::sort(own);
    const size_t count = own.size();
    medians.push_back(count < fewest_margins ? 0 : std::sqrt(own[(count - 1) / 2] * own[count / 2]));
  }
  return medians;
}

}  // namespace

std::vector<Strength> fit_margins(std::span<const Contender> contenders, std::span<const PairMargin> pairs) {
  std::vector<Meeting> meetings(pairs.size());
  std::ranges::transform(pairs, meetings.begin(), by_sign);
  std::vector<Contender> rough(contenders.begin(), contenders.end());
  for (Contender& contender : rough) contender.exact = false;
  const std::vector<double> worths = elo_of_a_point(fit_strengths(rough, meetings), pairs);

  std::ranges::transform(pairs, meetings.begin(), [&](const PairMargin& pair) {
    const auto [less, more] = std::minmax(worths[pair.one], worths[pair.another]);
    // The wilder side sets the unit. But one that makes its margins wild can at most halve what its other losses cost.
    return pair.related || less == 0 ? by_sign(pair) : by_size(pair, std::max(less, more / 2));
  });
  return fit_strengths(contenders, meetings);
}

}  // namespace letterpile::server
