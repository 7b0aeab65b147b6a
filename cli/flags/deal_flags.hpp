// The flags that choose a deal, shared by `deal`, `play`, `bot` and `arena`.
#pragma once

#include <optional>
#include <string>

#include "cli/args/command_line.hpp"
#include "cli/flags/list_flags.hpp"
#include "engine/dealer/dealer.hpp"

namespace letterpile::cli {

struct DealFlags {
  DealSpec spec;
  std::string puzzle;      ///< The path of a puzzle file, or empty.
  std::string dictionary;  ///< The path or the name of a list; empty for the built-in one.
  ListOptions list;

  /// Whether the deal must be made on this machine. Otherwise a server can be sent `spec` and the list's name.
  bool is_local() const { return !puzzle.empty() || names_a_file(dictionary); }
};

/// Declares `--kind`, `--letters`, `--words` and `--seed`: what a server can be asked for, a list's name aside.
void add_spec_flags(Command command, DealSpec& spec, const std::string& seed_help);

/// Declares those, `--dictionary`, `--puzzle` and the list flags.
void add_deal_flags(Command command, DealFlags& flags);

/// Refuses flags that cannot go together, which is wrong usage. It reads no file.
Result<void> check_deal_flags(const DealFlags& flags);

/// The puzzle or the list that the flags name, loaded once. Cheap to copy and safe to share between threads.
class DealSource {
 public:
  /// Fails on a list's name other than the built-in one, since only a server knows such lists.
  static Result<DealSource> load(const DealFlags& flags);

  /// The puzzle, or a deal from exactly this seed; the spec's own is not used. For a series of deals, count up from
  /// `first_seed()`.
  Result<ExplainedDeal> explained_deal(DealSpec spec, std::uint64_t seed) const;
  Result<Deal> deal(const DealSpec& spec, std::uint64_t seed) const {
    return explained_deal(spec, seed).map(&ExplainedDeal::deal);
  }
  /// `--seed`, or one drawn at loading.
  std::uint64_t first_seed() const { return first_seed_; }

 private:
  std::uint64_t first_seed_ = 0;
  std::optional<Deal> puzzle_;
  std::optional<Dealer> dealer_;
};

}  // namespace letterpile::cli
