#include "bot/worker/job.hpp"

#include "base/text.hpp"
#include "bot/playing.hpp"
#include "engine/dealer/contest.hpp"
#include "engine/level.hpp"
#include "game/record.hpp"
#include "proto/convert.hpp"

namespace letterpile::bot {
namespace {

/// With the compiler's words, it fits in what the server keeps of a log.
constexpr size_t check_error_bytes = 3 << 10;
/// Plain minimax in Python finishes such a deal in a few hundredths of a second.
constexpr int checked_letters = 10;
constexpr int checked_words = 20;
constexpr size_t anchor_hash_mb = 16;

using Clock = std::chrono::steady_clock;

std::string describe_game(std::string_view verdict, const GameTerms& terms, const std::vector<Turn>& turns) {
  Millis used{0};
  std::string errors;
  for (const Turn& turn : turns) {
    used += turn.used;
    errors += turn.errors;
  }
  const Turn& last = turns.back();
  const std::string played = fmt::format("a game on {} letters and {}, with a clock of {}", terms.deal->pile().size(),
                                         counted(terms.deal->entries().size(), "word"), terms.clock.text());
  if (last.letter) {
    return fmt::format("{}: {}. The program used {} s of CPU time.\n", verdict, played, format_seconds(used));
  }
  return fmt::format("{}: {}. In its turn {}, {}.\n{}{}", verdict, played, (turns.size() + 1) / 2,
                     last.late
                         ? fmt::format("the program ran out of time, after {} s of CPU time", format_seconds(used))
                         : last.letter.error().message,
                     errors.empty() ? "" : "Its standard error:\n", errors);
}

/// For a program that passed the check, and lost the ladder's deal in this turn.
std::string ladder_warning(const Turn& turn, const GameTerms& terms) {
  const int letters = terms.deal->pile().size();
  // A search that remembers every position runs out of memory first.
  if (turn.late || turn.letter.error().message.find("of memory") != std::string::npos) {
    return fmt::format(
        "It is accepted, but too slow or too large for the ladder, where it will lose its games.\n"
        "No search can reach the end of {} letters in that time. On a long pile, stop at a fixed depth\n"
        "and judge the hands there, or search ever deeper until your share of the clock is used.\n"
        "Go on searching short piles to the end: marks are given for those, and not for the ladder.\n\n",
        letters);
  }
  return fmt::format(
      "It is accepted, but it failed on the ladder's deal, and will lose its games there until that is mended.\n"
      "That deal has {} letters and {}. Small letters differ from capitals, and digits are letters too.\n\n",
      letters, counted(terms.deal->entries().size(), "word"));
}

v1::BuildReport report_of(const Build& build) {
  v1::BuildReport report;
  report.set_accepted(build.program != nullptr);
  report.set_language(build.language);
  report.set_log(build.log);
  report.set_language_missing(build.language_missing);
  return report;
}

class JobRun {
 public:
  JobRun(GameTerms terms, Millis start_time, BuildCache& builds, const JobLine& line)
      : terms_(std::move(terms)), start_time_(start_time), builds_(builds), line_(line) {}

  Result<v1::FinishJob> run(const v1::Job& job, const Marker& marker) {
    v1::FinishJob finish;
    Result<void> done = fail("this worker is too old for that kind of job");
    if (job.has_build())
      done = build_and_check(job.build()).map([&](const auto& report) { *finish.mutable_build() = report; });
    if (job.has_pair())
      done = play_both_seats({[&] { return seat(job.pair().one()); }, [&] { return seat(job.pair().another()); }})
                 .map([&](const auto& report) { *finish.mutable_pair() = report; });
    if (job.has_test())
      done = test(job.test(), marker).map([&](const auto& report) { *finish.mutable_test() = report; });
    if (job.has_seat()) done = fail(play_seat(job.seat()));
    if (!done && !broken_) return fail(done.error());
    if (broken_) *finish.mutable_broken() = *broken_;
    if (!job.has_pair()) return finish;
    for (const Clock::duration time : real_times_) {
      finish.add_real_ms(static_cast<std::uint32_t>(std::chrono::ceil<Millis>(time).count()));
    }
    return finish;
  }

 private:
  /// Starts a player for one game.
  using Seating = std::function<Result<SeatedPlayer>()>;

  Result<v1::BuildReport> build_and_check(const v1::BuildJob& job) {
    const auto build = build_new(job, line_.fetch_bundle);
    if (!build) return fail(build.error());
    v1::BuildReport report = report_of(*build);
    if (!build->program) return report;

    GameTerms terms = terms_;
    terms.kept_error_bytes = check_error_bytes;
    Random random(1);
    terms.deal = std::make_shared<const Deal>(contest_deal(checked_letters, checked_words, 0, random));
    const auto small = play_check(*build, terms);
    if (!small) return fail(small.error());
    report.set_accepted(small->back().letter.has_value());
    *report.mutable_log() += describe_game(report.accepted() ? "The check passed" : "The check failed", terms, *small);
    if (!report.accepted()) return report;

    terms.deal = terms_.deal;
    const auto large = play_check(*build, terms);
    if (!large) return fail(large.error());
    const Turn& last = large->back();
    *report.mutable_log() +=
        describe_game(last.letter ? "It played the ladder's deal" : "It lost the ladder's deal", terms, *large);
    if (!last.letter) report.mutable_log()->insert(0, ladder_warning(last, terms));
    return report;
  }

  Result<v1::TestReport> test(const v1::TestJob& job, const Marker& marker) {
    const auto build = build_new(job.build(), [&](const std::string& /*hash*/) { return job.bundle(); });
    if (!build) return fail(build.error());
    v1::TestReport report;
    *report.mutable_build() = report_of(*build);
    if (!build->program) return report;
    if (job.has_opponent()) {
      const auto own = [&] { return seat_program(hosted_program(build->program, start_time_), terms_); };
      return play_both_seats({own, [&] { return seat(job.opponent()); }}).map([&](const v1::PairReport& pair) {
        *report.mutable_pair() = pair;
        return report;
      });
    }
    if (!marker) return fail("this worker gives no marks");
    return marker(*build, job.marks_seed(), terms_.stop).map([&](const v1::Marks& marks) {
      *report.mutable_marks() = marks;
      return report;
    });
  }

  /// Gives what ended it.
  Error play_seat(const v1::SeatJob& job) {
    const auto player = seat(job.program());
    if (!player) return player.error();
    for (;;) {
      const auto asked = line_.await_turn();
      if (!asked) return asked.error();
      const auto moves = parse_moves(terms_.deal->pile(), asked->moves());
      if (!moves) return moves.error();
      const Position position = position_after(terms_.deal->pile(), *moves);
      if (position.over()) return {"the server asked for a move after the last"};
      const auto turn = (*player)(position, Millis(asked->clock_ms()));
      if (!turn) return turn.error();
      v1::JobMove move;
      move.set_job_id(asked->job_id());
      move.set_ply(static_cast<std::uint32_t>(position.ply()));
      *move.mutable_turn() = reported(*turn);
      line_.send_move(move);
    }
  }

  Result<v1::PairReport> play_both_seats(const std::array<Seating, 2>& sides) {
    v1::PairReport report;
    for (const bool swapped : {false, true}) {
      const auto first = timed_seat(sides, swapped);
      if (!first) return fail(first.error());
      const auto second = timed_seat(sides, !swapped);
      if (!second) return fail(second.error());
      const auto game = play_game({*first, *second}, terms_.deal->start(), terms_);
      if (!game) return fail(game.error());
      v1::PlayedGame& played = *report.add_games();
      for (const Turn& turn : *game) *played.add_turns() = reported(turn);
    }
    return report;
  }

  Result<Build> build_new(const v1::BuildJob& job, const BuildCache::Fetch& fetch) {
    Languages elsewhere;
    for (const v1::Language& known : job.known_languages()) {
      elsewhere.push_back({known.name(), known.title(), {known.extensions().begin(), known.extensions().end()}});
    }
    return builds_.get(job.program(), fetch, terms_.stop, elsewhere);
  }

  Result<std::vector<Turn>> play_check(const Build& build, const GameTerms& terms) const {
    const auto program = seat_program(hosted_program(build.program, start_time_), terms);
    if (!program) return fail(program.error());
    // It gets the last move, on which only one letter is on offer.
    const Seat seat = terms.deal->pile().size() % 2 == 0 ? Seat::second : Seat::first;
    BySeat<SeatedPlayer> players;
    players[seat] = *program;
    players[other(seat)] = seat_function(
        [&](const Position& position) { return choose_letter(*terms.deal, position, Level::random, 0, {}); });
    return play_game(players, terms.deal->start(), terms);
  }

  Result<SeatedPlayer> timed_seat(const std::array<Seating, 2>& sides, bool another) {
    const auto timed = [total = &real_times_.at(another ? 1 : 0)](const auto& work) {
      const auto start = Clock::now();
      auto result = work();
      *total += Clock::now() - start;
      return result;
    };
    const auto player = timed(sides.at(another ? 1 : 0));
    if (broken_) broken_->set_another(another);
    if (!player) return fail(player.error());
    return [timed, play = *player](const Position& position, std::optional<Millis> clock) {
      return timed([&] { return play(position, clock); });
    };
  }

  Result<SeatedPlayer> seat(const v1::HostedProgram& program) {
    const auto build = builds_.get(program, line_.fetch_bundle, terms_.stop);
    if (!build) return fail(build.error());
    if (build->program) return seat_program(hosted_program(build->program, start_time_), terms_);
    broken_.emplace().set_log(build->log);
    return fail("a version that was accepted does not build on this worker");
  }

  Result<SeatedPlayer> seat(const v1::Contestant& contestant) {
    if (!contestant.has_anchor()) return seat(contestant.program());
    const v1::Anchor& anchor = contestant.anchor();
    const auto level = parse_level(anchor.level());
    if (!level) return fail(level.error());
    const Budget budget{.nodes = anchor.nodes(), .hash_mb = anchor_hash_mb, .stop = terms_.stop};
    return seat_function([deal = terms_.deal, level = *level, seed = anchor.seed(), budget](const Position& position) {
      return choose_letter(*deal, position, level, seed, budget);
    });
  }

  v1::PlayedTurn reported(const Turn& turn) const {
    v1::PlayedTurn played;
    if (turn.letter) played.set_letter(terms_.deal->pile().letter(*turn.letter));
    if (!turn.letter && !turn.late) played.set_fault(turn.letter.error().message);
    played.set_cpu_ms(static_cast<std::uint32_t>(turn.used.count()));
    played.set_errors(turn.errors);
    return played;
  }

  GameTerms terms_;
  Millis start_time_;
  BuildCache& builds_;
  const JobLine& line_;
  std::array<Clock::duration, 2> real_times_{};  ///< Of `one` and `another` in a pair.
  std::optional<v1::BrokenBuild> broken_;        ///< Set if the job has failed for that.
};

}  // namespace

Result<v1::FinishJob> run_job(const v1::Job& job, std::shared_ptr<const Deal> deal, BuildCache& builds,
                              const Marker& marker, const JobLine& line, std::stop_token stop) {
  const auto clock = from_proto(job.time_control());
  if (!clock) return fail(clock.error());
  return JobRun({std::move(deal), *clock, job.kept_error_bytes(), stop}, Millis(job.start_ms()), builds, line)
      .run(job, marker);
}

}  // namespace letterpile::bot
