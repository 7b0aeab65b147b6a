// Newton's method on the logarithm of the posterior. Its curvature is a sparse matrix, so each step, and each variance,
// is one run of conjugate gradients. Strengths are natural logarithms of odds here.
#include "server/ratings/bradley_terry.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace letterpile::server {
namespace {

using Vector = std::vector<double>;

constexpr double deviations_in_interval = 1.96;

double dot(const Vector& left, const Vector& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

/// The slope and the curvature of the posterior at one point.
class Posterior {
 public:
  Posterior(std::span<const Contender> contenders, std::span<const Meeting> meetings, const Vector& strengths)
      : meetings_(meetings), slope_(contenders.size()), information_(contenders.size()) {
    weights_.reserve(meetings.size());
    for (const Meeting& meeting : meetings) {
      const double lead = strengths[meeting.one] - strengths[meeting.another] - meeting.handicap / elo_per_unit;
      const double chance = 1 / (1 + std::exp(-lead));
      const double surprise = meeting.points - meeting.games * chance;
      slope_[meeting.one] += surprise;
      slope_[meeting.another] -= surprise;
      weights_.push_back(meeting.games * chance * (1 - chance));
      information_[meeting.one] += weights_.back();
      information_[meeting.another] += weights_.back();
    }
    diagonal_ = information_;
    for (size_t index = 0; index < contenders.size(); ++index) {
      const double precision = std::pow(elo_per_unit / contenders[index].deviation, 2);
      slope_[index] -= precision * (strengths[index] - contenders[index].expected / elo_per_unit);
      diagonal_[index] += precision;
    }
  }

  const Vector& slope() const { return slope_; }
  double information(size_t index) const { return information_[index]; }
  /// The variance of one strength if all the others were known.
  double own_variance(size_t index) const { return 1 / diagonal_[index]; }

  /// The vector that the curvature turns into `target`.
  Vector solve(Vector target) const {
    constexpr int most_steps = 1000;
    constexpr double tolerance = 1e-10;
    Vector& rest = target;
    Vector solution(rest.size());
    Vector direction(rest.size());
    double first_error = 0;
    double last_error = 1;
    for (int step = 0; step < most_steps; ++step) {
      double error = 0;
      for (size_t index = 0; index < rest.size(); ++index) error += rest[index] * rest[index] / diagonal_[index];
      if (step == 0) first_error = error;
      if (error <= tolerance * first_error) break;
      for (size_t index = 0; index < rest.size(); ++index) {
        direction[index] = rest[index] / diagonal_[index] + error / last_error * direction[index];
      }
      const Vector image = curve(direction);
      const double length = error / dot(direction, image);
      for (size_t index = 0; index < rest.size(); ++index) {
        solution[index] += length * direction[index];
        rest[index] -= length * image[index];
      }
      last_error = error;
    }
    return solution;
  }

 private:
  Vector curve(const Vector& vector) const {
    Vector image(vector.size());
    for (size_t index = 0; index < vector.size(); ++index) image[index] = diagonal_[index] * vector[index];
    for (size_t index = 0; index < meetings_.size(); ++index) {
      image[meetings_[index].one] -= weights_[index] * vector[meetings_[index].another];
      image[meetings_[index].another] -= weights_[index] * vector[meetings_[index].one];
    }
    return image;
  }

  std::span<const Meeting> meetings_;
  Vector slope_;
  Vector information_;
  Vector diagonal_;
  Vector weights_;  ///< One for each meeting.
};

Vector likeliest_strengths(std::span<const Contender> contenders, std::span<const Meeting> meetings) {
  constexpr int most_steps = 100;
  constexpr double settled_step = 1e-4;
  Vector strengths;
  for (const Contender& contender : contenders) strengths.push_back(contender.expected / elo_per_unit);
  for (int count = 0; count < most_steps; ++count) {
    const Posterior posterior(contenders, meetings, strengths);
    const Vector step = posterior.solve(posterior.slope());
    double longest = 0;
    for (const double part : step) longest = std::max(longest, std::abs(part));
    // A longer step could overshoot, since the curvature changes along it.
    for (size_t index = 0; index < step.size(); ++index) strengths[index] += step[index] / std::max(longest, 1.0);
    if (longest < settled_step) break;
  }
  return strengths;
}

/// Each anchor's share in placing the scale. All are zero until one has played.
Vector anchor_shares(std::span<const Contender> contenders, const Posterior& posterior) {
  Vector shares(contenders.size());
  for (size_t index = 0; index < shares.size(); ++index) {
    if (contenders[index].anchor) shares[index] = posterior.information(index);
  }
  const double total = std::reduce(shares.begin(), shares.end());
  for (double& share : shares) share = total > 0 ? share / total : 0;
  return shares;
}

/// Whose variance is solved for, and whether it stands for those that are estimated.
struct Solved {
  size_t index;
  bool typical;
};

/// Each costs dozens of passes over the meetings, so a long history allows only a few. Half of those are then the
/// contenders of whom least is known, for whom an estimate is worst, and half are spread over the others.
std::vector<Solved> choose_solved(std::span<const Contender> contenders, const Posterior& posterior, size_t meetings) {
  constexpr size_t most_meetings_in_all = 4'000'000;
  constexpr size_t fewest = 8;
  std::vector<Solved> wanted;
  for (size_t index = 0; index < contenders.size(); ++index) {
    if (contenders[index].exact)
      wanted.push_back({index, !contenders[index].anchor && posterior.information(index) > 0});
  }
  const size_t half = std::max(most_meetings_in_all / (meetings + 1), fewest) / 2;
  if (wanted.size() <= 2 * half) return wanted;
  std::ranges::stable_sort(wanted, {}, [&](const Solved& one) { return posterior.information(one.index); });
  std::vector<Solved> chosen;
  for (size_t count = 0; count < half; ++count) {
    chosen.push_back({wanted[count].index, false});
    chosen.push_back(wanted[half + (2 * count + 1) * (wanted.size() - half) / (2 * half)]);
  }
  return chosen;
}

}  // namespace

std::vector<Strength> fit_strengths(std::span<const Contender> contenders, std::span<const Meeting> meetings) {
  const Vector strengths = likeliest_strengths(contenders, meetings);
  const Posterior posterior(contenders, meetings, strengths);
  const Vector shares = anchor_shares(contenders, posterior);
  double drift = 0;
  for (size_t index = 0; index < shares.size(); ++index) {
    drift += shares[index] * (strengths[index] * elo_per_unit - contenders[index].expected);
  }

  std::vector<std::optional<double>> variances(contenders.size());
  double excess = 0;  // What the doubt about their opponents adds to the exact variances.
  double counted = 0;
  for (const auto [index, typical] : choose_solved(contenders, posterior, meetings.size())) {
    Vector contrast = shares;
    contrast[index] -= 1;
    const double variance = variances[index].emplace(dot(contrast, posterior.solve(contrast)));
    if (!typical) continue;
    excess += std::max(variance - posterior.own_variance(index), 0.0);
    ++counted;
  }

  std::vector<Strength> fitted;
  for (size_t index = 0; index < contenders.size(); ++index) {
    const double variance = variances[index].value_or(posterior.own_variance(index) + excess / std::max(counted, 1.0));
    const double information = posterior.information(index);
    fitted.push_back({strengths[index] * elo_per_unit - (information > 0 ? drift : 0),
                      deviations_in_interval * elo_per_unit * std::sqrt(variance), information});
  }
  return fitted;
}

double interval_from(double information) { return deviations_in_interval * elo_per_unit / std::sqrt(information); }

}  // namespace letterpile::server
