#include "local/grading/exam.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "bot/short_search.hpp"
#include "engine/dealer/contest.hpp"
#include "game/random.hpp"

namespace letterpile::local {
namespace {

using bot::Outlook;
using bot::question_at;

constexpr std::ptrdiff_t words_for_each_letter = 2;
constexpr int longest_exam_word = 4;
/// Stakes of one order keep a single question from deciding the points given away.
constexpr Score least_stake = 4;
constexpr Score most_stake = 10;
/// How many deals the questions of one length are chosen from.
constexpr size_t counted_candidates = 200;
constexpr size_t other_candidates = 40;

/// Up to 26 letters it keeps to the original exercise: capitals, at most 100 words, and scores above zero.
Deal draw_deal(int length, Random& random) {
  std::u32string letters(contest_alphabet.begin(), contest_alphabet.begin() + std::max(length, Exam::longest_puzzle));
  random.shuffle(letters);
  letters.resize(static_cast<size_t>(length));
  Pile pile = Pile::make(std::move(letters)).value();

  std::set<LetterSet> used;
  std::vector<Word> words;
  const int longest = std::min(longest_exam_word, length / 2);
  while (std::ssize(words) < words_for_each_letter * length) {
    const int size = random.between(std::min(2, longest - 1), longest);
    LetterSet needs = 0;
    while (std::popcount(needs) < size) needs |= letter_bit(random.between(0, length - 1));
    if (!used.insert(needs).second) continue;
    words.push_back({pile.spell(needs), pile.spell(needs), random.between(size, 3 * size)});
  }
  return {std::move(pile), Dictionary::make(std::move(words)).value()};
}

/// A deal, and how far each of some imperfect players is from its wanted share on it: above zero if it is right.
struct Trial {
  Question question;
  std::vector<double> surplus;

  /// For a player who values the two letters so. It may break a tie either way.
  void add_player(Score first, Score second, double wanted_share) {
    const bool first_is_best = question.values.best == question.values.first.letter;
    for (const bool takes_first : {first >= second, first > second}) {
      surplus.push_back((takes_first == first_is_best ? 1 : 0) - wanted_share);
    }
  }
};

Trial try_players(Question question) {
  Trial trial{std::move(question), {}};
  const Deal& deal = *trial.question.deal;
  const int length = deal.pile().size();
  trial.add_player(0, 0, 0.5);
  if (length <= Exam::longest_counted) {
    const auto add_search = [&](int plies, Outlook outlook, double share) {
      const auto value = [&](int letter) { return look_ahead(deal, deal.start(), letter, plies, outlook); };
      trial.add_player(value(0), value(1), share);
    };
    add_search(1, Outlook::likely_words, 0.5);
    for (int plies = 4; plies < length; plies += 2) {
      for (const Outlook outlook : {Outlook::complete_words, Outlook::likely_words}) {
        add_search(plies, outlook, double{Exam::right_by_short_search} / Exam::counted_of_a_length);
      }
    }
    return trial;
  }
  // So deep a plain search would be slow. Perfect play on the top of the pile sees about as much.
  for (const int unseen : {2, 4}) {
    const Deal top(Pile::parse(deal.pile().spell(deal.pile().all() >> unseen)).value(), deal.dictionary());
    const Hint values = hint(top, top.start(), {});
    trial.add_player(values.first.value, values.second.value, 0.5);
  }
  return trial;
}

/// Swaps trials into the first `count` places for as long as that brings the players nearer to their shares.
void balance(std::vector<Trial>& trials, size_t count) {
  std::vector<double> sums(trials.front().surplus.size());
  for (size_t index = 0; index < count; ++index) {
    std::ranges::transform(sums, trials[index].surplus, sums.begin(), std::plus());
  }
  const auto distance = [](const std::vector<double>& all) {
    return std::inner_product(all.begin(), all.end(), all.begin(), 0.0);
  };
  std::vector<double> swapped(sums.size());
  // The shares are eighths, so all of this is exact, and the same on every machine.
  for (bool nearer = true; std::exchange(nearer, false);) {
    for (size_t in = count; in < trials.size(); ++in) {
      for (size_t out = 0; out < count; ++out) {
        for (size_t player = 0; player < sums.size(); ++player) {
          swapped[player] = sums[player] + trials[in].surplus[player] - trials[out].surplus[player];
        }
        if (distance(swapped) >= distance(sums)) continue;
        std::swap(trials[in], trials[out]);
        sums.swap(swapped);
        nearer = true;
      }
    }
  }
}

std::vector<Question> choose_questions(int length, Random random) {
  const bool counted = length <= Exam::longest_counted;
  std::vector<Trial> trials;
  while (trials.size() < (counted ? counted_candidates : other_candidates)) {
    const Deal deal = draw_deal(length, random);
    Question question = question_at(deal, deal.start());
    if (question.stake() >= least_stake && question.stake() <= most_stake)
      trials.push_back(try_players(std::move(question)));
  }
  const size_t count = counted ? Exam::counted_of_a_length : Exam::others_of_a_length;
  balance(trials, count);
  std::vector<Question> questions;
  questions.reserve(count);
  for (size_t index = 0; index < count; ++index) questions.push_back(std::move(trials[index].question));
  random.shuffle(questions);
  return questions;
}

}  // namespace

Question in_mid_game(const Question& start, int taken) {
  const Pile& rest = start.deal->pile();
  std::string top;
  for (const char letter : contest_alphabet) {
    if (std::ssize(top) < taken && !rest.find(static_cast<char32_t>(letter))) top += letter;
  }
  // Each seat has one of the first two letters, so a word with either is worth to one seat what it was to both.
  std::vector<Word> words;
  size_t index = 0;
  for (const Word& word : start.deal->dictionary().words()) {
    if (index++ % 3 != 0) {
      words.push_back(word);
      continue;
    }
    for (const char held : {top[0], top[1]}) words.push_back({held + word.letters, held + word.letters, word.score});
  }
  const Deal deal(Pile::parse(top + rest.text()).value(), Dictionary::make(std::move(words)).value());
  Position position = deal.start();
  while (position.ply() < taken) position = position.after(position.first_choice());
  return question_at(deal, position);
}

Question Exam::whole_game() const {
  constexpr int length = 7;
  Random random(seed_);
  const Deal deal = draw_deal(length, random);
  return question_at(deal, deal.start());
}

const std::vector<Question>& Exam::questions(size_t step) const {
  std::call_once(made_.at(step), [&] {
    questions_.at(step) = choose_questions(lengths.at(step), Random(Random(Random(seed_).next() + step).next()));
  });
  return questions_.at(step);
}

}  // namespace letterpile::local
