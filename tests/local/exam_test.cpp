// The exam's positions, and what they tell apart.
#include "local/grading/exam.hpp"

#include <gmock/gmock.h>

#include "bot/short_search.hpp"
#include "game/puzzle.hpp"

namespace letterpile::test {
namespace {

using bot::Outlook;
using local::Exam;
using local::Question;

std::vector<Question> counted_questions(std::uint64_t seed) {
  const Exam exam(seed);
  std::vector<Question> all;
  for (size_t step = 0; Exam::lengths.at(step) <= Exam::longest_counted; ++step) {
    all.insert(all.end(), exam.questions(step).begin(), exam.questions(step).end());
  }
  return all;
}

/// `look_ahead` for complete words, without its pruning.
Score plain_look(const Deal& deal, const Position& position, int letter, int plies) {
  const Position next = position.after(letter);
  const BySeat<Score> scores = deal.scores(next);
  if (plies == 1 || next.over()) return 64 * (scores[position.to_move()] - scores[next.to_move()]);
  return -std::max(plain_look(deal, next, next.first_choice(), plies - 1),
                   plain_look(deal, next, next.second_choice(), plies - 1));
}

TEST(Exam, PutsSearchesInTheOrderOfTheirDepthsWhateverTheSeed) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const std::vector<Question> questions = counted_questions(seed);
    for (const auto& [outlook, tie_bonus] :
         {std::pair(Outlook::complete_words, 0), {Outlook::complete_words, 1}, {Outlook::likely_words, 0}}) {
      std::pair<int, Score> shallower{0, 1000};
      for (const int plies : {1, 4, 6, 8, 10, 12, 14}) {
        int right = 0;
        Score given_away = 0;
        for (const Question& question : questions) {
          const Score first = bot::look_ahead(*question.deal, question.position, 0, plies, outlook);
          const Score second = bot::look_ahead(*question.deal, question.position, 1, plies, outlook);
          (second + tie_bonus > first ? 1 : 0) == question.values.best ? ++right : given_away += question.stake();
        }
        EXPECT_GT(right, shallower.first) << "seed " << seed << ", depth " << plies;
        EXPECT_LT(given_away, shallower.second) << "seed " << seed << ", depth " << plies;
        shallower = {right, given_away};
      }
      EXPECT_EQ(shallower, std::pair(48, Score{0}));
    }
  }
}

TEST(Exam, AsksTheSameChoiceInMidGame) {
  for (const Question& start : counted_questions(5)) {
    for (const int taken : {2, 3}) {
      const Question later = local::in_mid_game(start, taken);
      ASSERT_EQ(later.deal->pile().spell(later.position.left()), start.deal->pile().text());
      EXPECT_EQ(later.values.first.value, start.values.first.value);
      EXPECT_EQ(later.values.second.value, start.values.second.value);
      EXPECT_EQ(bot::look_ahead(*later.deal, later.position, taken, 6, Outlook::complete_words),
                plain_look(*start.deal, start.position, 0, 6));
    }
  }
}

TEST(Exam, KeepsToTheOriginalExerciseUpToItsLongestPile) {
  const Exam exam(1);
  for (size_t step = 0; step < Exam::lengths.size(); ++step) {
    for (const Question& question : exam.questions(step)) {
      EXPECT_EQ(question.deal->pile().size(), Exam::lengths.at(step));
      EXPECT_TRUE(question.values.exact && question.stake() > 0);
      if (Exam::lengths.at(step) > Exam::longest_puzzle) continue;
      EXPECT_THAT(format_puzzle(*question.deal),
                  testing::MatchesRegex("[0-9]+ [0-9][0-9]?\n[A-Z ]+\n([A-Z]+ [0-9]+\n)+"));
    }
  }
  EXPECT_EQ(*exam.questions(2).front().deal, *Exam(1).questions(2).front().deal);
  EXPECT_NE(*exam.questions(2).front().deal, *Exam(2).questions(2).front().deal);
}

}  // namespace
}  // namespace letterpile::test
