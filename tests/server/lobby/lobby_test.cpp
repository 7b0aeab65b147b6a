#include "engine/solve.hpp"
#include "game/word_list.hpp"
#include "proto/convert.hpp"
#include "tests/server/service_fixture.hpp"

namespace letterpile::test {
namespace {

class Lobby : public ServiceTest {
 protected:
  void meet() {
    north = join("north");
    south = join("south");
  }

  std::uint32_t challenge_south() { return ask(north, R"(challenge { opponent: "South" })").offer().offer_id(); }
  v1::OfferFate fate_for(ConnectionId connection) { return inbox[connection].back().offer_closed().fate(); }

  BySeat<Score> perfect_scores(std::uint32_t id) {
    const Deal deal = from_proto(match(id).deal()).value();
    return solve(deal, deal.start()).scores;
  }
};

TEST_F(Lobby, AnAcceptedChallengeSeatsThePlayersAsAsked) {
  meet();
  const auto offer = ask(north, R"(challenge { opponent: "south" seat: SEAT_SECOND key: "k" })").offer();
  EXPECT_EQ(inbox[south].at(0).offer().from().name(), "north");
  EXPECT_EQ(inbox[south].at(0).offer().your_key(), "");
  EXPECT_EQ(refusal(join("west"), fmt::format("accept {{ offer_id: {} }}", offer.offer_id())),
            v1::ERROR_CODE_NOT_FOUND);
  ask(south, fmt::format("accept {{ offer_id: {} }}", offer.offer_id()));
  EXPECT_EQ(inbox[north].at(1).match().your_seat(), v1::SEAT_SECOND);
  EXPECT_EQ(inbox[north].at(1).match().your_key(), "k");
  EXPECT_THAT(events(north), ElementsAre("offer_closed", "match"));
  EXPECT_THAT(events(south), ElementsAre("offer", "match", "your_turn"));
}

TEST_F(Lobby, AListTooShortForAFairDealServesChallengesAndSeeks) {
  constexpr std::string_view list = "because friend school people water again thought laugh jump milk frog busy";
  options.dictionaries.emplace("class", Dealer(parse_word_list(list, "class").value().dictionary));
  meet();
  const auto offer = ask(north, R"(challenge { opponent: "south" deal { spec { dictionary: "class" } } })").offer();
  ask(south, fmt::format("accept {{ offer_id: {} }}", offer.offer_id()));
  for (const char* name : {"east", "west"}) ask(join(name), R"(seek { deal { dictionary: "class" } })");
  for (const std::uint32_t id : {1U, 2U}) {
    EXPECT_GT(perfect_scores(id).first, 0);
    EXPECT_GT(perfect_scores(id).second, 0);
  }
}

TEST_F(Lobby, AChallengeCanBeDeclinedCancelledOrLeftToExpire) {
  meet();
  ask(south, fmt::format(R"(decline {{ offer_id: {} message: "later" }})", challenge_south()));
  EXPECT_EQ(inbox[north].back().offer_closed().message(), "south declined: later");
  ask(north, fmt::format("cancel {{ offer_id: {} }}", challenge_south()));
  EXPECT_EQ(fate_for(south), v1::OFFER_FATE_CANCELLED);
  const std::uint32_t late = challenge_south();
  pass(120s);
  EXPECT_EQ(fate_for(north), v1::OFFER_FATE_EXPIRED);
  EXPECT_EQ(refusal(south, fmt::format("accept {{ offer_id: {} }}", late)), v1::ERROR_CODE_NOT_FOUND);
  challenge_south();
  service->closed(south);
  pass(server::challenge_reconnect_time);
  EXPECT_EQ(fate_for(north), v1::OFFER_FATE_PLAYER_LEFT);
  EXPECT_EQ(service->counts().offers, 0U);
}

TEST_F(Lobby, SaysWhyAChallengeCannotBeMade) {
  meet();
  join("house-easy");
  service->closed(join("west"));
  EXPECT_EQ(ask(north, R"(challenge { opponent: "soth" })").error().message(),
            "nobody on this server is called 'soth'; check the name, or choose house-easy");
  const auto with = [&](const std::string& terms) {
    return refusal(north, R"(challenge { opponent: "south" )" + terms + "}");
  };
  EXPECT_EQ(refusal(north, R"(challenge { opponent: "west" })"), v1::ERROR_CODE_OFFLINE);
  EXPECT_EQ(refusal(north, R"(challenge { opponent: "north" })"), v1::ERROR_CODE_INVALID);
  EXPECT_EQ(with(R"(deal { own { pile: "AA" } })"), v1::ERROR_CODE_BAD_DEAL);
  EXPECT_EQ(with(R"(deal { own { pile: "AB" words { letters: "A" spelling: "\033[2J" } } })"), v1::ERROR_CODE_BAD_DEAL);
  EXPECT_EQ(with("deal { spec { letters: 4000000000 } }"), v1::ERROR_CODE_BAD_DEAL);
  EXPECT_EQ(with(R"(deal { spec { dictionary: "klingon" } })"), v1::ERROR_CODE_NOT_FOUND);
  EXPECT_EQ(with("seat: 7"), v1::ERROR_CODE_INVALID);
  EXPECT_EQ(with("time_control { base_ms: 4000000000 }"), v1::ERROR_CODE_INVALID);
  EXPECT_EQ(with(fmt::format(R"(opening: "R" {})", example_deal)), v1::ERROR_CODE_INVALID);
  EXPECT_EQ(with(fmt::format(R"(opening: "ASRE" {})", example_deal)), v1::ERROR_CODE_INVALID);
  EXPECT_THAT(ask(north, fmt::format(R"(challenge {{ opponent: "south" opening: "{}" }})", std::string(2000, ' ')))
                  .error()
                  .message(),
              HasSubstr("longer than any pile"));
  for (const std::string_view chosen : {"seat: SEAT_FIRST", "deal { spec { seed: 0 } }",
                                        "deal { spec { kind: DEAL_KIND_WINNABLE } }", example_deal.data()}) {
    EXPECT_EQ(with(fmt::format("rated: true {}", chosen)), v1::ERROR_CODE_INVALID) << chosen;
  }
  EXPECT_EQ(service->counts().offers, 0U);
  EXPECT_THAT(events(south), IsEmpty());
}

TEST_F(Lobby, AResentKeyNeverMakesASecondOfferOrMatch) {
  meet();
  const std::string request = R"(challenge { opponent: "south" key: "once" })";
  send(north, request);
  const std::uint32_t offer = ask(north, request).offer().offer_id();
  EXPECT_EQ(ask(north, request).offer().offer_id(), offer);
  EXPECT_THAT(events(south), ElementsAre("offer"));
  ask(south, fmt::format("accept {{ offer_id: {} }}", offer));
  EXPECT_EQ(ask(north, request).offer_closed().match_id(), 1U);
  ask(south, "resign { match_id: 1 }");
  restart();
  meet();
  EXPECT_EQ(ask(north, request).offer_closed().match_id(), 1U);
}

TEST_F(Lobby, AnInvitationOutlastsItsMakersConnectionAndKeepsItsCode) {
  meet();
  const std::string request = R"(challenge { invitation: true key: "for a friend" })";
  const std::string code = ask(north, request).offer().code();
  restart();
  meet();
  EXPECT_EQ(ask(north, request).offer().code(), code);
  service->closed(north);
  const std::string look = fmt::format(R"(get_invitation {{ code: "{}" }})", code);
  const v1::Offer seen = ask(join(""), look).offer();
  EXPECT_EQ(seen.from().name(), "north");
  EXPECT_EQ(refusal(south, fmt::format("accept {{ offer_id: {} }}", seen.offer_id())), v1::ERROR_CODE_NOT_FOUND);
  EXPECT_EQ(ask(south, fmt::format(R"(accept {{ code: "{}" }})", code)).offer_closed().match_id(), 1U);
  EXPECT_EQ(ask(join(""), look).offer_closed().match_id(), 1U);
}

TEST_F(Lobby, AGuestCanWaitForTheMakerOfAnInvitationAndAThirdIsToldThatItIsUsed) {
  meet();
  const std::string code = ask(north, "challenge { invitation: true }").offer().code();
  const std::string look = fmt::format(R"(get_invitation {{ code: "{}" }})", code);
  const std::string take = fmt::format(R"(accept {{ code: "{}" only_if_online: true }})", code);
  service->closed(north);
  EXPECT_TRUE(ask(south, look).offer().maker_away());
  EXPECT_EQ(refusal(south, take), v1::ERROR_CODE_OFFLINE);
  north = join("north");
  EXPECT_FALSE(ask(south, look).offer().maker_away());
  EXPECT_EQ(ask(south, take).offer_closed().match_id(), 1U);
  EXPECT_THAT(ask(join("west"), take).error().message(), HasSubstr("has been used"));
}

TEST_F(Lobby, AHelloCanLeaveTheNameToTheConnectionThatPlays) {
  meet();
  EXPECT_EQ(refusal(open(), hello("north", "unless_playing: true")), v1::ERROR_CODE_DISPLACED);
  EXPECT_THAT(closed, IsEmpty());
  service->closed(north);
  north = join("north", "unless_playing: true");
  EXPECT_NE(challenge_south(), 0U);
}

TEST_F(Lobby, ShowsWhoIsPlaying) {
  begin_example();
  EXPECT_THAT(ask(join("west"), "get_lobby {}").lobby().player_matches(), ElementsAre(1, 1, 0));
}

TEST_F(Lobby, ARematchIsCalledOneAndNamesTheSeatWithTheForcedWin) {
  meet();
  begin(north, south, "south", "seat: SEAT_SECOND deal { spec { kind: DEAL_KIND_WINNABLE } }");
  begin(north, south, "south", "deal { spec { favoured: SEAT_FIRST } }");
  for (const int id : {1, 2}) ask(north, fmt::format("resign {{ match_id: {} }}", id));
  restart();
  meet();
  EXPECT_EQ(match(1).origin().spec().favoured(), v1::SEAT_SECOND);
  EXPECT_FALSE(match(2).origin().spec().has_favoured());
  const std::string again = R"(challenge { opponent: "south" deal { match_id: 1 } })";
  const v1::Offer offer = ask(north, again).offer();
  EXPECT_EQ(offer.rematch_of(), 1U);
  EXPECT_EQ(offer.favoured(), v1::SEAT_SECOND);
  EXPECT_FALSE(ask(join("west"), again).offer().has_rematch_of());
}

TEST_F(Lobby, ChecksDealsWithoutMakingThem) {
  const ConnectionId guest = join("");
  const auto check = [&](const std::string& spec) {
    return ask(guest, "check_deals { specs { " + spec + " } }").deal_checks().checks().at(0);
  };
  EXPECT_EQ(as_text(check("")), "kind: DEAL_KIND_FAIR counts: true");
  EXPECT_EQ(as_text(check("letters: 6")), "kind: DEAL_KIND_RANDOM");
  EXPECT_EQ(as_text(check("kind: DEAL_KIND_CONTEST")), "kind: DEAL_KIND_CONTEST counts: true");
  EXPECT_EQ(as_text(check("kind: DEAL_KIND_CONTEST letters: 40")), "kind: DEAL_KIND_CONTEST");
  for (const char* spec : {"letters: 62", "kind: DEAL_KIND_FAIR letters: 6", "kind: DEAL_KIND_FAIR words: 1000",
                           "letters: 6 words: 1000", "letters: 8 words: 100", "dictionary: 'klingon'"}) {
    EXPECT_NE(check(spec).problem(), "") << spec;
  }
  std::string many;
  for (int spec = 0; spec <= server::most_checked_deals; ++spec) many += "specs {} ";
  EXPECT_EQ(refusal(guest, "check_deals { " + many + "}"), v1::ERROR_CODE_INVALID);
}

TEST_F(Lobby, AFinishedMatchCanBePlayedAgainFromAnyMove) {
  begin_example();
  const std::string again = R"(seat: SEAT_FIRST deal { match_id: 1 } opening: "SA")";
  EXPECT_EQ(refusal(north, R"(challenge { opponent: "south" )" + again + "}"), v1::ERROR_CODE_FORBIDDEN);
  play("SAER");
  begin(north, south, "south", again);
  restart();
  EXPECT_EQ(match(2).pile(), "RE");
  EXPECT_EQ(match(2).deal().words_size(), 4);
}

TEST_F(Lobby, DealsFairBetweenPeopleAndWinnableAgainstAHouseBot) {
  meet();
  const auto fair = perfect_scores(begin(north, south, "south", ""));
  EXPECT_EQ(fair.first, fair.second);
  const ConnectionId house = join("house-perfect", "bot: true");
  EXPECT_EQ(leader(perfect_scores(begin(north, house, "house-perfect", "seat: SEAT_FIRST"))), Seat::first);
  EXPECT_EQ(leader(perfect_scores(begin(north, house, "house-perfect", "seat: SEAT_SECOND"))), Seat::second);
}

TEST_F(Lobby, SeeksMeetOnEqualTermsAndAreRated) {
  meet();
  ask(north, "seek {}");
  ask(north, "seek { deal { letters: 10 } }");
  ask(south, "seek { time_control { base_ms: 5000 } }");
  EXPECT_EQ(ask(south, "get_lobby {}").lobby().seeks_size(), 3);
  ask(south, "seek { deal { kind: DEAL_KIND_FAIR } }");
  EXPECT_TRUE(match().rated());
  EXPECT_EQ(service->counts().offers, 2U);
  ask(south, "resign { match_id: 1 }");
  restart();
  const auto people = ask(join(""), "get_leaderboard {}").leaderboard().people();
  ASSERT_EQ(people.size(), 2);
  EXPECT_EQ(as_text(people[0]), R"(player { name: "north" rating: 1662 provisional: true } deviation: 290 wins: 1)");
  EXPECT_EQ(people[1].player().rating(), 1338);
}

TEST_F(Lobby, ASeekThatNamesTheDefaultSizeMeetsOneThatDoesNot) {
  meet();
  ask(north, "seek {}");
  ask(south, "seek { deal { words: 20 } }");
  EXPECT_EQ(service->counts().live_matches, 0U);
  ask(south, "seek { deal { letters: 12 words: 24 } }");
  EXPECT_EQ(service->counts().live_matches, 1U);
}

TEST_F(Lobby, ThePairedSeeksUnseenDealServesOneLaterSeekOfItsSize) {
  meet();
  ask(north, "seek {}");
  ask(south, "seek {}");
  const auto deals_made_for = [&](ConnectionId connection, const std::string& request) {
    send(connection, request);
    const size_t jobs = edge->jobs.size();
    settle();
    return jobs;
  };
  EXPECT_EQ(deals_made_for(north, "seek { deal { letters: 10 } }"), 1U);
  EXPECT_EQ(deals_made_for(north, "seek {}"), 0U);
  EXPECT_EQ(deals_made_for(south, "seek {}"), 1U);
  EXPECT_NE(match(2).deal().pile(), match(1).deal().pile());
}

TEST_F(Lobby, ASeekPrefersANearRatingAndThenTakesAnyone) {
  std::vector<server::Batch> batches(1);
  for (const int rating : {1000, 1900, 2000, 2900}) {
    batches[0].accounts.push_back({.id = static_cast<server::PlayerId>(rating),
                                   .name = fmt::format("house-{}", rating),
                                   .fair = {.rating = {static_cast<double>(rating)}}});
  }
  ASSERT_TRUE(store->commit(batches));
  for (const char* name : {"house-1000", "house-2900", "house-1900", "house-2000"}) ask(join(name), "seek {}");
  EXPECT_EQ(match().first().player().rating() + match().second().player().rating(), 3900);
  pass(10s);
  EXPECT_EQ(service->counts().live_matches, 1U);
  pass(10s);
  EXPECT_EQ(service->counts().live_matches, 2U);
}

TEST_F(Lobby, ListsWhoIsOnlineInPages) {
  for (int number = 100; number < 305; ++number) join(fmt::format("p{}", number));
  join("house-easy");
  join("lurker", "read_only: true");
  const v1::Lobby first = ask(join(""), "get_lobby {}").lobby();
  EXPECT_EQ(first.player_count(), 205U);
  EXPECT_EQ(first.players_size(), 200);
  EXPECT_EQ(first.house_bots_size(), 1);
  EXPECT_EQ(ask(join(""), R"(get_lobby { after_name: "P299" })").lobby().players_size(), 5);
}

}  // namespace
}  // namespace letterpile::test
