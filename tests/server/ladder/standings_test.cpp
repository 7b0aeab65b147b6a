// The ladder's games: pairing, deals, the judging of reports, and workers and servers that die.
#include "tests/server/ladder/ladder_fixture.hpp"

namespace letterpile::test {
namespace {

using LadderGames = LadderTest;

TEST_F(LadderGames, RankTheProgramsAndThenRest) {
  enter("ann", "crash");
  enter("bob", "first");
  const size_t pairs = work(worker).size();
  EXPECT_LE(pairs, 2 * server::most_ladder_pairs);
  pass(1h);
  EXPECT_FALSE(next_job(worker));
  const v1::Ladder shown = ladder();
  EXPECT_EQ(shown.games(), 2 * pairs);
  EXPECT_EQ(shown.entries(0).name(), "bob");
  EXPECT_TRUE(shown.entries(0).settled());
  EXPECT_EQ(shown.entries(1).rank(), 2U);
  EXPECT_EQ(shown.entries(1).games().wins(), 0U);
  EXPECT_EQ(shown.entries(1).games().faults(), shown.entries(1).games().losses());

  restart();
  worker = add_worker();
  EXPECT_FALSE(next_job(worker));
  EXPECT_EQ(ladder().DebugString(), shown.DebugString());
}

TEST_F(LadderGames, ANewVersionMeetsTheOneBefore) {
  enter("ann", "first");
  enter("bob", "first");
  work(worker, 40);
  enter("ann", "crash");
  work(worker, 30);
  const v1::Version version = ask(author("ann"), "list_versions {}").versions().versions(0);
  EXPECT_EQ(version.previous(), 1U);
  EXPECT_EQ(version.against_previous().losses(), 2 * server::pairs_against_previous);
}

TEST_F(LadderGames, AreRatedAlikeAfterARestartWhicheverSideWonAndByHowMuch) {
  options.ladder->letters = 20;
  enter("ann", "second");
  enter("bob", "first");
  enter("cyd", "second");
  work(worker);
  pass(1h);
  const v1::Ladder shown = ladder();
  EXPECT_EQ(shown.entries(0).name(), "bob");
  restart();
  worker = add_worker();
  EXPECT_EQ(ladder().DebugString(), shown.DebugString());
}

TEST_F(LadderGames, NoVersionPlaysADealThatWasHandedOutBeforeItCame) {
  options.ladder->letters = 20;  // So that no two piles are the same by chance.
  std::set<std::string> shown;
  std::map<std::string, std::set<std::string>> known_to;
  size_t pairs = 0;
  for (const std::string script : {"one", "two", "three"}) {
    known_to[script] = shown;
    enter(script, script);
    for (const v1::Job& job : work(worker, 8)) {
      for (const v1::Contestant& side : {job.pair().one(), job.pair().another()}) {
        EXPECT_FALSE(side.has_program() && known_to[script_of(worker, side.program())].contains(job.deal().pile()));
      }
      shown.insert(job.deal().pile());
      ++pairs;
    }
    restart();
    worker = add_worker();
  }
  EXPECT_LT(shown.size(), pairs);
}

TEST_F(LadderGames, ALargeDictionaryIsMadeAgainFromItsSeed) {
  options.ladder->letters = 12;
  enter("ann", "first");
  const v1::Job job = work(worker, 1).at(0);
  const std::string request = fmt::format(R"(get_words {{ dictionary_hash: "{}" }})", job.deal().dictionary_hash());
  EXPECT_EQ(ask(worker, request).words().word_count(), 1200U);
  restart();
  EXPECT_EQ(match(1).deal().DebugString(), job.deal().DebugString());
  EXPECT_EQ(match(1).origin().purpose(), v1::MATCH_PURPOSE_LADDER);
}

// Stored games keep only the seed. If the dealer must change, SeededDeal keeps the old way for the seeds that it has.
TEST(SeededDeal, IsTheSameInEveryRelease) {
  const auto digest = [](int letters, int slope) {
    const server::SharedDeal deal = server::SeededDeal{letters, 0xfedcba9876543210, slope}.make();
    return sha256(deal->pile().text() + deal->text()).substr(0, 16);
  };
  EXPECT_EQ(digest(62, 0), "edb3fd575d742d25");
  EXPECT_EQ(digest(11, 0), "4558cdc6e31aba76");
  EXPECT_EQ(digest(62, 25), "54d98988da83d87a");
  EXPECT_EQ(digest(11, 25), "02394d46c12ee283");
}

TEST_F(LadderGames, ChargeTheReportedTime) {
  enter("ann", "first");
  const v1::Job job = next_job(worker).value();
  v1::FinishJob result = result_of(worker, job);
  v1::PlayedGame& game = *result.mutable_pair()->mutable_games(0);
  game.mutable_turns(0)->set_cpu_ms(1300);
  game.mutable_turns(2)->set_cpu_ms(1750);
  game.mutable_turns(4)->set_cpu_ms(51);
  game.mutable_turns()->RemoveLast();
  pass(4min);
  ASSERT_TRUE(finish(worker, result).has_ok());
  EXPECT_THAT(match(1).move_clocks_ms(), ElementsAre(1750, 2050, 50, 2093));
  EXPECT_EQ(match(1).outcome().reason(), v1::END_REASON_TIMEOUT);
  EXPECT_EQ(match(1).outcome().winner(), v1::SEAT_SECOND);
  EXPECT_EQ(match(2).outcome().reason(), v1::END_REASON_FINISHED);
}

TEST_F(LadderGames, AReportThatBreaksTheRulesCountsForNothing) {
  enter("ann", "first");
  using Spoil = std::function<void(v1::PairReport&)>;
  for (const Spoil& spoil :
       std::vector<Spoil>{[](auto& pair) { pair.mutable_games()->RemoveLast(); },
                          [](auto& pair) { pair.mutable_games(1)->mutable_turns()->RemoveLast(); },
                          [](auto& pair) { pair.mutable_games(1)->add_turns()->set_letter("A"); },
                          [](auto& pair) { pair.mutable_games(1)->mutable_turns()->SwapElements(0, 5); }}) {
    v1::FinishJob result = result_of(worker, next_job(worker).value());
    spoil(*result.mutable_pair());
    EXPECT_EQ(finish(worker, result).error().code(), v1::ERROR_CODE_INVALID);
    pass(1min);
  }
  EXPECT_THAT(stored_games(), IsEmpty());
  EXPECT_THAT(ask(host(), "list_workers {}").workers().workers(0).last_failure(), HasSubstr("not on offer"));
}

TEST_F(LadderGames, APairIsPlayedAgainWhenItsWorkerDiesAndCountsOnce) {
  enter("ann", "first");
  const v1::Job lost = next_job(worker).value();
  const v1::FinishJob late = result_of(worker, lost);
  leave(worker);
  worker = add_worker();
  EXPECT_EQ(finish(worker, late).error().code(), v1::ERROR_CODE_NOT_FOUND);
  const v1::Job again = next_job(worker).value();
  EXPECT_EQ(again.deal().DebugString(), lost.deal().DebugString());
  const v1::FinishJob result = result_of(worker, again);
  EXPECT_EQ(finish(add_worker(0), result).error().code(), v1::ERROR_CODE_NOT_FOUND);
  EXPECT_TRUE(finish(worker, result).has_ok());
  EXPECT_EQ(finish(worker, result).error().code(), v1::ERROR_CODE_NOT_FOUND);
  EXPECT_EQ(stored_games().size(), 2U);
}

TEST_F(LadderGames, SurviveCrashesWithEveryToldGameCountedOnce) {
  enter("ann", "first");
  enter("bob", "second");
  size_t told = 0;
  for (int round = 0; round < 10; ++round) {
    told += 2 * work(worker, 3).size();
    const v1::FinishJob unsaved = result_of(worker, next_job(worker).value());
    send(worker, text_of("finish_job", unsaved));
    restart();
    worker = add_worker(2);
    EXPECT_EQ(finish(worker, unsaved).error().code(), v1::ERROR_CODE_NOT_FOUND);
    EXPECT_EQ(ladder().games(), told);
  }
  EXPECT_EQ(stored_games().size(), told);
}

TEST_F(LadderGames, AJobIsTakenFromAWorkerThatHangs) {
  enter("ann", "first");
  const v1::Job job = next_job(worker).value();
  pass(1h);
  EXPECT_EQ(inbox[worker].at(0).job_ended().job_id(), job.job_id());
  pass(1min);
  EXPECT_EQ(next_job(worker).value().deal().DebugString(), job.deal().DebugString());
}

TEST_F(LadderGames, AVersionThatNoWorkerCanRunHoldsNobodyUp) {
  enter("bob", "first");
  enter("ann", "cursed");
  int failures = 0;
  for (int step = 0; step < 60; ++step) {
    pass(2s);
    const auto job = next_job(worker);
    if (!job) continue;
    v1::FinishJob result = result_of(worker, *job);
    if (result.DebugString().find("cursed") != std::string::npos) result.set_failure("no room"), ++failures;
    finish(worker, result);
  }
  EXPECT_LT(failures, 10);
  EXPECT_GT(ladder().games(), 60U);
}

TEST_F(LadderGames, GoOnlyToAWorkerThatKnowsTheLanguage) {
  enter("ann", "first");
  leave(worker);
  EXPECT_FALSE(next_job(add_worker(1, {"java"})));
  EXPECT_TRUE(next_job(add_worker()));
  restart();
  EXPECT_EQ(ask(join(""), "get_languages {}").languages().languages(1).starter().content(), "first");
}

TEST_F(LadderGames, AreListedInPairsWithTheWorstFirst) {
  enter("ann", "first");
  enter("bob", "crash");
  work(worker);
  const ConnectionId ann = author("ann");
  std::vector<v1::VersionGame> games;
  std::uint32_t offset = 0;
  do {
    const auto page = ask(ann, fmt::format("list_version_games {{ number: 1 offset: {} }}", offset)).version_games();
    games.insert(games.end(), page.games().begin(), page.games().end());
    offset = page.next_offset();
  } while (offset != 0);
  const v1::GameCounts counts = ladder().entries(0).games();
  ASSERT_EQ(games.size(), counts.wins() + counts.draws() + counts.losses());
  std::vector<std::pair<double, std::int64_t>> order;
  for (size_t at = 0; at < games.size(); at += 2) {
    const v1::PairResult& pair = games[at].pair();
    EXPECT_EQ(pair.first_match_id(), games[at + 1].match().match_id());
    std::int64_t margin = 0;
    for (const v1::VersionGame& game : {games[at], games[at + 1]}) {
      const v1::Outcome& outcome = game.match().outcome();
      margin += (outcome.first().score() - outcome.second().score()) * (game.seat() == v1::SEAT_FIRST ? 1 : -1);
    }
    const bool faulted = games[at].match().outcome().reason() != v1::END_REASON_FINISHED;
    EXPECT_EQ(pair.margin(), faulted ? 0 : margin);
    EXPECT_EQ(pair.points(), faulted || margin > 0 ? 1 : margin == 0 ? 0.5 : 0);
    order.emplace_back(pair.points(), pair.margin());
  }
  EXPECT_TRUE(std::ranges::is_sorted(order));
  EXPECT_LT(order.front().first, order.back().first);
}

TEST_F(LadderGames, KeepTheEndOfAFloodOfStandardError) {
  enter("ann", "first");
  v1::FinishJob result = result_of(worker, next_job(worker).value());
  result.mutable_pair()->mutable_games(0)->mutable_turns(2)->set_errors(std::string(100'000, 'x') + "last words");
  finish(worker, result);
  const v1::GameLog log = ask(author("ann"), "get_game_log { match_id: 1 }").game_log();
  EXPECT_LE(log.turns(1).errors().size(), server::kept_error_bytes);
  EXPECT_THAT(log.turns(1).errors(), testing::AllOf(testing::StartsWith("[...]x"), testing::EndsWith("last words")));
  EXPECT_EQ(log.turns(2).errors(), "first thinks\n");
  EXPECT_EQ(log.turns(2).ply(), 4U);
}

TEST_F(LadderGames, KeepStandardErrorOnlyForAnAuthorsLatestGames) {
  for (int number = 0; ladder().games() <= server::games_with_errors_kept; ++number) {
    enter("ann", fmt::format("version {}", number));
    work(worker);
  }
  const v1::GameLog log = ask(author("ann"), "get_game_log { match_id: 1 }").game_log();
  EXPECT_TRUE(log.errors_dropped());
  EXPECT_EQ(log.turns(0).errors(), "");
  EXPECT_EQ(log.turns(0).cpu_ms(), 7U);
}

}  // namespace
}  // namespace letterpile::test
