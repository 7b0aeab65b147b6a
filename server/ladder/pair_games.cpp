#include "server/ladder/pair_games.hpp"

#include <algorithm>
#include <cmath>

#include "proto/convert.hpp"
#include "server/matches/views.hpp"
#include "server/tournaments/scoreboard.hpp"

namespace letterpile::server {

Task PairGames::task(const PairOrder& order, const Done& done, std::function<bool()> wanted) {
  Task task{.deal = order.deal};
  *task.job.mutable_time_control() = to_proto(order.clock);
  *task.job.mutable_pair()->mutable_one() = contestant_of(programs_.version(order.versions[0]), fresh_seed());
  *task.job.mutable_pair()->mutable_another() = contestant_of(programs_.version(order.versions[1]), fresh_seed());
  // An anchor's time is spent for its opponent.
  const auto [one, another] = order.versions;
  task.sides = {{one, programs_.person_of(programs_.version(is_anchor(one) ? another : one))},
                {another, programs_.person_of(programs_.version(is_anchor(another) ? one : another))}};
  task.wanted = [this, order, wanted = std::move(wanted)] {
    const auto is_out = [&](VersionId id) { return programs_.is_out(programs_.version(id)); };
    return std::ranges::none_of(order.versions, is_out) && (!wanted || wanted());
  };
  task.finish = [this, order, done](const v1::FinishJob& report, const SharedDeal& deal) -> Handled {
    if (report.pair().games_size() != 2) return refuse(v1::ERROR_CODE_INVALID, "the result of a pair is two games");
    std::vector<ReplayedGame> games;
    for (const v1::PlayedGame& played : report.pair().games()) {
      auto game = replay(new_match(order, games.size(), deal), played, context_.limits());
      if (!game) return refuse(game.error());
      games.push_back(std::move(*game));
    }
    done(save(order, std::move(games)));
    return {};
  };
  task.returned = [done](const std::string& /*failure*/) { done({}); };
  return task;
}

std::vector<MatchRecord> PairGames::forfeit(const PairOrder& order, const SharedDeal& deal,
                                            std::array<bool, 2> broken) {
  std::vector<ReplayedGame> games;
  for (const size_t first_side : {0U, 1U}) {
    const Seat loser = broken.at(first_side) ? Seat::first : Seat::second;
    MatchRecord match = new_match(order, first_side, deal);
    match.outcome = std::make_shared<const Outcome>(Outcome{.reason = v1::END_REASON_FORFEITED,
                                                            .winner = other(loser),
                                                            .detail = std::string(no_longer_builds),
                                                            .date = match.started_at,
                                                            .detail_names = loser});
    games.push_back({std::move(match), {{.seat = Seat::first}, {.seat = Seat::second}}});
  }
  return save(order, std::move(games));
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
          .tournament = order.tournament,
          .started_at = context_.edge.date(),
          .clocks = {order.clock.base, order.clock.base},
          .origin = {.purpose = order.tournament != 0 ? v1::MATCH_PURPOSE_FINAL : v1::MATCH_PURPOSE_LADDER,
                     .spec = std::make_shared<const v1::DealSpec>(contest_spec(deal->pile().size()))}};
}

std::vector<MatchRecord> PairGames::save(const PairOrder& order, std::vector<ReplayedGame> games) {
  std::vector<MatchRecord> matches;
  for (ReplayedGame& game : games) referee_.add_played(matches.emplace_back(std::move(game.match)));
  const PairingScore pair = decide_pair(score_games(matches));
  for (const size_t first_side : {0U, 1U}) {
    for (const Seat seat : both_seats) {
      const size_t side = seat == Seat::first ? first_side : 1 - first_side;
      const Version& version = programs_.version(order.versions.at(side));
      if (is_anchor(version.record.id)) continue;
      HostedGameRecord& game = games[first_side].turns[seat];
      game.author = version.record.author;
      game.version = version.record.id;
      game.opponent = order.versions.at(1 - side);
      note_result(game, matches[first_side]);
      game.half_points = static_cast<int>(pair.wins.at(side) + pair.draws / 2);
      game.pair = matches.front().id;
      game.pair_margin = std::llround(side == 0 ? pair.margin : -pair.margin);
      programs_.save_game(std::move(game));
    }
  }
  return matches;
}

}  // namespace letterpile::server
