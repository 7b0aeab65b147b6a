#include "cli/flags/deal_flags.hpp"

#include "game/random.hpp"
#include "game/record.hpp"

namespace letterpile::cli {
namespace {

Result<void> read_word_count(const std::string& given, DealSpec& spec) {
  spec.all_words = given == "all";
  spec.words = number_from<int>(given);
  if (spec.all_words || (spec.words >= 1 && spec.words <= max_deal_words)) return {};
  return fail("{} is neither a whole number from 1 to {} nor 'all'", quote(given), max_deal_words);
}

}  // namespace

void add_spec_flags(Command command, DealSpec& spec, const std::string& seed_help) {
  command.parsed("--kind", "KIND", spec.kind, parse_deal_kind, "fair, winnable, random or contest");
  command.number("--letters", "N", spec.letters, Pile::min_size, Pile::max_size,
                 "Letters in the pile (default: 12, or what the list allows; 62 for a contest)");
  command.option("--words", "N|all", "Words in the deal (default: 2 for each letter; 100 for a contest)",
                 [&spec](const std::string& given) { return read_word_count(given, spec); });
  command.seed(spec.seed, seed_help);
}

void add_deal_flags(Command command, DealFlags& flags) {
  add_spec_flags(command, flags.spec, "The same seed gives the same deal");
  command.text("--dictionary", "FILE|NAME", flags.dictionary, "The word list to deal from")
      .shown_default(std::string(builtin_list_name));
  Flag puzzle = command.text("--puzzle", "FILE", flags.puzzle, "Use the deal in this puzzle file or exported match");
  for (const char* name : {"--kind", "--letters", "--words", "--dictionary"}) puzzle.excludes(command.flag(name));
  add_encoding_flag(command, flags.list.encoding);
  add_list_flags(command, flags.list);
}

Result<void> check_deal_flags(const DealFlags& flags) {
  if (flags.spec.kind == DealKind::contest && !flags.dictionary.empty()) {
    return fail("a contest deal invents its words, so it takes no --dictionary");
  }
  return check_list_flags(flags.dictionary, flags.list, !flags.puzzle.empty()).and_then([&] {
    return check_spec(flags.spec);
  });
}

Result<DealSource> DealSource::load(const DealFlags& flags) {
  if (const auto checked = check_deal_flags(flags); !checked) return fail(checked.error());
  DealSource source;
  source.first_seed_ = flags.spec.seed ? *flags.spec.seed : fresh_seed();
  if (!flags.puzzle.empty()) {
    auto record = read_record(flags.puzzle, flags.list.encoding);
    if (!record) return fail(record.error());
    source.puzzle_ = std::move(record->deal);
  } else if (names_a_file(flags.dictionary)) {
    auto dealer = load_dealer(flags.dictionary, flags.list, flags.spec, source.first_seed_);
    if (!dealer) return fail(dealer.error());
    source.dealer_ = std::move(*dealer);
  } else if (flags.dictionary.empty() || flags.dictionary == builtin_list_name) {
    source.dealer_ = builtin_dealer();
  } else {
    return fail("there is no file {} here, and the only built-in list is '{}'", quote(flags.dictionary),
                builtin_list_name);
  }
  return source;
}

Result<ExplainedDeal> DealSource::explained_deal(DealSpec spec, std::uint64_t seed) const {
  if (puzzle_) return ExplainedDeal{*puzzle_, DealKind::random};
  spec.seed = seed;
  return dealer_->explained_deal(spec, seed);
}

}  // namespace letterpile::cli
