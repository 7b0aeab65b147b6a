#include "local/arena/folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <iterator>
#include <set>
#include <span>

#include "base/ascii.hpp"
#include "base/file.hpp"
#include "base/number.hpp"
#include "base/path_parts.hpp"
#include "base/private_file.hpp"
#include "base/secret.hpp"
#include "base/text.hpp"
#include "game/puzzle.hpp"
#include "proto/convert.hpp"

namespace letterpile::local {
namespace {

using Settings = std::vector<std::pair<std::string, std::string>>;

/// It changes with the flags for the deal, the word list, the file of puzzles and the dealer itself.
std::string fingerprint_of_deals(const ArenaPlan& plan) {
  constexpr std::uint32_t dealt_samples = 4;
  std::string digests;
  for (std::uint32_t pair = 0; pair < (plan.given_deals != 0 ? plan.given_deals : dealt_samples); ++pair) {
    digests += sha256(plan.deal(plan.seed + pair, pair).map(format_puzzle).value_or(""));
  }
  return sha256(digests).substr(0, 16);
}

/// What must stay the same from run to run. Each is named after its flag, but for `deals`.
Settings settings_of(const ArenaPlan& plan) {
  return {{"seed", std::to_string(plan.seed)},
          {"champion", plan.gauntlet ? plan.bots.front().name : "none"},
          {"same-deals", plan.same_deals ? "yes" : "no"},
          {"clock", plan.clock.text()},
          {"move-allowance", format_seconds(plan.move_allowance)},
          {"first-move-time", plan.first_move_time ? format_seconds(*plan.first_move_time) : "none"},
          {"start-time", format_seconds(plan.start_time)},
          {"deals", fingerprint_of_deals(plan)}};
}

/// As `--bot` takes it.
std::string describe_bot(const ArenaBot& entrant) {
  if (!entrant.command.empty()) return fmt::format("{}=exec:{}", entrant.name, printable(ascii::trim(entrant.command)));
  const auto& time = entrant.engine.most_time;
  return fmt::format("{}={}{}", entrant.name, level_name(entrant.engine.level),
                     time ? "@" + format_seconds(*time) : "");
}

/// Those of the lines `key: value` in the text of arena.txt.
std::vector<std::string> values_of(std::string_view saved, const std::string& key) {
  std::vector<std::string> values;
  for (const std::string_view line : path_parts::split(ascii::without_utf8_mark(saved), "\n")) {
    if (line.starts_with(key + ":")) values.emplace_back(ascii::trim(line.substr(key.size() + 1)));
  }
  return values;
}

Result<void> check_settings(std::string_view saved, const Settings& wanted) {
  for (const auto& [key, value] : wanted) {
    const auto before = values_of(saved, key);
    if (before.size() != 1) return fail("its arena.txt needs one line '{}:'; mend it", key);
    if (before.front() == value) continue;
    if (key == "deals") return fail("its games were played on other deals; repeat the flags and files for the deal");
    return fail("its games were played with --{} {}, not {}; repeat that", key, printable(before.front()), value);
  }
  return {};
}

Result<ArenaGame> game_in(const Record& record, client::MatchId id) {
  const auto pair = number_from<std::uint32_t>(record.tag("pair"));
  if (!pair || *pair == 0) return fail("it has no line such as '# pair: 1'");
  ArenaGame game{.id = id,
                 .pair = *pair - 1,
                 .names = record.names,
                 .reason = v1::END_REASON_UNSPECIFIED,
                 .scores = record.deal.scores(position_after(record.deal.pile(), record.moves)),
                 .letters = record.deal.pile().size(),
                 .plies = static_cast<int>(record.moves.size())};
  for (const v1::EndReason reason : {v1::END_REASON_FINISHED, v1::END_REASON_RESIGNED, v1::END_REASON_TIMEOUT,
                                     v1::END_REASON_ABANDONED, v1::END_REASON_FORFEITED}) {
    if (reason_name(reason) == record.tag("ending")) game.reason = reason;
  }
  const std::string winner = record.tag("winner");
  if (winner == "first" || winner == "second") game.winner = winner == "first" ? Seat::first : Seat::second;
  const bool fits = game.reason == v1::END_REASON_FINISHED
                        ? game.plies == game.letters && game.winner == leader(game.scores)
                        : game.reason != v1::END_REASON_UNSPECIFIED && game.winner;
  if (!fits) return fail("its '# ending:' and '# winner:' lines do not fit its moves");
  return game;
}

std::vector<std::string> those_that_never_ran(const std::vector<ArenaGame>& games) {
  std::set<std::string> failed;
  std::set<std::string> moved;
  for (const ArenaGame& game : games) {
    for (const Seat seat : both_seats) {
      if (game.has_moved(seat)) moved.insert(game.names[seat]);
      if (game.forfeited_by(seat)) failed.insert(game.names[seat]);
    }
  }
  std::vector<std::string> names;
  std::ranges::set_difference(failed, moved, std::back_inserter(names));
  return names;
}

/// Puts the bots in the order in which they entered, on which the deals depend. One without games may change, and may
/// be left out if no bot with games entered after it.
Result<void> order_bots(ArenaPlan& plan, std::vector<std::string> entered, std::span<const ArenaGame> games) {
  const auto name_in = [](const std::string& line) { return line.substr(0, line.find('=')); };
  std::set<std::string> have_games;
  for (const ArenaGame& game : games) have_games.insert({game.names.first, game.names.second});
  while (!entered.empty() && !have_games.contains(name_in(entered.back()))) entered.pop_back();

  const std::string on_trial = plan.bots.front().name;
  auto place = plan.bots.begin();
  for (const std::string& line : entered) {
    const auto found = std::ranges::find(place, plan.bots.end(), name_in(line), &ArenaBot::name);
    if (found == plan.bots.end()) return fail("its bots include --bot {}, so name it again", printable(line));
    if (describe_bot(*found) != line && have_games.contains(found->name)) {
      return fail("its games were played by --bot {}; give a changed bot a new name", printable(line));
    }
    std::rotate(place, found, std::next(found));
    ++place;
  }
  if (plan.test && plan.bots.front().name != on_trial) {
    return fail("its first bot is {}; name that one first for --sprt", plan.bots.front().name);
  }
  return {};
}

/// A program without games may change.
Result<void> check_builds(const std::map<std::string, BuildMark>& builds, std::string_view saved,
                          std::span<const ArenaGame> games) {
  for (const ArenaGame& game : games) {
    for (const Seat seat : both_seats) {
      const auto build = builds.find(game.names[seat]);
      if (build == builds.end()) continue;
      const auto before = values_of(saved, "build of " + build->first);
      if (before.empty() || before.front() == build->second.digest()) continue;
      return fail("{} has been rebuilt since its games were played; restore the build that it had", build->first);
    }
  }
  return {};
}

/// It is not synced, since that would hold up the live games. After a power cut it may be empty.
Result<void> write_game_file(const std::string& path, const std::string& text) {
  const std::string draft = path + ".draft";
  Result<void> done = write_bytes(draft, text);
  if (done && std::rename(draft.c_str(), path.c_str()) != 0) done = fail(last_error());
  if (done) return done;
  unlink(draft.c_str());
  return fail("cannot write {}: {}", printable(path), done.error().message);
}

}  // namespace

Result<ArenaFolder> ArenaFolder::open(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path + "/games", error);
  if (error) return fail("cannot make the directory {}/games: {}", printable(path), error.message());
  Descriptor lock(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock && flock(lock.get(), LOCK_EX | LOCK_NB) == 0) return ArenaFolder(path, std::move(lock));
  if (errno == EWOULDBLOCK) return fail("another arena is using {}; stop it, or choose another --out", printable(path));
  return fail("cannot lock {}: {}", printable(path), last_error().message);
}

std::string ArenaFolder::path_of(client::MatchId id) const {
  return fmt::format("{}/games/match-{:06}.txt", path_, id);
}

Result<void> ArenaFolder::save(const client::MatchView& match, std::uint32_t pair) {
  for (const Seat seat : both_seats) {
    const auto build = builds_.find(match.name(seat));
    if (build == builds_.end() || build->second.holds()) continue;
    return fail("{} was rebuilt during the run; restore the build that it had, or choose another --out", build->first);
  }
  Record record = client::to_record(match);
  const std::string& detail = match.outcome->detail();
  record.result = client::result_line(summary_of(match)) + (detail.empty() ? "" : ": " + detail);
  record.tags.erase("tournament");
  record.tags["pair"] = std::to_string(pair + 1);
  return write_game_file(path_of(match.id), format_record(record));
}

Result<std::vector<ArenaGame>> ArenaFolder::load_games() const {
  namespace fs = std::filesystem;
  constexpr std::string_view prefix = "match-";
  std::vector<ArenaGame> games;
  std::error_code error;
  for (fs::directory_iterator entry(path_ + "/games", error); entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string stem = entry->path().stem();
    const auto id = number_from<client::MatchId>(stem.starts_with(prefix) ? stem.substr(prefix.size()) : "");
    if (!id || fs::path(path_of(*id)).filename() != entry->path().filename()) continue;
    const auto text = read_file(path_of(*id));
    if (!text) return fail(text.error());
    if (text->empty()) continue;
    auto game = parse_record(*text, printable(path_of(*id))).and_then([&](const Record& record) {
      return game_in(record, *id).map_error([&](const Error& why) {
        return Error{printable(path_of(*id)) + ": " + why.message};
      });
    });
    if (!game) return fail("{}; remove the file to have that game played again", game.error().message);
    games.push_back(std::move(*game));
  }
  if (error) return fail("cannot list {}/games: {}", printable(path_), error.message());
  std::ranges::sort(games, {}, &ArenaGame::id);
  return games;
}

Result<std::vector<ArenaGame>> ArenaFolder::adopt(ArenaPlan& plan) {
  const std::string settings_path = path_ + "/arena.txt";
  auto games = load_games();
  if (!games) return games;
  const std::vector<std::string> never_ran = those_that_never_ran(*games);
  const auto is_kept = [&](const ArenaGame& game) {
    return std::ranges::none_of(both_seats,
                                [&](Seat seat) { return std::ranges::count(never_ran, game.names[seat]) > 0; });
  };
  const auto again = std::ranges::stable_partition(*games, is_kept);
  const bool goes_on = again.begin() != games->begin();

  std::string saved;
  if (goes_on) {
    const auto text = read_file(settings_path);
    if (!text) return fail(text.error());
    saved = *text;
    const auto seeds = values_of(saved, "seed");
    if (plan.seed_is_free && !seeds.empty()) plan.seed = number_from<std::uint64_t>(seeds.front()).value_or(plan.seed);
  }
  const Settings settings = settings_of(plan);
  for (const ArenaBot& entrant : plan.bots) {
    if (!entrant.command.empty()) builds_.emplace(entrant.name, entrant);
  }
  if (goes_on) {
    const std::span<const ArenaGame> kept(games->begin(), again.begin());
    const auto fits = check_settings(saved, settings)
                          .and_then([&] { return order_bots(plan, values_of(saved, "bot"), kept); })
                          .and_then([&] { return check_builds(builds_, saved, kept); });
    if (!fits) return fail("{}: {}, or choose another --out", printable(path_), fits.error().message);
  }

  for (const ArenaGame& game : again) {
    if (unlink(path_of(game.id).c_str()) != 0)
      return fail("cannot remove {}: {}", printable(path_of(game.id)), last_error().message);
  }
  games->erase(again.begin(), again.end());
  std::string text;
  for (const auto& [key, value] : settings) text += fmt::format("{}: {}\n", key, value);
  for (const ArenaBot& entrant : plan.bots) text += fmt::format("bot: {}\n", describe_bot(entrant));
  for (const auto& [name, build] : builds_) text += fmt::format("build of {}: {}\n", name, build.digest());
  if (const auto written = replace_private_file(settings_path, text); !written) return fail(written.error());
  return games;
}

}  // namespace letterpile::local
