// The exact bytes of `--json`, for the commands that talk to a server. Other people's programs read them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <regex>

#include "server/ratings/house_ratings.hpp"
#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

class ServedJson : public testing::Test {
 protected:
  /// What the command prints with `--json`, with 0 for the time at which a match started.
  std::string json(Words arguments, std::string_view input = "") const {
    arguments.emplace_back("--json");
    const Finished run = server.run(arguments, input);
    EXPECT_EQ(run.status, 0) << run.err;
    return std::regex_replace(run.out, std::regex(R"("started_at":\d{10})"), R"("started_at":0)");
  }

  static std::string player(std::string_view name, bool bot) {
    const auto fixed = server::house_rating(name, server::RatingKind::fair);
    return fmt::format(R"({{"name":"{}","bot":{},"rating":{:.0f},"provisional":{}}})", name, bot,
                       fixed ? fixed->value : 1500, !fixed);
  }

  /// The line of north's match against house-perfect. `outcome` is empty or ends with a comma.
  static std::string match_line(const std::string& outcome, int plies) {
    return fmt::format(
        R"({{"match_id":1,"first":{},"second":{},{}"letters":4,"plies":{},)"
        R"("time_control":{{"base_ms":0,"increment_ms":0}},"rated":false,"tournament_id":0,"started_at":0}})"
        "\n",
        player("north", false), player("house-perfect", true), outcome, plies);
  }

  Served server;
  std::string puzzle = server.scratch.write("puzzle.txt", example_puzzle);
  Words play{"play",  "--name",   "north", "--vs",    "house-perfect", "--seat",
             "first", "--puzzle", puzzle,  "--clock", "none"};
  std::string first_wins =
      R"("outcome":{"reason":"END_REASON_FINISHED","winner":"SEAT_FIRST","detail":"",)"
      R"("first":{"score":"4","words":[{"letters":"SE","spelling":"","score":"4"}],"word_count":1,)"
      R"("rating_change":0},"second":{"score":"1","words":[{"letters":"A","spelling":"","score":"1"}],)"
      R"("word_count":1,"rating_change":0}},)";
};

TEST_F(ServedJson, PlayWatchAndHistory) {
  EXPECT_EQ(json(play, "S\nE\n"), match_line(first_wins, 4));
  EXPECT_EQ(json({"watch", "1"}), match_line(first_wins, 4));
  EXPECT_EQ(json({"history"}),
            match_line(R"("outcome":{"reason":"END_REASON_FINISHED","winner":"SEAT_FIRST","detail":"",)"
                       R"("first":{"score":"4","words":[],"word_count":0,"rating_change":0},"second":{"score":"1",)"
                       R"("words":[],"word_count":0,"rating_change":0}},)",
                       4));
}

TEST_F(ServedJson, Bot) {
  const auto line = [this](const std::string& first, const std::string& second) {
    return R"({"match_id":1,"first":)" + player(first, true) + R"(,"second":)" + player(second, true) + "," +
           first_wins +
           R"("letters":4,"plies":4,"time_control":{"base_ms":0,"increment_ms":0},"rated":false,)"
           R"("tournament_id":0,"started_at":0})"
           "\n";
  };
  EXPECT_THAT(json({"bot", "--name", "north", "--challenge", "house-perfect", "--level", "perfect", "--puzzle", puzzle,
                    "--games", "1", "--clock", "none"}),
              testing::AnyOf(line("north", "house-perfect"), line("house-perfect", "north")));
}

TEST_F(ServedJson, LobbyAndLeaderboard) {
  std::string house;
  for (const std::string level : {"easy", "hard", "medium", "perfect", "random"}) {
    house += (house.empty() ? "" : ",") + player("house-" + level, true);
  }
  EXPECT_EQ(json({"lobby"}), R"({"players":[],"player_count":0,"house_bots":[)" + house +
                                 R"(],"matches":[],"match_count":0,"seeks":[],"player_matches":[]})"
                                 "\n");
  EXPECT_EQ(json({"leaderboard"}), "{\"people\":[],\"bots\":[]}\n");
}

TEST_F(ServedJson, Admin) {
  Process north = server.start(play);
  north.await_log("pile  [A] [S]");
  EXPECT_EQ(json({"admin", "matches"}), match_line("", 0));
  EXPECT_EQ(lines_of(json({"admin", "players"})).at(0),
            R"({"standing":{"player":)" + player("house-easy", true) +
                R"(,"deviation":0,"wins":0,"draws":0,"losses":0},"address":"local","banned":false,)"
                R"("live_matches":0,"enrolled":false,"full_name":"","old_names":[],"owner":""})");
  EXPECT_EQ(json({"admin", "abort", "1"}), "{\"match_id\":1}\n");
  EXPECT_EQ(json({"admin", "ban", "north"}), "{\"name\":\"north\",\"banned\":true}\n");
  EXPECT_EQ(json({"admin", "unban", "north"}), "{\"name\":\"north\",\"banned\":false}\n");
  EXPECT_THAT(json({"admin", "reissue", "north"}),
              testing::MatchesRegex("\\{\"name\":\"north\",\"token\":\"[^\"]+\"\\}\n"));
  const std::string copy = server.scratch.path("copy.db");
  EXPECT_EQ(json({"admin", "backup", copy}), "{\"path\":\"" + copy + "\",\"keep\":0}\n");
}

TEST_F(ServedJson, Tournament) {
  const auto line = [](const std::string& state) {
    return R"({"tournament_id":1,"rules":{"title":"a \"cup\"","format":"TOURNAMENT_FORMAT_ROUND_ROBIN",)"
           R"("champion":"","pairs":1,"deal":{"kind":"DEAL_KIND_UNSPECIFIED","dictionary":"","letters":0,)"
           R"("words":0,"all_words":false},"time_control":{"base_ms":600000,"increment_ms":10000},)"
           R"("max_matches":32,"until":0,"unrated":false,"same_deals":false,)"
           R"("rounds":0,"minutes":0,"wait_for_start":false,"final_number":0,"pairs_decide":false,)"
           R"("move_allowance_ms":200,"first_move_ms":120000,)"
           R"("ready_ms":20000},"state":"TOURNAMENT_STATE_)" +
           state +
           R"(","player_count":0,"games_played":0,"games_total":0,"standings":[],"live_matches":[],"unstarted":)" +
           (state == "OPEN" ? "true" : "false") + ",\"forfeits\":[],\"stopped\":false}\n";
  };
  EXPECT_EQ(json({"tournament", "create", "--title", "a \"cup\""}), line("OPEN"));
  EXPECT_EQ(json({"tournament", "list"}), line("OPEN"));
  EXPECT_EQ(json({"tournament", "show", "1"}), line("OPEN"));
  EXPECT_EQ(json({"tournament", "finish", "1"}), line("FINISHED"));
}

}  // namespace
}  // namespace letterpile::test
