#include "server/ladder/pairing.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "server/model/limits.hpp"
#include "server/ratings/bradley_terry.hpp"
#include "server/ratings/statistics.hpp"

namespace letterpile::server {
namespace {

/// What a pair that the fit has not seen is expected to add. An even pair adds nearly 1/3.
constexpr double information_of_a_pair = 0.3;
/// A game against a settled opponent teaches about one version only.
constexpr double settled_appeal = 0.2;

/// An even game tells the most, and a new opponent guards against a style that one opponent cannot answer.
double appeal(const Candidate& seeker, const Candidate& opponent, std::uint32_t pairs_between) {
  const double share = expected_share(seeker.rating - opponent.rating);
  return std::pow(4 * share * (1 - share), 4) * (opponent.settled() ? settled_appeal : 1) / (2.0 + pairs_between);
}

}  // namespace

bool Candidate::settled() const {
  if (anchor || pairs >= most_ladder_pairs) return true;
  const double expected = information + information_of_a_pair * (pairs - std::min(pairs, fitted_pairs));
  return expected > 0 && interval_from(expected) <= settled_interval;
}

std::optional<size_t> choose_opponent(const Candidate& seeker, std::span<const Candidate> opponents,
                                      const std::function<std::uint32_t(size_t)>& pairs_against, Random& random) {
  std::vector<double> sums;
  sums.reserve(opponents.size());
  double sum = 0;
  for (const Candidate& opponent : opponents)
    sums.push_back(sum += appeal(seeker, opponent, pairs_against(sums.size())));
  const auto chosen = std::ranges::upper_bound(sums, sum * std::ldexp(static_cast<double>(random.next() >> 12), -52));
  return chosen == sums.end() ? std::nullopt : std::optional<size_t>(chosen - sums.begin());
}

}  // namespace letterpile::server
