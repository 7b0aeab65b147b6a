// Freezing the entries, and the final among them.
#include "tests/server/ladder/ladder_fixture.hpp"

namespace letterpile::test {
namespace {

class LadderFinal : public LadderTest {
 protected:
  std::vector<std::string> frozen() {
    std::vector<std::string> lines;
    const v1::Versions list = ask(host(), "list_entries { frozen: true }").versions();
    for (const auto& version : list.versions())
      lines.push_back(fmt::format("{} {}", version.author(), version.number()));
    return lines;
  }

  v1::Tournament standings() { return ask(join(""), "get_final {}").final_standings().tournament(); }

  v1::TournamentStanding line_of(const std::string& name) {
    const v1::Tournament table = standings();
    for (const v1::TournamentStanding& line : table.standings()) {
      if (line.player().name() == name) return line;
    }
    throw std::runtime_error(name + " is not in the final");
  }

  /// Each author has the name of their script.
  void start_among(const std::vector<std::string>& scripts, const std::string& rules = "pairs: 2") {
    for (const std::string& script : scripts) enter(script, script);
    leave(worker);
    ask(host(), "freeze_ladder {}");
    ASSERT_TRUE(ask(host(), "start_final { " + rules + " }").has_final_standings());
    worker = add_worker();
  }

  void play_out() {
    const ConnectionId another = add_worker();
    while (standings().state() != v1::TOURNAMENT_STATE_FINISHED) {
      ASSERT_FALSE(work(another, 1).empty());
      if (inbox.contains(worker)) leave(std::exchange(worker, 0));
    }
    leave(another);
  }
};

TEST_F(LadderFinal, TakesWhatWasHandedInBeforeTheDate) {
  enter("ann", "first");
  ask(host(), fmt::format("freeze_ladder {{ at: {} }}", edge->today + 60));
  EXPECT_THAT(ask(host(), "start_final {}").error().message(), HasSubstr("not frozen"));
  leave(worker);
  ask(author("bob"), submission("second"));
  edge->today += 60;
  EXPECT_THAT(ask(host(), "start_final {}").error().message(), HasSubstr("bob handed in version 1 in time"));
  work(worker = add_worker(), 1);
  enter("ann", "late");
  enter("eve", "late");
  EXPECT_THAT(frozen(), ElementsAre("ann 1", "bob 1"));
  EXPECT_THAT(entries(), ElementsAre("ann 2", "bob 1", "eve 1"));
  ask(host(), fmt::format("freeze_ladder {{ at: {} }}", edge->today - 3600));
  EXPECT_THAT(frozen(), IsEmpty());
  EXPECT_EQ(ask(host(), "freeze_ladder { thaw: true }").ladder().freeze_at(), 0U);
}

TEST_F(LadderFinal, AFreezeNowPartsOneSecond) {
  enter("ann", "first");
  ask(host(), "freeze_ladder {}");
  enter("ann", "late");
  restart();
  EXPECT_THAT(frozen(), ElementsAre("ann 1"));
}

TEST_F(LadderFinal, PlaysEveryPairingOnTheSameNewDealsThroughKills) {
  options.ladder->letters = 20;
  std::set<std::string> earlier;
  enter("ann", "first");
  enter("bob", "crash");
  enter("eve", "slow");
  for (const v1::Job& job : work(worker, 3)) earlier.insert(job.deal().pile());
  ask(host(), "freeze_ladder {}");
  enter("bob", "late");
  leave(worker);
  const std::string start = R"(start_final { key: "k" pairs: 2 })";
  EXPECT_EQ(ask(host(), start).final_standings().tournament().games_total(), 12U);
  EXPECT_EQ(ask(host(), start).final_standings().number(), 1U);
  EXPECT_THAT(ask(host(), "start_final {}").error().message(), HasSubstr("still being played"));
  const std::uint32_t ladder_games = ladder().games();

  std::map<std::string, std::multiset<std::string>> piles;
  for (int round = 0; round < 6; ++round) {
    worker = add_worker(2);
    const v1::PairJob pair = work(worker, 1).at(0).pair();
    const v1::Match last = match(stored_games().front().record.id);
    EXPECT_FALSE(earlier.contains(last.deal().pile()));
    piles[script_of(worker, pair.one().program()) + " " + script_of(worker, pair.another().program())].insert(
        last.deal().pile());
    round % 2 == 0 ? leave(worker) : restart();
  }
  ASSERT_EQ(piles.size(), 3U);
  EXPECT_EQ(piles["first crash"], piles["first slow"]);
  EXPECT_EQ(piles["first crash"], piles["crash slow"]);
  EXPECT_NE(*piles["first crash"].begin(), *piles["first crash"].rbegin());

  const v1::Tournament table = standings();
  EXPECT_EQ(table.state(), v1::TOURNAMENT_STATE_FINISHED);
  EXPECT_EQ(table.standings(0).player().name(), "ann");
  EXPECT_EQ(table.standings(0).points(), 4);
  EXPECT_EQ(table.standings(1).forfeits(), 2U);
  EXPECT_EQ(ladder().games(), ladder_games);
}

TEST_F(LadderFinal, CanBeStoppedAndStartedAgain) {
  enter("ann", "first");
  enter("bob", "second");
  leave(worker);
  ask(host(), "freeze_ladder {}");
  ask(host(), "start_final {}");
  work(worker = add_worker(), 1);
  ask(host(), "stop_final {}");
  work(worker, 1);
  EXPECT_EQ(stored_games().size() - ladder().games(), 2U);
  restart();
  EXPECT_EQ(standings().state(), v1::TOURNAMENT_STATE_FINISHED);
  EXPECT_TRUE(standings().stopped());
  EXPECT_EQ(standings().games_played(), 2U);
  EXPECT_EQ(standings().games_total(), 10U);
  EXPECT_EQ(ask(host(), "start_final {}").final_standings().number(), 2U);
  EXPECT_EQ(ask(join(""), "get_final { number: 1 }").final_standings().tournament().games_played(), 2U);
}

TEST_F(LadderFinal, CountsOnlyTheGamesThatWerePlayedOnceItIsStopped) {
  start_among({"first", "second", "third"});
  ask(host(), R"(leave_tournament { tournament_id: 1 name: "third" withdraw: true })");
  ask(host(), "stop_final {}");
  play_out();
  ASSERT_TRUE(standings().stopped());
  EXPECT_GT(standings().unplayed_games(), 0U);
  EXPECT_EQ(standings().games_played(), stored_games().size() - ladder().games());
}

TEST_F(LadderFinal, TakesAVersionThatIsHandedInAgainAfterTheFreeze) {
  const ConnectionId ann = author("ann");
  ask(ann, submission("A"));
  ask(host(), "freeze_ladder {}");
  ask(ann, submission("B"));
  ask(ann, submission("A"));
  restart();
  work(add_worker(), 2);
  EXPECT_THAT(frozen(), ElementsAre("ann 1"));
}

TEST_F(LadderFinal, GoesOnPastAVersionThatNoLongerBuilds) {
  start_among({"rotten", "first", "second"});
  for (int step = 0; step < 100 && standings().state() != v1::TOURNAMENT_STATE_FINISHED; ++step) {
    pass(1s);
    const auto job = next_job(worker);
    if (!job) continue;
    v1::FinishJob result = result_of(worker, *job);
    if (result.DebugString().find("rotten") != std::string::npos) {
      result.mutable_broken()->set_another(script_of(worker, job->pair().one().program()) != "rotten");
      result.mutable_broken()->set_log("error: the header has gone");
    }
    finish(worker, result);
  }
  EXPECT_EQ(standings().state(), v1::TOURNAMENT_STATE_FINISHED);
  EXPECT_EQ(line_of("rotten").forfeits(), 4U);
  EXPECT_EQ(line_of("first").forfeits() + line_of("second").forfeits(), 0U);
  EXPECT_THAT(warnings(), HasSubstr("version 1 of rotten no longer builds"));
  EXPECT_THAT(ask(author("rotten"), "get_version { number: 1 }").version().log(), HasSubstr("the header has gone"));

  restart();
  EXPECT_TRUE(ask(host(), R"(replay_forfeits { author: "rotten" })").has_final_standings());
  EXPECT_EQ(standings().games_played(), 4U);
  play_out();
  EXPECT_EQ(standings().games_played(), 12U);
  EXPECT_EQ(line_of("rotten").forfeits(), 0U);
  EXPECT_EQ(refusal(host(), R"(replay_forfeits { author: "rotten" })"), v1::ERROR_CODE_NOT_FOUND);
}

TEST_F(LadderFinal, SaysWhenNoWorkerHasBothLanguagesOfAPair) {
  enter("ann", "first");
  leave(worker);
  enter("bob", "second", "c");
  ask(host(), "freeze_ladder {}");
  add_worker();
  add_worker(1, {"c"});
  for (const std::string more : {"dry_run: true", ""}) {
    EXPECT_THAT(ask(host(), "start_final { " + more + " }").final_standings().warnings(),
                ElementsAre(HasSubstr("no one worker has both c and script")));
  }
  work(add_worker(1, {"c", "script"}), 10);
  EXPECT_EQ(standings().state(), v1::TOURNAMENT_STATE_FINISHED);
}

TEST_F(LadderFinal, TakesTheCorrectionsOfAnyTournament) {
  start_among({"first", "second", "third"});
  play_out();
  const std::uint32_t id = standings().tournament_id();
  const auto games = ask(join(""), fmt::format("get_history {{ tournament_id: {} }}", id)).history().matches();
  ASSERT_EQ(games.size(), 12);
  const std::string pile = match(games[0].match_id()).deal().pile();
  ASSERT_FALSE(
      ask(host(), fmt::format("annul_match {{ match_id: {} replay: true }}", games[0].match_id())).has_error());
  EXPECT_EQ(standings().games_played(), 10U);
  restart();
  EXPECT_EQ(work(worker = add_worker(), 1).at(0).deal().pile(), pile);
  EXPECT_EQ(standings().games_played(), 12U);

  const std::string winner = standings().standings(0).player().name();
  ASSERT_FALSE(ask(host(), fmt::format(R"(disqualify {{ tournament_id: {} name: "{}" }})", id, winner)).has_error());
  EXPECT_EQ(standings().standings(2).player().name(), winner);
  EXPECT_TRUE(line_of(winner).disqualified());
  EXPECT_TRUE(ask(host(), fmt::format("delete_tournament {{ tournament_id: {} }}", id)).has_error());
}

TEST_F(LadderFinal, LeavesOutWhoIsBannedOrWithdrawnByTheHost) {
  start_among({"first", "second", "third", "fourth"});
  ask(host(), R"(set_ban { name: "third" banned: true })");
  ask(host(), R"(choose_version { author: "fourth" })");
  ask(author("fourth"), "choose_version { number: 1 }");
  pass(1s);
  play_out();
  EXPECT_TRUE(line_of("third").withdrawn());
  EXPECT_TRUE(line_of("fourth").withdrawn());
  EXPECT_EQ(ask(host(), "start_final {}").final_standings().tournament().player_count(), 2U);
}

TEST_F(LadderFinal, GivesItsGamesAndTimeBeforeItStarts) {
  enter("ann", "first");
  enter("bob", "second");
  for (int pair = 0; pair < 20; ++pair) {
    pass(4s);
    work(worker, 1);
  }
  add_worker();
  const v1::Final plan = ask(host(), "start_final { pairs: 10 dry_run: true }").final_standings();
  EXPECT_EQ(plan.tournament().games_total(), 20U);
  EXPECT_NEAR(plan.slot_seconds_left(), 40, 1);
  EXPECT_NEAR(plan.seconds_left(), 20, 1);
  EXPECT_EQ(ladder().finals(), 0U);
}

TEST_F(LadderFinal, CanBeASwissWithNewDealsInEachRound) {
  options.ladder->letters = 20;
  start_among({"a", "b", "c", "d", "e"}, "format: TOURNAMENT_FORMAT_SWISS rounds: 3 pairs: 1");
  work(worker, 3);
  restart();
  play_out();
  EXPECT_EQ(standings().games_played(), 12U);
  std::set<std::string> piles;
  for (const server::Summary& game : stored_games()) {
    if (game.record.tournament != 0) piles.insert(match(game.record.id).deal().pile());
  }
  EXPECT_EQ(piles.size(), 3U);
}

}  // namespace
}  // namespace letterpile::test
