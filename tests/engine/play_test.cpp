// What rests on the solver: levels, the clock, hints and analysis.
#include <gmock/gmock.h>

#include "engine/analysis.hpp"
#include "engine/dealer/dealer.hpp"
#include "engine/level.hpp"
#include "engine/solve.hpp"
#include "tests/engine/exhaustive.hpp"
#include "tests/engine/ladder.hpp"
#include "tests/support/deals.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile::test {
namespace {

using std::chrono::milliseconds;

std::vector<int> random_moves(Random& random, const Deal& deal, int plies) {
  std::vector<int> moves;
  for (Position position = deal.start(); position.ply() < plies; position = position.after(moves.back())) {
    moves.push_back(random.chance(50) ? position.first_choice() : position.second_choice());
  }
  return moves;
}

TEST(Level, NamesAreReadBackAndAWrongOneListsThem) {
  for (const Level level : all_levels) EXPECT_EQ(parse_level(level_name(level)).value(), level);
  EXPECT_EQ(parse_level("Hard").value(), Level::hard);
  EXPECT_EQ(parse_level("expert").error().message,
            "'expert' is not a level; choose random, easy, medium, hard or perfect");
}

TEST(Level, EveryLevelMovesLegallyAndRepeatablyUnderAnyBudget) {
  std::stop_source cancelled;
  cancelled.request_stop();
  const std::array<Budget, 3> budgets{{{.time = milliseconds(0)}, {.nodes = 200}, {.stop = cancelled.get_token()}}};
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Deal deal = random_deal(random, random.between(2, 62), random.between(0, 100));
    const Position position = random_position(random, deal.pile(), random.between(0, deal.pile().size() - 1));
    for (const Level level : all_levels) {
      const int letter = choose_letter(deal, position, level, seed, budgets[seed % 3]);
      EXPECT_TRUE(position.can_take(letter));
      EXPECT_EQ(choose_letter(deal, position, level, seed, budgets[seed % 3]), letter);
    }
  }
}

TEST(Level, PerfectFollowsTheTieRule) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Deal deal = random_deal(random, random.between(2, 28), random.between(0, 90), -1, 2);
    Position position = deal.start();
    for (const int letter : solve(deal, position).line) {
      EXPECT_EQ(choose_letter(deal, position, Level::perfect, seed, {.time = std::chrono::hours(1)}), letter);
      position = position.after(letter);
    }
  }
}

TEST(Level, TheSeedDecidesWhatAWeakLevelOverlooks) {
  const Deal deal = deal_of("4 1  A B C D  B 9");
  const auto times_seen = [&](Level level) {
    int seen = 0;
    for (std::uint64_t seed = 0; seed < 1000; ++seed) seen += choose_letter(deal, deal.start(), level, seed, {}) == 1;
    return seen;
  };
  EXPECT_NEAR(times_seen(Level::random), 500, 60);
  for (size_t rung = 1; rung < all_levels.size(); ++rung) {
    EXPECT_GT(times_seen(all_levels[rung]), times_seen(all_levels[rung - 1]) + 40) << level_name(all_levels[rung]);
  }
}

TEST(Level, EachBeatsTheOneBelowOverAThousandPairs) {
  Random random(1);
  std::array<Tally, all_levels.size()> tallies;
  for (int pair = 0; pair < 1000; ++pair) {
    const Deal deal = random_deal(random, 16, 50, 1, 30);
    for (size_t rung = 1; rung < all_levels.size(); ++rung) {
      play_pair(deal, all_levels[rung], all_levels[rung - 1], random, tallies[rung]);
    }
  }
  for (size_t rung = 1; rung < all_levels.size(); ++rung) {
    EXPECT_GT(tallies[rung].share(), 0.56) << level_name(all_levels[rung]);
  }
}

TEST(Level, OnContestDealsEachBeatsTheOneBelowAndFromMediumUpTheTopLetter) {
  constexpr int pairs = 60;
  using Player = std::optional<Level>;  // Nothing for one who always takes the top letter.
  const auto pairs_won = [](Level level, Player rival) {
    int won = 0;
    for (std::uint64_t seed = 0; seed < pairs; ++seed) {
      const Deal deal = builtin_dealer().deal({.kind = DealKind::contest, .letters = 30}, seed).value();
      Score margins = 0;
      for (const Seat seat : both_seats) {
        Position position = deal.start();
        while (!position.over()) {
          const Player mover = position.to_move() == seat ? level : rival;
          position = position.after(mover ? choose_letter(deal, position, *mover, seed, {}) : position.first_choice());
        }
        margins += deal.score(position.hand(seat)) - deal.score(position.hand(other(seat)));
      }
      won += static_cast<int>(margins > 0);
    }
    return won;
  };
  for (size_t rung = 1; rung < all_levels.size(); ++rung) {
    const Level level = all_levels[rung];
    EXPECT_GT(pairs_won(level, all_levels[rung - 1]), pairs * 55 / 100) << level_name(level);
    if (level == Level::easy) continue;
    EXPECT_GT(pairs_won(level, std::nullopt), pairs * 55 / 100) << level_name(level);
  }
}

TEST(Level, LookingDeeperPlaysALongPileBetter) {
  Random random(1);
  Score margin = 0;
  for (int pair = 0; pair < 40; ++pair) {
    const Deal deal = random_deal(random, 50, 150, 1, 30);
    for (const Seat deep : both_seats) {
      Position position = deal.start();
      while (!position.over()) {
        const Budget budget{.nodes = position.to_move() == deep ? 600 : 0};
        position = position.after(choose_letter(deal, position, Level::perfect, 0, budget));
      }
      margin += deal.score(position.hand(deep)) - deal.score(position.hand(other(deep)));
    }
  }
  EXPECT_GT(margin, 80 * 5);
}

TEST(TimeForMove, NeverRunsTheClockOutThoughEveryMoveLags) {
  Random random(1);
  for (const int letters : {2, 13, 26, 62}) {
    const Deal deal = random_deal(random, letters, 0);
    for (const int start : {100, 1000, 5000, 60'000, 3'600'000}) {
      for (const int increment : {0, 20, 2000, 60'000}) {
        const milliseconds lag(std::min(45, start / letters));
        milliseconds left(start);
        for (int ply = 0; ply < letters; ply += 2) {
          left -= time_for_move(random_position(random, deal.pile(), ply), left, milliseconds(increment)) + lag;
          ASSERT_GT(left.count(), 0) << letters << " letters, " << start << "+" << increment << " ms, ply " << ply;
          left += milliseconds(increment);
        }
      }
    }
  }
}

TEST(TimeForMove, UsesTheTimeThatItHas) {
  Random random(1);
  const Position start = random_deal(random, 62, 0).start();
  EXPECT_EQ(time_for_move(start, std::nullopt, {}), milliseconds(2000));
  EXPECT_GT(time_for_move(start, milliseconds(60'000), {}), milliseconds(2000));
  EXPECT_EQ(time_for_move(start, milliseconds(0), milliseconds(5000)), milliseconds(0));
  EXPECT_EQ(time_for_move(start, milliseconds(-7), {}), milliseconds(0));
}

TEST(Analysis, FindsTheLosingMoveAndItsWords) {
  const Deal deal = deal_of(example_puzzle);
  const Analysis analysis = analyse(deal, std::vector{1, 0, 2, 3}, {});
  EXPECT_EQ(analysis.scores, (BySeat<Score>{0, 1}));
  EXPECT_EQ(analysis.losing_ply, 2);
  EXPECT_EQ(analysis.plies[2].hint, (Hint{{2, -1}, {3, 3}, 3, true}));
  EXPECT_EQ(analysis.plies[2].given_away, 4);
  EXPECT_EQ(analysis.plies[2].words, (std::vector<WordSwing>{{1, Seat::first, false, 4}}));
}

TEST(Analysis, BlamesNoMoveOfALoserWhoNeverHadAChance) {
  const Deal deal = deal_of(example_puzzle);
  EXPECT_EQ(analyse(deal, std::vector{1, 0, 3, 2}, {}).losing_ply, std::nullopt);
  EXPECT_TRUE(analyse(deal, {}, {}).plies.empty());
}

TEST(Analysis, MatchesTheExhaustiveSearchAndAccountsForEveryPoint) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const int letters = random.between(2, 11);
    const Deal deal = random_deal(random, letters, random.between(0, 30));
    const std::vector<int> moves = random_moves(random, deal, seed % 3 == 0 ? random.between(1, letters) : letters);
    const Analysis analysis = analyse(deal, moves, {});
    ASSERT_EQ(analysis.plies.size(), moves.size());

    Position position = deal.start();
    BySeat<std::optional<int>> last_slip;
    BySeat<Score> outlook;
    for (const PlyAnalysis& ply : analysis.plies) {
      const Option first{position.first_choice(), exhaustive_value(deal, position, position.first_choice())};
      const Option second{position.second_choice(), exhaustive_value(deal, position, position.second_choice())};
      const Option best = second.value > first.value ? second : first;
      EXPECT_EQ(ply.hint, (Hint{first, second, best.letter, true}));
      EXPECT_EQ(hint(deal, position, {}), ply.hint);
      const Score value = exhaustive_value(deal, position, moves[static_cast<size_t>(position.ply())]);
      EXPECT_EQ(ply.given_away, best.value - value);
      Score cost = 0;
      for (const WordSwing& swing : ply.words) cost += swing.cost;
      EXPECT_EQ(cost, ply.given_away);
      if (best.value >= 0 && value < 0) last_slip[ply.seat] = position.ply();
      outlook[ply.seat] = value;
      outlook[other(ply.seat)] = -value;
      position = position.after(ply.played);
    }
    const auto winner = leader(outlook);
    EXPECT_EQ(analysis.losing_ply, winner ? last_slip[other(*winner)] : std::nullopt);
    EXPECT_EQ(analysis.finished, position.over());
  }
}

TEST(Analysis, UnderAShortBudgetEstimatesTheOpeningAndProvesTheEnd) {
  Random random(1);
  const Deal deal = random_deal(random, 62, 200, 1, 30);
  const std::vector<int> moves = random_moves(random, deal, 62);
  const Analysis analysis = analyse(deal, moves, {.nodes = 50'000});
  EXPECT_FALSE(analysis.exact());
  EXPECT_FALSE(analysis.plies[0].hint.exact);
  Position position = deal.start();
  for (const PlyAnalysis& ply : analysis.plies) {
    if (position.ply() >= 34) {
      EXPECT_EQ(ply.hint, hint(deal, position, {}));
    }
    EXPECT_GE(ply.given_away, 0);
    position = position.after(ply.played);
  }
  EXPECT_FALSE(hint(deal, deal.start(), {.time = milliseconds(0)}).exact);
}

TEST(Analysis, BlamesNoMoveOnAnEstimate) {
  // The first seat throws the match away in the opening, and both then play well.
  const Deal deal = builtin_dealer().deal({.kind = DealKind::contest}, 1).value();
  std::vector<int> moves;
  for (Position position = deal.start(); !position.over(); position = position.after(moves.back())) {
    const bool careless = position.ply() < 12 && position.to_move() == Seat::first;
    moves.push_back(careless ? position.second_choice()
                             : choose_letter(deal, position, Level::perfect, 0, {.nodes = 2000}));
  }
  const Analysis analysis = analyse(deal, moves, {.nodes = 100'000});
  ASSERT_EQ(leader(analysis.scores), Seat::second);
  EXPECT_EQ(analysis.losing_ply, std::nullopt);
  int doubted = 0;
  for (const PlyAnalysis& ply : analysis.plies) {
    if (ply.hint.exact) continue;
    doubted += static_cast<int>(ply.hint.best != ply.played);
    EXPECT_EQ(ply.given_away, 0);
  }
  EXPECT_GT(doubted, 0);
}

}  // namespace
}  // namespace letterpile::test
