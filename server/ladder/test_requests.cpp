// What a request for a test run asks for, and its answer. test_runs.cpp has the workers play it.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/ascii.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "proto/convert.hpp"
#include "proto/name.hpp"
#include "server/ladder/game_log.hpp"
#include "server/ladder/submissions.hpp"
#include "server/ladder/test_runs.hpp"
#include "server/matches/views.hpp"
#include "server/store/tables/ladder_tables.hpp"
#include "server/tournaments/scoreboard.hpp"

namespace letterpile::server {
namespace {

constexpr std::string_view usual_test_opponent = "medium@anchor";
/// `grade` takes new positions unless it is given a seed, so these tell nothing of a class's.
constexpr std::uint64_t public_marks_seed = 0;
/// A new deal's seed is below this, so that a person can type it.
constexpr std::uint64_t test_seeds = 1'000'000'000;
constexpr Millis test_dealing_estimate{20};

/// The program's fault in a game of its test run, or nothing.
std::string fault_in(const MatchRecord& match, Seat seat) {
  const Outcome& outcome = *match.outcome;
  if (outcome.reason == v1::END_REASON_FINISHED || outcome.winner == seat) return "";
  return fmt::format("in its turn {} as the {} seat, {}", match.moves.size() / 2 + 1,
                     seat == Seat::first ? "first" : "second",
                     outcome.reason == v1::END_REASON_TIMEOUT ? "the program ran out of time" : outcome.detail);
}

void judge_pair(v1::TestRun& run, std::span<const MatchRecord> matches) {
  const PairingScore pair = decide_pair(score_games(matches));
  run.mutable_pair()->set_points((pair.wins[0] + pair.draws / 2.0) / 2);
  run.mutable_pair()->set_margin(std::llround(pair.margin));
  const std::string first_fault = fault_in(matches.front(), Seat::first);
  run.set_fault(first_fault.empty() ? fault_in(matches.back(), Seat::second) : first_fault);

  const auto played_out = [](const MatchRecord& match) { return match.outcome->reason == v1::END_REASON_FINISHED; };
  const std::string how =
      std::ranges::all_of(matches, played_out) ? counted(std::abs(run.pair().margin()), "point") : "a fault";
  const std::string result =
      pair.draws > 0 ? "tied the pair" : fmt::format("{} the pair by {}", pair.wins[0] > 0 ? "won" : "lost", how);
  run.set_verdict(fmt::format("Your program {} against {}{}.", result, run.opponent(),
                              run.has_seed() ? fmt::format(", on the deal of seed {}", run.seed()) : ""));
}

}  // namespace

Later<v1::TestRun> TestRuns::run(Request request, v1::RunTest order) {
  Later<Setup> setting_up = set_up(request, std::move(order));
  Setup setup = co_await std::move(setting_up);
  const VersionId opponent = setup.opponent;
  v1::TestRun run;
  if (setup.seed) run.set_seed(*setup.seed);
  if (opponent != 0) run.set_opponent(name_of_opponent(*request.session.player, opponent));

  Later<Played> playing = play(request, std::move(setup));
  const Played played = co_await std::move(playing);
  const v1::BuildReport& built = played.report.build();
  if (is_language_name(built.language())) run.set_language(built.language());
  run.set_build_log(printable_lines(std::string_view(built.log()).substr(0, kept_build_log_bytes)));
  if (!built.accepted()) {
    run.set_fault("the program could not be built");
    run.set_verdict("Your program could not be built.");
  } else if (opponent == 0) {
    v1::Marks& marks = *run.mutable_marks() = played.report.marks();
    marks.set_report(printable_lines(marks.report()));
    if (marks.faults() > 0) run.set_fault(fmt::format("the program had {}", counted(marks.faults(), "fault")));
    run.set_verdict(fmt::format("Your program got {} of 100 on the public positions.", marks.mark()));
  } else {
    judge_pair(run, std::array{played.games.front().match, played.games.back().match});
    Later<v1::TestGame> first = show_game(request, played.games.front(), Seat::first, opponent);
    Later<v1::TestGame> second = show_game(request, played.games.back(), Seat::second, opponent);
    *run.add_games() = co_await std::move(first);
    *run.add_games() = co_await std::move(second);
  }
  co_return run;
}

Later<TestRuns::Setup> TestRuns::set_up(Request request, v1::RunTest order) {
  if (order.marks() && (!order.opponent().empty() || order.deal_case() != v1::RunTest::DEAL_NOT_SET)) {
    co_return refuse(v1::ERROR_CODE_INVALID,
                     "marks are given on the public positions, so they take no opponent or deal");
  }
  const Player& author = *request.session.player;
  Setup setup;
  std::vector<HostedGameRecord> earlier;
  if (order.has_match_id()) {
    const MatchId id = order.match_id();
    setup.deal = (co_await reviews_.find_for_study(request, id)).record().deal;
    earlier = co_await context_.jobs.read(request, [&](Archive& archive) { return read_hosted_games(archive, id); });
  } else {
    setup.seed = order.marks()      ? public_marks_seed
                 : order.has_seed() ? order.seed()
                                    : context_.deal_seed() % test_seeds;
    const SeededDeal seeded = SeededDeal::usual(context_.options.ladder->letters, *setup.seed);
    // The job carries the words, so that the store need not know them.
    const auto deal = [&] {
      SharedDeal made = seeded.make();
      *setup.job.mutable_deal() = to_proto(made->unpack());
      return made;
    };
    setup.deal = co_await context_.jobs.compute(request, Queue::quick, test_dealing_estimate, deal);
  }

  const LadderChanges::Bundle bundle = co_await unpack_submission(context_, request, order.program());
  *setup.job.mutable_time_control() = to_proto(context_.options.ladder->clock);
  v1::TestJob& job = *setup.job.mutable_test();
  *job.mutable_build() = workers_.build_job(bundle.hash, order.program().language());
  if (!job.mutable_bundle()->ParseFromString(bundle.bytes))
    co_return refuse(v1::ERROR_CODE_INVALID, "a path is not UTF-8 text");
  if (order.marks()) {
    job.set_marks_seed(public_marks_seed);
    co_return setup;
  }
  const auto opponent =
      order.opponent().empty() ? opponent_in(author, earlier) : find_opponent(author, order.opponent());
  if (!opponent) co_return refuse(opponent.error());
  setup.opponent = *opponent;
  // So an anchor chooses alike in each run on a deal.
  *job.mutable_opponent() = contestant_of(programs_.version(*opponent), setup.seed.value_or(order.match_id()));
  co_return setup;
}

Refusable<VersionId> TestRuns::find_opponent(const Player& author, std::string_view name) const {
  const size_t colon = std::min(name.find(':'), name.size());
  const size_t at = std::min(name.find('@'), colon);
  const std::string_view own_name = name.substr(0, at);
  const std::string place = ascii::lowered(name.substr(at, colon - at));
  const Player* player = place.empty() || place == ladder_suffix ? context_.players.find(own_name) : nullptr;
  const Author* versions = player != nullptr ? programs_.find_author(player->account.id) : nullptr;

  if (colon < name.size()) {
    if (player == nullptr || programs_.person_of(player->account.id) != programs_.person_of(author.account.id)) {
      return refuse(v1::ERROR_CODE_FORBIDDEN, "only a version of your own can be named by its number, as in {}:1",
                    author.name());
    }
    const size_t number = number_from<size_t>(name.substr(colon + 1)).value_or(0);
    if (versions == nullptr || number == 0 || number > versions->versions.size() ||
        !programs_.version(versions->versions[number - 1]).accepted()) {
      return refuse(v1::ERROR_CODE_NOT_FOUND, "{} has no accepted version {}", player->name(),
                    quote(name.substr(colon + 1)));
    }
    return versions->versions[number - 1];
  }
  if (versions != nullptr) return current_version(*player);
  std::vector<std::string_view> anchors;
  for (const Anchor& anchor : all_anchors) {
    anchors.push_back(anchor.name);
    if (anchor.name == ascii::lowered(own_name) && (place.empty() || place == anchor_suffix))
      return static_cast<VersionId>(anchors.size());
  }
  return refuse(v1::ERROR_CODE_NOT_FOUND, "{} is neither an author on the ladder nor one of the anchors: {}",
                quote(name), fmt::join(anchors, ", "));
}

Refusable<VersionId> TestRuns::opponent_in(const Player& author, std::span<const HostedGameRecord> games) const {
  const auto is_own = [&](VersionId id) {
    return !is_anchor(id) && programs_.person_of(programs_.version(id)) == programs_.person_of(author.account.id);
  };
  const auto game = std::ranges::find_if(games, is_own, &HostedGameRecord::version);
  if (game == games.end() || game->opponent == 0) return find_opponent(author, usual_test_opponent);
  if (is_anchor(game->opponent) || is_own(game->opponent)) return game->opponent;
  return current_version(*context_.players.find(programs_.version(game->opponent).record.author));
}

Refusable<VersionId> TestRuns::current_version(const Player& player) const {
  if (const VersionId id = programs_.current(*programs_.find_author(player.account.id)); id != 0) return id;
  return refuse(v1::ERROR_CODE_NOT_FOUND, "{} has no version on the ladder now; choose another opponent",
                player.name());
}

std::string TestRuns::name_of_opponent(const Player& author, VersionId id) const {
  const Version& version = programs_.version(id);
  if (is_anchor(id) || programs_.person_of(version) != programs_.person_of(author.account.id)) {
    return programs_.playing_name(version);
  }
  return fmt::format("{}:{}", programs_.name_of(version), version.record.number);
}

Later<v1::TestGame> TestRuns::show_game(const Request& request, const ReplayedGame& game, Seat tried_seat,
                                        VersionId opponent) {
  const Match match(game.match, context_.limits(), Time(0));
  v1::TestGame view;
  *view.mutable_match() = match_view(match, game.match.players[tried_seat].id, Time(0));
  view.mutable_match()->mutable_deal()->clear_words();
  view.mutable_match()->mutable_deal()->clear_dictionary_hash();
  *view.mutable_summary() = summary_view(match);
  add_turns(*view.mutable_log(), game.turns[tried_seat]);
  const std::uint32_t number = programs_.version(opponent).record.number;
  tried_seat == Seat::first ? view.mutable_log()->set_second_version(number)
                            : view.mutable_log()->set_first_version(number);

  // The games are worth having even if the engine's opinion of them is refused.
  const Later<v1::TestGame> shown;
  reviews_.analyse_quickly(request, match).then([shown, view](Refusable<v1::Analysis> analysis) mutable {
    view.set_text(format_game_log(view.log(), view.match(), analysis ? &*analysis : nullptr));
    if (analysis) *view.mutable_analysis() = std::move(*analysis);
    shown.give(std::move(view));
  });
  return shown;
}

}  // namespace letterpile::server
