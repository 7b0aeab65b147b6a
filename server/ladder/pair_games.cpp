#include "server/ladder/pair_games.hpp"

#include <algorithm>
#include <cmath>

#include "proto/convert.hpp"
#include "server/ladder/turns.hpp"
#include "server/matches/views.hpp"
#include "server/tournaments/scoreboard.hpp"

namespace letterpile::server {
namespace {

v1::Contestant contestant_of(const Version& version, std::uint64_t seed) {
  v1::Contestant contestant;
  if (!is_anchor(version.record.id)) {
    *contestant.mutable_program() = program_of(version);
    return contestant;
  }
  const Anchor& anchor = anchor_of(version.record.id);
  contestant.mutable_anchor()->set_level(std::string(level_name(anchor.level)));
  contestant.mutable_anchor()->set_nodes(anchor.nodes);
  contestant.mutable_anchor()->set_seed(seed);
  return contestant;
}

}  // namespace

bool PairGames::can_play(const Worker& worker, VersionId id) {
  const Version* version = programs_.find_version(id);
  return version != nullptr && version->paused_until <= context_.edge.now() && worker.can_run(*version);
}

Task PairGames::task(const PairOrder& order, const Done& done, std::function<bool()> wanted) {
  Task task{.deal = order.deal};
  *task.job.mutable_time_control() = to_proto(order.clock);
  *task.job.mutable_pair()->mutable_one() = contestant_of(programs_.version(order.versions[0]), fresh_seed());
  *task.job.mutable_pair()->mutable_another() = contestant_of(programs_.version(order.versions[1]), fresh_seed());
  task.finish = [this, order, done, wanted = std::move(wanted)](const v1::FinishJob& report,
                                                                const SharedDeal& deal) -> Handled {
    if (wanted && !wanted()) {
      done(std::nullopt);
      return {};
    }
    return record(order, report.pair(), deal).map(done);
  };
  task.returned = [this, order, done](const std::string& failure) {
    // A version that no worker can run would otherwise be the newest for ever, and keep the others from playing.
    for (const VersionId id : order.versions) {
      if (failure.empty() || is_anchor(id)) continue;
      Version& version = programs_.version(id);
      version.failures = std::min(version.failures + 1, most_pause_doublings);
      version.paused_until = context_.edge.now() + pause_after_failed_job * (1 << version.failures);
    }
    done(std::nullopt);
  };
  return task;
}

MatchRecord PairGames::new_match(const PairOrder& order, size_t first_side, const SharedDeal& deal) {
  const auto participant = [&](size_t side) {
    const Version& version = programs_.version(order.versions.at(side));
    Participant seated = participant_of(programs_.player_of(version).account);
    seated.rating = static_cast<int>(std::lround(version.strength.rating));
    seated.provisional = !version.candidate().settled();
    return seated;
  };
  return {.players = {participant(first_side), participant(1 - first_side)},
          .deal = deal,
          .time_control = order.clock,
          .started_at = context_.edge.date(),
          .clocks = {order.clock.base, order.clock.base},
          .origin = {.purpose = order.purpose,
                     .spec = std::make_shared<const v1::DealSpec>(contest_spec(order.deal.letters))}};
}

Refusable<PairingScore> PairGames::record(const PairOrder& order, const v1::PairReport& report,
                                          const SharedDeal& deal) {
  if (report.games_size() != 2) return refuse(v1::ERROR_CODE_INVALID, "the result of a pair is two games");
  std::vector<ReplayedGame> games;
  for (const v1::PlayedGame& played : report.games()) {
    auto game = replay(new_match(order, games.size(), deal), played, context_.limits());
    if (!game) return refuse(game.error());
    games.push_back(std::move(*game));
  }

  PairingScore score;
  for (const size_t first_side : {0U, 1U}) {
    auto& [match, turns] = games[first_side];
    referee_.add_played(match);
    accumulate(score, score_game(first_side, match.outcome->reason, match.outcome->winner, match.outcome->scores), 0);
    for (const Seat seat : both_seats) {
      const size_t side = seat == Seat::first ? first_side : 1 - first_side;
      Version& version = programs_.version(order.versions.at(side));
      if (is_anchor(version.record.id)) continue;
      version.failures = 0;
      HostedGameRecord& game = turns[seat];
      game.author = version.record.author;
      game.version = version.record.id;
      game.opponent = order.versions.at(1 - side);
      note_result(game, match);
      context_.outbox.changes().ladder.games.push_back(std::move(game));
    }
  }
  return score;
}

}  // namespace letterpile::server
