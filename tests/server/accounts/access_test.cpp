// Identity, the host's requests, and the limits on one player.
#include "base/secret.hpp"
#include "tests/server/service_fixture.hpp"

namespace letterpile::test {
namespace {

using Access = ServiceTest;
using Limits = ServiceTest;

TEST_F(Access, TheFirstHelloClaimsANameInEveryCaseAndOnlyAHashIsKept) {
  join("Zoë");
  restart();
  EXPECT_EQ(ask(open(), hello("ZOE\u0308")).welcome().you().name(), "Zoë");
  EXPECT_EQ(refusal(open(), R"(hello { protocol_version: 1 name: "zoë" token: "another secret" })"),
            v1::ERROR_CODE_NAME_TAKEN);
  EXPECT_EQ(store->archive().accounts().at(0).token_hash, parse_digest(sha256("a good secret")).value());
}

TEST_F(Access, RefusesNamesThatCouldBeMistakenOrSteerAnything) {
  for (const char* name : {"two words", "a=b", "DRAW", "none", "-flag", "+1", "<b>", "a\\nb", "a\\033", "House-x",
                           "ｈouse-x", "a\u200bb", "a\u3164", "123456789012345678901234567890123"}) {
    EXPECT_EQ(refusal(open(), hello(name)), v1::ERROR_CODE_BAD_NAME) << name;
  }
  for (const char* name : {"名前", "a.b-c_d", "हिन्दी", "7"}) join(name);
  EXPECT_EQ(refusal(open(), R"(hello { protocol_version: 1 name: "short" token: "x" })"), v1::ERROR_CODE_INVALID);
}

TEST_F(Access, AnythingUnknownGetsAnErrorAndTheConnectionStays) {
  const ConnectionId connection = open();
  EXPECT_EQ(refusal(connection, "ping {}"), v1::ERROR_CODE_HELLO_NEEDED);
  EXPECT_EQ(refusal(connection, "hello { protocol_version: 2 }"), v1::ERROR_CODE_UNSUPPORTED_VERSION);
  EXPECT_TRUE(ask(connection, "hello { protocol_version: 1 }").has_welcome());
  EXPECT_EQ(refusal(connection, ""), v1::ERROR_CODE_UNKNOWN_REQUEST);
  EXPECT_EQ(refusal(connection, "seek {}"), v1::ERROR_CODE_FORBIDDEN);
  EXPECT_EQ(refusal(connection, hello("late")), v1::ERROR_CODE_INVALID);
  EXPECT_THAT(closed, IsEmpty());
}

TEST_F(Access, AJoinCodeAndARosterKeepOthersOut) {
  options.join_code = "maple";
  options.roster = {"north"};
  EXPECT_EQ(refusal(open(), hello("")), v1::ERROR_CODE_JOIN_CODE);
  EXPECT_EQ(refusal(open(), hello("south", R"(join_code: "maple")")), v1::ERROR_CODE_NOT_ADMITTED);
  join("NORTH", R"(join_code: "maple")");
  join("house-easy");
  const ConnectionId guesser = open();
  for (int guess = 0; guess < 5; ++guess)
    EXPECT_EQ(refusal(guesser, hello("north", R"(join_code: "oak")")), v1::ERROR_CODE_JOIN_CODE);
  EXPECT_THAT(closed, ElementsAre(guesser));
}

TEST_F(Access, TheNewestPlayingConnectionWinsAndTheLateCloseOfTheOlderIsHarmless) {
  begin_example();
  join("north", "read_only: true");
  EXPECT_THAT(closed, IsEmpty());
  const ConnectionId newer = join("north");
  EXPECT_THAT(events(newer), ElementsAre("match", "your_turn"));
  EXPECT_EQ(inbox[north].back().goodbye().code(), v1::ERROR_CODE_DISPLACED);
  EXPECT_FALSE(inbox[north].back().goodbye().reconnect());
  EXPECT_THAT(closed, ElementsAre(north));
  send(north, move(0, "A"));
  service->closed(north);
  EXPECT_THAT(events(south), IsEmpty());
  EXPECT_TRUE(ask(newer, move(0, "S")).has_ok());
}

TEST_F(Access, OnlyTheHostMayAbortBanAndReissue) {
  begin_example();
  for (const char* request :
       {"list_accounts {}", "list_live_matches {}", "abort_match {}", "set_ban {}", "reissue {}", "backup {}"}) {
    EXPECT_EQ(refusal(north, request), v1::ERROR_CODE_FORBIDDEN) << request;
  }
  EXPECT_EQ(refusal(open(), hello("", R"(host_token: "guess")")), v1::ERROR_CODE_FORBIDDEN);

  const ConnectionId admin = join("", R"(host_token: "host secret")");
  EXPECT_EQ(ask(admin, "list_live_matches {}").live_matches().matches_size(), 1);
  ask(admin, R"(set_ban { name: "north" banned: true })");
  const std::string token = ask(admin, R"(reissue { name: "south" })").enrolment().cards(0).token();
  EXPECT_THAT(closed, ElementsAre(north, south));
  EXPECT_EQ(match().outcome().reason(), v1::END_REASON_ABORTED);
  restart();
  EXPECT_EQ(refusal(open(), hello("north")), v1::ERROR_CODE_NOT_ADMITTED);
  EXPECT_EQ(refusal(open(), hello("south")), v1::ERROR_CODE_NAME_TAKEN);
  EXPECT_TRUE(
      ask(open(), fmt::format(R"(hello {{ protocol_version: 1 name: "south" token: "{}" }})", token)).has_welcome());
}

TEST_F(Access, AStoppingServerSavesThenSaysGoodbye) {
  begin_example();
  send(north, move(0, "S"));
  bool done = false;
  service->shut_down([&] { done = true; });
  send(south, move(1, "A"));
  EXPECT_FALSE(done);
  settle();
  EXPECT_TRUE(done);
  EXPECT_THAT(events(north), ElementsAre("ok", "moved", "goodbye"));
  restart();
  EXPECT_EQ(match().moves(), "S");
}

TEST_F(Limits, ThrottleRequestsButNeverALegalMove) {
  options.limits.requests_per_second = 2;
  begin_example();
  pass(5s);
  for (int count = 0; count < 10; ++count) EXPECT_TRUE(ask(north, "ping {}").has_ok());
  EXPECT_EQ(refusal(north, "ping {}"), v1::ERROR_CODE_RATE_LIMITED);
  EXPECT_EQ(refusal(north, move(0, "E")), v1::ERROR_CODE_RATE_LIMITED);
  play("SAE");
  pass(500ms);
  EXPECT_TRUE(ask(north, "ping {}").has_ok());
  for (int count = 0; count < 100; ++count) send(north, "ping {}");
  EXPECT_THAT(closed, ElementsAre(north));
}

TEST_F(Limits, BoundAPlayersMatchesOffersAndOwnDealButNotAHouseBots) {
  options.limits.matches_per_player = 1;
  options.limits.challenges_per_player = 2;
  options.limits.own_deal_words = 3;
  const ConnectionId house = join("house-easy");
  north = join("north");
  south = join("south");
  EXPECT_EQ(refusal(north, fmt::format("challenge {{ invitation: true {} }}", example_deal)), v1::ERROR_CODE_BAD_DEAL);
  const std::uint32_t waiting = ask(north, R"(challenge { opponent: "south" })").offer().offer_id();
  begin(north, house, "house-easy", "");
  EXPECT_EQ(refusal(north, "seek {}"), v1::ERROR_CODE_LIMIT);
  EXPECT_EQ(refusal(south, fmt::format("accept {{ offer_id: {} }}", waiting)), v1::ERROR_CODE_LIMIT);
  EXPECT_EQ(begin(south, house, "house-easy", ""), 2U);
  const ConnectionId west = join("west");
  for (int count = 0; count < 2; ++count) EXPECT_TRUE(ask(west, "seek {}").has_offer());
  EXPECT_EQ(refusal(west, "seek {}"), v1::ERROR_CODE_LIMIT);
}

TEST_F(Limits, BoundTheConnectionsOfANameButAlwaysLetItPlay) {
  options.limits.connections_per_player = 2;
  const ConnectionId watcher = join("north", "read_only: true");
  EXPECT_EQ(refusal(open(), hello("north", "read_only: true")), v1::ERROR_CODE_LIMIT);
  join("north");
  join("north");
  service->closed(watcher);
  join("north", "read_only: true");
}

TEST_F(Limits, EngineTimeFollowsTheNameAndComesBack) {
  begin_example();
  play("SAER");
  edge->job_time = 15s;
  const std::string request = "get_analysis { match_id: 1 }";
  for (int count = 0; count < 2; ++count) EXPECT_TRUE(ask(north, request).has_analysis());
  EXPECT_EQ(refusal(join("north"), request), v1::ERROR_CODE_RATE_LIMITED);
  EXPECT_TRUE(ask(south, request).has_analysis());
  pass(31s);
  EXPECT_TRUE(ask(join("north"), request).has_analysis());
}

}  // namespace
}  // namespace letterpile::test
