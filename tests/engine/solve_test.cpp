// Holds every fast path against the exhaustive search, or against a path that is itself held against it.
#include "engine/solve.hpp"

#include <gmock/gmock.h>

#include <set>
#include <thread>

#include "engine/dealer/contest.hpp"
#include "engine/search/deepen.hpp"
#include "engine/search/forecast.hpp"
#include "engine/search/kernels.hpp"
#include "engine/search/search.hpp"
#include "engine/search/sweep.hpp"
#include "engine/search/table.hpp"
#include "engine/tree.hpp"
#include "tests/engine/exhaustive.hpp"
#include "tests/support/deals.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile::test {
namespace {

using namespace engine;
using std::chrono::milliseconds;

/// Scores with many ties, with both signs, and for each width of lane.
Deal varied_deal(Random& random, int letters, int words) {
  constexpr std::array<std::pair<int, int>, 6> ranges{
      {{1, 2}, {1, 30}, {-9, 9}, {-30, 0}, {-100'000, 100'000}, {-2'000'000'000, 2'000'000'000}}};
  const auto [low, high] = random.pick(ranges);
  return random_deal(random, letters, words, low, high);
}

Position play(Position position, const std::vector<int>& line) {
  for (const int letter : line) position = position.after(letter);
  return position;
}

void expect_perfect(const Deal& deal, const Position& position) {
  const Solution solution = solve(deal, position);
  const std::vector<int> line = exhaustive_line(deal, position);
  EXPECT_EQ(solution.line, line);
  EXPECT_EQ(solution.scores, deal.scores(play(position, line)));
  EXPECT_TRUE(solution.exact);
}

void expect_same(const Answer& got, const Answer& wanted) {
  EXPECT_EQ(got.best.value, wanted.best.value);
  EXPECT_EQ(got.best.moves, wanted.best.moves);
  EXPECT_EQ(got.other.value, wanted.other.value);
  EXPECT_EQ(got.other.moves, wanted.other.moves);
}

TEST(Solve, AnswersTheExample) {
  const Deal deal = deal_of(example_puzzle);
  const Solution solution = solve(deal, deal.start());
  EXPECT_EQ(solution.line, (std::vector{1, 0, 3, 2}));
  EXPECT_EQ(solution.scores, (BySeat<Score>{4, 1}));
}

TEST(Solve, MatchesTheExhaustiveSearchOnOddAndEvenPiles) {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Deal deal = varied_deal(random, 2 + static_cast<int>(seed % 11), random.between(0, 40));
    expect_perfect(deal, deal.start());
  }
}

TEST(Solve, MatchesTheExhaustiveSearchFromAnyPositionOfAnyPile) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const int letters = random.between(2, 62);
    const Deal deal = varied_deal(random, letters, random.between(0, 150));
    expect_perfect(deal, random_position(random, deal.pile(), letters - random.between(0, std::min(letters, 10))));
  }
}

TEST(Solve, MatchesTheExhaustiveSearchWithManyWords) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Deal deal = varied_deal(random, 11 + static_cast<int>(seed % 2), 1500);
    expect_perfect(deal, deal.start());
  }
}

TEST(Solve, HoldsScoresAtTheLimitOfEachLane) {
  for (const Score score : {Score{INT16_MAX}, Score{INT16_MAX} + 1, Score{INT32_MAX}, Score{INT32_MAX} + 1,
                            score_limit - 1, 1 - score_limit, Score{INT16_MIN}, Score{INT32_MIN}}) {
    for (const std::string_view word : {"A", "B", "T"}) {
      const Deal deal = deal_of(fmt::format("20 1 A B C D E F G H I J K L M N O P Q R S T {} {}", word, score));
      const Subgame game = subgame_of(deal.entries(), deal.start());
      Meter meter({});
      const Answer swept = sweep(game, meter).value();
      EXPECT_EQ(std::abs(swept.best.value), std::abs(score));
      expect_same(search(game, Ask::both, 0, meter).value(), swept);
      EXPECT_EQ(deepen(game, Ask::line, meter, [](const Estimate&) {}).answer.best.value, swept.best.value);
    }
  }
}

TEST(Solve, TakesAPileOfSixtyFourLettersInAnyScript) {
  std::u32string letters;
  for (char32_t point = U'一'; letters.size() < 64; ++point) letters += point;
  const Pile pile = Pile::make(letters).value();
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    std::vector<Word> words;
    for (const int lowest : {0, 0, 0, 0, 30, 30, 30, 54, 54, 54, 60, 60}) {
      const std::string word = pile.letter(random.between(lowest, 63)) + pile.letter(random.between(lowest, 63));
      words.push_back({word, word, random.between(-9, 9)});
    }
    const Deal deal(pile, Dictionary::make(words).value());
    const Solution whole = solve(deal, deal.start());
    ASSERT_EQ(whole.line.size(), 64);
    const Position late = play(deal.start(), {whole.line.begin(), whole.line.end() - 10});
    EXPECT_EQ(std::vector(whole.line.end() - 10, whole.line.end()), exhaustive_line(deal, late));
    EXPECT_EQ(solve(deal, deal.start().after(whole.line[0])).scores, whole.scores);
  }
}

TEST(Subgame, KeepsExactlyTheWordsThatASideCanFinish) {
  for (const std::string_view letters : {"ABCDEFGHI", "ABCDEFGHIJ"}) {
    const Pile pile = Pile::parse(letters).value();
    for (LetterSet needs = 1; needs <= pile.all(); ++needs) {
      const Subgame game = subgame_of(std::vector{Entry{needs, 1}}, Position(pile));
      for (const Seat seat : both_seats) {
        const bool kept = !game.terms.empty() && game.terms[0].score[static_cast<size_t>(seat)] != 0;
        EXPECT_EQ(kept, can_still_make(Position(pile), seat, needs)) << pile.spell(needs);
      }
    }
  }
}

TEST(Search, MatchesTheExhaustiveSearchJustAboveTheTail) {
  for (std::uint64_t seed = 0; seed < 9; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Deal deal = varied_deal(random, tail_letters + 1 + static_cast<int>(seed % 3), 20);
    const Subgame game = subgame_of(deal.entries(), deal.start());
    Meter meter({});
    const Answer answer = search(game, Ask::both, 0, meter).value();
    EXPECT_EQ(letters_of(answer.best.moves, deal.start()), exhaustive_line(deal, deal.start()));
    expect_same(sweep(game, meter).value(), answer);
  }
}

TEST(Search, MatchesTheSweepWhateverTheGuessAndTheKindOfKey) {
  for (std::uint64_t seed = 0; seed < 250; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const int left = random.between(tail_letters + 1, 25);
    const int letters = left + (random.chance(50) ? 0 : random.between(1, 37));
    const Deal deal = varied_deal(random, letters, random.between(0, seed % 2 == 0 ? 70 : 400));
    const Subgame game = subgame_of(deal.entries(), random_position(random, deal.pile(), letters - left));
    Meter meter({.hash_mb = seed % 5 == 0 ? size_t{0} : 64});
    expect_same(search(game, Ask::both, random.between(-500, 500), meter).value(), sweep(game, meter).value());
  }
}

TEST(Search, MatchesTheSweepOnEverySlopeAndNamesTheBetterLetter) {
  constexpr std::array<Score, 7> slopes{0, 1, 5, 30, -30, 5'000, 4'000'000'000};
  for (std::uint64_t seed = 0; seed < 210; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const int letters = random.between(tail_letters + 4, 27);
    const Deal deal = with_slope(varied_deal(random, letters, random.between(0, seed % 2 == 0 ? 30 : 600)),
                                 slopes[seed % slopes.size()]);
    const Subgame game = subgame_of(deal.entries(), random_position(random, deal.pile(), random.between(0, 3)));
    Meter meter({.hash_mb = seed % 5 == 0 ? size_t{0} : 64});
    const Answer swept = sweep(game, meter).value();
    expect_same(search(game, Ask::both, std::nullopt, meter).value(), swept);
    const Answer::Line move = search(game, Ask::move, std::nullopt, meter).value().best;
    EXPECT_EQ(move.moves[0], swept.best.moves[0]);
    EXPECT_THAT(move.value, testing::AllOf(testing::Ge(swept.other.value), testing::Le(swept.best.value)));
  }
}

TEST(Search, ChoosesItsOrderOfMovesOnASlope) {
  Random random(1);
  const Deal deal = with_slope(random_deal(random, 44, 200, 1, 30), 25);
  const Solution alone = solve(deal, deal.start());
  // With the second letter always first, it takes over a million.
  EXPECT_LT(alone.nodes, 200'000);
  EXPECT_EQ(solve(deal, deal.start(), {.threads = 3}).line, alone.line);
}

TEST(Forecast, SeesTheSlopeOfAContestDealFromEitherSeat) {
  for (const int letters : {40, 41, 61, 62}) {
    for (const int slope : {0, 25}) {
      Random random(1);
      const Deal deal = contest_deal(letters, usual_contest_words(letters), slope, random);
      for (const Position& position : {deal.start(), deal.start().after(0)}) {
        EXPECT_EQ(Forecast(subgame_of(deal.entries(), position)).sloped(), slope != 0) << letters << " letters";
      }
    }
  }
}

TEST(Search, MatchesTheSweepWithThousandsOfWords) {
  int narrowed = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const int letters = random.between(tail_letters + 1, 28);
    const int words = random.between(1000, 4000);
    const Deal deal = seed % 2 == 0 ? contest_deal(letters, words, seed % 4 == 0 ? 0 : 25, random)
                                    : varied_deal(random, letters, words);
    const Subgame game = subgame_of(deal.entries(), deal.start());
    narrowed += static_cast<int>(game.reach() > INT16_MAX && game.usual_load() <= narrow_load);
    Meter meter({});
    expect_same(search(game, Ask::both, 0, meter).value(), sweep(game, meter).value());
  }
  EXPECT_GT(narrowed, 2);
}

TEST(Search, StartsAgainWithWiderLanesWhenAMarginDoesNotFit) {
  // Few ways lead to a hand with A, C, E and G, but with it the tail is worth more than 16 bits hold.
  std::string words;
  for (const char letter : std::string_view("MNOPQRSTUVWX")) words += fmt::format(" ACEG{} 9000", letter);
  const Deal deal = deal_of("24 12 A B C D E F G H I J K L M N O P Q R S T U V W X" + words);
  const Subgame game = subgame_of(deal.entries(), deal.start());
  ASSERT_LE(game.usual_load(), narrow_load);
  for (const int threads : {1, 2}) {
    Meter meter({.threads = threads});
    expect_same(search(game, Ask::both, 0, meter).value(), sweep(game, meter).value());
  }
}

TEST(Search, GivesTheSameAnswerWithAnyThreadsAndAnyTable) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Deal deal = varied_deal(random, 56 + static_cast<int>(seed % 2), seed < 2 ? 70 : 150);
    const Solution alone = solve(deal, deal.start());
    EXPECT_EQ(solve(deal, deal.start(), {.threads = 4}).line, alone.line);
    EXPECT_EQ(solve(deal, deal.start(), {.time = std::chrono::hours(1), .hash_mb = 1, .threads = 3}).line, alone.line);
  }
}

TEST(Search, SolvesAFullContestDealWithNoSlopeInFewNodes) {
  Random random(1);
  const Deal deal = contest_deal(62, 62 * contest_words_per_letter, 0, random);
  EXPECT_TRUE(solve(deal, deal.start(), {.nodes = 1'000'000}).exact);
}

TEST(Search, CanBeCalledFromManyThreadsAtOnce) {
  Random random(1);
  const Deal deal = random_deal(random, 32, 100);
  std::array<Solution, 4> solutions;
  {
    std::vector<std::jthread> threads;
    threads.reserve(solutions.size());
    for (Solution& solution : solutions) threads.emplace_back([&] { solution = solve(deal, deal.start()); });
  }
  for (const Solution& solution : solutions) EXPECT_EQ(solution.line, solve(deal, deal.start()).line);
}

TEST(Table, TellsKeysApartByEveryField) {
  Table table(0);
  const Key key{{5, 7}, 3, 2};
  table.save(key, 1 - score_limit, score_limit - 1);
  EXPECT_EQ(table.find(key).lower, 1 - score_limit);
  EXPECT_EQ(table.find(key).upper, score_limit - 1);
  for (const Key& unlike : {Key{{4, 7}, 3, 2}, Key{{5, 6}, 3, 2}, Key{{5, 7}, 4, 2}, Key{{5, 7}, 3, 1}, Key{}}) {
    EXPECT_EQ(table.find(unlike).upper, score_limit);
  }
}

class LongPile : public testing::Test {
 protected:
  void expect_estimate(const Solution& solution) const {
    EXPECT_FALSE(solution.exact);
    EXPECT_LT(solution.depth, 62);
    ASSERT_EQ(solution.line.size(), 62);
    EXPECT_EQ(solution.scores, deal_.scores(play(deal_.start(), solution.line)));
  }

  Deal deal_ = hard_deal();
};

TEST_F(LongPile, ANodeLimitGivesTheSameEstimateEveryTime) {
  const Solution solution = solve(deal_, deal_.start(), {.nodes = 3000, .threads = 4});
  expect_estimate(solution);
  EXPECT_LT(solution.nodes, 3200);
  EXPECT_EQ(solve(deal_, deal_.start(), {.nodes = 3000}).line, solution.line);
  EXPECT_GT(solution.depth, solve(deal_, deal_.start(), {.nodes = 0}).depth);
}

TEST_F(LongPile, ATimeLimitStillGivesAWholeLine) {
  for (const int time : {-5, 0, 30}) {
    expect_estimate(solve(deal_, deal_.start(), {.time = milliseconds(time), .threads = 2}));
  }
}

TEST_F(LongPile, ReportsProgressUntilItIsStopped) {
  std::stop_source source;
  std::vector<Progress> reports;
  expect_estimate(solve(deal_, deal_.start(), {.threads = 2, .stop = source.get_token()}, [&](const Progress& now) {
    reports.push_back(now);
    source.request_stop();
  }));
  ASSERT_EQ(reports.size(), 1);
  EXPECT_GT(reports[0].nodes, 0);
  EXPECT_TRUE(deal_.start().can_take(reports[0].letter));
}

TEST(Horizon, HalvesAWordForEachLetterBeyondIt) {
  const Deal deal = deal_of("12 2  A B C D E F G H I J K L  AH 80  AGK 400");
  Meter meter({});
  const Estimate estimate = glance(subgame_of(deal.entries(), deal.start()), 2, meter);
  EXPECT_FALSE(estimate.exact);
  EXPECT_EQ(estimate.answer.best.value, 80 / 2 + 400 / 4);
  EXPECT_EQ(estimate.answer.other.value, -(80 / 2 + 400 / 4));
}

TEST(Horizon, CountsTheSlopeBeyondIt) {
  for (const int letters : {30, 31}) {
    Random random(1);
    const Deal deal = with_slope(random_deal(random, letters, 0), 100);
    Meter meter({});
    const Estimate estimate = glance(subgame_of(deal.entries(), deal.start()), 4 + letters % 2, meter);
    EXPECT_EQ(estimate.answer.best.value, (letters + 1) / 2 * 100);
  }
}

/// Textbook fail-hard alpha-beta, which notes where it goes.
Score alpha_beta(const Deal& deal, const Position& position, Score alpha, Score beta, std::vector<Position>& visited) {
  visited.push_back(position);
  const Seat seat = position.to_move();
  if (position.over()) return deal.score(position.hand(seat)) - deal.score(position.hand(other(seat)));
  for (const int letter : std::set{position.first_choice(), position.second_choice()}) {
    alpha = std::max(alpha, -alpha_beta(deal, position.after(letter), -beta, -alpha, visited));
    if (alpha >= beta) break;
  }
  return alpha;
}

void walk(const Deal& deal, const TreeNode& node, std::vector<Position>& uncut, std::vector<int>& line) {
  if (!node.cut) uncut.push_back(node.position);
  if (node.best && node.taken >= 0) line.push_back(node.taken);
  const Score sign = node.position.to_move() == Seat::first ? 1 : -1;
  for (const TreeNode& child : node.children) {
    EXPECT_EQ(child.value, sign * exhaustive_value(deal, node.position, child.taken));
    walk(deal, child, uncut, line);
  }
}

TEST(Tree, HasTheTrueValuesThePerfectLineAndTheCutsOfAlphaBeta) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Deal deal = random_deal(random, random.between(2, 8), 12);
    std::vector<Position> uncut;
    std::vector<Position> visited;
    std::vector<int> line;
    const TreeNode root = minimax_tree(deal, deal.start()).value();
    walk(deal, root, uncut, line);
    EXPECT_EQ(root.value, alpha_beta(deal, deal.start(), -score_limit, score_limit, visited));
    EXPECT_EQ(uncut, visited);
    EXPECT_EQ(line, exhaustive_line(deal, deal.start()));
  }
}

}  // namespace
}  // namespace letterpile::test
