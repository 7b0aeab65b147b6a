#include "tests/server/accounts/accounts_fixture.hpp"

namespace letterpile::test {
namespace {

class SignOut : public AccountsTest {
 protected:
  SignOut() : first_key(by_token("ann", "the first token").welcome().sign_out_key()), laptop(last_connection) {}

  std::string code(ConnectionId connection, bool lasting = false) {
    return ask(connection, fmt::format("make_sign_in_code {{ lasting: {} }}", lasting)).sign_in_code().code();
  }

  void end(const std::string& key) { greet(fmt::format(R"(sign_out_keys: "{}")", key)); }
  std::string ways(ConnectionId connection) { return as_text(ask(connection, "get_ways_in {}").ways_in()); }

  std::string first_key;
  ConnectionId laptop;
};

TEST_F(SignOut, AKeyEndsTheFirstTokenItsCodeAndItsConnectionsButNoOtherDevice) {
  by_token("ann", "the first token", R"(read_only: true device_token: "the phone's token")");
  const ConnectionId phone = last_connection;
  const std::string shown = code(laptop);
  end(first_key.substr(0, first_key.size() - 1));
  EXPECT_THAT(closed, IsEmpty());
  end(first_key);
  EXPECT_THAT(closed, ElementsAre(laptop));
  EXPECT_EQ(ways(phone), "");
  EXPECT_EQ(verdict(by_code(shown, "a stranger's token")), "NOT_FOUND");
  restart();
  EXPECT_EQ(verdict(by_token("ann", "the first token")), "NAME_TAKEN");
  EXPECT_EQ(verdict(by_token("ann", "the phone's token")), "ann");
}

TEST_F(SignOut, AKeyWorksInAHelloThatIsRefused) {
  options.join_code = "maple";
  restart();
  EXPECT_EQ(verdict(greet(fmt::format(R"(sign_out_keys: "{}")", first_key))), "JOIN_CODE");
  EXPECT_EQ(verdict(by_token("ann", "the first token", R"(join_code: "maple")")), "NAME_TAKEN");
}

TEST_F(SignOut, ASpentCodeDoesNotBringBackTheDeviceThatItSignedIn) {
  const std::string spent = code(laptop);
  end(by_code(spent, "the phone's token").welcome().sign_out_key());
  EXPECT_EQ(verdict(by_code(spent, "the phone's token")), "NOT_FOUND");
  EXPECT_EQ(verdict(by_token("ann", "the first token")), "ann");
}

TEST_F(SignOut, ACodeToKeepOutlastsASignOutAndARestartUntilItIsReplacedOrReissued) {
  const std::string kept = code(laptop, true);
  EXPECT_EQ(ways(laptop), "kept_code: true");
  end(first_key);
  restart();
  pass(1h);
  for (const char* token : {"a second token", "a third token"}) EXPECT_EQ(verdict(by_code(kept, token)), "ann");
  const std::string newer = code(last_connection, true);
  EXPECT_EQ(verdict(by_code(kept, "a fourth token")), "NOT_FOUND");
  const std::string token = as_host(R"(reissue { name: "ann" })").enrolment().cards(0).token();
  EXPECT_EQ(verdict(by_code(newer, "a fourth token")), "NOT_FOUND");
  EXPECT_EQ(verdict(by_token("ann", token)), "ann");
}

TEST_F(SignOut, OneDeviceSignsAllOthersOutWithTheirCodes) {
  const std::string kept = code(laptop, true);
  by_token("ann", "the first token", R"(read_only: true device_token: "the phone's token")");
  const ConnectionId phone = last_connection;
  const std::string pending = code(phone);
  EXPECT_EQ(ways(phone), "other_devices: 1 kept_code: true");
  EXPECT_TRUE(ask(phone, "sign_out_others {}").has_ok());
  EXPECT_THAT(closed, ElementsAre(laptop));
  EXPECT_EQ(ways(phone), "");
  EXPECT_EQ(verdict(by_token("ann", "the first token")), "NAME_TAKEN");
  for (const std::string& old : {kept, pending}) EXPECT_EQ(verdict(by_code(old, "a stranger's token")), "NOT_FOUND");
}

TEST_F(SignOut, ACardOutlastsEverySignOut) {
  const v1::Card card = enrol("Bo Wu").cards(0);
  end(by_token(card.name(), card.token()).welcome().sign_out_key());
  by_code(card.code(), "the phone's token");
  EXPECT_EQ(ways(last_connection), "card: true");
  ask(last_connection, "sign_out_others {}");
  EXPECT_EQ(verdict(by_token(card.name(), card.token())), card.name());
  EXPECT_EQ(verdict(by_code(card.code(), "another token")), card.name());
}

TEST_F(SignOut, AConnectionThatHasSignedOutMakesNoWayBackIn) {
  by_code(code(laptop), "the phone's token");
  const ConnectionId phone = last_connection;
  ask(phone, "sign_out {}");
  EXPECT_EQ(refusal(phone, "make_sign_in_code { lasting: true }"), v1::ERROR_CODE_FORBIDDEN);
  EXPECT_EQ(refusal(phone, "sign_out_others {}"), v1::ERROR_CODE_FORBIDDEN);
}

TEST_F(SignOut, TheLastWayInTakesTheInvitationsWithIt) {
  ask(laptop, "challenge { invitation: true }");
  end(first_key);
  EXPECT_THAT(store->load()->invitations, IsEmpty());
}

}  // namespace
}  // namespace letterpile::test
