#include "tests/simulation/ladder.hpp"

#include <deque>

#include "server/ladder/bundle.hpp"
#include "tests/simulation/stage.hpp"
#include "tests/simulation/witness.hpp"
#include "tests/support/scripted_worker.hpp"

namespace letterpile::simulation {
namespace {

using namespace std::chrono_literals;
using server::ConnectionId;

constexpr int stormy_steps = 300;
constexpr int most_calm_steps = 3000;
constexpr std::uint32_t clock_ms = 2000;
/// The server's patience with a job, and a few steps.
constexpr Millis longest_job = server::job_patience + server::job_patience_in_clocks * Millis(clock_ms) + 60s;
constexpr const char* as_host = R"(host_token: "host")";

struct Author {
  std::string name;
  std::string language;
  /// A script that begins with "sound" or "rotten" is accepted, and a rotten one then never builds again.
  std::string unanswered;
  std::string accepted;  ///< The last such one that the server has acknowledged.
  bool asking = false;
  int test_runs = 0;  ///< Those that have no reply yet.
  bool erased = false;
};

struct Machine {
  /// A flaky one fails at some jobs, and on a rusty one no program builds. A steady one is always there.
  enum class Kind { steady, flaky, hanging, rusty };
  struct Held {
    v1::Job job;
    Millis since;
  };

  Kind kind = Kind::steady;
  std::vector<std::string> languages{"c", "python"};
  int slots = 1;
  ConnectionId connection = 0;
  std::map<std::uint64_t, Held> jobs;
};

class LadderWorld {
 public:
  LadderWorld(std::uint64_t seed, Planted planted, bool trace)
      : random_(seed), planted_(planted), has_steady_(random_.chance(50)), stage_(options(seed), random_, trace) {
    stage_.before_commit = [this](server::Batch& batch) { plant(batch); };
    for (int number = random_.between(3, 5); number > 0; --number) {
      authors_.push_back({fmt::format("author{}", number), random_.chance(50) ? "c" : "python"});
    }
    machines_.push_back({has_steady_ ? Machine::Kind::steady : Machine::Kind::flaky});
    for (int number = random_.between(1, 3); number > 0; --number) {
      Machine& machine = machines_.emplace_back(
          Machine{.kind = static_cast<Machine::Kind>(random_.between(1, 3)), .slots = random_.between(1, 2)});
      if (random_.chance(60)) machine.languages.erase(machine.languages.begin() + random_.between(0, 1));
    }
    switch_on(machines_.front());
    stage_.progress(true);
  }

  Tally run() {
    for (int count = 0; count < stormy_steps; ++count) {
      disturb();
      step();
    }
    calm_ = true;
    // Whatever became of the others, a newcomer must be served.
    authors_.push_back({.name = "newcomer", .language = "c", .unanswered = "sound newcomer"});
    for (Machine& machine : machines_) switch_off(machine);
    machines_.assign(1, Machine{.slots = 2});
    switch_on(machines_.front());
    rest();
    if (!has_steady_) replay_forfeits();
    rest();
    stage_.restart();
    const std::string left = undone();
    require(left.empty(), "after a restart, {}", left);
    check_versions();
    check_games();
    return tally_;
  }

 private:
  static server::ServiceOptions options(std::uint64_t seed) {
    server::ServiceOptions options{.host_token = "host", .seed = seed};
    options.worker_token = "worker";
    options.ladder = {.letters = 6};
    options.ladder->clock = {Millis(clock_ms), 0ms};
    options.limits.requests_per_second = options.limits.submissions_per_hour = 1'000'000;
    return options;
  }

  template <typename Items>
  typename Items::value_type& any_of(Items& items) {
    return items[static_cast<size_t>(random_.between(0, static_cast<int>(items.size()) - 1))];
  }

  void plant(server::Batch& batch) const {
    if (planted_ == Planted::forgotten_author) batch.ladder.meetings.clear();
    for (server::MeetingRecord& meeting : batch.ladder.meetings) {
      if (planted_ == Planted::lost_game) meeting = {.versions = meeting.versions, .draws = 2};
      if (planted_ == Planted::doubled_game) meeting.draws += 2;
    }
  }

  void step() {
    stage_.pass(Millis(random_.between(0, 6000)));
    for (Author& author : authors_) hand_in(author);
    for (Machine& machine : machines_) work(machine);
    stage_.progress(calm_);
  }

  void disturb() {
    Author& author = any_of(authors_);
    Machine& machine = any_of(machines_);
    if (random_.chance(12) && author.unanswered.empty()) {
      const char* kind = random_.chance(70) ? "sound" : random_.chance(50) ? "rotten" : "broken";
      author.unanswered = fmt::format("{} {} {}", kind, author.name, random_.between(1, 4));
    }
    if (machine.connection == 0 && random_.chance(15)) switch_on(machine);
    if (machine.kind != Machine::Kind::steady && random_.chance(machine.kind == Machine::Kind::hanging ? 1 : 6)) {
      switch_off(machine);
    }
    if (random_.chance(5) && !author.erased) run_test(author, any_of(authors_).name);
    if (random_.between(0, 149) == 0) crash();
    if (random_.chance(12)) act_as_host(author);
  }

  void crash() {
    ++tally_.crashes;
    stage_.restart();
    for (Author& author : authors_) author.asking = false, author.test_runs = 0;
    for (Machine& machine : machines_) switch_off(machine);
    if (has_steady_) switch_on(machines_.front());
  }

  void act_as_host(Author& author) {
    const int choice = random_.between(0, 99);
    if (choice < 15) {
      stage_.visit(as_host, "freeze_ladder {}");
    } else if (choice < 55) {
      stage_.visit(as_host, fmt::format("start_final {{ pairs: {} {} }}", random_.between(1, 2),
                                        random_.chance(40) ? "format: TOURNAMENT_FORMAT_SWISS" : ""));
    } else if (choice < 60) {
      stage_.visit(as_host, "stop_final {}");
    } else if (choice < 70) {
      stage_.visit(as_host, fmt::format(R"(rename_player {{ name: "{0}" new_name: "{0}x{1}" }})", author.name,
                                        random_.between(1, 999)));
    } else if (choice < 74) {
      author.erased = true;
      stage_.visit(as_host, fmt::format(R"(erase_player {{ name: "{}" }})", author.name));
    } else {
      std::vector<server::Summary> games = stage_.archive().history({.limit = 40});
      std::erase_if(games, [](const server::Summary& game) { return game.record.tournament == 0; });
      if (games.empty()) return;
      stage_.visit(as_host, fmt::format("annul_match {{ match_id: {} replay: true }}", any_of(games).record.id));
    }
  }

  static std::string hello_of(const Author& author) {
    return fmt::format(R"(name: "{}" token: "a good secret" read_only: true)", author.name);
  }

  /// An author tries again until the server has answered.
  void hand_in(Author& author) {
    if (author.unanswered.empty() || author.erased || std::exchange(author.asking, true)) return;
    v1::Submit files;
    files.add_files()->set_path("bot.txt");
    files.mutable_files(0)->set_content(author.unanswered);
    programs_[sha256(server::make_bundle(files).value().SerializeAsString())] = {author.unanswered, author.language};
    const auto answered = [&author](const v1::ServerMessage& reply) {
      require(reply.has_version() || author.erased, "{} is not served: {}", author.name, reply.error().message());
      if (!author.unanswered.starts_with("broken")) author.accepted = author.unanswered;
      author.unanswered.clear();
      author.asking = false;
    };
    stage_.visit(hello_of(author),
                 fmt::format(R"(submit {{ files {{ path: "bot.txt" content: "{}" }} }})", author.unanswered), answered);
  }

  /// It may be refused, but it must be answered, and none of its games may be stored.
  void run_test(Author& author, const std::string& opponent) {
    ++author.test_runs;
    const std::string program = R"(program { files { path: "bot.txt" content: "first" } })";
    stage_.visit(hello_of(author), fmt::format(R"(run_test {{ {} opponent: "{}" }})", program, opponent),
                 [&author](const v1::ServerMessage& /*reply*/) { --author.test_runs; });
  }

  void switch_on(Machine& machine) {
    const auto offer = [this, &machine](ConnectionId connection) {
      std::string languages;
      for (const std::string& name : machine.languages) languages += fmt::format(R"(languages {{ name: "{}" }})", name);
      stage_.send(connection, fmt::format(R"(offer_slots {{ name: "box" slots: {} {} }})", machine.slots, languages));
    };
    const auto take = [this, &machine](const v1::ServerMessage& event) {
      if (event.has_job()) machine.jobs[event.job().job_id()] = {event.job(), stage_.now()};
      if (event.has_job_ended() && planted_ != Planted::endless_job) machine.jobs.erase(event.job_ended().job_id());
    };
    machine.connection = stage_.connect(R"(worker_token: "worker")", offer, take);
    if (machine.kind == Machine::Kind::steady) stage_.progress(true);
  }

  void switch_off(Machine& machine) {
    tally_.drops += machine.connection != 0 ? 1 : 0;
    stage_.disconnect(std::exchange(machine.connection, 0));
    machine.jobs.clear();
  }

  void work(Machine& machine) {
    for (const auto& [id, held] : std::map(machine.jobs)) {
      require(stage_.now() - held.since < longest_job, "job {} never ended", id);
      if (machine.kind == Machine::Kind::hanging || (!calm_ && random_.chance(40))) continue;
      machine.jobs.erase(id);
      v1::ClientMessage request;
      const v1::FinishJob& result = *request.mutable_finish_job() = result_of(machine, held.job);
      const auto told = [this, mark = result.has_pair() ? last_mark_ : 0](const v1::ServerMessage& reply) {
        if (mark != 0) told_[mark] = reply.has_ok();
      };
      stage_.send(machine.connection, std::move(request), told);
    }
  }

  v1::FinishJob result_of(const Machine& machine, const v1::Job& job) {
    const auto kind_of = [this](const v1::HostedProgram& program) {
      const std::string script = program.hash().empty() ? "anchor" : programs_.at(program.hash()).first;
      return script.substr(0, script.find(' '));
    };
    v1::FinishJob result = test::scripted_result(job, kind_of);
    const bool rusty = machine.kind == Machine::Kind::rusty;
    if ((rusty && job.has_build()) || (machine.kind == Machine::Kind::flaky && random_.chance(25))) {
      result.set_failure("no room");
      if (planted_ == Planted::blamed_version && job.has_build()) result.mutable_build()->set_log("no room");
    } else if (job.has_build()) {
      const std::string& language = programs_.at(job.build().program().hash()).second;
      result.mutable_build()->set_language(language);
      if (std::ranges::count(machine.languages, language) == 0) {
        result.mutable_build()->set_accepted(false);
        result.mutable_build()->set_language_missing(true);
      }
    } else if (job.has_test()) {
      if (rusty) result.mutable_broken();
    } else if (rusty || kind_of(job.pair().one().program()) == "rotten") {
      result.mutable_broken();
    } else if (kind_of(job.pair().another().program()) == "rotten") {
      result.mutable_broken()->set_another(true);
    } else {
      mark(*result.mutable_pair());
    }
    return result;
  }

  /// Writes the report's number into the time that its programs took, by which its games are known in the store.
  void mark(v1::PairReport& pair) {
    ++last_mark_;
    for (v1::PlayedGame& game : *pair.mutable_games()) {
      for (v1::PlayedTurn& turn : *game.mutable_turns()) turn.set_cpu_ms(0);
      game.mutable_turns(2)->set_cpu_ms(last_mark_ % 1000);
      game.mutable_turns(3)->set_cpu_ms(last_mark_ / 1000);
    }
  }

  static std::uint32_t mark_of(const server::MatchRecord& game) {
    return static_cast<std::uint32_t>(clock_ms - game.clocks.first.count() +
                                      1000 * (clock_ms - game.clocks.second.count()));
  }

  std::vector<v1::Final> finals() {
    std::vector<v1::Final> all;
    const std::uint32_t count = stage_.ask("", "get_ladder {}").ladder().finals();
    while (all.size() < count) {
      all.push_back(stage_.ask("", fmt::format("get_final {{ number: {} }}", all.size() + 1)).final_standings());
    }
    return all;
  }

  /// What is still to be done for someone, or nothing.
  std::string undone() {
    for (const Author& author : authors_) {
      if (author.erased) continue;
      if (author.test_runs > 0) return author.name + " is not served: a test run has no reply";
      bool served = author.accepted.empty();
      const v1::Versions list = stage_.ask(hello_of(author), "list_versions {}").versions();
      for (const v1::Version& version : list.versions()) {
        if (version.state() == v1::VERSION_STATE_WAITING || version.state() == v1::VERSION_STATE_BUILDING) {
          return fmt::format("{} is not served: version {} waits", author.name, version.number());
        }
        const std::string script = script_of(author, version.number());
        require(script.starts_with("broken") || version.state() == v1::VERSION_STATE_ACCEPTED,
                "the sound version {} of {} is blamed", version.number(), author.name);
        const bool played = version.games().wins() + version.games().draws() + version.games().losses() > 0;
        served |= version.current() && script == author.accepted && (played || script.starts_with("rotten"));
      }
      if (!served || !author.unanswered.empty())
        return author.name + " is not served: their last version has not played";
    }
    for (const v1::Final& final : finals()) {
      if (final.tournament().state() != v1::TOURNAMENT_STATE_FINISHED)
        return fmt::format("final {} never ended", final.number());
    }
    return "";
  }

  std::string script_of(const Author& author, std::uint32_t number) {
    const std::string request = fmt::format("get_version {{ number: {} }}", number);
    return programs_.at(stage_.ask(hello_of(author), request).version().hash()).first;
  }

  void rest() {
    constexpr int steps_between_looks = 30;
    std::string left;
    for (int count = 0; count < most_calm_steps; ++count) {
      step();
      if (count % steps_between_looks != 0) continue;
      left = undone();
      if (left.empty()) return;
    }
    throw std::runtime_error(left);
  }

  /// With no worker on which it built, even a sound version has forfeited. The host can put that right.
  void replay_forfeits() {
    for (const v1::Final& final : finals()) {
      for (const Author& author : authors_) {
        stage_.ask(as_host,
                   fmt::format(R"(replay_forfeits {{ number: {} author: "{}" }})", final.number(), author.name));
      }
    }
  }

  void check_versions() {
    for (const v1::Final& final : finals()) {
      const v1::Tournament& table = final.tournament();
      for (int line = 0; line < table.standings_size() && !table.stopped(); ++line) {
        const v1::TournamentStanding& standing = table.standings(line);
        const auto author = std::ranges::find_if(
            authors_, [&](const Author& one) { return standing.player().name().starts_with(one.name); });
        if (author == authors_.end() || author->erased) continue;
        require(standing.forfeits() == 0 || script_of(*author, final.versions(line)).starts_with("rotten"),
                "the sound version {} of {} is blamed in final {}", final.versions(line), author->name, final.number());
      }
    }
  }

  void check_games() {
    std::map<std::uint32_t, int> stored;
    std::map<server::TournamentId, std::map<std::pair<server::PlayerId, server::PlayerId>, std::uint32_t>> counted;
    std::uint32_t ladder_games = 0;
    for (const auto& [game, letters] : stage_.archive().history({})) {
      ++tally_.matches[game.outcome->reason];
      if (game.outcome->reason == v1::END_REASON_FINISHED) ++stored[mark_of(*stage_.archive().match(game.id))];
      if (game.tournament == 0) ++ladder_games;
      if (game.outcome->annulment == v1::ANNULMENT_UNSPECIFIED)
        ++counted[game.tournament][{game.players.first.id, game.players.second.id}];
    }
    for (const auto& [mark, taken] : told_) {
      require(!taken || stored[mark] >= 2, "a game of report {} is lost", mark);
      require(stored[mark] <= (taken ? 2 : 0), "a game of report {} is doubled", mark);
    }
    const std::uint32_t rated = stage_.ask("", "get_ladder {}").ladder().games();
    require(rated == ladder_games, "a game is {}: {} of {} count", rated < ladder_games ? "lost" : "doubled", rated,
            ladder_games);
    for (const v1::Final& final : finals()) {
      const v1::Tournament& table = final.tournament();
      const bool whole =
          !table.stopped() && std::ranges::none_of(table.standings(), &v1::TournamentStanding::withdrawn);
      std::uint32_t games = 0;
      for (const auto& [seating, count] : counted[table.tournament_id()]) {
        require(count <= table.rules().pairs(), "a game of final {} is doubled", final.number());
        games += count;
      }
      require(!whole || (games == table.games_total() && games == table.games_played()),
              "a game of final {} is lost: it has {} of {}", final.number(), games, table.games_total());
    }
  }

  Random random_;
  Planted planted_;
  bool has_steady_;
  Stage stage_;
  std::deque<Author> authors_;
  std::vector<Machine> machines_;
  std::map<std::string, std::pair<std::string, std::string>> programs_;  ///< Script and language, by hash.
  std::map<std::uint32_t, bool> told_;  ///< Whether the server took each report that it answered.
  std::uint32_t last_mark_ = 0;
  bool calm_ = false;
  Tally tally_;
};

}  // namespace

Tally run_ladder(std::uint64_t seed, Planted planted, bool trace) { return LadderWorld(seed, planted, trace).run(); }

}  // namespace letterpile::simulation
