// Offers that wait for someone, and the names in them.
#include "tests/server/service_fixture.hpp"

namespace letterpile::test {
namespace {

class Waiting : public ServiceTest {
 protected:
  Waiting() {
    north = join("north");
    south = join("south");
  }

  v1::Offer invite(const std::string& terms = "") {
    return ask(north, fmt::format("challenge {{ invitation: true {} }}", terms)).offer();
  }

  static std::string accept(const v1::Offer& offer) {
    return fmt::format(R"(accept {{ code: "{}" only_if_online: true }})", offer.code());
  }

  /// Those that a new playing connection of north's is told of.
  std::vector<std::string> invitations() {
    std::vector<std::string> lines;
    const v1::Welcome welcome = ask(north = open(), hello("north")).welcome();
    for (const v1::Offer& offer : welcome.invitations()) lines.push_back(as_text(offer));
    return lines;
  }
};

TEST_F(Waiting, AnInvitationOutlastsARestartWithAllItsTerms) {
  const std::vector offers{
      invite(fmt::format(R"({} seat: SEAT_SECOND opening: "S" time_control {{ base_ms: 5000 }})", example_deal)),
      invite("rated: true"), invite("rated: true deal { spec { kind: DEAL_KIND_RANDOM } }"),
      invite("deal { spec { kind: DEAL_KIND_WINNABLE seed: 3 } }"),
      invite("deal { spec { letters: 26 all_words: true } }")};
  const std::vector<std::string> before = invitations();
  ASSERT_EQ(before.size(), offers.size());
  restart();
  EXPECT_THAT(invitations(), testing::UnorderedElementsAreArray(before));
  south = join("south");
  for (const v1::Offer& offer : offers) {
    const v1::Match game = match(ask(south, accept(offer)).offer_closed().match_id());
    EXPECT_EQ(std::pair(game.rated(), game.deal().word_count()), std::pair(offer.rated(), offer.words()));
  }
  EXPECT_EQ(std::tuple(match(1).moves(), match(1).second().player().name()), std::tuple("S", "north"));
  restart();
  EXPECT_THAT(invitations(), IsEmpty());
}

TEST_F(Waiting, AnInvitationLastsAWeekUnlessItIsCancelled) {
  const v1::Offer cancelled = invite();
  invite();
  restart();
  EXPECT_TRUE(ask(join("north"), fmt::format("cancel {{ offer_id: {} }}", cancelled.offer_id())).has_ok());
  pass(7 * 24h - 1s);
  EXPECT_EQ(invitations().size(), 1U);
  pass(1s);
  EXPECT_THAT(store->load()->invitations, IsEmpty());
}

TEST_F(Waiting, AnInvitationWaitsWhileNobodyIsAtItsMakersConnection) {
  const v1::Offer offer = invite();
  ask(north, "set_attention { away: true }");
  EXPECT_EQ(refusal(south, accept(offer)), v1::ERROR_CODE_OFFLINE);
  EXPECT_EQ(inbox[north].back().guest_waiting().guest().name(), "south");
  pass(3h);
  ask(north, "set_attention {}");
  EXPECT_EQ(ask(south, accept(offer)).offer_closed().match_id(), 1U);
}

TEST_F(Waiting, AChallengeWaitsForAPersonToReloadButNotForLong) {
  ask(north, R"(challenge { opponent: "south" })");
  service->closed(south);
  pass(server::challenge_reconnect_time - 1s);
  EXPECT_THAT(events(south = join("south")), ElementsAre("offer"));
  pass(30s);
  EXPECT_THAT(events(north), IsEmpty());
  service->closed(south);
  pass(server::challenge_reconnect_time);
  EXPECT_EQ(inbox[north].at(0).offer_closed().fate(), v1::OFFER_FATE_PLAYER_LEFT);
}

TEST_F(Waiting, ARenameIsToldToOpponentsWatchersAndThoseWithAnOfferAndToNobodyElse) {
  const ConnectionId watcher = join("");
  const ConnectionId challenger = join("west");
  const ConnectionId stranger = join("east");
  begin(north, south, "south", "");
  ask(watcher, "watch { match_id: 1 }");
  ask(challenger, R"(challenge { opponent: "north" })");
  for (const std::string name : {"during", "after"}) {
    inbox.clear();
    ask(north, fmt::format(R"(rename {{ new_name: "{}" }})", name));
    for (const ConnectionId told : {south, watcher, challenger}) {
      ASSERT_EQ(inbox[told].size(), 1U);
      EXPECT_EQ(inbox[told][0].other_renamed().player().name(), name);
    }
    EXPECT_THAT(events(north), ElementsAre("renamed"));
    EXPECT_THAT(events(stranger), IsEmpty());
    ask(south, "resign { match_id: 1 }");
  }
}

}  // namespace
}  // namespace letterpile::test
