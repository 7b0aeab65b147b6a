// Enrolment, cards, codes and further bots.
#include "tests/server/accounts/accounts_fixture.hpp"

namespace letterpile::test {
namespace {

using Enrolling = AccountsTest;

TEST_F(Enrolling, ReservesTheNamesAtOnceAndEachCardSignsIn) {
  options.page_url = "https://example.org/game/";
  EXPECT_FALSE(greet("").welcome().private_names());
  const v1::Enrolment list = enrol(R"(Ann Lee\nbob\n)");
  ASSERT_EQ(list.cards_size(), 2);
  const v1::Card& ann = list.cards(0);
  EXPECT_EQ(ann.full_name(), "Ann Lee");
  EXPECT_THAT(ann.code(), testing::MatchesRegex("[2-9b-z]{3}-[2-9b-z]{3}-[2-9b-z]{3}"));
  EXPECT_EQ(ann.link(), "https://example.org/game/signin#" + ann.code());
  restart();
  EXPECT_TRUE(greet("").welcome().private_names());
  EXPECT_TRUE(greet("").welcome().enrolment());
  EXPECT_EQ(verdict(by_token("Ann.Lee", "a squatter's token")), "NAME_TAKEN");
  EXPECT_EQ(verdict(by_token("Ann.Lee", list.cards(1).token())), "NAME_TAKEN");
  EXPECT_EQ(verdict(by_token("stranger", "a good secret")), "NOT_ADMITTED");
  EXPECT_EQ(verdict(by_token("ann.lee", ann.token())), "Ann.Lee");

  std::string typed = " " + ann.code();
  std::ranges::transform(typed, typed.begin(),
                         [](char byte) { return byte == '-' ? ' ' : static_cast<char>(std::toupper(byte)); });
  EXPECT_EQ(verdict(by_code(typed, "the phone's token")), "Ann.Lee");
  EXPECT_EQ(verdict(by_code(ann.code(), "the laptop's token")), "Ann.Lee");
  restart();
  EXPECT_EQ(verdict(by_token("Ann.Lee", "the phone's token")), "Ann.Lee");
  EXPECT_EQ(verdict(by_token("bob", "the phone's token")), "NAME_TAKEN");
}

TEST_F(Enrolling, AgainAddsTheLateOnesAndChangesNobodyElse) {
  const v1::Card ann = enrol("ann").cards(0);
  by_token("ann", ann.token());
  const ConnectionId playing = last_connection;
  host_renames("ann", "annie");
  const v1::Enrolment again = enrol(R"(late\nANN\n)");
  EXPECT_TRUE(again.cards(0).added());
  EXPECT_FALSE(again.cards(1).added());
  EXPECT_EQ(again.cards(1).name(), "annie");
  EXPECT_EQ(again.cards(1).token(), ann.token());
  EXPECT_EQ(again.cards(1).code(), ann.code());
  EXPECT_FALSE(closed.contains(playing));
  EXPECT_EQ(as_host("print_cards {}").enrolment().cards(1).token(), again.cards(0).token());
}

TEST_F(Enrolling, AWrongListOrADryRunChangesNothing) {
  EXPECT_THAT(as_host(R"(enrol { file: "ann\nb*b\n" file_name: "class.txt" })").error().message(),
              HasSubstr("class.txt:2:"));
  EXPECT_THAT(as_host(R"(enrol { file: "ann\nhouse-easy\n" })").error().message(), HasSubstr("house-easy"));
  const v1::Card card = enrol("Ann Lee", "dry_run: true").cards(0);
  EXPECT_EQ(card.name(), "Ann.Lee");
  EXPECT_EQ(card.token(), "");
  EXPECT_THAT(as_host("list_accounts {}").accounts().accounts(), IsEmpty());
}

TEST_F(Enrolling, SaysWhoKeepsAnEarlierTokenAndWhoMayBeANamesake) {
  join("ann");
  join("visitor");
  const v1::Enrolment list = enrol(R"(username,name\nann,Ann Lee\n)");
  EXPECT_EQ(list.cards(0).token(), "");
  EXPECT_THAT(list.notices(), ElementsAre(testing::ContainsRegex("no code for ann: .* keeps its token"),
                                          HasSubstr("1 name from before")));
  EXPECT_EQ(verdict(by_token("ann", "a good secret")), "ann");
  EXPECT_EQ(verdict(by_token("visitor", "a good secret")), "visitor");
  EXPECT_THAT(enrol(R"(username,name\nann,Ann Other\n)").notices(), testing::Contains(HasSubstr("two people")));
  options.admit = server::Admit::enrolled;
  restart();
  EXPECT_EQ(verdict(by_token("visitor", "a good secret")), "NOT_ADMITTED");
  options.admit = server::Admit::anyone;
  restart();
  EXPECT_EQ(verdict(by_token("guest", "a good secret")), "guest");
}

TEST_F(Enrolling, WhatNeedsAttentionComesFirst) {
  enrol(R"(name,id\nCy Roe,3\n)");
  const v1::Enrolment list = enrol(R"(name,id\nAnn Lee,1\nBo Chen,2\nCy Roe,4\n)");
  EXPECT_EQ(list.warnings(), 1U);
  ASSERT_EQ(list.notices_size(), 4);
  EXPECT_THAT(list.notices(0), HasSubstr("with the ID '3', and this list says 'Cy Roe' with the ID '4'"));
  EXPECT_EQ(list.cards(2).id(), "3");
}

TEST_F(Enrolling, AnIdMayComeLaterAndOutlastsAReissueAndARestart) {
  const v1::Card first = enrol("Ann Lee").cards(0);
  EXPECT_EQ(enrol(R"(name,email\nAnn Lee,al@example.org\n)").cards(0).code(), first.code());
  as_host(R"(reissue { name: "Ann.Lee" })");
  restart();
  EXPECT_EQ(as_host("print_cards {}").enrolment().cards(0).id(), "al@example.org");
}

TEST_F(Enrolling, AReissueEndsEveryEarlierSecretAndIsSafeTwice) {
  const v1::Card old = enrol("ann").cards(0);
  by_code(old.code(), "the phone's token");
  const ConnectionId phone = last_connection;
  const std::string transfer = ask(phone, "make_sign_in_code {}").sign_in_code().code();
  const std::string request = R"(reissue { name: "ann" key: "k" })";
  const v1::Card card = as_host(request).enrolment().cards(0);
  EXPECT_TRUE(closed.contains(phone));
  EXPECT_EQ(verdict(by_token("ann", old.token())), "NAME_TAKEN");
  EXPECT_EQ(verdict(by_token("ann", "the phone's token")), "NAME_TAKEN");
  EXPECT_EQ(verdict(by_code(old.code(), "another token")), "NOT_FOUND");
  EXPECT_EQ(verdict(by_code(transfer, "another token")), "NOT_FOUND");
  EXPECT_EQ(verdict(by_code(card.code(), "another token")), "ann");
  const ConnectionId back = last_connection;
  EXPECT_EQ(as_host(request).enrolment().cards(0).token(), card.token());
  EXPECT_FALSE(closed.contains(back));
  as_host(R"(reissue { name: "ann" })");
  EXPECT_EQ(verdict(by_code(card.code(), "a third token")), "NOT_FOUND");
}

TEST_F(Enrolling, CardsOutliveTheHostsTokenButCannotBePrintedWithoutIt) {
  const v1::Card card = enrol("ann").cards(0);
  options.host_token = "another host secret";
  restart();
  const v1::Enrolment again = ask(join("", R"(host_token: "another host secret")"), "print_cards {}").enrolment();
  EXPECT_EQ(again.cards(0).token(), "");
  EXPECT_THAT(again.cards(0).why_blank(), testing::ContainsRegex("still works.*only if it is lost"));
  EXPECT_THAT(again.notices(), ElementsAre(HasSubstr("no code for ann: the card that was handed out")));
  EXPECT_EQ(verdict(by_code(card.code(), "the phone's token")), "ann");
}

TEST_F(Enrolling, ACardNeedsNeitherTheJoinCodeNorTheRoster) {
  options.join_code = "sesame";
  options.roster = {"bob"};
  const v1::Card card = enrol("ann").cards(0);
  EXPECT_EQ(verdict(by_code(card.code(), "the phone's token")), "ann");
  EXPECT_EQ(verdict(by_token("ann", "the phone's token")), "ann");
  EXPECT_EQ(verdict(by_token("ann", "a wrong token")), "JOIN_CODE");
  EXPECT_EQ(verdict(by_token("bob", "a good secret")), "JOIN_CODE");
  const std::string code = ask(join("bob", R"(join_code: "sesame")"), "make_sign_in_code {}").sign_in_code().code();
  EXPECT_EQ(verdict(by_code(code, "bob's other token")), "JOIN_CODE");
  as_host(R"(set_ban { name: "ann" banned: true })");
  EXPECT_EQ(verdict(by_code(card.code(), "a new token")), "NOT_ADMITTED");
}

TEST_F(Enrolling, WrongCodesWaitTheirTurnAndASearchFromManyAddressesSlowsEach) {
  const v1::Card card = enrol("ann").cards(0);
  const auto judged_at_once = [&](const std::string& address) {
    peer = address + ":1";
    for (int guess = 0;; ++guess) {
      send(open(), R"(hello { protocol_version: 1 sign_in_code: "bbb-bbb-bbb" token: "a good secret" })");
      settle();
      if (inbox[last_connection].empty()) return guess;
    }
  };
  for (int address = 0; address < 10; ++address) EXPECT_EQ(judged_at_once(std::to_string(address)), 60);
  EXPECT_EQ(judged_at_once("another"), 2);
  peer = "school:1";
  EXPECT_EQ(verdict(by_code(card.code(), "the phone's token")), "ann");
}

TEST_F(Enrolling, AnAuthorHasFurtherBotsThatFollowTheirTokenAndTheirBan) {
  const v1::Enrolment list = enrol(R"(ann\nbob\n)");
  const std::string token = list.cards(0).token();
  EXPECT_EQ(verdict(by_token("bob-greedy", token)), "NOT_ADMITTED");
  EXPECT_EQ(verdict(by_token("annette", token)), "NOT_ADMITTED");
  EXPECT_EQ(verdict(by_token("ann-typo", token, "existing_only: true")), "NOT_FOUND");
  for (size_t bot = 0; bot < server::further_bots_per_author; ++bot) {
    EXPECT_TRUE(by_token(fmt::format("ann-v{}", bot), token).welcome().you().bot());
  }
  EXPECT_EQ(verdict(by_token("ann-more", token)), "LIMIT");
  restart();
  EXPECT_FALSE(by_token("ann", token).welcome().you().bot());
  EXPECT_EQ(as_host("list_accounts {}").accounts().accounts(1).owner(), "ann");
  EXPECT_EQ(verdict(by_token("ann-v0", token)), "ann-v0");
  const ConnectionId bot = last_connection;
  const std::string fresh = as_host(R"(reissue { name: "ann" })").enrolment().cards(0).token();
  EXPECT_TRUE(closed.contains(bot));
  EXPECT_EQ(verdict(by_token("ann-v0", token)), "NAME_TAKEN");
  EXPECT_EQ(verdict(by_token("ann-v0", fresh)), "ann-v0");
  as_host(R"(set_ban { name: "ann" banned: true })");
  EXPECT_EQ(verdict(by_token("ann-v0", fresh)), "NOT_ADMITTED");
}

TEST_F(Enrolling, ATournamentListsOnlyNamesThatAreAdmitted) {
  enrol(R"(ann\nbob\n)");
  EXPECT_THAT(as_host(R"(create_tournament { players: ["ann", "bbo"] })").error().message(),
              HasSubstr("bbo is not enrolled"));
  create("", R"(players: ["ann", "bob"])");
}

using SigningIn = AccountsTest;

TEST_F(SigningIn, ANameWithASpaceIsOfferedOneThatWorks) {
  const auto offered = [&](const std::string& typed) {
    return by_token(typed, "a new secret").error().suggested_name();
  };
  EXPECT_EQ(offered("Ann Lee"), "Ann.Lee");
  join("Ann.Lee");
  EXPECT_EQ(offered("Ann Lee"), "Ann.Lee2");
  EXPECT_EQ(by_token("Ann Lee", "a good secret").error().suggested_name(), "Ann.Lee");
  EXPECT_EQ(offered("?!"), "");
  enrol(R"(username,name\nbo7,Bob Ray\n)");
  EXPECT_EQ(offered("bob ray"), "bo7");
  EXPECT_EQ(offered("Cy Young"), "");
}

TEST_F(SigningIn, OnlyNeverMakesAnAccount) {
  join("ann");
  EXPECT_EQ(verdict(by_token("anm", "a good secret", "existing_only: true")), "NOT_FOUND");
  EXPECT_EQ(verdict(by_token("ann", "a good secret", "existing_only: true")), "ann");
  EXPECT_EQ(as_host("list_accounts {}").accounts().accounts_size(), 1);
}

TEST_F(SigningIn, ACodeForAnotherDeviceWorksOnceAndNotForLong) {
  const ConnectionId ann = join("ann", "read_only: true");
  const auto make = [&] { return ask(ann, "make_sign_in_code {}").sign_in_code().code(); };
  const std::string replaced = make();
  const std::string code = make();
  EXPECT_EQ(verdict(by_code(replaced, "the phone's token")), "NOT_FOUND");
  EXPECT_EQ(verdict(by_code(code, "the phone's token")), "ann");
  EXPECT_EQ(verdict(by_code(code, "the phone's token")), "ann");
  EXPECT_EQ(verdict(by_code(code, "an onlooker's token")), "NOT_FOUND");
  const std::string late = make();
  pass(server::sign_in_code_time);
  EXPECT_EQ(verdict(by_code(late, "the laptop's token")), "NOT_FOUND");
}

TEST_F(SigningIn, AndOutAgainEndsOnlyThatDevicesToken) {
  const v1::Card card = enrol("ann").cards(0);
  by_code(card.code(), "the phone's token");
  by_code(card.code(), "the school's token");
  const ConnectionId other_tab = last_connection;
  by_token("ann", "the school's token", "read_only: true");
  EXPECT_TRUE(ask(last_connection, "sign_out {}").has_ok());
  EXPECT_TRUE(closed.contains(other_tab));
  restart();
  EXPECT_EQ(verdict(by_token("ann", "the school's token")), "NAME_TAKEN");
  EXPECT_EQ(verdict(by_token("ann", "the phone's token")), "ann");
}

}  // namespace
}  // namespace letterpile::test
