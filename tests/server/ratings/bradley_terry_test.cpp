// The fit of strengths, against cases that can be worked out by hand and against simulated games.
#include "server/ratings/bradley_terry.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "game/random.hpp"
#include "server/ratings/statistics.hpp"

namespace letterpile::server {
namespace {

TEST(BradleyTerry, ThreeWinsInFourAre191EloAboveTheAnchor) {
  const std::vector<Contender> contenders{{.expected = 1000, .deviation = 100, .anchor = true}, {}};
  const auto fitted = fit_strengths(contenders, std::vector<Meeting>{{1, 0, 40'000, 30'000}});
  EXPECT_NEAR(fitted[0].rating, 1000, 1e-6);
  EXPECT_NEAR(fitted[1].rating, 1000 + 400 * std::log10(3), 0.1);
  EXPECT_NEAR(fitted[1].interval, 1.96 * 400 / std::log(10) / std::sqrt(40'000 * 3.0 / 16), 0.01);
  EXPECT_NEAR(fitted[1].interval, interval_from(fitted[1].information), 0.01);
}

TEST(BradleyTerry, ThePriorBoundsAPerfectScoreAndHoldsWithoutGames) {
  const std::vector<Contender> contenders{{1500, 500, true}, {1500, 500}, {1500, 500}};
  const auto fitted = fit_strengths(contenders, std::vector<Meeting>{{1, 0, 1000, 1000}});
  EXPECT_GT(fitted[1].rating, 2400);
  EXPECT_LT(fitted[1].rating, 3000);
  EXPECT_NEAR(fitted[2].rating, 1500, 1e-6);
  EXPECT_GT(fitted[2].interval, 900);
  EXPECT_TRUE(fit_strengths({}, {}).empty());
}

TEST(BradleyTerry, DoubtAddsUpAlongAChainFromTheAnchor) {
  std::vector<Contender> contenders(5);
  contenders[0].anchor = true;
  const std::vector<Meeting> chain{{0, 1, 1e4, 5e3}, {1, 2, 1e4, 5e3}, {2, 3, 1e4, 5e3}, {3, 4, 1e4, 5e3}};
  const auto fitted = fit_strengths(contenders, chain);
  EXPECT_NEAR(fitted[4].interval, 2 * fitted[1].interval, 0.01);
}

TEST(BradleyTerry, ALongHistoryGivesNearlyTheIntervalsOfItsSums) {
  constexpr std::uint32_t count = 200;
  constexpr int pieces = 50;
  Random random(3);
  std::vector<Contender> contenders(count + 2);
  contenders[0].anchor = true;
  // The last two know little but each other.
  std::vector<Meeting> sums{{count, count + 1, 10, 5}, {count, 1, 1, 0.5}};
  for (std::uint32_t one = 1; one < count; ++one) {
    for (int left = random.between(5, 20); left > 0; --left) {
      sums.push_back({one, (one + static_cast<std::uint32_t>(random.between(1, count - 1))) % count, 4, 2});
    }
  }
  std::vector<Meeting> history;
  for (const Meeting& sum : sums)
    history.insert(history.end(), pieces, {sum.one, sum.another, sum.games / pieces, sum.points / pieces});
  const auto solved = fit_strengths(contenders, sums);
  const auto estimated = fit_strengths(contenders, history);
  for (size_t one = 1; one < contenders.size(); ++one) {
    EXPECT_NEAR(estimated[one].interval / solved[one].interval, 1, 0.08) << one;
  }
}

TEST(BradleyTerry, IntervalsCoverTheTruth) {
  Random random(7);
  int covered = 0;
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<Contender> contenders{{.deviation = 100, .anchor = true}};
    std::vector<double> truth{1500};
    std::vector<Meeting> meetings;
    for (std::uint32_t one = 1; one <= 10; ++one) {
      contenders.push_back({.exact = one % 2 == 0});
      truth.push_back(random.between(1200, 1800));
      for (std::uint32_t another = 0; another < one; ++another) {
        Meeting& meeting = meetings.emplace_back(Meeting{one, another, 20, 0});
        const double share = expected_share(truth[one] - truth[another]);
        for (int game = 0; game < 20; ++game) meeting.points += random.between(0, 9999) < 10'000 * share ? 1 : 0;
      }
    }
    const auto fitted = fit_strengths(contenders, meetings);
    for (size_t one = 1; one <= 10; ++one) {
      covered += std::abs(fitted[one].rating - truth[one]) <= fitted[one].interval ? 1 : 0;
    }
  }
  EXPECT_GT(covered, 920);
  EXPECT_LT(covered, 980);
}

}  // namespace
}  // namespace letterpile::server
