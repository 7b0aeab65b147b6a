#include "engine/solve.hpp"
#include "proto/convert.hpp"
#include "tests/server/service_fixture.hpp"

namespace letterpile::test {
namespace {

class Daily : public ServiceTest {
 protected:
  static constexpr server::Date day = 86'400;

  Daily() { meet(); }

  void meet() {
    house = join("house-perfect", "bot: true");
    north = join("north");
    south = join("south");
  }

  void restart_today() {
    const server::Date date = edge->today;
    ++options.seed;
    restart();
    edge->today = date;
    meet();
  }

  std::uint32_t start(ConnectionId player) { return ask(player, "play_daily {}").daily().match_id(); }
  v1::Daily standing() { return ask(north, "get_daily {}").daily(); }
  void resign(ConnectionId loser, std::uint32_t id) { ask(loser, fmt::format("resign {{ match_id: {} }}", id)); }
  /// North's days and wins in a row.
  std::pair<int, int> streaks() { return {standing().streak(), standing().winning_streak()}; }

  ConnectionId house = 0;
};

TEST_F(Daily, IsOneWinnableDealForAllUntilMidnightAlsoAcrossARestart) {
  send(south, "play_daily {}");
  start(north);
  const Deal deal = from_proto(match(1).deal()).value();
  EXPECT_EQ(leader(solve(deal, deal.start()).scores), Seat::first);
  EXPECT_EQ(match(1).second().player().name(), "house-perfect");
  EXPECT_EQ(as_text(match(2).deal()), as_text(match(1).deal()));
  restart_today();
  edge->today += standing().seconds_left() - 1;
  EXPECT_EQ(as_text(match(start(join("west"))).deal()), as_text(match(1).deal()));
  ++edge->today;
  EXPECT_NE(as_text(match(start(north)).deal()), as_text(match(1).deal()));
}

TEST_F(Daily, GivesEachPlayerOneTry) {
  send(north, "play_daily {}");
  EXPECT_EQ(start(north), 1U);
  EXPECT_FALSE(standing().finished());
  resign(north, 1);
  restart_today();
  EXPECT_EQ(start(north), 1U);
  EXPECT_TRUE(standing().finished());
  EXPECT_EQ(service->counts().live_matches, 0U);
  EXPECT_EQ(ask(join(""), "get_daily {}").daily().match_id(), 0U);
  EXPECT_EQ(refusal(join("robot", "bot: true"), "play_daily {}"), v1::ERROR_CODE_FORBIDDEN);
}

TEST_F(Daily, HasNoHintsNoClockAndNoRatingAndIsMarkedInLists) {
  const v1::Match game = match(start(north));
  EXPECT_FALSE(game.hints() || game.rated() || game.time_control().base_ms() != 0);
  EXPECT_EQ(refusal(north, "get_hint { match_id: 1 }"), v1::ERROR_CODE_FORBIDDEN);
  EXPECT_TRUE(ask(south, "get_lobby {}").lobby().matches(0).daily());
  resign(north, 1);
  EXPECT_TRUE(ask(south, "get_history {}").history().matches(0).daily());
}

TEST_F(Daily, CountsDaysAndWinsInARow) {
  EXPECT_EQ(streaks(), std::pair(0, 0));
  resign(house, start(north));
  edge->today += day;
  EXPECT_EQ(streaks(), std::pair(1, 1));
  const std::uint32_t second = start(north);
  EXPECT_EQ(streaks(), std::pair(2, 1));
  restart_today();
  resign(house, second);
  EXPECT_EQ(streaks(), std::pair(2, 2));
  edge->today += day;
  resign(north, start(north));
  EXPECT_EQ(streaks(), std::pair(3, 0));
  edge->today += 2 * day;
  EXPECT_EQ(streaks(), std::pair(0, 0));
  start(north);
  EXPECT_EQ(streaks(), std::pair(1, 0));
}

TEST_F(Daily, AWinOfYesterdaysGameIsNotTodays) {
  const std::uint32_t old = start(north);
  edge->today += day;
  start(north);
  resign(house, old);
  EXPECT_FALSE(standing().won());
}

TEST_F(Daily, StartingTodaysTryBeforeYesterdaysHasEndedKeepsTheWins) {
  for (const bool won : {true, false}) {
    edge->today += 5 * day;
    resign(house, start(north));
    edge->today += day;
    const std::uint32_t old = start(north);
    edge->today += day;
    const std::uint32_t latest = start(north);
    EXPECT_EQ(streaks(), std::pair(3, 1));
    restart_today();
    resign(won ? house : north, old);
    EXPECT_EQ(streaks(), std::pair(3, won ? 2 : 0));
    resign(house, latest);
    EXPECT_EQ(streaks(), std::pair(3, won ? 3 : 1));
  }
}

TEST_F(Daily, NobodyStudiesItOrACopyBeforeTheirTryHasEnded) {
  v1::Deal copy = match(start(north)).deal();
  copy.mutable_words(0)->set_score(99);
  const std::string on_copy =
      fmt::format(R"(challenge {{ opponent: "house-perfect" deal {{ own {{ {} }} }} }})", as_text(copy));
  for (const ConnectionId player : {north, south}) EXPECT_EQ(refusal(player, on_copy), v1::ERROR_CODE_FORBIDDEN);
  resign(north, 1);
  EXPECT_TRUE(ask(north, on_copy).has_offer());
  EXPECT_TRUE(ask(north, "get_analysis { match_id: 1 }").has_analysis());
  EXPECT_EQ(refusal(south, "get_analysis { match_id: 1 }"), v1::ERROR_CODE_FORBIDDEN);
  EXPECT_EQ(refusal(south, R"(challenge { opponent: "house-perfect" deal { match_id: 1 } })"),
            v1::ERROR_CODE_FORBIDDEN);
  const v1::Offer offer = ask(north, R"(challenge { opponent: "south" deal { match_id: 1 } })").offer();
  EXPECT_EQ(refusal(south, fmt::format("accept {{ offer_id: {} }}", offer.offer_id())), v1::ERROR_CODE_FORBIDDEN);

  start(south);
  edge->today += day;
  EXPECT_EQ(refusal(south, "get_analysis { match_id: 1 }"), v1::ERROR_CODE_FORBIDDEN);
  EXPECT_TRUE(ask(join(""), "get_analysis { match_id: 1 }").has_analysis());
}

TEST_F(Daily, ARetryIsMarkedInLists) {
  resign(north, start(north));
  const std::uint32_t retry = begin(north, house, "house-perfect", "deal { match_id: 1 }");
  EXPECT_TRUE(ask(south, "get_lobby {}").lobby().matches(0).daily_again());
  resign(north, retry);
  EXPECT_TRUE(ask(south, "get_history {}").history().matches(0).daily_again());
  EXPECT_EQ(streaks(), std::pair(1, 0));
}

TEST_F(Daily, NoDealFollowsFromTheServersSeed) {
  options.seeded_deals = false;
  std::set<std::string> deals;
  for (int run = 0; run < 2; ++run) {
    service.reset();
    store = FakeEdge::memory_store();
    meet();
    start(north);
    begin(north, south, "south", "rated: true");
    ask(join("", R"(host_token: "host secret")"), "create_tournament {}");
    for (const ConnectionId player : {north, south}) ask(player, "join_tournament { tournament_id: 1 }");
    for (const std::uint32_t id : {1U, 2U, 3U}) deals.insert(as_text(match(id).deal()));
  }
  EXPECT_EQ(deals.size(), 6U);
}

}  // namespace
}  // namespace letterpile::test
