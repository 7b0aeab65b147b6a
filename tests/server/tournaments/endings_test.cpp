// However a tournament ends, and whatever happens to its server, its points come from games.
#include "game/word_list.hpp"
#include "tests/server/tournaments/tournament_fixture.hpp"

namespace letterpile::test {
namespace {

class Endings : public TournamentTest {
 protected:
  static constexpr server::Date first_date = 1'800'000'000;

  void finish() { as_host("close_tournament { tournament_id: 1 finish: true }"); }
  void say_ready(const std::string& name) { ask(seats.at(name), "ready { tournament_id: 1 }"); }

  void restart_after(std::chrono::seconds downtime) {
    const server::Date date = edge->today;
    restart();
    edge->today = date + static_cast<server::Date>(downtime.count());
    pass(50ms);
  }

  /// "LOSER OPPONENT GAMES", with "both" where both lost.
  std::vector<std::string> forfeits() {
    std::vector<std::string> lines;
    const v1::Tournament now = view();
    const auto name = [&](std::uint32_t line) { return now.standings(static_cast<int>(line)).player().name(); };
    for (const v1::Forfeit& forfeit : now.forfeits()) {
      lines.push_back(fmt::format("{} {} {}{}", name(forfeit.loser()), name(forfeit.opponent()), forfeit.games(),
                                  forfeit.both() ? " both" : ""));
    }
    return lines;
  }
};

TEST_F(Endings, FinishDuringACountdownPaysNoByeForThatRound) {
  create("format: TOURNAMENT_FORMAT_SWISS rounds: 3", R"(players: ["ann", "bob", "cat"])");
  for (const char* name : {"ann", "bob", "cat"}) come_in_person(name);
  for (int game = 0; game < 2; ++game) {
    wait(20s);
    play_out();
  }
  const v1::Tournament during = view();
  ASSERT_EQ(during.round(), 2U);
  const auto idle = std::ranges::find_if(during.standings(), &v1::TournamentStanding::on_bye);
  ASSERT_NE(idle, during.standings().end());
  finish();
  // A correction loads it again.
  for (const bool undo : {false, true}) {
    as_host(fmt::format(R"(disqualify {{ tournament_id: 1 name: "ann" undo: {} }})", undo));
  }
  const v1::TournamentStanding line = line_of(idle->player().name());
  EXPECT_EQ(std::tuple(line.points(), line.byes(), line.rank(), line.on_bye()), std::tuple(0, 0, 3, false));
  EXPECT_EQ(view().round(), 1U);
}

TEST_F(Endings, ATimedTournamentsMinutesStandStillWhileTheServerIsDownOrAsleep) {
  create("format: TOURNAMENT_FORMAT_TIMED minutes: 30 wait_for_start: true");
  start();
  wait(10min);
  restart_after(3h);
  EXPECT_EQ(view().seconds_left(), 1200U);
  restart_after(1min);
  EXPECT_EQ(view().seconds_left(), 1200U);
  edge->today += 3600;
  pass(50ms);
  EXPECT_EQ(view().seconds_left(), 1200U);
}

TEST_F(Endings, ALastDateThatPassesWhileTheServerIsDownCostsNobodyAGame) {
  create(fmt::format("until: {}", first_date + 600), R"(players: ["ann", "bob"])");
  come_in_person("ann"), come_in_person("bob");
  go("ann");
  wait(595s);
  restart_after(24h);
  EXPECT_EQ(view().rules().until(), edge->today + server::comeback_seconds);
  wait(30s);
  come("ann"), come("bob");
  play_out();
  EXPECT_THAT(table(), ElementsAre("1 ann 2-0-0 0", "2 bob 0-0-2 0"));
}

TEST_F(Endings, ARestartBetweenTheLastGamesAfterTheLastDateBlamesNobody) {
  create(fmt::format("until: {} ready_ms: 600000", first_date + 100), R"(players: ["ann", "bob"])");
  come_in_person("ann"), come_in_person("bob");
  say_ready("ann"), say_ready("bob");
  lose("bob");
  wait(100s);
  restart_after(1s);
  EXPECT_THAT(table(), ElementsAre("1 ann 1-0-0 0", "2 bob 0-0-1 0"));
}

TEST_F(Endings, GamesThatAreForfeitedWithoutPlayAreListed) {
  create(fmt::format("until: {}", first_date + 100), R"(players: ["ann", "bob", "cat"])");
  come("ann");
  ask(seats["ann"], R"(leave_tournament { tournament_id: 1 })");
  as_host(R"(leave_tournament { tournament_id: 1 name: "cat" withdraw: true })");
  restart_after(0s);
  EXPECT_THAT(forfeits(), ElementsAre("cat ann 2", "cat bob 2"));
  wait(100s);
  EXPECT_THAT(forfeits(), ElementsAre("bob ann 2", "cat ann 2", "cat bob 2"));
  EXPECT_EQ(view().unplayed_games(), 6U);
}

TEST_F(Endings, UndoingADisqualificationBeforeTheStartLetsThePlayerBackIn) {
  create("wait_for_start: true", R"(players: ["ann", "bob", "cat"])");
  come("ann"), come("bob");
  as_host(R"(leave_tournament { tournament_id: 1 name: "cat" withdraw: true })");
  as_host(R"(disqualify { tournament_id: 1 name: "ann" })");
  as_host(R"(disqualify { tournament_id: 1 name: "ann" undo: true })");
  restart_after(0s);
  EXPECT_FALSE(line_of("ann").withdrawn());
  come("ann"), come("bob");
  start();
  play_out();
  EXPECT_THAT(table(), ElementsAre("1 ann 4-0-0 0", "2 bob 2-0-2 0", "3 cat 0-0-4 4"));
}

TEST_F(Endings, OpeningTheEntriesKeepsThoseWhoHaveCome) {
  create("wait_for_start: true", R"(players: ["ann", "bob"])");
  come("ann");
  const auto edit = [&](const std::string& more) {
    return as_host(fmt::format("edit_tournament {{ tournament_id: 1 rules {{ wait_for_start: true }} {} }}", more));
  };
  go("ann");
  EXPECT_EQ(edit("").tournament().state(), v1::TOURNAMENT_STATE_CLOSED);
  EXPECT_EQ(edit("open_entries: true").tournament().state(), v1::TOURNAMENT_STATE_OPEN);
  come("cat");
  EXPECT_THAT(table(), ElementsAre("1 ann 0-0-0 0", "1 cat 0-0-0 0"));
}

TEST_F(Endings, AReplayAfterTheEndIsToldToItsPlayersUntilItIsPlayed) {
  create("", R"(players: ["ann", "bob"])");
  come("ann"), come("bob");
  play_out();
  go("bob");
  as_host("annul_match { match_id: 1 replay: true }");
  EXPECT_EQ(inbox[seats["ann"]].back().replay_due().opponent().name(), "bob");
  EXPECT_THAT(events(join("bob")), ElementsAre("replay_due"));
  come("ann"), come("bob");
  play_out();
  EXPECT_THAT(events(join("bob")), IsEmpty());
}

TEST_F(Endings, AListOfLongWordsIsRefusedWithoutTheAdviceToDealAtRandom) {
  constexpr std::string_view list =
      "photosynthesis chlorophyll mitochondria respiration evaporation condensation vertebrate ecosystem chromosome "
      "metabolism";
  options.dictionaries.emplace("long", Dealer(parse_word_list(list, "long").value().dictionary));
  for (const std::string kind : {"UNSPECIFIED", "FAIR", "WINNABLE", "RANDOM"}) {
    const v1::Error error =
        as_host(fmt::format(R"(create_tournament {{ rules {{ deal {{ dictionary: "long" kind: DEAL_KIND_{} }} }} }})",
                            kind))
            .error();
    EXPECT_EQ(error.code(), v1::ERROR_CODE_BAD_DEAL) << kind;
    EXPECT_THAT(error.message(), testing::AllOf(HasSubstr("short words"), testing::Not(HasSubstr("random")))) << kind;
  }
}

/// A seeded evening, in which people play, dawdle, leave, come back and withdraw, is ended after each of its steps.
class EveryEnding : public Endings, public testing::WithParamInterface<std::tuple<const char*, int>> {
 protected:
  using Two = std::set<std::string>;
  struct Round {
    std::set<Two> meetings;
    std::set<std::string> byes;
  };

  static constexpr int steps = 24;
  static constexpr std::chrono::seconds evening{3600};

  void begin_evening(int pairs) {
    service.reset();
    store = FakeEdge::memory_store();
    rounds.clear();
    create(fmt::format("{} pairs: {} until: {} wait_for_start: true time_control {{}} first_move_ms: 86400000",
                       std::get<0>(GetParam()), pairs, first_date + evening.count()));
    for (const std::string& name : names) come_in_person(name);
    start();
    note_round();
  }

  void take_step(Random& random) {
    const std::string& name = random.pick(names);
    const int dice = random.between(0, 99);
    const v1::Tournament now = view();
    if (dice < 55 && !now.live_matches().empty()) {
      const v1::MatchSummary& game = now.live_matches(random.between(0, now.live_matches_size() - 1));
      const std::string& loser = (random.chance(50) ? game.first() : game.second()).name();
      come_in_person(loser);
      lose(loser);
    } else if (dice < 85) {
      wait(21s);
    } else if (dice < 92) {
      go(name);
    } else if (dice < 98) {
      come_in_person(name);
    } else {
      as_host(fmt::format(R"(leave_tournament {{ tournament_id: 1 name: "{}" withdraw: true }})", name));
    }
    note_round();
  }

  /// Notes who meets whom in a round of a Swiss, when it is first seen.
  void note_round() {
    const v1::Tournament now = view();
    if (now.round() == 0 || rounds.contains(now.round())) return;
    Round& round = rounds[now.round()];
    for (const v1::TournamentStanding& line : now.standings()) {
      if (line.on_bye()) round.byes.insert(line.player().name());
      if (!line.has_opponent()) continue;
      round.meetings.insert({line.player().name(), now.standings(static_cast<int>(line.opponent())).player().name()});
    }
  }

  void play_the_last_games() {
    for (int turn = 0; turn < 20 && view().state() != v1::TOURNAMENT_STATE_FINISHED; ++turn) {
      for (const std::string& name : names) come(name);
      play_out();
      wait(21s);
    }
  }

  void expect_points_from_games() {
    const v1::Tournament last = view();
    ASSERT_EQ(last.state(), v1::TOURNAMENT_STATE_FINISHED);
    std::map<std::string, std::uint32_t> wins;
    std::map<std::string, std::uint32_t> losses;
    std::map<Two, std::uint32_t> games;
    std::uint32_t total = 0;
    const auto count = [&](const std::string& loser, const std::string& opponent, std::uint32_t number, bool both) {
      losses[loser] += number;
      (both ? losses : wins)[opponent] += number;
      games[{loser, opponent}] += number;
      total += number;
    };
    for (const server::Summary& line : store->archive().history({})) {
      const server::MatchRecord& game = line.record;
      if (const auto winner = game.outcome->winner)
        count(game.players[other(*winner)].name, game.players[*winner].name, 1, false);
    }
    const auto name_at = [&](std::uint32_t line) { return last.standings(static_cast<int>(line)).player().name(); };
    for (const v1::Forfeit& forfeit : last.forfeits()) {
      count(name_at(forfeit.loser()), name_at(forfeit.opponent()), forfeit.games(), forfeit.both());
    }
    std::map<std::string, std::uint32_t> for_byes;
    for (const auto& [number, round] : rounds) {
      std::uint32_t fewest = UINT32_MAX;
      for (const Two& two : round.meetings) fewest = std::min(fewest, games[two]);
      for (const std::string& name : round.byes) for_byes[name] += fewest;
    }

    EXPECT_EQ(last.games_played(), total);
    EXPECT_EQ(last.games_total(), total);
    for (const v1::TournamentStanding& line : last.standings()) {
      const std::string& name = line.player().name();
      EXPECT_EQ(std::tuple(line.wins(), line.losses(), line.points(), line.games_left()),
                std::tuple(wins[name], losses[name], wins[name] + for_byes[name], 0))
          << name;
    }
  }

  const std::vector<std::string> names{"ann", "bob", "cat", "dan", "eve"};
  std::map<std::uint32_t, Round> rounds;
};

TEST_P(EveryEnding, LeavesPointsThatAddUpFromTheGames) {
  const int seed = std::get<1>(GetParam());
  for (int last_step = 0; last_step <= steps && !HasFailure(); ++last_step) {
    for (const bool by_host : {true, false}) {
      SCOPED_TRACE(
          fmt::format("seed {}, ended {} after step {}", seed, by_host ? "by the host" : "by its date", last_step));
      begin_evening(seed % 3 == 2 ? 2 : 1);
      Random random(static_cast<std::uint64_t>(seed));
      for (int step = 0; step < last_step; ++step) take_step(random);
      by_host ? finish() : wait(evening);
      if (random.chance(30)) restart_after(1h);
      play_the_last_games();
      expect_points_from_games();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Formats, EveryEnding,
                         testing::Combine(testing::Values("format: TOURNAMENT_FORMAT_ROUND_ROBIN",
                                                          R"(format: TOURNAMENT_FORMAT_GAUNTLET champion: "ann")",
                                                          "format: TOURNAMENT_FORMAT_SWISS rounds: 3",
                                                          "format: TOURNAMENT_FORMAT_TIMED minutes: 3"),
                                          testing::Range(0, 3)),
                         [](const auto& tested) { return std::to_string(tested.index); });

}  // namespace
}  // namespace letterpile::test
