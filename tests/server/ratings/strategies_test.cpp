// Players of known strength try each way of choosing their games, through the server's rating rules. A player's
// chances are the results that one of the engine's levels had in the arena, so its true rating is that house bot's.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "base/file.hpp"
#include "game/random.hpp"
#include "server/ratings/house_ratings.hpp"
#include "server/ratings/statistics.hpp"
#include "server/ratings/walkouts.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile::test {
namespace {

using server::Career;
using server::HouseRatings;
using server::RatingKind;

/// As docs/figures.md states them. Each is for the mean over many careers, so that luck is left out.
constexpr double choice_margin = 200;
constexpr double walkout_margin = 50;
constexpr double new_names_margin = 50;

/// The default sizes, as the file of results names them: kind, letters and words.
constexpr const char* fair_deals = "fair 12 24";
constexpr const char* contest_deals = "contest 62 6200";

constexpr int careers = 20;
constexpr int games_in_a_career = 200;

struct Chances {
  int wins = 0;
  int draws = 0;
  int losses = 0;
};

Career house_career(const HouseRatings& bot, RatingKind kind) {
  const server::Rating fixed = server::house_rating(bot.name, kind).value();
  return {fixed, fixed};
}

void play(Career& one, Career& another, RatingKind kind, double points, int letters = 12) {
  const Career before = one;
  one = after_result(one, another, {kind, points, letters});
  another = after_result(another, before, {kind, 1 - points, letters});
}

class Strategies : public testing::Test {
 protected:
  Strategies() {
    std::istringstream lines(read_file(source_path("tests/server/ratings/house_results.txt")).value());
    std::string kind;
    std::string letters;
    std::string words;
    std::string level;
    std::string opponent;
    std::getline(lines, kind);
    for (Chances seen;
         lines >> kind >> letters >> words >> level >> opponent >> seen.wins >> seen.draws >> seen.losses;) {
      const std::string deals = fmt::format("{} {} {}", kind, letters, words);
      measured[deals]["house-" + level]["house-" + opponent] = seen;
      measured[deals]["house-" + opponent]["house-" + level] = {seen.losses, seen.draws, seen.wins};
      for (const std::string& own : {level, opponent}) measured[deals]["house-" + own]["house-" + own] = {1, 0, 1};
    }
  }

  static RatingKind kind_of(const std::string& deals) {
    return deals == contest_deals ? RatingKind::contest : RatingKind::fair;
  }

  double draw_points(const std::string& deals, const HouseRatings& player, const HouseRatings& opponent) {
    const auto [wins, draws, losses] = measured.at(deals).at(std::string(player.name)).at(std::string(opponent.name));
    const int drawn = random.between(1, wins + draws + losses);
    return drawn <= wins ? 1 : drawn <= wins + draws ? 0.5 : 0;
  }

  /// Plays the house bot. With `walks_out`, the player foresees each loss, and leaves whenever that is excused.
  void play_house(Career& own, const std::string& deals, const HouseRatings& player, const HouseRatings& opponent,
                  int games, bool walks_out = false) {
    Career house = house_career(opponent, kind_of(deals));
    server::Walkouts walkouts;
    while (games > 0) {
      const double points = draw_points(deals, player, opponent);
      if (walks_out && points == 0 && walkouts.next_is_excused()) {
        walkouts.add();
        continue;
      }
      play(own, house, kind_of(deals), points, std::stoi(deals.substr(deals.find(' '))));
      walkouts.add_game();
      --games;
    }
  }

  /// The mean rating after a career. Each strategy starts from the same seed.
  template <typename Strategy>
  double mean_rating(Strategy career) {
    random = Random(1);
    double sum = 0;
    for (int count = 0; count < careers; ++count) {
      Career own;
      career(own);
      sum += own.rating.value;
    }
    return sum / careers;
  }

  std::map<std::string, std::map<std::string, std::map<std::string, Chances>>> measured;
  Random random{1};
};

TEST_F(Strategies, NoChoiceOfHouseBotDealOrWalkingOutGainsMoreThanTheMargin) {
  ASSERT_EQ(measured.size(), 6U);
  std::map<std::string, double> most;
  for (const auto& entry : measured) {
    const std::string& deals = entry.first;
    for (const HouseRatings& player : server::house_ratings) {
      for (const HouseRatings& opponent : server::house_ratings) {
        SCOPED_TRACE(fmt::format("as strong as {}, against {} on {} deals", player.name, opponent.name, deals));
        const auto rating = [&](bool walks_out) {
          return mean_rating(
              [&](Career& own) { play_house(own, deals, player, opponent, games_in_a_career, walks_out); });
        };
        const double truth = player.of(kind_of(deals));
        const double staying = rating(false);
        const double walking = rating(true);
        EXPECT_NEAR(staying, truth, choice_margin);
        EXPECT_LT(walking, truth + choice_margin);
        most[deals + " gain"] = std::max(most[deals + " gain"], staying - truth);
        most[deals + " loss"] = std::max(most[deals + " loss"], truth - staying);
        most[deals + " gain with walk-outs"] = std::max(most[deals + " gain with walk-outs"], walking - truth);
      }
    }
  }
  for (const auto& [what, points] : most) fmt::print("the largest {}: {:.0f}\n", what, points);
}

TEST_F(Strategies, AnEndlessRunOfWinsOrLossesStopsMovingARating) {
  const auto after_run = [](const HouseRatings& opponent, double points) {
    Career house = house_career(opponent, RatingKind::contest);
    Career own;
    for (int game = 0; game < 5'000; ++game) play(own, house, RatingKind::contest, points);
    return own.rounded() - house.rounded();
  };
  EXPECT_EQ(after_run(server::house_ratings.front(), 1), 760);
  EXPECT_EQ(after_run(server::house_ratings.back(), 0), -760);
}

TEST_F(Strategies, WalkingOutOfLostGamesGainsLittleAgainstAnEqual) {
  const HouseRatings& bot = server::house_ratings[2];
  const auto rating = [&](bool walks_out) {
    return mean_rating([&](Career& own) { play_house(own, contest_deals, bot, bot, games_in_a_career, walks_out); });
  };
  EXPECT_LT(rating(true) - rating(false), walkout_margin);
}

TEST_F(Strategies, WinsOverNewNamesAddNothingToASettledRating) {
  for (const std::string deals : {fair_deals, contest_deals}) {
    const HouseRatings& bot = server::house_ratings[1];
    for (const int honest_games_first : {0, 5, 30}) {
      const double rating = mean_rating([&](Career& own) {
        play_house(own, deals, bot, bot, honest_games_first);
        for (int game = 0; game < 100; ++game) {
          Career made_up;
          play(own, made_up, kind_of(deals), 1);
        }
        // It stops as soon as it is settled, before the truth can wear a gain away.
        while (own.provisional()) play_house(own, deals, bot, bot, 1);
      });
      EXPECT_LT(rating, bot.of(kind_of(deals)) + new_names_margin) << deals << " " << honest_games_first;
    }
  }
}

/// Round after round, each name throws games to its neighbour in rank, and the winners go on.
void throw_games_upward(std::vector<Career>& names, RatingKind kind) {
  for (size_t step = 1; step < names.size(); step *= 2) {
    for (size_t winner = 0; winner + step < names.size(); winner += 2 * step) {
      for (int game = 0; game < 60; ++game) play(names[winner], names[winner + step], kind, game < 40 ? game % 2 : 1);
    }
  }
}

TEST_F(Strategies, ARingOfNewNamesSettlesNobody) {
  for (const RatingKind kind : server::rating_kinds) {
    std::vector<Career> names(64);
    throw_games_upward(names, kind);
    EXPECT_TRUE(std::ranges::all_of(names, &Career::provisional));
  }
}

TEST_F(Strategies, ARingThatFirstSettlesAgainstTheHouseLiftsNobodyAboveItsBestBot) {
  for (const std::string deals : {fair_deals, contest_deals}) {
    std::vector<Career> names(64);
    for (Career& name : names) play_house(name, deals, server::house_ratings[3], server::house_ratings[3], 30);
    const double best = server::best_house_rating(kind_of(deals));
    std::erase_if(names, [&](const Career& name) { return name.rating.value > best; });
    throw_games_upward(names, kind_of(deals));
    EXPECT_EQ(std::ranges::max(names, {}, &Career::rounded).rounded(), best) << deals;
  }
}

TEST_F(Strategies, AProgramThatBeatsTheBestHouseBotOnContestDealsIsRatedAboveIt) {
  Career house = house_career(server::house_ratings.back(), RatingKind::contest);
  const double rating = mean_rating([&](Career& own) {
    for (int game = 0; game < games_in_a_career; ++game)
      play(own, house, RatingKind::contest, random.chance(76) ? 1 : 0);
  });
  EXPECT_NEAR(rating, house.rating.value + 200, 50);
}

TEST_F(Strategies, TheContestRatingsPredictTheMeasuredResultsOfNeighbours) {
  for (size_t index = 1; index < server::house_ratings.size(); ++index) {
    const HouseRatings& bot = server::house_ratings[index];
    const HouseRatings& below = server::house_ratings[index - 1];
    const auto [wins, draws, losses] = measured.at(contest_deals).at(std::string(bot.name)).at(std::string(below.name));
    const double elo = (bot.contest - below.contest) * server::contest_steepness(bot.contest, below.contest);
    EXPECT_NEAR(server::expected_share(elo), (wins + draws / 2.0) / (wins + draws + losses), 0.03) << bot.name;
  }
}

}  // namespace
}  // namespace letterpile::test
