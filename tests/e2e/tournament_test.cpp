// `letterpile tournament`, with a real server and real bots.
#include <gmock/gmock.h>

#include <list>
#include <map>
#include <set>

#include "bot/bot.hpp"
#include "bot/engine_mover.hpp"
#include "game/record.hpp"
#include "proto/json.hpp"
#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::SizeIs;

class TournamentCommand : public testing::Test {
 protected:
  Finished tournament(Words arguments) const {
    arguments.insert(arguments.begin(), "tournament");
    return server.run(std::move(arguments));
  }

  v1::Tournament standings() const {
    v1::Tournament view;
    EXPECT_TRUE(from_json(tournament({"show", "1", "--json"}).out, view));
    return view;
  }

  client::Login login(const std::string& name) const {
    client::Login login{.endpoint = {.address = Address::parse(server.address()).value()}};
    login.hello.set_name(name);
    login.hello.set_token("a good secret");
    return login;
  }

  /// Plays tournament 1 with a bot of each name, until all have finished.
  void play(const Words& names, const bot::BotPlan& plan, const std::function<void(const client::MatchView&)>& ended) {
    client::Loop loop;
    bot::Engines engines(loop);
    std::list<bot::Bot> bots;
    size_t finished = 0;
    const auto finish = [&](const Result<void>& result) {
      EXPECT_TRUE(result) << result.error().message;
      if (++finished == names.size()) loop.stop();
    };
    for (const std::string& name : names) {
      bots.emplace_back(loop, login(name), plan, engines.factory({.level = all_levels.at(bots.size() % 5)}),
                        bot::Bot::Callbacks{.match_ended = ended, .finished = finish});
    }
    const client::Pending give_up = loop.after(2 * patience, [&] { loop.stop(); });
    loop.run();
    ASSERT_EQ(finished, names.size());
  }

  Served server{{"--log-level", "error"}};
};

TEST_F(TournamentCommand, ARoundRobinOf32BotsFinishesAcrossKills) {
  Words names;
  std::string list;
  for (int number = 0; number < 32; ++number) list += names.emplace_back("bot" + std::to_string(number)) + ",";
  ASSERT_EQ(tournament({"create", "--players", list, "--letters", "6"}).out, "tournament 1\n");

  std::map<client::MatchId, client::MatchView> heard;
  play(names, {.tournament = 1}, [&](const client::MatchView& match) {
    if (heard.emplace(match.id, match).second && heard.size() % 400 == 0) server.restart();
  });

  constexpr size_t games = size_t{32} * 31;
  ASSERT_EQ(heard.size(), games);
  EXPECT_EQ(heard.rbegin()->first, games);
  std::map<std::pair<std::string, std::string>, const Deal*> deals;
  std::map<std::string, double> points;
  for (const auto& [id, match] : heard) {
    EXPECT_EQ(match.outcome->reason(), v1::END_REASON_FINISHED);
    EXPECT_TRUE(deals.emplace(std::pair(match.name(Seat::first), match.name(Seat::second)), match.deal.get()).second);
    const auto winner = leader(match.deal->scores(match.position));
    for (const Seat seat : both_seats) points[match.name(seat)] += !winner ? 0.5 : winner == seat ? 1 : 0;
  }
  for (const auto& [seating, deal] : deals) EXPECT_TRUE(*deal == *deals.at({seating.second, seating.first}));
  const v1::Tournament last = standings();
  EXPECT_EQ(last.state(), v1::TOURNAMENT_STATE_FINISHED);
  EXPECT_EQ(last.games_played(), games);
  ASSERT_THAT(last.standings(), SizeIs(32));
  for (const auto& line : last.standings()) EXPECT_EQ(line.points(), points[line.player().name()]);
}

TEST_F(TournamentCommand, ABotLeavesAfterItsGamesAndAFollowerSeesTheEnd) {
  tournament({"create", "--title", "Class 4b", "--champion", "house-easy", "--pairs", "500"});
  Process follower = server.start({"tournament", "show", "1", "--follow"});
  follower.await_line("open, 0 of 0 games played");
  std::uint32_t games = 0;
  play({"north"}, {.games = 4, .tournament = 1}, [&](const client::MatchView&) { ++games; });
  EXPECT_EQ(games, 4U);
  follower.await_line("open, 4 of 1000 games played");
  EXPECT_THAT(tournament({"list"}).out, ContainsRegex("1 +open +2 +4/1000 +gauntlet of house-easy +Class 4b"));
  server.restart();
  EXPECT_THAT(tournament({"close", "1"}).out,
              AllOf(HasSubstr("closed, 4 of 1000"), ContainsRegex("north .* 996 +away")));
  EXPECT_THAT(tournament({"finish", "1"}).out, HasSubstr("finished, 4 of 4 games played"));
  const Finished followed = follower.finish();
  EXPECT_EQ(followed.status, 0);
  EXPECT_THAT(followed.out, HasSubstr("finished, 4 of 4 games played"));
}

TEST_F(TournamentCommand, ASwissIsEditedPlayedByBotsCorrectedAndDeleted) {
  EXPECT_EQ(tournament({"create", "--rounds", "3"}).status, 2);
  tournament({"create", "--format", "timed", "--minutes", "9", "--wait", "--house-bots", "easy", "--letters", "6"});
  EXPECT_THAT(tournament({"edit", "1", "--format", "swiss", "--rounds", "3"}).out,
              AllOf(HasSubstr("Swiss of 3 rounds"), HasSubstr("open, not started"), HasSubstr("house-easy")));
  tournament({"edit", "1", "--players", "a,b,c,d"});
  EXPECT_EQ(standings().rules().deal().letters(), 6U);
  tournament({"start", "1"});
  EXPECT_THAT(tournament({"edit", "1", "--rounds", "2"}).err, HasSubstr("has started"));
  play({"a", "b", "c", "d"}, {.tournament = 1}, {});
  EXPECT_THAT(tournament({"show", "1"}).out, AllOf(HasSubstr("finished, round 3"), HasSubstr("buchholz")));

  EXPECT_EQ(server.run({"admin", "annul", "1"}).out, "match 1 no longer counts in tournament 1\n");
  EXPECT_THAT(server.run({"history", "--export", "1"}).out,
              AllOf(HasSubstr("The host annulled it."), HasSubstr("# annulled: void\n")));
  EXPECT_THAT(tournament({"disqualify", "1", "d"}).out, ContainsRegex("4 +d +0.0 .* disqualified"));
  EXPECT_THAT(tournament({"show", "1", "--csv"}).out, HasSubstr("withdrawn,disqualified,byes,buchholz,"));
  EXPECT_EQ(run_letterpile({"admin", "check"}, "", server.environment()).status, 0);
  EXPECT_EQ(tournament({"delete", "1"}).out, "tournament 1 is deleted\n");
  EXPECT_EQ(tournament({"list"}).out, "This server has no tournaments.\n");
}

TEST_F(TournamentCommand, StandingsForASpreadsheetComeWithAWarningUntilTheyAreFinal) {
  tournament({"create"});
  EXPECT_THAT(tournament({"show", "1", "--csv"}).err, HasSubstr("It has not finished"));
  EXPECT_EQ(tournament({"finish", "1"}).status, 0);
  EXPECT_EQ(tournament({"show", "1", "--csv"}).err, "");
}

TEST_F(TournamentCommand, NamesStayTextInASpreadsheet) {
  tournament({"create", "--players", "ann,007,1E5", "--players", "Zoë TRUE"});
  EXPECT_EQ(tournament({"withdraw", "1", "007"}).status, 0);
  EXPECT_EQ(tournament({"withdraw", "1", "--name", "ann"}).status, 0);
  EXPECT_EQ(tournament({"show", "1", "--csv"}).out,
            "\xEF\xBB\xBFrank,name,points,wins,draws,losses,forfeits,mean_margin,games_left,withdrawn,"
            "\"against 1E5\",\"against Zoë\",\"against TRUE\",\"against ann\",\"against 007\"\r\n"
            "1,\"=\"\"1E5\"\"\",4,4,0,0,0,0.000,4,no,,,,2,2\r\n"
            "1,\"=\"\"Zoë\"\"\",4,4,0,0,0,0.000,4,no,,,,2,2\r\n"
            "1,\"=\"\"TRUE\"\"\",4,4,0,0,0,0.000,4,no,,,,2,2\r\n"
            "4,ann,2,2,0,6,6,0.000,0,yes,0,0,0,,2\r\n"
            "5,\"=\"\"007\"\"\",0,0,0,8,8,0.000,0,yes,0,0,0,0,\r\n");
}

TEST_F(TournamentCommand, ItsGamesAreListedAndExportedWithTheirDealsAndClocks) {
  server.run({"bot", "--name", "south", "--challenge", "house-easy"});
  tournament({"create", "--players", "north,house-random", "--same-deals", "--kind", "contest", "--letters", "20",
              "--clock", "600", "--move-allowance", "100", "--first-move-time", "700"});
  EXPECT_THAT(tournament({"show", "1"}).out,
              HasSubstr("the same deals for all, 100 s of each move is free, a first move has 700 s\n"));
  play({"north"}, {.tournament = 1}, {});
  EXPECT_THAT(lines_of(server.run({"history", "--tournament", "1"}).out),
              testing::ElementsAre(testing::StartsWith("match 3 "), testing::StartsWith("match 2 ")));

  const std::string text = server.run({"history", "--tournament", "1", "--records"}).out;
  EXPECT_TRUE(text == server.run({"history", "--export", "3"}).out + "\n" +
                          server.run({"history", "--export", "2"}).out + "\n");
  const Record newest = parse_records(text, "records").value().at(0);
  EXPECT_EQ(newest.deal.dictionary().size(), 2000U);
  EXPECT_EQ(newest.tag("match") + " " + newest.tag("tournament") + " " + newest.tag("allowance"), "3 1 100");
  EXPECT_THAT(newest.tag("date"), testing::MatchesRegex("2[0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9:]{8}Z"));
  EXPECT_THAT(newest.tag("clocks"), testing::MatchesRegex("(600 ){19}600"));

  v1::Match whole;
  ASSERT_TRUE(from_json(server.run({"history", "--records", "--json", "--limit", "1"}).out, whole));
  EXPECT_EQ(whole.deal().words_size(), 2000);
  EXPECT_THAT(whole.move_clocks_ms(), SizeIs(20));
  EXPECT_THAT(server.run({"history", "--tournament", "2"}).err, HasSubstr("there is no tournament 2"));
}

TEST_F(TournamentCommand, TheCsvHasAFormForDecimalCommas) {
  tournament({"create", "--players", "ann,bob"});
  tournament({"withdraw", "1", "bob"});
  EXPECT_THAT(tournament({"show", "1", "--csv", "--decimal-comma"}).out,
              HasSubstr("\r\n1;ann;2;2;0;0;0;\"0,000\";0;no;;2\r\n"));
  EXPECT_EQ(tournament({"show", "1", "--decimal-comma"}).status, 2);
}

TEST_F(TournamentCommand, DatesAreLocalUnlessTheySayOtherwise) {
  const auto until = [this](const std::string& date) {
    Words environment = server.environment();
    environment.emplace_back("TZ=CET-1CEST,M3.5.0,M10.5.0/3");
    const Finished made = run_letterpile(
        {"tournament", "create", "--until", date, "--json", "--server", server.address()}, "", environment);
    v1::Tournament view;
    return from_json(made.out, view) && made.status == 0 ? view.rules().until()
                                                         : static_cast<std::uint32_t>(made.status);
  };
  constexpr std::uint32_t new_year = 4'102'444'800;  // 2100-01-01T00:00Z
  constexpr std::uint32_t hour = 3600;
  EXPECT_EQ(until("2100-01-01T00:00Z"), new_year);
  EXPECT_EQ(until("2100-01-01 00:00:07-02:00"), new_year + 2 * hour + 7);
  EXPECT_EQ(until("2099-12-31"), new_year - hour);
  EXPECT_EQ(until("2100-07-01T02:00"), new_year + 181 * 24 * hour);
  for (const char* wrong : {"2100-02-29", "tomorrow", "2100-01-01T25:00", "2200-01-01", "31-05-17", ""}) {
    EXPECT_EQ(until(wrong), 2U) << wrong;
  }
  EXPECT_EQ(until("2001-01-01"), 1U);
}

TEST_F(TournamentCommand, MistakesAreNamed) {
  EXPECT_THAT(tournament({"show", "7"}).err, HasSubstr("there is no tournament 7"));
  EXPECT_EQ(tournament({"show", "7", "--follow"}).status, 1);
  EXPECT_EQ(tournament({"create", "--puzzle", "p.txt"}).status, 2);
  EXPECT_EQ(tournament({"create", "--letters", "40"}).status, 1);
  EXPECT_EQ(tournament({"withdraw", "1"}).status, 2);
  EXPECT_EQ(tournament({"list"}).out, "This server has no tournaments.\n");
}

TEST_F(TournamentCommand, TheCommandsThatItPrintsCanBePasted) {
  const std::string code = "it's $(echo a) *";
  const std::string data = server.scratch.path("the host's data");
  server.flags = {"--join-code", code, "--data", data};
  server.restart();
  const Words advice = lines_of(tournament({"create", "--join-code", code, "--data", data}).err);
  ASSERT_THAT(advice, AllOf(SizeIs(3), testing::Each(HasSubstr(" --server " + server.address()))));
  const auto paste = [&](const std::string& line) {
    const std::string command = R"(letterpile() { "$0" "$@"; }; )" + line.substr(line.find("letterpile"));
    return Process({"sh", "-c", command, executable()}, server.environment());
  };
  EXPECT_EQ(paste(advice[2]).finish().status, 0);
  EXPECT_THAT(paste(advice[1]).finish().out, HasSubstr("finished"));
  EXPECT_THAT(paste(advice[0]).finish().err, HasSubstr("connected to " + server.address()));
}

}  // namespace
}  // namespace letterpile::test
