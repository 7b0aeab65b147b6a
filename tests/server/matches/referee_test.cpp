#include "base/secret.hpp"
#include "proto/convert.hpp"
#include "proto/dictionary_text.hpp"
#include "tests/server/service_fixture.hpp"

namespace letterpile::test {
namespace {

using Referee = ServiceTest;

TEST_F(Referee, ScoresFromTheDictionaryAndListsTheWordsOfEachSide) {
  begin_example();
  play("SAER");
  const v1::Outcome outcome = inbox[south].back().match_ended().outcome();
  EXPECT_EQ(outcome.reason(), v1::END_REASON_FINISHED);
  EXPECT_EQ(outcome.winner(), v1::SEAT_FIRST);
  EXPECT_EQ(as_text(outcome.first()), R"(score: 4 words { letters: "SE" score: 4 } word_count: 1)");
  EXPECT_EQ(as_text(outcome.second()), R"(score: 1 words { letters: "A" score: 1 } word_count: 1)");
  EXPECT_EQ(service->counts().matches_in_memory, 0U);
  EXPECT_EQ(match().outcome().SerializeAsString(), outcome.SerializeAsString());
}

TEST_F(Referee, YourTurnHoldsAllThatAStatelessBotNeeds) {
  begin_example("time_control { base_ms: 60000 }");
  play("s");
  EXPECT_EQ(
      as_text(inbox[south].back().your_turn()),
      R"(match_id: 1 ply: 1 pile: "ARE" theirs: "S" clock_ms: 60000 opponent_clock_ms: 60000 first_move_ms: 120000)");
}

TEST_F(Referee, RefusesAWrongMoveWithTheStateAndChangesNothing) {
  begin_example();
  play("S");
  const std::string before = match().SerializeAsString();
  events(north);
  EXPECT_EQ(refusal(north, move(1, "A")), v1::ERROR_CODE_NOT_YOUR_TURN);
  EXPECT_EQ(refusal(north, move(0, "A")), v1::ERROR_CODE_STALE_MOVE);
  EXPECT_EQ(refusal(south, move(0, "S")), v1::ERROR_CODE_STALE_MOVE);
  EXPECT_EQ(refusal(south, move(3, "A")), v1::ERROR_CODE_STALE_MOVE);
  for (const char* letter : {"E", "S", "Z", "", "AR"})
    EXPECT_EQ(refusal(south, move(1, letter)), v1::ERROR_CODE_ILLEGAL_MOVE);
  EXPECT_EQ(refusal(join("west"), move(1, "A")), v1::ERROR_CODE_FORBIDDEN);
  EXPECT_EQ(refusal(join("south", "read_only: true"), move(1, "A")), v1::ERROR_CODE_FORBIDDEN);
  EXPECT_EQ(refusal(south, move(1, "A", 2)), v1::ERROR_CODE_NOT_FOUND);
  const v1::Error error = ask(south, move(1, "E")).error();
  EXPECT_EQ(error.message(), "'E' is not on offer; take A or R");
  EXPECT_EQ(error.match().pile(), "ARE");
  EXPECT_EQ(match().SerializeAsString(), before);
  EXPECT_THAT(events(north), IsEmpty());
}

TEST_F(Referee, AResentMoveAppliesOnceEvenAfterTheEnd) {
  begin_example();
  play("S");
  events(south);
  EXPECT_TRUE(ask(north, move(0, "S")).has_ok());
  EXPECT_THAT(events(south), IsEmpty());
  play("AER", 1);
  EXPECT_TRUE(ask(south, move(3, "R")).has_ok());
  EXPECT_EQ(refusal(south, move(3, "A")), v1::ERROR_CODE_MATCH_OVER);
}

TEST_F(Referee, NobodyHearsOfAMoveBeforeItIsSaved) {
  begin_example();
  const ConnectionId watcher = join("");
  send(north, move(0, "S"));
  send(watcher, "get_match { match_id: 1 }");
  service->flush();
  for (const ConnectionId connection : {north, south, watcher}) EXPECT_THAT(events(connection), IsEmpty());
  settle();
  EXPECT_THAT(events(north), ElementsAre("ok", "moved"));
  EXPECT_THAT(events(south), ElementsAre("moved", "your_turn"));
  EXPECT_EQ(inbox[watcher].at(0).match().moves(), "S");
}

TEST_F(Referee, AWatcherGetsTheSnapshotThenEventsUntilItStops) {
  options.limits.watches_per_connection = 1;
  begin_example();
  const ConnectionId watcher = join("");
  play("S");
  EXPECT_EQ(ask(watcher, "watch { match_id: 1 }").match().moves(), "S");
  ask(watcher, "watch { match_id: 1 }");
  play("A", 1);
  EXPECT_THAT(events(watcher), ElementsAre("moved"));
  begin(north, south, "south", "");
  EXPECT_EQ(refusal(watcher, "watch { match_id: 2 }"), v1::ERROR_CODE_LIMIT);
  ask(watcher, "unwatch { match_id: 1 }");
  play("ER", 2);
  EXPECT_THAT(events(watcher), IsEmpty());
}

TEST_F(Referee, ResigningLosesAndAFaultIsKeptAsText) {
  begin_example();
  ask(south, "resign { match_id: 1 }");
  EXPECT_EQ(match().outcome().reason(), v1::END_REASON_RESIGNED);
  EXPECT_EQ(match().outcome().winner(), v1::SEAT_FIRST);
  EXPECT_EQ(refusal(north, "resign { match_id: 1 }"), v1::ERROR_CODE_MATCH_OVER);

  begin(north, south, "south", "");
  ask(south, R"(resign { match_id: 2 fault: "said '); DROP TABLE matches; --\033[2J" })");
  EXPECT_EQ(match(2).outcome().reason(), v1::END_REASON_FORFEITED);
  EXPECT_EQ(match(2).outcome().detail(), "said '); DROP TABLE matches; --\\x1b[2J");
}

TEST_F(Referee, ALargeDictionaryIsNamedByItsHashAndFetchedInPages) {
  north = join("north");
  south = join("south");
  std::string words = R"(words { letters: "Z" score: 1 })";
  for (int score = 0; score < 3000; ++score)
    words += fmt::format(R"(words {{ letters: "{}" score: {} }})", std::string(40, 'a'), score);
  begin(north, south, "south", fmt::format(R"(deal {{ own {{ pile: "ab" {} }} }})", words));
  restart();
  const v1::Deal deal = match().deal();
  EXPECT_THAT(deal.words(), IsEmpty());
  ASSERT_EQ(deal.word_count(), 3000U);
  std::vector<Word> fetched;
  int pages = 0;
  for (const ConnectionId reader = join(""); fetched.size() < 3000 && pages < 10; ++pages) {
    const auto page = ask(reader, fmt::format(R"(get_words {{ dictionary_hash: "{}" offset: {} }})",
                                              deal.dictionary_hash(), fetched.size()));
    for (const v1::Word& word : page.words().words()) fetched.push_back(from_proto(word));
  }
  EXPECT_EQ(pages, 3);
  EXPECT_EQ(fetched.back(), (Word{std::string(40, 'a'), std::string(40, 'A'), 2999}));
  EXPECT_EQ(sha256(canonical_text(Dictionary::make(fetched).value())), deal.dictionary_hash());
  EXPECT_EQ(refusal(join(""), R"(get_words { dictionary_hash: "x" })"), v1::ERROR_CODE_NOT_FOUND);
}

TEST_F(Referee, HistoryComesInPagesNewestFirst) {
  begin_example();
  const ConnectionId west = join("west");
  play("SAER");
  for (const auto& [opponent, name] :
       {std::pair(south, "south"), std::pair(north, "north"), std::pair(south, "south")}) {
    ask(west, fmt::format("resign {{ match_id: {} }}", begin(west, opponent, name, "")));
  }
  begin(west, south, "south", "");
  const auto ids = [&](const std::string& query) {
    const v1::History page = ask(west, "get_history {" + query + "}").history();
    std::vector<std::uint32_t> found;
    for (const v1::MatchSummary& summary : page.matches()) found.push_back(summary.match_id());
    found.push_back(page.next_before_id());
    return found;
  };
  EXPECT_THAT(ids(""), ElementsAre(4, 3, 2, 1, 0));
  EXPECT_THAT(ids(R"(player: "SOUTH" limit: 2)"), ElementsAre(4, 2, 2));
  EXPECT_THAT(ids(R"(player: "south" limit: 2 before_id: 2)"), ElementsAre(1, 0));
  EXPECT_EQ(refusal(west, R"(get_history { player: "x' OR 1=1 --" })"), v1::ERROR_CODE_NOT_FOUND);
}

TEST_F(Referee, HintsAreForAPersonsUnratedGameAgainstAHouseBot) {
  begin_example();
  EXPECT_EQ(refusal(north, "get_hint { match_id: 1 }"), v1::ERROR_CODE_FORBIDDEN);
  const ConnectionId house = join("house-easy", "bot: true");
  begin(north, house, "house-easy", "rated: true");
  EXPECT_EQ(refusal(north, "get_hint { match_id: 2 }"), v1::ERROR_CODE_FORBIDDEN);
  ask(north, "resign { match_id: 2 }");
  begin(north, house, "house-easy", fmt::format("seat: SEAT_FIRST {}", example_deal));
  EXPECT_EQ(as_text(ask(north, "get_hint { match_id: 3 }").hint()),
            R"(match_id: 3 letter: "S" options { letter: "A" value: 1 } options { letter: "S" value: 3 } exact: true)");
  EXPECT_EQ(refusal(south, "get_hint { match_id: 3 }"), v1::ERROR_CODE_FORBIDDEN);
}

TEST_F(Referee, AnalysisWaitsForTheEndAndNamesTheLosingMove) {
  begin_example();
  play("ASR");
  EXPECT_EQ(refusal(join(""), "get_analysis { match_id: 1 }"), v1::ERROR_CODE_FORBIDDEN);
  play("E", 3);
  const v1::Analysis analysis = ask(join(""), "get_analysis { match_id: 1 }").analysis();
  ASSERT_EQ(analysis.plies_size(), 4);
  EXPECT_EQ(analysis.plies(0).given_away(), 2);
  EXPECT_EQ(analysis.plies(2).given_away(), 4);
  EXPECT_EQ(analysis.losing_ply(), 2U);
}

TEST_F(Referee, AMistakeIsTheLosingMoveOfWhoeverResignsAfterIt) {
  begin_example();
  play("SAR");
  ask(north, "resign { match_id: 1 }");
  EXPECT_EQ(ask(north, "get_analysis { match_id: 1 }").analysis().losing_ply(), 2U);
}

TEST_F(Referee, AMistakeOfTheWinnerIsNoLosingMove) {
  begin_example();
  play("SAR");
  ask(south, "resign { match_id: 1 }");
  const v1::Analysis analysis = ask(north, "get_analysis { match_id: 1 }").analysis();
  EXPECT_EQ(analysis.plies(2).given_away(), 4);
  EXPECT_FALSE(analysis.has_losing_ply());
}

TEST_F(Referee, ALossOnTimeHasNoLosingMove) {
  begin_example("time_control { base_ms: 1000 }");
  play("SAR");
  pass(2s);
  pass(1s);
  ASSERT_EQ(match().outcome().reason(), v1::END_REASON_TIMEOUT);
  EXPECT_FALSE(ask(north, "get_analysis { match_id: 1 }").analysis().has_losing_ply());
}

}  // namespace
}  // namespace letterpile::test
