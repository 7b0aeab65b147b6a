#include "engine/dealer/dealer.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "engine/dealer/best_game.hpp"
#include "engine/dealer/contest.hpp"
#include "engine/dealer/quality.hpp"
#include "engine/dealer/selection.hpp"
#include "engine/dealer/word_index.hpp"

namespace letterpile {
namespace {

constexpr int default_letters = 12;
constexpr int words_per_letter = 2;

// The sizes of fair and winnable deals. Below them a seat cannot make its words; above them solving is slow.
constexpr int min_judged_letters = 8;
constexpr int max_judged_letters = 26;
constexpr int min_judged_words = 10;
constexpr int max_judged_words = 100;

// The bounds on the effort of one deal.
constexpr int most_piles = 200;
constexpr int hopeful_piles = 8;   // After these the list is taken to be thin.
constexpr int sampled_piles = 15;  // For an estimate of what the list gives.
constexpr size_t most_words_scanned = 4'000'000;
constexpr int most_solves = 20'000;
constexpr int most_idle_swaps = 60;  // In a row without progress, before another pile is tried.

int letters_of(const DealSpec& spec) {
  return spec.letters.value_or(spec.kind == DealKind::contest ? int{contest_alphabet.size()} : default_letters);
}

bool has_judged_size(const DealSpec& spec) {
  const int letters = letters_of(spec);
  if (spec.all_words || letters < min_judged_letters || letters > max_judged_letters) return false;
  return !spec.words || (*spec.words >= min_judged_words && *spec.words <= max_judged_words);
}

/// Short words first, and then by the alphabet, as a person would look for them.
Deal tidy_deal_of(const WordIndex& index, const Pile& pile, std::vector<Entry> entries) {
  std::ranges::sort(entries, {}, [&](const Entry& entry) {
    const std::string_view letters = index.dictionary().words()[entry.word].letters;
    return std::tuple(letters.size(), letters, entry.word);
  });
  return index.deal_of(pile, entries);
}

ExplainedDeal explain(const WordIndex& index, const BestGame& game, DealKind missed) {
  const auto [first, second] = game.scores;
  const std::string outcome = game.fair ? "a fair deal" : first == second ? "a level game" : "an uneven game";
  return {tidy_deal_of(index, game.pile, game.words), game.fair ? DealKind::fair : DealKind::random,
          fmt::format("the list gave no {} deal in the usual way, so the dealer chose {} of {} letters and {} words, "
                      "which perfect play ends {}-{}",
                      to_string(missed), outcome, game.pile.size(), game.words.size(), first, second)};
}

/// One call of `deal` for a kind that draws on the list.
class Attempt {
 public:
  Attempt(const WordIndex& index, const DealSpec& spec, Random& random)
      : index_(index),
        spec_(spec),
        random_(random),
        letters_(spec.letters.value_or(std::clamp(index.alphabet_size(), Pile::min_size, default_letters))),
        words_(static_cast<size_t>(spec.words.value_or(words_per_letter * letters_))) {}

  Result<Deal> deal() {
    if (letters_ > index_.alphabet_size()) {
      return fail("the list has only {} different letters, too few for a pile of {}", index_.alphabet_size(), letters_);
    }
    return effective_kind(spec_) == DealKind::random ? random_deal() : judged_deal();
  }

  int reliable_words() {
    if (letters_ > index_.alphabet_size()) return 0;
    const bool judged = effective_kind(spec_) != DealKind::random;
    std::vector<size_t> found;
    while (piles_ < sampled_piles) {
      auto draw = next_draw(judged ? WordIndex::Reach::short_words : WordIndex::Reach::all_words);
      if (!draw) break;
      // Judging needs words to spare, to swap in.
      found.push_back(judged ? keep_makeable(*draw) * 3 / 4 : draw->spelled.size());
    }
    std::ranges::sort(found);
    const int median = found.empty() ? 0 : static_cast<int>(found[found.size() / 2]);
    return judged && median < min_judged_words ? 0 : median;
  }

 private:
  struct Draw {
    Pile pile;
    std::vector<Entry> spelled;
  };

  std::optional<Draw> next_draw(WordIndex::Reach reach) {
    if (piles_ == most_piles || scanned_ >= most_words_scanned) return std::nullopt;
    ++piles_;
    // Drawn piles vary the most, so they come first, unless the alphabet is too large for them to spell anything.
    const bool grown = (piles_ > hopeful_piles && piles_ % 2 == 0) || index_.alphabet_size() > 2 * Pile::max_size;
    scanned_ += index_.size(reach);
    if (grown) scanned_ += static_cast<size_t>(letters_) * std::min(WordIndex::words_per_step, index_.size(reach));
    Result<Pile> pile = grown ? index_.grow_pile(letters_, random_) : index_.draw_pile(letters_, random_);
    if (!pile) {
      misfit_ = pile.error();
      return next_draw(reach);
    }
    auto spelled = index_.spelled_by(*pile, reach);
    return Draw{std::move(*pile), std::move(spelled)};
  }

  Result<Deal> random_deal() {
    const size_t wanted = spec_.all_words ? static_cast<size_t>(letters_) : words_;
    std::optional<Draw> best;
    while (!best || best->spelled.size() < wanted) {
      auto draw = next_draw(WordIndex::Reach::all_words);
      if (!draw) break;
      if (!best || draw->spelled.size() > best->spelled.size()) best = std::move(draw);
    }
    if (!best) return fail("no pile of {} of the list's letters was found: {}", letters_, misfit_.message);
    const size_t found = best->spelled.size();
    if (found == 0) return fail("no pile of {} letters was found that spells a word of the list", letters_);
    if (spec_.all_words) return index_.deal_of(best->pile, best->spelled);
    if (spec_.words && found < wanted) {
      return fail(
          "the best pile of {} letters that was found spells {} of the list, not {}; ask for fewer words "
          "or more letters",
          letters_, counted(found, "word"), wanted);
    }
    return tidy_deal_of(index_, best->pile, Selection(std::move(best->spelled), wanted, random_).chosen());
  }

  Result<Deal> judged_deal() {
    const DealKind kind = effective_kind(spec_);
    Judge judge(kind, kind == DealKind::winnable ? spec_.favoured : Seat::first);
    size_t most_found = 0;
    std::optional<Shortfall> closest;
    while (judge.solves() < solve_allowance()) {
      auto draw = next_draw(WordIndex::Reach::short_words);
      if (!draw) break;
      const size_t sets = keep_makeable(*draw);
      most_found = std::max(most_found, sets);
      // Once some piles have failed to spell the default number of words, fewer will do. An explicit number is kept.
      const size_t count = spec_.words || piles_ <= hopeful_piles ? words_ : std::min(words_, sets - sets / 4);
      if (sets < count || count < min_judged_words) continue;
      Selection selection(std::move(draw->spelled), count, random_);
      const Shortfall lacks = improve(draw->pile, selection, judge);
      if (lacks.none()) return tidy_deal_of(index_, draw->pile, selection.chosen());
      closest = std::min(lacks, closest.value_or(lacks));
    }
    return fail("no {} deal of {} letters was found: {}", to_string(kind), letters_, obstacle(closest, most_found));
  }

  /// Larger deals get fewer solves, since each costs more.
  int solve_allowance() const { return most_solves / std::max(1, (letters_ - default_letters) / 3); }

  /// Drops the words that no moves can give to either seat, and counts the sets of letters that remain.
  static size_t keep_makeable(Draw& draw) {
    std::erase_if(draw.spelled, [letters = draw.pile.size()](const Entry& entry) {
      return !engine::can_finish(entry.needs, 0, letters) && !engine::can_finish(entry.needs, 1, letters);
    });
    return count_letter_sets(draw.spelled);
  }

  /// Swaps single words, keeping each swap that does no harm, until the deal qualifies or progress stops.
  Shortfall improve(const Pile& pile, Selection& selection, Judge& judge) {
    Verdict now = judge.judge(pile, selection.chosen(), {.words = 2 * lively_words});
    for (int idle = 0; !now.lacks.none() && idle < most_idle_swaps && judge.solves() < solve_allowance(); ++idle) {
      const bool aim = effective_kind(spec_) == DealKind::fair && now.lacks.words == 0 && now.lacks.points > 0;
      const bool aimed = aim && idle % 2 == 0 && selection.swap_to_level(now.hands, random_);
      if (!aimed && !selection.swap_one(random_)) break;
      const Verdict swapped = judge.judge(pile, selection.chosen(), now.lacks);
      if (swapped.lacks < now.lacks) idle = 0;
      if (swapped.lacks <= now.lacks) {
        now = swapped;
      } else {
        selection.undo();
      }
    }
    return now.lacks;
  }

  std::string obstacle(const std::optional<Shortfall>& closest, size_t most_found) const {
    if (!closest) {
      return fmt::format("the best pile spells only {} with different letters; use a longer list{}, or --kind random",
                         counted(most_found, "short word"), spec_.words ? ", fewer words" : "");
    }
    if (closest->words > 0) {
      return fmt::format(
          "a seat never made {} words, which takes many words of two or three different letters; ask "
          "for more letters or words, or --kind random",
          lively_words);
    }
    if (closest->points > 0 && effective_kind(spec_) == DealKind::fair) {
      return "the list's scores never came out level; use --score-column none, --kind winnable or --kind random";
    }
    return "with the list's scores too few moves matter; use --score-column none or --kind random";
  }

  const WordIndex& index_;
  const DealSpec& spec_;
  Random& random_;
  int letters_;
  size_t words_;
  int piles_ = 0;
  size_t scanned_ = 0;
  Error misfit_;  ///< Of the last letters that made no pile.
};

}  // namespace

Dealer::Dealer(Dictionary dictionary) : index_(std::make_shared<const WordIndex>(std::move(dictionary))) {}

const Dictionary& Dealer::dictionary() const { return index_->dictionary(); }

std::string Dealer::left_out() const {
  const auto& places = index_->left_out();
  if (places.empty()) return "";
  return fmt::format("deals leave out {} outside the list's main script{} {}", counted(places.size(), "word"),
                     places.size() == 1 ? ":" : ", such as", quote(dictionary().words()[places.front()].spelling));
}

Result<Deal> Dealer::deal(const DealSpec& spec, std::uint64_t seed) const {
  return explained_deal(spec, seed).map([](ExplainedDeal made) { return std::move(made.deal); });
}

Result<ExplainedDeal> Dealer::explained_deal(const DealSpec& spec, std::uint64_t seed) const {
  if (const auto checked = check_spec(spec); !checked) return fail(checked.error());
  Random random(spec.seed.value_or(seed));
  const DealKind kind = effective_kind(spec);
  if (kind == DealKind::contest) {
    const int letters = letters_of(spec);
    const int words = spec.words.value_or(usual_contest_words(letters));
    return ExplainedDeal{contest_deal(letters, words, contest_slope(letters, words), random), kind};
  }
  Result<Deal> made = Attempt(*index_, spec, random).deal();
  if (made) return ExplainedDeal{std::move(*made), kind};
  if (leaves_all_open(spec)) {
    // It starts afresh, so that a seed gives one game whichever kind was tried first.
    Random fresh(spec.seed.value_or(seed));
    if (const auto best = find_best_game(*index_, fresh)) return explain(*index_, *best, kind);
  }
  if (spec.kind || kind != DealKind::winnable) return fail(made.error());
  DealSpec plain = spec;
  plain.kind = DealKind::random;
  return Attempt(*index_, plain, random).deal().map([](Deal deal) {
    return ExplainedDeal{std::move(deal), DealKind::random};
  });
}

int Dealer::reliable_words(const DealSpec& spec) const {
  if (effective_kind(spec) == DealKind::contest) return contest_word_room(letters_of(spec));
  Random random(0);
  return Attempt(*index_, spec, random).reliable_words();
}

bool leaves_all_open(const DealSpec& spec) { return !spec.kind && !spec.letters && !spec.words && !spec.all_words; }

DealKind effective_kind(const DealSpec& spec) {
  const DealKind judged = spec.practice ? DealKind::winnable : DealKind::fair;
  return spec.kind.value_or(has_judged_size(spec) ? judged : DealKind::random);
}

DealSpec prefer_winnable(DealSpec spec) {
  spec.practice = true;
  return spec;
}

Result<void> check_spec(const DealSpec& spec) {
  const DealKind kind = effective_kind(spec);
  const int letters = letters_of(spec);
  if (letters < Pile::min_size || letters > Pile::max_size) {
    return fail("a pile has {} to {} letters, not {}", Pile::min_size, Pile::max_size, letters);
  }
  if (!spec.all_words && spec.words && (*spec.words < 1 || *spec.words > max_deal_words)) {
    return fail("a deal has 1 to {} words, or all of them, not {}", max_deal_words, *spec.words);
  }
  if (kind == DealKind::contest) {
    if (spec.all_words) return fail("a contest deal invents its words, so it needs a number of them, not all");
    if (letters > std::ssize(contest_alphabet)) {
      return fail("a contest pile has at most {} letters, not {}", contest_alphabet.size(), letters);
    }
    if (spec.words > contest_word_room(letters)) {
      return fail("a contest pile of {} letters has room for {} words, not {}", letters, contest_word_room(letters),
                  *spec.words);
    }
  } else if (kind != DealKind::random && !has_judged_size(spec)) {
    return fail("a {} deal has {} to {} letters and {} to {} words; other sizes need --kind random", to_string(kind),
                min_judged_letters, max_judged_letters, min_judged_words, max_judged_words);
  }
  return {};
}

}  // namespace letterpile
