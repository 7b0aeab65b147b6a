// The fit of margins, against simulated programs, some of which try to turn it to their advantage.
#include "server/ratings/margins.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "game/random.hpp"

namespace letterpile::server {
namespace {

/// Bell-shaped, in Elo. A lead of 191 outweighs it three times in four.
double luck_of_a_pair(Random& random) {
  double sum = 0;
  for (int count = 0; count < 12; ++count) sum += random.between(-500, 500);
  return sum * 0.28;
}

std::vector<Strength> fit_winners(std::span<const Contender> contenders, std::vector<PairMargin> pairs) {
  for (PairMargin& pair : pairs) pair.related = true;
  return fit_margins(contenders, pairs);
}

TEST(Margins, RateCloserThanWinnersDoAndCoverTheTruthWhereLuckShrinksWithStrength) {
  constexpr std::uint32_t count = 13;
  constexpr int trials = 100;
  const auto truth = [](std::uint32_t place) { return 900.0 + 100 * place; };
  std::vector<Contender> contenders(count);
  for (std::uint32_t place = 0; place < count; place += 4) contenders[place] = {truth(place), 100, true};
  Random random(3);
  int covered = 0;
  double squares = 0;
  double squares_by_winners = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<PairMargin> pairs;
    for (std::uint32_t weaker = 0; weaker < count; ++weaker) {
      const double points_of_an_elo = 2.5 * std::pow(0.8, weaker);  // From 700 points of luck down to 50.
      for (std::uint32_t one = weaker + 1; one < std::min(count, weaker + 4); ++one) {
        for (int pair = 0; pair < 8; ++pair) {
          const double elo = truth(one) - truth(weaker) + luck_of_a_pair(random);
          pairs.push_back({one, weaker, static_cast<std::int32_t>(std::lround(points_of_an_elo * elo))});
        }
      }
    }
    const auto fitted = fit_margins(contenders, pairs);
    const auto by_winners = fit_winners(contenders, pairs);
    for (std::uint32_t place = 0; place < count; ++place) {
      if (contenders[place].anchor) continue;
      covered += static_cast<int>(std::abs(fitted[place].rating - truth(place)) <= fitted[place].interval);
      squares += std::pow(fitted[place].rating - truth(place), 2);
      squares_by_winners += std::pow(by_winners[place].rating - truth(place), 2);
    }
  }
  EXPECT_NEAR(covered / (9.0 * trials), 0.955, 0.025);
  EXPECT_LT(squares, 0.75 * squares_by_winners);
}

/// The mean rating of a program that is `lead` above six anchors of 1500, and has `alter` change each of its margins.
double rating_with(double lead, const std::function<std::int32_t(std::int32_t, Random&)>& alter) {
  constexpr int trials = 60;
  std::vector<Contender> contenders(7, {1500, 100, true});
  contenders[6] = {};
  Random luck(5);
  Random choices(6);
  double sum = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<PairMargin> pairs;
    for (std::uint32_t one = 1; one < 7; ++one) {
      for (std::uint32_t pair = 0; pair < 8 * one; ++pair) {
        const auto margin = static_cast<std::int32_t>(std::lround(((one == 6 ? lead : 0) + luck_of_a_pair(luck)) / 3));
        pairs.push_back({one, pair % one, one == 6 ? alter(margin, choices) : margin});
      }
    }
    sum += fit_margins(contenders, pairs)[6].rating;
  }
  return sum / trials;
}

TEST(Margins, NoWayOfGivingPointsAwayOrOfFailingRaisesARating) {
  const std::vector<std::function<std::int32_t(std::int32_t, Random&)>> tricks{
      [](std::int32_t margin, Random&) { return margin < -100 ? -margin_of_a_fault : margin; },
      [](std::int32_t margin, Random&) { return margin < 0 ? -margin_of_a_fault : margin; },
      [](std::int32_t margin, Random&) { return margin < 0 ? 20 * margin : margin; },
      [](std::int32_t margin, Random&) { return std::min(margin, 1); },
      [](std::int32_t margin, Random& random) { return margin < 0 && random.chance(60) ? -5000 : margin; },
      [](std::int32_t margin, Random& random) { return random.chance(60) ? std::min(margin, 1) : margin; }};
  for (const double lead : {-300, 0, 300}) {
    const double honest = rating_with(lead, [](std::int32_t margin, Random&) { return margin; });
    EXPECT_NEAR(honest, 1500 + lead, 25);
    for (size_t trick = 0; trick < tricks.size(); ++trick) {
      EXPECT_LT(rating_with(lead, tricks[trick]), honest + 5) << "trick " << trick << " at a lead of " << lead;
    }
  }
}

TEST(Margins, OneThrownPairCountsNoMoreThanAWideWinAndARelatedOneThanANarrowWin) {
  const std::vector<Contender> contenders{{1500, 100, true}, {}};
  std::vector<PairMargin> pairs;
  for (std::int32_t margin = -100; margin <= 100; margin += 5) pairs.push_back({1, 0, margin});
  const auto after = [&](std::int32_t margin, bool related) {
    std::vector<PairMargin> all = pairs;
    all.push_back({1, 0, margin, related});
    return fit_margins(contenders, all)[1].rating;
  };
  EXPECT_DOUBLE_EQ(after(50'000, false), after(500, false));
  EXPECT_GT(after(500, false), after(5, false));
  EXPECT_LT(after(50'000, false), 1515);
  EXPECT_DOUBLE_EQ(after(50'000, true), after(1, true));
}

TEST(Margins, TellNearPerfectProgramsApartAndLeaveCopiesLevel) {
  const std::vector<Contender> contenders{{1500, 100, true}, {}, {}};
  std::vector<PairMargin> pairs;
  for (int pair = 0; pair < 40; ++pair) pairs.insert(pairs.end(), {{1, 0, 0}, {2, 0, pair % 3 == 0 ? -2 : 0}});
  const auto fitted = fit_margins(contenders, pairs);
  EXPECT_NEAR(fitted[1].rating, 1500, 1);
  EXPECT_LT(fitted[2].rating + fitted[2].interval, 1500);
}

TEST(Margins, FaultsAloneOrAFewPairsCountAsWinsAndLosses) {
  const std::vector<Contender> contenders{{1500, 100, true}, {}, {}};
  std::vector<PairMargin> pairs(20, {1, 0, -margin_of_a_fault});
  pairs.insert(pairs.end(), {{2, 0, 900}, {2, 0, -1}});
  const auto fitted = fit_margins(contenders, pairs);
  EXPECT_LT(fitted[1].rating, 900);
  EXPECT_NEAR(fitted[2].rating, 1500, 1);
  EXPECT_TRUE(fit_margins({}, {}).empty());
}

}  // namespace
}  // namespace letterpile::server
