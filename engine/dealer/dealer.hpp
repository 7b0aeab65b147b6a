// Makes deals from a word list. docs/words.md describes the kinds.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "game/deal.hpp"
#include "game/deal_spec.hpp"

namespace letterpile {

class WordIndex;

struct ExplainedDeal {
  Deal deal;
  DealKind kind;       ///< A game that meets the conditions of no other kind counts as random.
  std::string choice;  ///< A sentence on the game that was chosen in place of the usual one; empty if none was.
};

/// Immutable, cheap to copy and safe to share between threads.
class Dealer {
 public:
  /// Indexes the list, in time and memory in proportion to its size.
  explicit Dealer(Dictionary dictionary);

  /// A deal whose pile can spell each of its words, or why there is none. `seed` is used when the spec has none. The
  /// same list, spec and seed give the same deal on every machine, within one version. Any spec is safe: effort is
  /// bounded by counts.
  Result<Deal> deal(const DealSpec& spec, std::uint64_t seed) const;
  /// The same deal, with what the dealer made of the spec.
  Result<ExplainedDeal> explained_deal(const DealSpec& spec, std::uint64_t seed) const;

  /// The most words that `deal` can be relied on to find for the kind and the letters of `spec`, which `check_spec` has
  /// passed; 0 if the list gives no such deal. It is an estimate from a few piles, and solves nothing.
  int reliable_words(const DealSpec& spec) const;

  const Dictionary& dictionary() const;
  /// A sentence on the words that no deal has, because they are not in the script of most; empty if there are none.
  std::string left_out() const;

 private:
  std::shared_ptr<const WordIndex> index_;
};

/// The name by which players ask for the built-in list.
inline constexpr std::string_view builtin_list_name = "english";

/// The dealer of the built-in English list, made on first use.
const Dealer& builtin_dealer();

/// The kind that `deal` aims at for `spec`.
DealKind effective_kind(const DealSpec& spec);

/// Whether `spec` asks for no kind and no size. A list that gives no usual deal then gives the best game that it can.
bool leaves_all_open(const DealSpec& spec);

/// `spec` for a person who faces a house bot from the seat `spec.favoured`: see `DealSpec::practice`.
DealSpec prefer_winnable(DealSpec spec);

/// Refuses a spec that no list could satisfy. It is quick, and `deal` does it too.
Result<void> check_spec(const DealSpec& spec);

}  // namespace letterpile
