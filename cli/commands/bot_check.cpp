#include "cli/commands/bot_check.hpp"

#include "base/private_file.hpp"
#include "base/secret.hpp"
#include "bot/check.hpp"
#include "bot/program/program_log.hpp"
#include "cli/reports/check_report.hpp"
#include "client/shell.hpp"

namespace letterpile::cli {
namespace {

constexpr int checked_games = 6;
constexpr TimeControl checked_clock{Millis(5'000), Millis(1'000)};
/// The same deals every time, so that two versions of a program can be compared.
constexpr std::uint64_t checked_seed = 1;
constexpr size_t replays_kept = 50;

/// Saves the input, and gives the commands that read it. The file is named after its text, so that checks that run at
/// the same time cannot replace each other's.
CheckReport::Replay save_replay(const bot::ProgramSettings& program, const std::string& input) {
  const auto saved = xdg_directory("XDG_STATE_HOME", ".local/state").and_then([&](const std::string& base) {
    const std::string path = fmt::format("{}/checks/{}.txt", base, sha256(input).substr(0, 8));
    return replace_private_file(path, input).map([&] {
      bot::keep_newest_files(base + "/checks", replays_kept,
                             [](std::string_view name) { return name.ends_with(".txt"); });
      return client::for_shell(path);
    });
  });
  if (!saved) {
    report(Error{"there is no replay: " + saved.error().message});
    return {};
  }
  const std::string command = program.sandbox ? "YOUR-PROGRAM" : program.command;
  return {*saved,
          fmt::format("{} < {}", client::is_shell_word(command, " ") ? command : "sh -c " + client::for_shell(command),
                      *saved)};
}

}  // namespace

Exit check_program(const bot::ProgramSettings& program, MatchFlags flags, std::optional<int> games, bool json) {
  DealSpec& spec = flags.deal.spec;
  if (!spec.seed) spec.seed = checked_seed;
  const auto source = DealSource::load(flags.deal);
  if (!source) return report(source.error());
  const bool usual = spec == DealSpec{.seed = spec.seed} && flags.deal.dictionary.empty();

  CheckReport checked;
  for (int index = 0; index < games.value_or(checked_games) && !checked.fault; ++index) {
    const int pair = index / 2;
    const Seat seat = both_seats.at(static_cast<size_t>(index % 2));
    // An odd pile catches a program that takes the last move for the second seat's.
    if (usual) spec.letters = pair % 2 == 0 ? 12 : 11;
    const auto deal = source->deal(spec, source->first_seed() + static_cast<std::uint64_t>(pair));
    if (!deal) return report(deal.error());
    const auto played = bot::check_game(program, *deal, seat, flags.clock.value_or(checked_clock), checked);
    if (!played) return report(played.error());
    if (!json) print_last_game(checked);
  }
  if (checked.fault) checked.smallest.reset();
  if (checked.smallest) {
    const auto smallest = bot::check_small_positions(program, *checked.smallest, flags.clock.value_or(checked_clock));
    if (!smallest) return report(smallest.error());
    checked.smallest = *smallest;
    checked.smallest_replay = save_replay(program, smallest->input);
  }
  if (checked.worst) checked.replay = save_replay(program, checked.worst->input);
  json ? fmt::print("{}\n", check_json(checked)) : print_check(checked);
  return checked.fault ? Exit::failed : Exit::done;
}

}  // namespace letterpile::cli
