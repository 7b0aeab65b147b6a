// Removing old matches, and starting a season.
#include "tests/server/host/on_disk.hpp"
#include "tests/server/ladder/ladder_fixture.hpp"
#include "tests/server/tournaments/tournament_fixture.hpp"

namespace letterpile::test {
namespace {

class Clearing : public OnDisk<TournamentTest> {
 protected:
  std::string remove_before(server::Date date, const std::string& more = "") {
    return as_text(order(fmt::format("remove_matches {{ ended_before: {} {} }}", date, more)).removed_matches());
  }

  /// A rated match that south loses.
  std::uint32_t rated_game(const std::string& more = "") {
    const std::uint32_t id = begin(north, south, "south", "rated: true " + more);
    ask(south, fmt::format("resign {{ match_id: {} }}", id));
    return id;
  }

  v1::History history(const std::string& name) {
    return order(fmt::format(R"(get_history {{ player: "{}" }})", name)).history();
  }
};

TEST_F(Clearing, RemovesOnlyOldMatchesThatNoTournamentNeeds) {
  north = join("north");
  south = join("south");
  rated_game("deal { spec { kind: DEAL_KIND_CONTEST } }");
  create();
  come("ann");
  come("bob");
  lose_and_leave("bob");
  const std::uint32_t unfinished = begin(north, south, "south", "");
  const server::Date cut = ++edge->today;
  const std::uint32_t recent = rated_game();
  const std::string standing = as_text(history("north").player());
  const auto dictionaries = [&] {
    return store->archive().database().execAndGet("SELECT count(*) FROM dictionaries").getInt();
  };
  ASSERT_EQ(dictionaries(), 1);

  EXPECT_EQ(order("remove_matches {}").error().code(), v1::ERROR_CODE_INVALID);
  EXPECT_EQ(remove_before(cut, "dry_run: true"), "matches: 1 kept_for_tournaments: 1");
  EXPECT_EQ(remove_before(cut), "matches: 1 kept_for_tournaments: 1");
  EXPECT_EQ(remove_before(cut), "kept_for_tournaments: 1");
  EXPECT_EQ(dictionaries(), 0);
  EXPECT_EQ(order("get_match { match_id: 1 }").error().code(), v1::ERROR_CODE_NOT_FOUND);
  EXPECT_FALSE(match(unfinished).has_outcome());
  EXPECT_EQ(history("north").matches(0).match_id(), recent);
  EXPECT_EQ(as_text(history("north").player()), standing);

  order("close_tournament { tournament_id: 1 finish: true }");
  const auto standings = table();
  EXPECT_EQ(remove_before(cut + 1), "matches: 2");
  reopen();
  EXPECT_EQ(table(), standings);
  EXPECT_EQ(begin(north = join("north"), south = join("south"), "south", ""), recent + 1);
  EXPECT_EQ(damage(), "");
}

TEST_F(Clearing, LetsNoGameBeReplayedWhileItsDealIsBeingRemoved) {
  create("", R"(players: "ann" players: "bob")");
  come("ann");
  come("bob");
  play_out();
  const ConnectionId host = join("", R"(host_token: "host secret")");
  send(host, "annul_match { match_id: 1 replay: true }");
  send(host, fmt::format("remove_matches {{ ended_before: {} }}", edge->today + 1));
  settle();
  EXPECT_THAT(events(host), ElementsAre("error", "removed_matches"));
  EXPECT_EQ(order("annul_match { match_id: 1 }").error().code(), v1::ERROR_CODE_NOT_FOUND);
  EXPECT_TRUE(order(R"(disqualify { tournament_id: 1 name: "bob" })").has_tournament());
  EXPECT_EQ(damage(), "");
}

using ClearingTheLadder = OnDisk<LadderTest>;

TEST_F(ClearingTheLadder, KeepsItsRatingsAndGoesOn) {
  enter("ann", "first");
  work(worker, 4);
  const std::string entry = as_text(ladder().entries(0));
  EXPECT_EQ(order(fmt::format("remove_matches {{ ended_before: {} }}", edge->today + 1)).removed_matches().matches(),
            8U);
  order("start_season {}");
  EXPECT_THAT(files_with("first thinks"), IsEmpty());
  EXPECT_EQ(as_text(ladder().entries(0)), entry);
  EXPECT_EQ(work(worker, 4).size(), 4U);
  EXPECT_EQ(stored_games().size(), 8U);
  EXPECT_EQ(damage(), "");
}

TEST_F(Clearing, ASeasonStartsRatingsAfreshOnceForEachKey) {
  north = join("north");
  south = join("south");
  join("house-hard", "bot: true");
  const std::string fresh = as_text(history("north").player());
  const std::string house = as_text(history("house-hard").player());
  rated_game();
  rated_game("deal { spec { kind: DEAL_KIND_CONTEST } }");
  const std::string start = R"(start_season { key: "autumn" })";
  const std::string second = fmt::format("number: 2 started_at: {}", edge->today);
  EXPECT_EQ(as_text(order(start).season()), second);
  EXPECT_EQ(as_text(history("north").player()), fresh);
  EXPECT_EQ(as_text(history("house-hard").player()), house);
  EXPECT_EQ(history("north").matches_size(), 2);
  EXPECT_THAT(as_text(order("get_leaderboard {}")), testing::Not(HasSubstr("north")));

  rated_game();
  reopen();
  ++edge->today;
  EXPECT_EQ(as_text(order(start).season()), second);
  EXPECT_EQ(history("north").player().wins(), 1U);
  EXPECT_EQ(order(R"(start_season { key: "spring" })").season().number(), 3U);
  EXPECT_EQ(as_text(history("north").player()), fresh);
}

}  // namespace
}  // namespace letterpile::test
