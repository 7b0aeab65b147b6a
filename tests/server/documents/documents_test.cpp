// The tables and QR codes that the server makes for the page.
#include "tests/server/accounts/accounts_fixture.hpp"

namespace letterpile::test {
namespace {

using Downloads = AccountsTest;

TEST_F(Downloads, ATableKeepsNamesAsTextAndTakesADecimalComma) {
  const std::string ladder = R"(ladder { entries { rank: 1 name: "007" version: 2 language: "c" games { wins: 3 } } })";
  EXPECT_EQ(as_host(fmt::format("get_csv {{ {} decimal_comma: true }}", ladder)).csv().file(),
            "\uFEFFrank;name;version;rating;interval;language;games;wins;draws;losses;faults\r\n"
            "1;\"=\"\"007\"\"\";2;0;0;c;3;3;0;0;0\r\n");
  const std::string standings = R"(standings { standings { player { name: "ann" } points: 1.5 games_against: 1 } })";
  EXPECT_THAT(as_host(fmt::format("get_csv {{ {} decimal_comma: true }}", standings)).csv().file(),
              HasSubstr(R"(;ann;"1,5";)"));
  EXPECT_EQ(verdict(as_host("get_csv {}")), "INVALID");
}

TEST_F(Downloads, AnyoneGetsOneQrCodeAndTheHostMany) {
  greet("");
  const ConnectionId guest = last_connection;
  const v1::QrCode code = ask(guest, R"(get_qr_codes { links: "http://a/" })").qr_codes().codes(0);
  EXPECT_EQ(code.width(), 21U);
  ASSERT_EQ(code.modules().size(), 56U);
  EXPECT_EQ(code.modules()[0], 0x7F) << "the top of a corner's square";
  const std::string two = R"(get_qr_codes { links: ["a", "b"] })";
  EXPECT_EQ(refusal(guest, two), v1::ERROR_CODE_LIMIT);
  EXPECT_EQ(as_host(two).qr_codes().codes_size(), 2);
  for (const std::string& link : {std::string(), std::string(1001, 'x')}) {
    EXPECT_EQ(refusal(guest, fmt::format(R"(get_qr_codes {{ links: "{}" }})", link)), v1::ERROR_CODE_INVALID);
  }
}

}  // namespace
}  // namespace letterpile::test
