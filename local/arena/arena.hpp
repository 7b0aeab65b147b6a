// One run of the arena: a private server, a tournament on it, and its bots.
#pragma once

#include "bot/engine_mover.hpp"
#include "bot/program/program_mover.hpp"
#include "local/arena/results.hpp"
#include "server/model/limits.hpp"

namespace letterpile::local {

struct ArenaBot {
  std::string name;
  std::string command;  ///< Empty for the engine.
  bot::EngineSettings engine;
  /// If set, it is run in place of `command`, which then only names it.
  std::shared_ptr<const bot::SandboxSpec> sandbox;
};

struct ArenaPlan {
  /// In a gauntlet or a test, the first is the one on trial.
  std::vector<ArenaBot> bots;
  bool gauntlet = false;
  std::uint32_t pairs = 0;
  std::uint32_t max_matches = 1;
  std::optional<server::Sprt> test;
  /// Makes the deal of a pair, on any thread. `pair` counts the pairs of a pairing from 0.
  std::function<Result<Deal>(std::uint64_t seed, std::uint32_t pair)> deal;
  /// If not 0, `deal` goes round so many, whatever the seed. The engine's play then varies from pair to pair.
  std::uint32_t given_deals = 0;
  /// Gives every pairing the same seeds for its deals.
  bool same_deals = false;
  /// The deals' seeds and the engine's choices follow from it.
  std::uint64_t seed = 0;
  /// Whether the seed of the games in `directory` may replace it.
  bool seed_is_free = false;
  TimeControl clock{std::chrono::seconds(10), Millis(100)};
  Millis start_time = bot::ProgramSettings().start_time;
  Millis move_allowance = server::ServiceLimits().move_allowance;
  /// If set, it is every bot's time for its first move, and `start_time` is not used.
  std::optional<Millis> first_move_time;
  /// Where the games are kept, and those of earlier runs are found; empty for nowhere.
  std::string directory;
  /// Where the programs' standard error is kept; empty for nowhere.
  std::string log_directory;
};

/// They are called on the thread of `run_arena`. Any may be empty.
struct ArenaCallbacks {
  using OnResults = std::function<void(const ArenaResults&)>;
  using OnLine = std::function<void(const std::string& bot, const std::string& line)>;

  /// This run has played no game yet. The results are those of earlier runs.
  OnResults started;
  /// Once for each match, before it is counted.
  std::function<void(const client::MatchView&)> match_ended;
  /// Every few seconds.
  OnResults progress;
  /// The last call of a run that started, even if it failed. It does not wait for the programs to exit.
  OnResults finished;
  /// As in `bot::ProgramSettings`.
  OnLine notice;
  OnLine trace;
  /// Something about the run itself.
  std::function<void(const std::string&)> remark;
};

/// Plays until the tournament is over, the test is decided or SIGINT or SIGTERM comes. It fails if this machine cannot
/// start a program or keep a game, and if a bot of a test never ran.
Result<void> run_arena(ArenaPlan plan, const ArenaCallbacks& callbacks);

}  // namespace letterpile::local
