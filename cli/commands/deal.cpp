// `letterpile deal`: prints deals in the puzzle format.
#include "cli/commands/commands.hpp"
#include "cli/flags/deal_flags.hpp"
#include "cli/flags/list_flags.hpp"
#include "cli/reports/words_report.hpp"
#include "game/puzzle.hpp"

namespace letterpile::cli {
namespace {

struct DealOptions {
  DealFlags deal;
  int count = 1;
  bool json = false;
};

Exit run_deal(const DealOptions& options) {
  if (const auto checked = check_deal_flags(options.deal); !checked) return report(checked.error(), Exit::usage);
  const auto source = DealSource::load(options.deal);
  if (!source) return report(source.error());
  for (int index = 0; index < options.count; ++index) {
    const std::uint64_t seed = source->first_seed() + static_cast<std::uint64_t>(index);
    const auto made = source->explained_deal(options.deal.spec, seed);
    if (!made) return report(made.error());
    if (index > 0) print_notice(options.deal.dictionary, made->choice);  // Loading told of the first.
    if (options.json) {
      const DealOrigin origin{made->kind, seed};
      fmt::print("{}\n", deal_json(made->deal, options.deal.puzzle.empty() ? std::optional(origin) : std::nullopt));
    } else {
      fmt::print("{}{}", index > 0 ? "\n" : "", format_puzzle(made->deal));
    }
  }
  return Exit::done;
}

}  // namespace

void add_deal(Command root) {
  const auto options = std::make_shared<DealOptions>();
  Command command = root.subcommand("deal", "Print a new deal in the puzzle format",
                                    "letterpile deal --seed 7 > puzzle.txt\n"
                                    "letterpile deal --dictionary spanish.txt --keep-letters Ñ --letters 14");
  add_deal_flags(command, options->deal);
  command.flag("--puzzle").excludes(command.flag("--seed"));
  const Flag seat = command.parsed("--seat", "first|second", options->deal.spec.favoured,
                                   one_of<Seat>({{"first", Seat::first}, {"second", Seat::second}}),
                                   "The seat that can win a winnable deal (default: first)");
  command.number("--count", "N", options->count, 1, 1'000'000, "Print N deals, from seeds that count up");
  command.toggle("--json", options->json, "Print each deal as a line of JSON, with its seed");
  command.action([options, seat] {
    if (seat.given() && options->deal.spec.kind != DealKind::winnable)
      return report({"--seat needs --kind winnable"}, Exit::usage);
    return run_deal(*options);
  });
}

}  // namespace letterpile::cli
