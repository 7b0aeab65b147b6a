// The dealer. The conditions of each kind are checked by a plain search of this file's own.
#include "engine/dealer/dealer.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <set>
#include <thread>

#include "base/text.hpp"
#include "engine/solve.hpp"
#include "game/puzzle.hpp"
#include "game/random.hpp"
#include "game/word_list.hpp"
#include "tests/support/scratch.hpp"

namespace letterpile {
namespace {

using testing::HasSubstr;

/// The first seat's final margin under perfect play.
Score value_of(const Deal& deal, const Position& position) {
  if (position.over()) return deal.score(position.hand(Seat::first)) - deal.score(position.hand(Seat::second));
  const Score first = value_of(deal, position.after(position.first_choice()));
  if (position.first_choice() == position.second_choice()) return first;
  const Score second = value_of(deal, position.after(position.second_choice()));
  return position.to_move() == Seat::first ? std::max(first, second) : std::min(first, second);
}

double appeal(const Deal& deal, const Position& position, int letter) {
  double sum = 0;
  for (const Entry& entry : deal.entries()) {
    for (const Seat seat : both_seats) {
      const bool lost = (entry.needs & position.hand(other(seat))) != 0;
      if (lost || (entry.needs & letter_bit(letter)) == 0) continue;
      sum += std::ldexp(static_cast<double>(entry.score), -std::popcount(entry.needs & ~position.hand(seat)));
    }
  }
  return sum;
}

struct Game {
  Position end;
  int telling_plies = 0;
};

/// Perfect play, except by the seat `greedy`.
Game play(const Deal& deal, std::optional<Seat> greedy = std::nullopt) {
  Game game{deal.start()};
  for (Position& now = game.end; !now.over();) {
    const int first = now.first_choice();
    const int second = now.second_choice();
    bool takes_second = appeal(deal, now, second) > appeal(deal, now, first);
    if (now.to_move() != greedy) {
      const Score gain = value_of(deal, now.after(second)) - value_of(deal, now.after(first));
      game.telling_plies += gain != 0 ? 1 : 0;
      takes_second = now.to_move() == Seat::first ? gain > 0 : gain < 0;
    }
    now = now.after(takes_second ? second : first);
  }
  return game;
}

void expect_sound(const Deal& deal) {
  EXPECT_EQ(deal.entries().size(), deal.dictionary().size());
  const auto again = parse_puzzle(format_puzzle(deal), "deal");
  ASSERT_TRUE(again) << again.error().message;
  EXPECT_TRUE(again->pile() == deal.pile());
  EXPECT_TRUE(std::ranges::equal(again->entries(), deal.entries(), [](const Entry& one, const Entry& two) {
    return one.needs == two.needs && one.score == two.score;
  }));
}

/// Checks a lively deal, and gives the winner under perfect play.
std::optional<Seat> expect_lively(const Deal& deal) {
  expect_sound(deal);
  std::set<LetterSet> sets;
  for (const Entry& entry : deal.entries()) sets.insert(entry.needs);
  EXPECT_EQ(sets.size(), deal.entries().size());
  const Game game = play(deal);
  for (const Seat seat : both_seats) EXPECT_GE(deal.made(game.end.hand(seat)).size(), 4U);
  EXPECT_GE(2 * game.telling_plies, deal.pile().size());
  return leader(deal.scores(game.end));
}

Dealer dealer_of(std::string_view list) { return Dealer(parse_word_list(list, "list").value().dictionary); }

/// The built-in words, each rewritten as a line of a list.
template <typename Rewrite>
Dealer rewritten(Rewrite rewrite) {
  std::string list;
  for (const Word& word : builtin_dealer().dictionary().words()) list += rewrite(word) + "\n";
  return dealer_of(list);
}

std::string refusal(const Dealer& dealer, const DealSpec& spec) {
  const auto deal = dealer.deal(spec, 1);
  return deal ? "dealt" : deal.error().message;
}

TEST(Dealer, AFairDealIsLivelyAndLevel) {
  std::set<std::string> piles;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const Deal deal = builtin_dealer().deal({}, seed).value();
    EXPECT_EQ(deal.pile().size(), 12);
    EXPECT_EQ(deal.dictionary().size(), 24U);
    EXPECT_EQ(expect_lively(deal), std::nullopt);
    piles.insert(deal.pile().text());
  }
  EXPECT_EQ(piles.size(), 100U);
}

TEST(Dealer, AWinnableDealIsWonByThoughtAndNotByGreed) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const Seat seat = both_seats.at(seed % 2);
    const Deal deal = builtin_dealer().deal({.kind = DealKind::winnable, .favoured = seat}, seed).value();
    EXPECT_EQ(expect_lively(deal), seat);
    EXPECT_NE(leader(deal.scores(play(deal, seat).end)), seat);
  }
}

TEST(Dealer, FairAndWinnableDealsComeInEverySizeThatIsOffered) {
  for (int letters = 8; letters <= 26; ++letters) {
    SCOPED_TRACE(testing::Message() << letters << " letters");
    const Deal fair = builtin_dealer().deal({.letters = letters}, 1).value();
    const Deal winnable =
        builtin_dealer().deal(prefer_winnable({.letters = letters, .favoured = Seat::second}), 1).value();
    EXPECT_EQ(fair.pile().size(), letters);
    EXPECT_EQ(letters <= 13 ? expect_lively(fair) : leader(solve(fair, fair.start()).scores), std::nullopt);
    EXPECT_EQ(letters <= 13 ? expect_lively(winnable) : leader(solve(winnable, winnable.start()).scores), Seat::second);
  }
}

TEST(Dealer, ARandomDealHasTheSizeAskedFor) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    const int letters = random.between(3, 26);
    const int words = random.between(1, letters * letters / 3);
    const Deal deal =
        builtin_dealer().deal({.kind = DealKind::random, .letters = letters, .words = words}, seed).value();
    EXPECT_EQ(deal.pile().size(), letters);
    EXPECT_EQ(std::ssize(deal.entries()), words);
    expect_sound(deal);
  }
}

TEST(Dealer, AllWordsAreThoseThatThePileSpells) {
  const Deal deal = builtin_dealer().deal({.all_words = true}, 3).value();
  expect_sound(deal);
  EXPECT_EQ(deal.entries().size(), Deal(deal.pile(), builtin_dealer().dictionary()).entries().size());
}

TEST(Dealer, AContestDealHasOneByteLettersAndDifferentWords) {
  for (int letters = 2; letters <= 62; letters += letters < 8 ? 1 : 9) {
    SCOPED_TRACE(testing::Message() << letters << " letters");
    const Deal deal = builtin_dealer().deal({.kind = DealKind::contest, .letters = letters}, 5).value();
    EXPECT_EQ(std::ssize(deal.pile().text()), letters);
    expect_sound(deal);
    std::set<LetterSet> sets;
    for (const Entry& entry : deal.entries()) sets.insert(entry.needs);
    EXPECT_EQ(sets.size(), deal.entries().size());
  }
}

TEST(Dealer, EachLetterOfAContestDealScoresMoreThanTheNextButForTheSecondSeatsBonus) {
  const Deal deal = builtin_dealer().deal({.kind = DealKind::contest}, 1).value();
  EXPECT_EQ(deal.entries().size(), 6200);
  for (int letter = 0; letter < 62; ++letter) {
    EXPECT_EQ(deal.score(letter_bit(letter)), 25 * (62 - letter) + (letter == 60 ? 837 : 0)) << letter;
  }
  const Deal sparse = builtin_dealer().deal({.kind = DealKind::contest, .letters = 40, .words = 160}, 1).value();
  EXPECT_EQ(sparse.entries().size(), 160);
  EXPECT_EQ(sparse.score(letter_bit(0)), 5 * 40);
}

TEST(Dealer, AContestDealFavoursNeitherSeat) {
  for (const int letters : {26, 29, 32}) {
    Score margins = 0;
    constexpr int deals = 40;
    for (std::uint64_t seed = 0; seed < deals; ++seed) {
      const Deal deal = builtin_dealer().deal({.kind = DealKind::contest, .letters = letters}, seed).value();
      const auto [first, second] = solve(deal, deal.start()).scores;
      margins += first - second;
    }
    // Without the bonus it is about 400.
    EXPECT_LT(std::abs(margins / deals), 40) << letters << " letters";
  }
}

TEST(Dealer, TheUsualContestDealOutlastsASearch) {
  const Deal deal = builtin_dealer().deal({.kind = DealKind::contest}, 1).value();
  EXPECT_EQ(deal.pile().size(), 62);
  EXPECT_FALSE(solve(deal, deal.start(), {.nodes = 500'000}).exact);
}

Dealer dealer_of_list(std::string_view list) { return Dealer(parse_word_list(list, "list", {}).value().dictionary); }

TEST(Dealer, APracticeGameOnAThinListGetsADealUnlessAKindWasAskedFor) {
  const Dealer thin = dealer_of_list("because\nfriend\nschool\npeople\nwater\nagain\nthought\nlaugh\n");
  expect_sound(thin.deal(prefer_winnable({}), 1).value());
  expect_sound(thin.deal(prefer_winnable({.letters = 12}), 1).value());
  for (const DealSpec& spec :
       {DealSpec{.kind = DealKind::fair}, DealSpec{.letters = 12}, prefer_winnable({.kind = DealKind::winnable})}) {
    EXPECT_THAT(thin.deal(spec, 1).error().message, testing::HasSubstr("--kind random"));
  }
}

TEST(Dealer, PassesOverLettersThatWouldMergeInAPile) {
  // A syllable and a final consonant of Hangul compose.
  const Dealer dealer = dealer_of_list("가나\n나다\n가다\n\u11A8라\n가라\n");
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_EQ(dealer.deal({.letters = 3}, seed).value().pile().size(), 3) << seed;
  }
  EXPECT_THAT(dealer.deal({.letters = 5}, 1).error().message, testing::HasSubstr("cannot both be tiles"));
}

/// `count` of the built-in words that have `shortest` letters or more.
Dealer sample_of_english(size_t count, size_t shortest, std::uint64_t seed) {
  std::vector<Word> words;
  std::ranges::copy_if(builtin_dealer().dictionary().words(), std::back_inserter(words),
                       [&](const Word& word) { return word.letters.size() >= shortest; });
  Random(seed).shuffle(words);
  words.resize(count);
  return Dealer(Dictionary::make(std::move(words)).value());
}

TEST(Dealer, AHundredOrdinaryWordsGiveALevelGameInWhichBothSeatsScore) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const Dealer dealer = sample_of_english(100, 3 + seed % 3, seed);
    const ExplainedDeal made = dealer.explained_deal({}, seed).value();
    expect_sound(made.deal);
    const BySeat<Score> scores = solve(made.deal, made.deal.start()).scores;
    EXPECT_GT(scores.first, 0);
    EXPECT_EQ(scores.first, scores.second);
    EXPECT_THAT(made.choice,
                HasSubstr(fmt::format("of {} letters and {} words, which perfect play ends {}", made.deal.pile().size(),
                                      made.deal.dictionary().size(), format_scores(scores))));
    EXPECT_TRUE(dealer.deal(prefer_winnable({}), seed) == made.deal);
  }
}

TEST(Dealer, AListThatNeverComesOutLevelGivesAnUnevenGameAndSaysSo) {
  const ExplainedDeal made = dealer_of("cat 1\ndog 10\n").explained_deal({}, 1).value();
  EXPECT_EQ(made.kind, DealKind::random);
  EXPECT_THAT(made.choice, HasSubstr("an uneven game of 6 letters and 2 words"));
  EXPECT_EQ(builtin_dealer().explained_deal({}, 1).value().choice, "");
}

TEST(Dealer, APileKeepsToTheScriptOfMostWords) {
  const auto tiles = [](const Dealer& dealer) {
    std::u32string pile = *decode_utf8(dealer.deal({.kind = DealKind::random}, 1).value().pile().text());
    std::ranges::sort(pile);
    return encode_utf8(pile);
  };
  const Dealer russian = dealer_of("top\nрот\nтор\nсорт\nтoрт\n");  // The last has a Latin o.
  EXPECT_EQ(tiles(russian), "ОРСТ");
  EXPECT_EQ(russian.left_out(), "deals leave out 2 words outside the list's main script, such as 'top'");
  EXPECT_EQ(tiles(dealer_of("και\nναι\nok\n")), "ΑΙΚΝ");
  EXPECT_EQ(tiles(dealer_of("食べる\nパン\nねこ\nCD\n")), "こねべるパン食");
  EXPECT_EQ(dealer_of("þú\nmp3\nəl\n").left_out(), "");
}

TEST(Dealer, AnUnsetKindDependsOnTheSize) {
  EXPECT_EQ(effective_kind({}), DealKind::fair);
  EXPECT_EQ(effective_kind(prefer_winnable({.letters = 26})), DealKind::winnable);
  EXPECT_EQ(effective_kind(prefer_winnable({.kind = DealKind::fair})), DealKind::fair);
  for (const DealSpec& spec :
       {DealSpec{.letters = 27}, {.letters = 7}, {.words = 101}, {.words = 9}, {.all_words = true}}) {
    EXPECT_EQ(effective_kind(spec), DealKind::random);
    EXPECT_EQ(effective_kind(prefer_winnable(spec)), DealKind::random);
  }
}

TEST(Dealer, ASeedGivesTheSameDealOnEveryMachine) {
  const auto dealt = [](const DealSpec& spec) {
    std::string text = format_puzzle(builtin_dealer().deal(spec, 7).value());
    std::ranges::replace(text, '\n', ' ');
    return text;
  };
  EXPECT_EQ(dealt({}),
            "12 24 I O T W H P G E N R A L HI 2 IT 2 ALE 3 ALL 3 APE 3 EGO 3 HOG 3 LAP 3 LEG 3 LOG 3 PAN 3 ROW 3 TAG 3 "
            "TAN 3 WAG 3 WOW 3 AREA 4 HALT 4 NEON 4 PLOT 4 PROP 4 TEEN 4 WATT 4 TREAT 5 ");
  EXPECT_EQ(dealt({.kind = DealKind::winnable, .letters = 9}),
            "9 18 E L W T I R A N G AT 2 AGE 3 EGG 3 ERR 3 EWE 3 GAG 3 GEL 3 ILL 3 RIG 3 TIE 3 GALA 4 GILL 4 NINE 4 "
            "TREE 4 WAGE 4 EERIE 5 INNER 5 TWEET 5 ");
  EXPECT_EQ(dealt({.letters = 6, .words = 4}), "6 4 R N G A T I RAT 3 RIG 3 TIN 3 GANG 4 ");
  EXPECT_EQ(dealt({.kind = DealKind::contest, .letters = 28, .words = 4}),
            "28 4 R G a N U T C b V L Q H S P E O I B J F Z M A K D W Y X UPFZMDY 43 UbLPBK 28 CQSAX 10 CbAKYX 26 ");
  EXPECT_EQ(dealt({.seed = 7}), dealt({}));
  EXPECT_NE(dealt({.seed = 8}), dealt({}));
}

TEST(Dealer, ThreadsMayShareOne) {
  std::array<std::string, 4> puzzles;
  {
    std::vector<std::jthread> threads;
    threads.reserve(puzzles.size());
    for (std::string& puzzle : puzzles) {
      threads.emplace_back([&puzzle] { puzzle = format_puzzle(builtin_dealer().deal({}, 9).value()); });
    }
  }
  EXPECT_THAT(puzzles, testing::Each(format_puzzle(builtin_dealer().deal({}, 9).value())));
}

TEST(Dealer, ASpecThatCannotBeDealtSaysWhy) {
  const Dealer& english = builtin_dealer();
  EXPECT_THAT(refusal(english, {.letters = -5}), HasSubstr("2 to 64 letters, not -5"));
  EXPECT_THAT(refusal(english, {.letters = 27}), HasSubstr("only 26 different letters"));
  EXPECT_THAT(refusal(english, {.words = 2'000'000'000}), HasSubstr("1 to 10000 words"));
  EXPECT_THAT(refusal(english, {.letters = 4, .words = 500}), HasSubstr("not 500; ask for fewer words"));
  EXPECT_THAT(refusal(english, {.kind = DealKind::fair, .all_words = true}), HasSubstr("8 to 26 letters"));
  EXPECT_THAT(refusal(english, {.kind = DealKind::contest, .letters = 63}), HasSubstr("at most 62"));
  EXPECT_THAT(refusal(english, {.kind = DealKind::contest, .letters = 4, .words = 9}), HasSubstr("room for 3 words"));
  EXPECT_THAT(refusal(english, {.kind = DealKind::contest, .all_words = true}), HasSubstr("invents its words"));
}

TEST(Dealer, AListThatCannotGiveTheDealSaysWhy) {
  EXPECT_THAT(refusal(Dealer(Dictionary()), {}), HasSubstr("only 0 different letters"));
  const Dealer few = dealer_of("cat\ndog\nhorse\nmule\n");
  EXPECT_THAT(refusal(few, {.kind = DealKind::fair}),
              HasSubstr("short words with different letters; use a longer list"));
  EXPECT_EQ(refusal(few, {.kind = DealKind::random}), "dealt");
  EXPECT_THAT(refusal(few, {.letters = 2}), HasSubstr("no pile of 2 letters"));
  const Dealer zeros = rewritten([](const Word& word) { return word.spelling + " 0"; });
  EXPECT_THAT(refusal(zeros, {}), HasSubstr("--score-column none"));
}

TEST(Dealer, AnySpecIsDealtSoundlyOrRefused) {
  const Dealer tiny = dealer_of("a\nab\nba\nabc\n");
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    DealSpec spec{.all_words = random.chance(10)};
    if (random.chance(80)) spec.kind = static_cast<DealKind>(random.between(0, 3));
    if (random.chance(80)) spec.letters = random.between(-1, random.chance(70) ? 14 : 66);
    if (random.chance(70)) spec.words = random.between(-1, random.chance(80) ? 40 : 11'000);
    const auto deal = (seed % 4 == 0 ? tiny : builtin_dealer()).deal(spec, seed);
    if (deal) expect_sound(*deal);
    EXPECT_TRUE(deal ? deal->dictionary().size() > 0 : !deal.error().message.empty());
  }
}

TEST(Dealer, AListsOwnScoresAreKeptAndLevelled) {
  const auto score_of = [](const Word& word) {
    Random random(std::hash<std::string>()(word.letters));
    return random.between(-100, 1000);
  };
  const Dealer dealer =
      rewritten([&](const Word& word) { return fmt::format("{} {}", word.spelling, score_of(word)); });
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const Deal deal = dealer.deal({}, seed).value();
    EXPECT_EQ(expect_lively(deal), std::nullopt);
    for (const Word& word : deal.dictionary().words()) EXPECT_EQ(word.score, score_of(word));
  }
}

TEST(Dealer, OtherScriptsAndLargeAlphabetsGiveFairDeals) {
  const Dealer cyrillic = rewritten([](const Word& word) {
    std::string spelling;
    for (const char letter : word.letters) spelling += encode_utf8(U'а' + static_cast<char32_t>(letter - 'A'));
    return spelling;
  });
  EXPECT_EQ(expect_lively(cyrillic.deal({}, 1).value()), std::nullopt);

  Random random(1);
  std::string list;
  for (int letter = 1; letter <= 60'000; ++letter) {
    list += encode_utf8(U'一' + static_cast<char32_t>(random.below(random.below(2000) + 1))) +
            (letter % 2 == 0 ? "\n" : "");
  }
  const Dealer chinese = dealer_of(list);
  EXPECT_EQ(expect_lively(chinese.deal({}, 1).value()), std::nullopt);
  expect_sound(chinese.deal({.letters = 64}, 1).value());
}

TEST(Dealer, DebiansListsGiveFairDeals) {
  for (const std::string name : {"american-english", "french", "spanish"}) {
    SCOPED_TRACE(name);
    const auto list = read_word_list("/usr/share/dict/" + name, {.keep_letters = name == "spanish" ? "Ñ" : ""});
    ASSERT_TRUE(list) << list.error().message << " (install wamerican, wfrench and wspanish)";
    const Dealer dealer(list->dictionary);
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
      const Deal deal = dealer.deal({}, seed).value();
      EXPECT_EQ(expect_lively(deal), std::nullopt);
      for (const Word& word : deal.dictionary().words()) EXPECT_EQ(fold_case(word.spelling), word.spelling);
    }
  }
}

TEST(Dealer, TheBuiltInListHasNoWordThatIsLeftOut) {
  const auto left_out = read_word_list(test::source_path("engine/dealer/english-left-out.txt"),
                                       {.word_column = ListOptions::all_columns});
  std::set<std::string> words;
  for (const Word& word : builtin_dealer().dictionary().words()) words.insert(word.spelling);
  EXPECT_TRUE(words.contains("cat"));
  EXPECT_FALSE(words.contains("hes"));
  for (const Word& word : left_out.value().dictionary.words())
    EXPECT_FALSE(words.contains(word.spelling)) << word.spelling;
}

}  // namespace
}  // namespace letterpile
