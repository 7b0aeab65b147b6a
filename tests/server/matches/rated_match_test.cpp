// Rated matches through the requests of a Service: what counts, for which rating, and what a cheat gets.
#include "server/ratings/house_ratings.hpp"
#include "tests/server/tournaments/tournament_fixture.hpp"

namespace letterpile::test {
namespace {

constexpr std::string_view contest_terms = "rated: true deal { spec { kind: DEAL_KIND_CONTEST } }";

class RatedMatches : public TournamentTest {
 protected:
  void meet() {
    north = join("north");
    south = join("south");
  }

  void resign(ConnectionId loser, std::uint32_t id) {
    ASSERT_TRUE(ask(loser, fmt::format("resign {{ match_id: {} }}", id)).has_ok());
  }

  v1::History history(const std::string& name) {
    return ask(join(""), fmt::format(R"(get_history {{ player: "{}" }})", name)).history();
  }
  v1::Standing standing(const std::string& name) { return history(name).player(); }

  v1::Offer offer(const std::string& opponent, const std::string& terms) {
    return ask(north, fmt::format(R"(challenge {{ opponent: "{}" {} }})", opponent, terms)).offer();
  }

  /// The player wins and loses in turn against a house bot, until its rating is settled.
  void settle_rating(ConnectionId player, const std::string& name) {
    const ConnectionId house = join("house-medium", "bot: true");
    for (int game = 0; standing(name).player().provisional(); ++game) {
      ASSERT_LT(game, 30);
      resign(game % 2 == 0 ? house : player, begin(player, house, "house-medium", "rated: true"));
    }
  }

  /// North reads the deal and makes no move, in each of these matches, while south is ready to play.
  void walk_out(const std::vector<std::uint32_t>& ids) {
    for (const std::uint32_t id : ids) {
      const v1::Match start = match(id);
      if (start.first().player().name() == "south") ask(south, move(0, start.pile().substr(0, 1), id));
    }
    pass(121s);
  }

  /// North's practice game on a copy of a match's deal.
  std::uint32_t practise_on(v1::Deal deal, ConnectionId player, const std::string& more = "seat: SEAT_FIRST") {
    deal.clear_word_count();
    return begin(player, join("house-easy", "bot: true"), "house-easy",
                 fmt::format("deal {{ own {{ {} }} }} {}", as_text(deal), more));
  }

  v1::ServerMessage hint(ConnectionId player, std::uint32_t id) {
    return ask(player, fmt::format("get_hint {{ match_id: {} }}", id));
  }
};

TEST_F(RatedMatches, OnOtherDealsArePlayedAndSayWhyTheyDoNotCount) {
  meet();
  for (const std::string spec : {"kind: DEAL_KIND_RANDOM letters: 2 words: 1", "letters: 6", "kind: DEAL_KIND_RANDOM",
                                 "kind: DEAL_KIND_CONTEST letters: 26", "kind: DEAL_KIND_CONTEST words: 100"}) {
    const v1::Offer open = offer("south", fmt::format("rated: true deal {{ spec {{ {} }} }}", spec));
    EXPECT_FALSE(open.rated()) << spec;
    EXPECT_THAT(open.rating_note(), HasSubstr("only fair deals and full-size contest deals")) << spec;
    resign(south, ask(south, fmt::format("accept {{ offer_id: {} }}", open.offer_id())).offer_closed().match_id());
  }
  for (const ConnectionId player : {north, south}) ask(player, "seek { deal { letters: 4 } }");
  resign(south, 6);
  restart();
  for (std::uint32_t id = 1; id <= 6; ++id) {
    EXPECT_FALSE(match(id).rated());
    EXPECT_THAT(match(id).rating_note(), HasSubstr("does not count"));
  }
  EXPECT_EQ(as_text(standing("north")), R"(player { name: "north" rating: 1500 provisional: true } deviation: 350)");
}

TEST_F(RatedMatches, OnContestDealsChangeTheContestRatingAlone) {
  meet();
  resign(north, begin(north, south, "south", "rated: true"));
  begin(north, south, "south", std::string(contest_terms));
  restart();
  resign(join("south"), 2);
  restart();
  const v1::Match played = match(2);
  const bool north_first = played.first().player().name() == "north";
  EXPECT_EQ(as_text((north_first ? played.first() : played.second()).player()),
            R"(name: "north" rating: 1338 provisional: true contest { rating: 1500 provisional: true })");
  const v1::Tally& tally = north_first ? played.outcome().first() : played.outcome().second();
  EXPECT_EQ(tally.rating_change(), 0);
  EXPECT_EQ(tally.contest_rating_change(), 171);
  EXPECT_EQ(as_text(history("north").contest()),
            R"(player { name: "north" rating: 1671 provisional: true } deviation: 273 wins: 1)");
  EXPECT_EQ(standing("north").player().rating(), 1338);
  EXPECT_EQ(ask(join(""), "get_leaderboard {}").leaderboard().people(0).player().name(), "south");
  EXPECT_EQ(ask(join(""), "get_leaderboard { contest: true }").leaderboard().people(0).player().name(), "north");
}

TEST_F(RatedMatches, InATournamentCountOnAnyDealAndSettleNewNames) {
  create("pairs: 15", R"(players: ["ann", "bob"])");
  come("ann"), come("bob");
  for (int game = 0; game < 30; ++game) lose(game % 2 == 0 ? "ann" : "bob");
  EXPECT_EQ(standing("ann").wins(), 15U);
  EXPECT_FALSE(standing("ann").player().provisional());
}

TEST_F(RatedMatches, LeaveAHouseBotsRatingsAsMeasuredWhateverWasStored) {
  const server::Batch drifted{.accounts = {{.id = 1, .name = "house-hard", .bot = true, .fair = {.rating = {900}}}}};
  ASSERT_TRUE(store->commit({&drifted, 1}));
  north = join("north");
  const ConnectionId house = join("house-hard", "bot: true");
  resign(house, begin(north, house, "house-hard", "rated: true"));
  resign(north, begin(north, house, "house-hard", std::string(contest_terms)));
  EXPECT_EQ(as_text(standing("house-hard")),
            fmt::format(R"(player {{ name: "house-hard" bot: true rating: {:.0f} }} losses: 1)",
                        server::house_ratings[3].fair));
  EXPECT_EQ(history("house-hard").contest().player().rating(), server::house_ratings[3].contest);
}

TEST_F(RatedMatches, AgainstTheHouseCountOnlyOnAClockThatAllowsItsStrength) {
  meet();
  join("house-perfect", "bot: true");
  const auto on_clock = [](std::string_view terms, int ms) {
    return fmt::format("{} time_control {{ base_ms: {} }}", terms, ms);
  };
  EXPECT_THAT(offer("house-perfect", on_clock(contest_terms, 5'000)).rating_note(), HasSubstr("clock is too short"));
  EXPECT_THAT(offer("house-perfect", on_clock("rated: true", 100)).rating_note(), HasSubstr("clock is too short"));
  EXPECT_TRUE(offer("house-perfect", on_clock(contest_terms, 10'000)).rated());
  EXPECT_TRUE(offer("house-perfect", on_clock(contest_terms, 0)).rated());
  EXPECT_TRUE(offer("house-perfect", on_clock("rated: true deal { spec { letters: 26 } }", 2'000)).rated());
  EXPECT_TRUE(offer("south", on_clock(contest_terms, 1'000)).rated());

  options.house_time = 100ms;
  restart();
  meet();
  join("house-perfect", "bot: true");
  EXPECT_THAT(offer("house-perfect", std::string(contest_terms)).rating_note(), HasSubstr("too little time"));
  EXPECT_TRUE(offer("house-perfect", "rated: true").rated());
}

TEST_F(RatedMatches, DoNotCountAgainstAHouseBotThatIsSwampedWithContests) {
  meet();
  const ConnectionId house = join("house-perfect", "bot: true");
  for (int game = 0; game < 7; ++game) begin(south, house, "house-perfect", std::string(contest_terms));
  EXPECT_TRUE(offer("house-perfect", std::string(contest_terms)).rated());
  EXPECT_THAT(offer("house-perfect", std::string(contest_terms)).rating_note(), HasSubstr("too many contest matches"));
  resign(south, 1);
  EXPECT_TRUE(offer("house-perfect", std::string(contest_terms)).rated());
}

TEST_F(RatedMatches, ThrownByNewNamesSettleNobody) {
  meet();
  for (int game = 0; game < 40; ++game) {
    const std::string name = fmt::format("new{}", game / 2);
    const ConnectionId made_up = join(name);
    const std::uint32_t id = begin(north, made_up, name, "rated: true");
    for (int ply = 0; ply < game % 2 * 6; ++ply) {
      const v1::Match now = match(id);
      const bool north_moves = (now.first().player().name() == "north") == (ply % 2 == 0);
      ASSERT_TRUE(ask(north_moves ? north : made_up, move(ply, now.pile().substr(0, 1), id)).has_ok());
    }
    resign(made_up, id);
  }
  EXPECT_TRUE(standing("north").player().provisional());
  EXPECT_EQ(standing("north").player().rating(), server::best_house_rating(server::RatingKind::fair));
  restart();
  settle_rating(join("north"), "north");
  EXPECT_NEAR(standing("north").player().rating(), server::house_ratings[2].fair, 100);
}

TEST_F(RatedMatches, OfASettledPlayerAgainstANewOneMoveOnlyTheNewRatingAndSaySo) {
  meet();
  settle_rating(north, "north");
  const int settled = standing("north").player().rating();
  const std::uint32_t id = begin(north, south, "south", "rated: true");
  EXPECT_EQ(match(id).rating_note(),
            "This match does not change north's rating, because south's is still provisional.");
  resign(south, id);
  EXPECT_EQ(standing("north").player().rating(), settled);
  EXPECT_LT(standing("south").player().rating(), 1450);
}

TEST_F(RatedMatches, ArePausedByTheThirdWalkOutAndTheFourthIsALoss) {
  meet();
  const auto walk_out_once = [this] {
    const std::uint32_t id = begin(north, south, "south", "rated: true");
    walk_out({id});
    return match(id).outcome();
  };
  const std::string code = ask(north, "challenge { invitation: true rated: true }").offer().code();
  for (int count = 0; count < 3; ++count) EXPECT_EQ(walk_out_once().reason(), v1::END_REASON_ABORTED);
  for (const std::string request : {"seek {}", R"(challenge { opponent: "south" rated: true })"}) {
    EXPECT_THAT(ask(north, request).error().message(), HasSubstr("paused for 10 more minutes"));
  }
  EXPECT_EQ(refusal(south, fmt::format(R"(accept {{ code: "{}" }})", code)), v1::ERROR_CODE_NOT_FOUND);
  EXPECT_EQ(refusal(north, fmt::format("accept {{ offer_id: {} }}", ask(south, "seek {}").offer().offer_id())),
            v1::ERROR_CODE_LIMIT);
  resign(south, begin(north, south, "south", ""));
  pass(10min);
  EXPECT_TRUE(offer("south", "rated: true").rated());

  restart();
  meet();
  EXPECT_EQ(walk_out_once().reason(), v1::END_REASON_FORFEITED);
  EXPECT_EQ(standing("north").player().rating(), 1338);
  EXPECT_EQ(refusal(north, "seek {}"), v1::ERROR_CODE_LIMIT);
}

TEST_F(RatedMatches, BegunAllAtOnceStillAllowOnlyThreeWalkOuts) {
  meet();
  std::vector<std::uint32_t> ids(20);
  for (std::uint32_t& id : ids) id = begin(north, south, "south", "rated: true");
  walk_out(ids);
  EXPECT_EQ(standing("north").losses(), 17U);
}

TEST_F(RatedMatches, ThatTheHostCallsOffAreNoWalkOuts) {
  meet();
  for (int count = 0; count < 4; ++count) {
    as_host(fmt::format("abort_match {{ match_id: {} }}", begin(north, south, "south", "rated: true")));
  }
  EXPECT_TRUE(offer("south", "rated: true").rated());
}

TEST_F(RatedMatches, GiveAFirstMoveAsLongAsTheClockWithinTenSecondsAndTheServersLimit) {
  meet();
  for (const auto& [clock, first_move] :
       std::map<int, Millis>{{1'000, 10s}, {60'000, 60s}, {600'000, 120s}, {0, 120s}}) {
    const std::uint32_t id =
        begin(north, south, "south", fmt::format("rated: true time_control {{ base_ms: {} }}", clock));
    pass(first_move);
    EXPECT_FALSE(match(id).has_outcome()) << clock;
    pass(1s);
    EXPECT_THAT(match(id).outcome().detail(), HasSubstr("made no first move")) << clock;
    north = join(fmt::format("north{}", clock));
    pass(10min);
  }
}

TEST_F(RatedMatches, HaveNoHintOrAnalysisOnACopyOfTheirDealWhileTheyAreLive) {
  meet();
  begin(north, south, "south", "rated: true");
  restart();
  const ConnectionId friendly = join("friend");
  const v1::Deal deal = match().deal();
  v1::Deal more_words = deal;
  more_words.add_words()->set_letters(deal.pile());
  v1::Deal renamed = deal;
  const auto shift = [](std::string& letters) {
    for (char& letter : letters) letter = letter == 'Z' ? 'A' : static_cast<char>(letter + 1);
  };
  shift(*renamed.mutable_pile());
  for (v1::Word& word : *renamed.mutable_words()) shift(*word.mutable_letters()), word.set_score(2 * word.score());
  renamed.mutable_words()->SwapElements(0, 5);

  const std::string opening = fmt::format(R"(seat: SEAT_SECOND opening: "{}")", deal.pile().substr(0, 1));
  const std::vector copies{practise_on(deal, friendly, opening), practise_on(more_words, friendly),
                           practise_on(renamed, friendly)};
  for (const std::uint32_t id : copies)
    EXPECT_THAT(hint(friendly, id).error().message(), HasSubstr("a rated match is being played"));
  resign(friendly, copies[0]);
  EXPECT_EQ(refusal(join(""), "get_analysis { match_id: 2 }"), v1::ERROR_CODE_FORBIDDEN);

  resign(join("north"), 1);
  EXPECT_TRUE(hint(friendly, copies[2]).has_hint());
  EXPECT_TRUE(ask(join(""), "get_analysis { match_id: 2 }").has_analysis());
}

TEST_F(RatedMatches, KeepAllHintsFromTheirPlayersAndFromNobodyElse) {
  meet();
  begin(north, south, "south", "rated: true");
  const ConnectionId house = join("house-easy", "bot: true");
  const ConnectionId west = join("west");
  for (const ConnectionId player : {north, west})
    begin(player, house, "house-easy", fmt::format("seat: SEAT_FIRST {}", example_deal));
  EXPECT_THAT(hint(north, 2).error().message(), HasSubstr("you are in a rated match"));
  EXPECT_TRUE(hint(west, 3).has_hint());
  resign(south, 1);
  EXPECT_TRUE(hint(north, 2).has_hint());
}

TEST_F(RatedMatches, ListAPersonAmongTheBotsAfterAWarningUntilTheHostClearsTheMark) {
  meet();
  resign(south, begin(north, south, "south", "rated: true"));
  const auto board = [this] { return ask(join(""), "get_leaderboard {}").leaderboard(); };
  EXPECT_THAT(ask(open(), hello("north", "bot: true")).welcome().warning(), HasSubstr("admin unmark north"));
  EXPECT_FALSE(ask(open(), hello("north", "bot: true")).welcome().has_warning());
  EXPECT_EQ(board().bots_size(), 1);
  EXPECT_TRUE(as_host(R"(clear_bot_mark { name: "NORTH" })").has_ok());
  EXPECT_EQ(board().bots_size(), 0);
  restart();
  EXPECT_EQ(as_text(board().people(0).player()), R"(name: "north" rating: 1662 provisional: true)");
  join("house-easy", "bot: true");
  EXPECT_EQ(as_host(R"(clear_bot_mark { name: "house-easy" })").error().code(), v1::ERROR_CODE_INVALID);
}

}  // namespace
}  // namespace letterpile::test
