#include "engine/dealer/best_game.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "engine/dealer/quality.hpp"

namespace letterpile {
namespace {

/// Tried in turn. A list of long words needs a long pile.
constexpr std::array tried_sizes{12, 16, 20, 24, 14, 18, 22, 26};
constexpr int most_weaves = 96;
constexpr int changes_per_weave = 24;
constexpr size_t most_words_woven = 2'000'000;
/// A list with this many short words can do without its long ones.
constexpr size_t plenty_of_short_words = 2000;

/// How far a game is from a fair one. Less is better, and the members rank in their order.
struct Faults {
  bool scoreless = true;  ///< A seat ends without points.
  bool uneven = true;
  int poorer_lacks = lively_words;  ///< The words that the seat with fewer lacks for a lively game.
  Shortfall lacks;

  auto operator<=>(const Faults&) const = default;
};

/// A pile, and the words that it spells, of which the first `used` are in the game.
struct Candidate {
  Pile pile;
  std::vector<Entry> words;
  size_t used = 0;
  Faults faults;
  BySeat<Score> scores;
};

class GameSearch {
 public:
  GameSearch(const WordIndex& index, Random& random)
      : index_(index),
        random_(random),
        reach_(index.size(WordIndex::Reach::short_words) >= plenty_of_short_words ? WordIndex::Reach::short_words
                                                                                  : WordIndex::Reach::all_words) {}

  std::optional<BestGame> run() {
    std::optional<Candidate> best;
    size_t scanned = 0;
    for (int weave = 0; weave < most_weaves && scanned < most_words_woven && !(best && is_fair(*best)); ++weave) {
      scanned += index_.size(reach_);
      const int size =
          std::min(tried_sizes.at(static_cast<size_t>(weave) % tried_sizes.size()), index_.alphabet_size());
      auto now = start(size);
      if (!now) continue;
      for (int change = 0; change < changes_per_weave && !is_fair(*now); ++change) {
        if (auto next = changed(*now); next && next->faults <= now->faults) now = std::move(next);
      }
      if (!best || now->faults < best->faults) best = std::move(now);
    }
    if (!best || best->faults.scoreless) return std::nullopt;
    best->words.resize(best->used);
    return BestGame{best->pile, best->words, best->scores, is_fair(*best)};
  }

 private:
  static bool is_fair(const Candidate& game) { return !game.faults.scoreless && game.faults.lacks.none(); }

  /// One word for each set of letters. Those that a seat can force come first.
  std::optional<Candidate> start(int size) {
    auto pile = index_.weave_pile(size, reach_, random_);
    if (!pile) return std::nullopt;
    std::vector<Entry> spelled = index_.spelled_by(*pile, reach_);
    random_.shuffle(spelled);
    constexpr LetterSet odd_places = 0xAAAAAAAAAAAAAAAA;
    const auto letters = static_cast<size_t>(size);
    BySeat<size_t> forced;
    std::set<LetterSet> sets;
    Candidate game{.pile = std::move(*pile)};
    std::vector<Entry> others;
    for (const Entry& entry : spelled) {
      if (!sets.insert(entry.needs).second) continue;
      const Seat seat = entry.made_by(odd_places) ? Seat::first : Seat::second;
      if ((seat == Seat::first || entry.made_by(~odd_places)) && forced[seat]++ < letters / 2) {
        game.words.push_back(entry);
      } else if (others.size() < 3 * letters) {
        others.push_back(entry);
      }
    }
    if (forced.first == 0 || forced.second == 0) return std::nullopt;
    game.words.insert(game.words.end(), others.begin(), others.end());
    game.used = std::min(game.words.size(), 2 * letters);
    measure(game);
    return game;
  }

  /// With two letters exchanged, or with a word or two put in or taken out.
  std::optional<Candidate> changed(Candidate game) {
    if (random_.chance(30)) {
      std::u32string letters = *decode_utf8(game.pile.text());
      char32_t& one = random_.pick(letters);
      std::swap(one, random_.pick(letters));
      auto pile = Pile::make(std::move(letters));
      if (!pile) return std::nullopt;
      game.pile = std::move(*pile);
      for (Entry& entry : game.words) entry.needs = *game.pile.letters_of(word_of(entry).letters);
    } else {
      for (int count = random_.between(1, 2); count > 0; --count) toggle_word(game);
    }
    measure(game);
    return game;
  }

  void toggle_word(Candidate& game) {
    const size_t place = random_.below(game.words.size());
    if (place >= game.used) {
      std::swap(game.words[place], game.words[game.used++]);
    } else if (game.used > 2) {
      std::swap(game.words[place], game.words[--game.used]);
    }
  }

  const Word& word_of(const Entry& entry) const { return index_.dictionary().words()[entry.word]; }

  void measure(Candidate& game) {
    const Deal deal = index_.deal_of(game.pile, std::span(game.words).first(game.used));
    const auto [lacks, hands] = judge_.judge(game.pile, deal.entries(), {.words = 2 * lively_words});
    game.scores = {deal.score(hands.first), deal.score(hands.second)};
    const auto fewer = static_cast<int>(std::min(deal.made(hands.first).size(), deal.made(hands.second).size()));
    game.faults = {.scoreless = game.scores.first <= 0 || game.scores.second <= 0,
                   .uneven = lacks.points != 0,
                   .poorer_lacks = std::max(0, lively_words - fewer),
                   .lacks = lacks};
  }

  const WordIndex& index_;
  Random& random_;
  WordIndex::Reach reach_;
  Judge judge_{DealKind::fair, Seat::first};
};

}  // namespace

std::optional<BestGame> find_best_game(const WordIndex& index, Random& random) {
  if (index.alphabet_size() < Pile::min_size) return std::nullopt;
  return GameSearch(index, random).run();
}

}  // namespace letterpile
