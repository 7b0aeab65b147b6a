// A test run's way to a worker and back. test_requests.cpp takes the request and words the answer.
#include "server/ladder/test_runs.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "proto/name.hpp"

namespace letterpile::server {

Later<TestRuns::Played> TestRuns::play(const Request& request, Setup setup) {
  const PlayerId person = programs_.person_of(request.session.player->account.id);
  const auto is_own = [&](const Run& run) { return run.person == person && !run.request.abandoned(); };
  if (std::ranges::count_if(runs_, is_own) >= test_runs_of_a_person) {
    return refuse(v1::ERROR_CODE_LIMIT, "you have {} test runs under way; wait for one to end", test_runs_of_a_person);
  }
  if (runs_.size() >= most_test_runs) {
    return refuse(v1::ERROR_CODE_LIMIT, "{} test runs wait for the workers; try again in a while", runs_.size());
  }
  if (const Handled possible = require_worker(setup); !possible) return refuse(possible.error());
  Later<Played> played = runs_.emplace_back(Run{request, person, std::move(setup), context_.edge.date()}).played;
  workers_.dispatch();
  return played;
}

bool TestRuns::can_take(const Worker& worker, const Setup& setup) const {
  const std::string& language = setup.job.test().build().program().language();
  return worker.offer.slots() > 0 && (!workers_.knows_language(language) || worker.has_language(language)) &&
         (setup.opponent == 0 || worker.can_run(programs_.version(setup.opponent)));
}

Handled TestRuns::require_worker(const Setup& setup) const {
  if (setup.opponent != 0 && programs_.is_out(programs_.version(setup.opponent))) {
    return refuse(v1::ERROR_CODE_NOT_FOUND, "that opponent's program is no longer on this server");
  }
  if (workers_.slots() == 0) {
    return refuse(v1::ERROR_CODE_OFFLINE,
                  "the ladder has no worker just now, so no program can be tested; try again later");
  }
  if (std::ranges::any_of(workers_.all(), [&](const auto& entry) { return can_take(entry.second, setup); })) return {};
  std::set<std::string> languages{setup.job.test().build().program().language(),
                                  setup.job.test().opponent().program().language()};
  languages.erase("");
  return refuse(v1::ERROR_CODE_OFFLINE, "no worker has {} just now", fmt::join(languages, " and "));
}

void TestRuns::tick() {
  for (auto next = runs_.begin(); next != runs_.end();) {
    const auto run = next++;
    if (run->with_worker) continue;
    if (run->request.abandoned()) {
      runs_.erase(run);
    } else if (const Handled possible = require_worker(run->setup); !possible) {
      end(run, refuse(possible.error()));
    }
  }
}

std::vector<Date> TestRuns::waiting_since() const {
  std::vector<Date> dates;
  for (const Run& run : runs_) {
    if (!run.with_worker && !run.request.abandoned()) dates.push_back(run.asked_at);
  }
  return dates;
}

void TestRuns::claim(std::vector<Claim>& claims) {
  for (auto run = runs_.begin(); run != runs_.end(); ++run) {
    if (run->with_worker || run->request.abandoned() || !require_worker(run->setup)) continue;
    claims.push_back({run->person, advance_for_a_wait, [this, run](Worker& worker) { return take(run, worker); }});
  }
}

bool TestRuns::take(Runs::iterator run, Worker& worker) {
  const Setup& setup = run->setup;
  if (!can_take(worker, setup)) return false;
  run->with_worker = true;
  // The opponent is no side of it: its author pays nothing, and it is not blamed for what goes wrong.
  Task task{setup.job, setup.deal, {{.payer = run->person}}};
  task.wanted = [this, run] {
    const VersionId opponent = run->setup.opponent;
    return !run->request.abandoned() && (opponent == 0 || !programs_.is_out(programs_.version(opponent)));
  };
  task.finish = [this, run](const v1::FinishJob& report, const SharedDeal& /*deal*/) {
    return take_report(run, report);
  };
  task.returned = [this, run](const std::string& failure) {
    run->with_worker = false;
    if (failure.empty() || ++run->failures < tries_for_a_job) return;
    end(run,
        refuse(v1::ERROR_CODE_INTERNAL, "the workers could not run the test, through no fault of yours: {}", failure));
  };
  workers_.assign(worker, std::move(task));
  return true;
}

Handled TestRuns::take_report(Runs::iterator run, const v1::FinishJob& report) {
  v1::HostedProgram& program = *run->setup.job.mutable_test()->mutable_build()->mutable_program();
  const v1::BuildReport& built = report.test().build();
  if (report.has_broken()) {
    end(run, refuse(v1::ERROR_CODE_INVALID, "that opponent's program no longer builds; choose another"));
    return {};
  }
  if (built.language_missing() && workers_.knows_language(built.language()) && program.language() != built.language()) {
    program.set_language(built.language());
    run->with_worker = false;
    return {};
  }
  const bool plays = built.accepted() && run->setup.opponent != 0;
  if (!report.test().has_build() || report.test().pair().games_size() != (plays ? 2 : 0) ||
      report.test().has_marks() != (built.accepted() && !plays)) {
    return refuse(v1::ERROR_CODE_INVALID, "the result of a test is its build, and then two games or the marks");
  }
  Played played{report.test()};
  for (const v1::PlayedGame& turns : report.test().pair().games()) {
    auto game = replay(new_match(*run, played.games.empty() ? Seat::first : Seat::second), turns, context_.limits());
    if (!game) return refuse(game.error());
    played.games.push_back(std::move(*game));
  }
  end(run, std::move(played));
  return {};
}

MatchRecord TestRuns::new_match(const Run& run, Seat tried_seat) const {
  const TimeControl clock = context_.options.ladder->clock;
  MatchRecord match{.deal = run.setup.deal,
                    .time_control = clock,
                    .started_at = context_.edge.date(),
                    .clocks = {clock.base, clock.base}};
  const Player& author = *run.request.session.player;
  match.players[tried_seat] = {.id = author.account.id, .name = author.name() + std::string(test_suffix), .bot = true};
  match.players[other(tried_seat)] = {.name = programs_.playing_name(programs_.version(run.setup.opponent)),
                                      .bot = true};
  return match;
}

void TestRuns::end(Runs::iterator run, Refusable<Played> result) {
  const Run ended = std::move(*run);
  runs_.erase(run);
  context_.jobs.resume(ended.request, [&] { ended.played.give(std::move(result)); });
}

}  // namespace letterpile::server
