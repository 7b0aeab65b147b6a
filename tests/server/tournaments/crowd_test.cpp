// Properties of Swiss and timed tournaments whose players come, go and withdraw at random, across restarts.
#include "game/random.hpp"
#include "tests/server/tournaments/tournament_fixture.hpp"

namespace letterpile::test {
namespace {

struct Crowd {
  int players;
  std::uint64_t seed;
};

class ComingAndGoing : public TournamentTest, public testing::WithParamInterface<Crowd> {
 protected:
  static constexpr int restless_steps = 40;

  void open_with(const std::string& format) {
    options.limits.new_names_per_day = 1000;
    options.seed = GetParam().seed;
    const auto reply =
        as_host(fmt::format("create_tournament {{ rules {{ {} wait_for_start: true absence_ms: 10000 ready_ms: 4000 "
                            "deal {{ kind: DEAL_KIND_CONTEST letters: 8 words: 6 }} }} }}",
                            format));
    ASSERT_TRUE(reply.has_tournament()) << reply.DebugString();
    for (int number = 0; number < GetParam().players; ++number) {
      if (number < 2 || random.chance(80)) arrive(number);
    }
    start();
  }

  void arrive(int number) {
    const std::string name = fmt::format("p{}", number);
    seats[name] = join(name);
    ask(seats[name], fmt::format("join_tournament {{ tournament_id: 1 countdown: {} }}", number % 2 == 0));
  }

  /// Five seconds. Those who are there end most of their games; at first, people also come and go.
  void step(bool restless) {
    if (restless && random.chance(4)) {
      restart_at_once();
      seats.clear();
    }
    for (int number = 0; number < GetParam().players; ++number) {
      const std::string name = fmt::format("p{}", number);
      if (!seats.contains(name)) {
        if (!restless || random.chance(40)) arrive(number);
      } else if (restless && random.chance(4)) {
        if (random.chance(10)) ask(seats[name], "leave_tournament { tournament_id: 1 withdraw: true }");
        go(name);
        seats.erase(name);
      }
    }
    std::set<std::string> playing;
    for (const server::MatchRecord& game : store->archive().live_matches()) {
      for (const Seat seat : both_seats)
        ASSERT_TRUE(playing.insert(game.players[seat].name).second) << "two games at once";
      const auto loser = seats.find(game.players[random.pick(both_seats)].name);
      if (loser != seats.end() && random.chance(80))
        send(loser->second, fmt::format("resign {{ match_id: {} }}", game.id));
    }
    settle();
    wait(5s);
    inbox.clear();
  }

  /// Checks the final standings against the stored draws and matches.
  server::SavedTournament check_the_end() {
    server::SavedTournament saved = store->archive().finished_tournament(1).value();
    std::map<server::PlayerId, server::EntryId> entry_of;
    for (const server::EntryRecord& entry : saved.entries) entry_of[entry.who.player] = entry.id;
    std::map<server::PairingId, std::array<std::uint32_t, 2>> won;
    for (const auto& [game, letters] : store->archive().history({})) {
      if (!game.outcome->winner) continue;
      const auto pairing =
          server::PairingId::of(entry_of.at(game.players.first.id), entry_of.at(game.players.second.id));
      ++won[pairing].at(entry_of.at(game.players[*game.outcome->winner].id) == pairing.earlier ? 0 : 1);
    }
    std::map<server::PairingId, server::PairingScore> scores;
    for (const server::PairingRecord& pairing : saved.pairings) scores[pairing.id] = pairing.score;
    points.assign(saved.entries.size(), 0);
    for (const server::RoundRecord& draw : saved.rounds) {
      if (draw.id.earlier == draw.id.later) {
        points[draw.id.later] += 2 * draw.meetings;
        continue;
      }
      const server::PairingScore& score = scores[draw.id];
      EXPECT_EQ(score.results(), 2 * draw.meetings);
      for (const size_t side : {0U, 1U}) {
        EXPECT_GE(score.wins.at(side), won[draw.id].at(side));
        EXPECT_LE(score.wins.at(side), won[draw.id].at(side) + score.forfeits.at(1 - side));
        points[draw.id.side(side)] += score.wins.at(side);
      }
      won.erase(draw.id);
    }
    EXPECT_THAT(won, IsEmpty()) << "games that were never drawn";
    const v1::Tournament last = view();
    EXPECT_TRUE(std::ranges::is_sorted(last.standings(), std::greater(), [](const v1::TournamentStanding& line) {
      return std::pair(line.points(), line.buchholz());
    }));
    lines.resize(saved.entries.size());
    for (const server::Account& account : store->archive().accounts()) {
      const auto entry = entry_of.find(account.id);
      if (entry == entry_of.end()) continue;
      lines[entry->second] =
          *std::ranges::find(last.standings(), account.name, [](const auto& line) { return line.player().name(); });
      EXPECT_EQ(lines[entry->second].points(), points[entry->second]) << account.name;
    }
    return saved;
  }

  Random random{GetParam().seed};
  std::vector<double> points;                 ///< By entry.
  std::vector<v1::TournamentStanding> lines;  ///< By entry.
};

TEST_P(ComingAndGoing, ASwissEndsWithNoSecondMeetingAndTheRightTieBreaks) {
  const auto rounds = static_cast<std::uint32_t>(GetParam().players > 50 ? 3 : random.between(1, 7));
  open_with(fmt::format("format: TOURNAMENT_FORMAT_SWISS rounds: {}", rounds));
  for (int steps = 0; !store->archive().standings(1); ++steps) {
    ASSERT_LT(steps, 200) << view().DebugString();
    step(steps < restless_steps);
  }
  const server::SavedTournament saved = check_the_end();
  std::vector<double> buchholz(lines.size());
  std::vector<std::uint32_t> rounds_of(lines.size());
  for (const server::RoundRecord& draw : saved.rounds) {
    const auto [one, another] = draw.id;
    EXPECT_LE(draw.round, rounds);
    buchholz[one] += draw.meetings * points[another], rounds_of[one] += draw.meetings;
    if (one == another) continue;
    EXPECT_EQ(draw.meetings, 1U);
    buchholz[another] += points[one], ++rounds_of[another];
  }
  for (size_t entry = 0; entry < lines.size(); ++entry) {
    EXPECT_EQ(lines[entry].buchholz(), buchholz[entry]);
    EXPECT_LE(rounds_of[entry], rounds);
  }
}

TEST_P(ComingAndGoing, ATimedOneLeavesNoTwoWaitingWhoCouldPlayAndStopsPairingOnTime) {
  const int minutes = GetParam().players > 50 ? 1 : 3;
  open_with(fmt::format("format: TOURNAMENT_FORMAT_TIMED minutes: {}", minutes));
  const auto is_waiting = [](const v1::TournamentStanding& line) { return line.present() && !line.has_opponent(); };
  for (int steps = 1; steps < 12 * minutes; ++steps) {
    step(true);
    const v1::Tournament now = view();
    // Two may be putting a rematch off.
    EXPECT_LE(std::ranges::count_if(now.standings(), is_waiting), 2);
  }
  step(true);
  const std::uint32_t games = view().games_total();
  for (int steps = 0; !store->archive().standings(1); ++steps) {
    ASSERT_LT(steps, 40) << view().DebugString();
    step(false);
  }
  EXPECT_EQ(view().games_played(), games);
  EXPECT_GT(games, 0U);
  check_the_end();
}

std::vector<Crowd> crowds() {
  std::vector<Crowd> all{{33, 1}, {65, 1}, {200, 1}};
  for (std::uint64_t seed = 0; seed < 20; ++seed) all.push_back({static_cast<int>(2 + seed % 10), seed});
  return all;
}

INSTANTIATE_TEST_SUITE_P(Tournaments, ComingAndGoing, testing::ValuesIn(crowds()), [](const auto& crowd) {
  return fmt::format("{}PlayersSeed{}", crowd.param.players, crowd.param.seed);
});

}  // namespace
}  // namespace letterpile::test
