#include "local/arena/arena.hpp"

#include <algorithm>
#include <csignal>
#include <list>
#include <map>
#include <mutex>
#include <set>

#include "base/text.hpp"
#include "bot/bot.hpp"
#include "client/blocking_client.hpp"
#include "engine/analysis.hpp"
#include "local/arena/folder.hpp"
#include "local/arena/ledger.hpp"
#include "local/private_server.hpp"
#include "proto/convert.hpp"

namespace letterpile::local {
namespace {

constexpr Millis progress_period{3'000};
/// Up to here a match is reviewed exactly in a fraction of a second, whatever its words.
constexpr int solvable_letters = 40;
constexpr int review_niceness = 10;

/// The pair of each live match. The server's thread notes it, before the bots hear of the match.
class PairNumbers {
 public:
  void note(client::MatchId match, std::uint32_t pair) {
    const std::lock_guard lock(mutex_);
    numbers_[match] = pair;
  }

  std::uint32_t of(client::MatchId match) {
    const std::lock_guard lock(mutex_);
    return numbers_.at(match);
  }

  void forget(client::MatchId match) {
    const std::lock_guard lock(mutex_);
    numbers_.erase(match);
  }

 private:
  std::mutex mutex_;
  std::map<client::MatchId, std::uint32_t> numbers_;
};

ArenaGame game_of(const client::MatchView& match, std::uint32_t pair) {
  return {match.id,
          pair,
          {match.name(Seat::first), match.name(Seat::second)},
          match.outcome->reason(),
          from_proto(match.outcome->winner()),
          match.deal->scores(match.position),
          match.deal->pile().size(),
          match.position.ply(),
          match.outcome->detail()};
}

server::ServerOptions arena_server_options(const ArenaPlan& plan, PairNumbers& pairs) {
  server::ServerOptions options = default_server_options();
  options.tournaments.began = [&pairs](server::MatchId match, const server::PairId& id) {
    pairs.note(match, id.number);
  };
  options.tournaments.deals = plan.deal;
  options.tournaments.await_all = true;
  options.service.limits.matches_per_player = plan.max_matches + 1;
  // A program's own limit must come first, so that its forfeit says what it did.
  options.service.limits.first_move_time += plan.clock.base + plan.start_time;
  return options;
}

Result<std::uint32_t> create_arena_tournament(const ArenaPlan& plan, std::uint32_t at_once,
                                              const PrivateServer& server) {
  v1::ClientMessage request;
  v1::CreateTournament& order = *request.mutable_create_tournament();
  for (const ArenaBot& entrant : plan.bots) order.add_players(entrant.name);
  v1::TournamentRules& rules = *order.mutable_rules();
  if (plan.gauntlet) {
    rules.set_format(v1::TOURNAMENT_FORMAT_GAUNTLET);
    rules.set_champion(plan.bots.front().name);
  }
  rules.set_pairs(plan.pairs);
  rules.set_max_matches(at_once);
  rules.set_same_deals(plan.same_deals);
  rules.set_move_allowance_ms(static_cast<std::uint32_t>(plan.move_allowance.count()));
  if (plan.first_move_time) rules.set_first_move_ms(static_cast<std::uint32_t>(plan.first_move_time->count()));
  rules.mutable_deal()->set_seed(plan.seed);
  *rules.mutable_time_control() = to_proto(plan.clock);
  return client::BlockingClient(server.host_login()).ask(request).map([](const v1::ServerMessage& reply) {
    return reply.tournament().tournament_id();
  });
}

class Arena {
 public:
  Arena(const ArenaPlan& plan, const ArenaCallbacks& callbacks, ArenaLedger& ledger, PairNumbers& pairs,
        std::optional<ArenaFolder>& folder)
      : plan_(plan), callbacks_(callbacks), ledger_(ledger), pairs_(pairs), folder_(folder) {}
  ~Arena() { stop_reviews_.request_stop(); }

  /// The ledger already holds the `earlier` games.
  Result<void> run(const PrivateServer& server, const std::vector<ArenaGame>& earlier) {
    const std::uint32_t at_once = matches_at_once();
    const auto tournament = create_arena_tournament(plan_, at_once, server);
    if (!tournament) return fail(tournament.error());
    give_results(callbacks_.started);
    if (at_once < plan_.max_matches && callbacks_.remark) {
      callbacks_.remark(fmt::format("the limit on open files (ulimit -n) allows only {} at once",
                                    counted(at_once, "match", "matches")));
    }
    for (const ArenaGame& game : earlier)
      review(game, [path = folder_->path_of(game.id)] { return read_record(path); });
    const auto interrupt = [this] { stopping_ = true, loop_.stop(); };
    const std::array signals{loop_.on_signal(SIGINT, interrupt), loop_.on_signal(SIGTERM, interrupt)};
    if (!ledger_.complete() && !ledger_.decided()) play(server, *tournament, at_once);

    // The programs are told to end now, and the last reviews are waited for.
    bots_.clear();
    progress_ = nullptr;
    while (reviews_due_ > 0 && !stopping_) loop_.run();
    give_results(callbacks_.finished);
    const auto test = ledger_.results().test;
    if (result_ && test && !test->never_ran.empty())
      return fail("there is no verdict, because {} never ran", test->never_ran);
    return result_;
  }

 private:
  std::uint32_t matches_at_once() const {
    const auto programs = static_cast<size_t>(
        std::ranges::count_if(plan_.bots, [](const ArenaBot& entrant) { return !entrant.command.empty(); }));
    if (programs == 0) return plan_.max_matches;
    return static_cast<std::uint32_t>(
        std::min<size_t>(plan_.max_matches, programs_.capacity() / std::min<size_t>(programs, 2)));
  }

  void play(const PrivateServer& server, std::uint32_t tournament, std::uint32_t at_once) {
    const auto finished = [this](const Result<void>& ending) {
      if (!ending) give_up(ending.error());
      if (++finished_ == bots_.size()) loop_.stop();
    };
    for (const ArenaBot& entrant : plan_.bots) {
      bots_.emplace_back(
          loop_, server.login(entrant.name, true),
          bot::BotPlan{.max_matches = static_cast<int>(at_once), .tournament = tournament}, movers(entrant),
          bot::Bot::Callbacks{.match_ended = [this](const client::MatchView& match) { match_ended(match); },
                              .finished = finished});
    }
    report_progress_later();
    loop_.run();
  }

  /// The live games are dropped, so that nobody loses by our failure.
  void give_up(const Error& why) {
    if (result_) result_ = fail(why);
    loop_.stop();
  }

  void give_results(const ArenaCallbacks::OnResults& callback) const {
    ArenaResults results = ledger_.results();
    results.seed = plan_.seed;
    if (callback) callback(results);
  }

  bot::MoverFactory movers(const ArenaBot& entrant) {
    if (!entrant.command.empty()) {
      bot::ProgramSettings settings{.command = entrant.command,
                                    .start_time = plan_.first_move_time.value_or(plan_.start_time),
                                    .log_directory = plan_.log_directory};
      settings.cannot_start = [this](const Error& why) { give_up({why.message + "; try a lower --max-matches"}); };
      settings.sandbox = entrant.sandbox;
      if (entrant.sandbox) {
        settings.turn_ended = [this](const bot::TurnRecord& turn) {
          if (turn.machine_failed) give_up({"a sandbox failed, or was killed from outside"});
        };
      }
      if (callbacks_.notice) settings.notice = std::bind_front(callbacks_.notice, entrant.name);
      if (callbacks_.trace) settings.trace = std::bind_front(callbacks_.trace, entrant.name);
      return programs_.factory(std::move(settings));
    }
    return [this, &entrant, own_seed = Random(plan_.seed + bots_.size()).next()](const client::MatchView& match) {
      bot::EngineSettings settings = entrant.engine;
      // A level's lapses follow from its seed and the deal, so on one puzzle it would play one game over and over.
      settings.seed = plan_.given_deals != 0 ? Random(own_seed + pairs_.of(match.id)).next() : own_seed;
      return engines_.factory(settings)(match);
    };
  }

  void match_ended(const client::MatchView& match) {
    // Both of its players report it.
    if (reported_.erase(match.id) > 0) return pairs_.forget(match.id);
    if (!result_ || ledger_.decided()) return;
    reported_.insert(match.id);
    const ArenaGame game = game_of(match, pairs_.of(match.id));
    const bool counts = game.reason != v1::END_REASON_ABORTED;
    if (const auto saved = counts && folder_ ? folder_->save(match, game.pair) : Result<void>(); !saved) {
      return give_up(saved.error());
    }
    if (callbacks_.match_ended) callbacks_.match_ended(match);
    if (!counts) return;
    if (const auto added = ledger_.add(game); !added) return give_up(added.error());
    review(game, [deal = match.deal, moves = match.moves] { return Result<Record>(Record{*deal, moves}); });
    if (ledger_.decided()) loop_.stop();
  }

  /// `fetch` runs on the reviewer's thread.
  void review(const ArenaGame& game, std::function<Result<Record>()> fetch) {
    if (game.plies < game.letters || game.letters > solvable_letters) return;
    ++reviews_due_;
    reviewer_.submit([this, fetch = std::move(fetch), stop = stop_reviews_.get_token(), names = game.names] {
      if (stop.stop_requested()) return;
      const auto given_away = fetch().map([&](const Record& record) {
        BySeat<Score> sums;
        for (const PlyAnalysis& ply : analyse(record.deal, record.moves, {.stop = stop}).plies)
          sums[ply.seat] += ply.given_away;
        return sums;
      });
      loop_.post([this, names, given_away] {
        if (given_away) ledger_.add_review(names, *given_away);
        if (--reviews_due_ == 0 && bots_.empty()) loop_.stop();
      });
    });
  }

  void report_progress_later() {
    progress_ = loop_.after(progress_period, [this] {
      give_results(callbacks_.progress);
      report_progress_later();
    });
  }

  const ArenaPlan& plan_;
  const ArenaCallbacks& callbacks_;
  ArenaLedger& ledger_;
  PairNumbers& pairs_;
  std::optional<ArenaFolder>& folder_;
  Result<void> result_;
  std::set<client::MatchId> reported_;
  size_t finished_ = 0;
  size_t reviews_due_ = 0;
  bool stopping_ = false;
  std::stop_source stop_reviews_;

  // Each of these goes before those above it.
  client::Loop loop_;
  client::Pending progress_;
  ThreadPool reviewer_{1, review_niceness};
  bot::Engines engines_{loop_};
  bot::Programs programs_{loop_, 2 * plan_.bots.size()};  ///< Both ends of each connection are ours.
  std::list<bot::Bot> bots_;
};

}  // namespace

Result<void> run_arena(ArenaPlan plan, const ArenaCallbacks& callbacks) {
  std::optional<ArenaFolder> folder;
  std::vector<ArenaGame> earlier;
  if (!plan.directory.empty()) {
    auto games = ArenaFolder::open(plan.directory).and_then([&](ArenaFolder opened) {
      return folder.emplace(std::move(opened)).adopt(plan);
    });
    if (!games) return fail(games.error());
    earlier = std::move(*games);
  }
  PairNumbers pairs;
  server::ServerOptions options = arena_server_options(plan, pairs);
  if (!earlier.empty()) options.last_match = earlier.back().id;
  // A run with fewer pairs than an earlier one leaves the others in the folder.
  std::erase_if(earlier, [&](const ArenaGame& game) { return game.pair >= plan.pairs; });
  ArenaLedger ledger(plan);
  for (const ArenaGame& game : earlier) {
    const auto added = ledger.add(game);
    if (!added) return fail("{}: {}; remove it", printable(folder->path_of(game.id)), added.error().message);
  }
  options.tournaments.played = ledger.played();

  const auto server = PrivateServer::start(std::move(options));
  if (!server) return fail(server.error());
  return Arena(plan, callbacks, ledger, pairs, folder).run(**server, earlier);
}

}  // namespace letterpile::local
