// A Service with tournament 1, and players whose games a test decides.
#pragma once

#include "tests/server/service_fixture.hpp"

namespace letterpile::test {

class TournamentTest : public ServiceTest {
 protected:
  v1::ServerMessage as_host(const std::string& request) {
    return ask(join("", R"(host_token: "host secret")"), request);
  }

  /// Tournament 1, on small deals. `more` goes beside the rules.
  void create(const std::string& rules = "", const std::string& more = "") {
    const auto reply =
        as_host(fmt::format("create_tournament {{ rules {{ deal {{ letters: 6 }} {} }} {} }}", rules, more));
    ASSERT_EQ(reply.tournament().tournament_id(), 1U) << reply.DebugString();
  }

  /// Connects and joins.
  void come(const std::string& name, int at_once = 1) {
    seats[name] = join(name);
    const auto reply = ask(seats[name], fmt::format("join_tournament {{ tournament_id: 1 max_matches: {} }}", at_once));
    ASSERT_TRUE(reply.has_tournament()) << reply.DebugString();
  }

  /// Connects and joins as the page does.
  void come_in_person(const std::string& name) {
    seats[name] = join(name);
    ASSERT_TRUE(ask(seats[name], "join_tournament { tournament_id: 1 countdown: true }").has_tournament());
  }

  /// Lets the date pass too.
  void wait(std::chrono::seconds time) {
    edge->today += static_cast<server::Date>(time.count());
    pass(time);
  }

  /// The same as `restart`, on the same date.
  void restart_at_once() {
    const server::Date date = edge->today;
    restart();
    edge->today = date;
    pass(0ms);
  }

  void go(const std::string& name) {
    service->closed(seats.at(name));
    settle();
  }

  void close_entries() { as_host("close_tournament { tournament_id: 1 }"); }
  void start() { as_host("start_tournament { tournament_id: 1 }"); }
  v1::Tournament view() { return ask(join(""), "get_tournament { tournament_id: 1 }").tournament(); }

  /// "FIRST SECOND" for each live match.
  std::vector<std::string> live() {
    std::vector<std::string> lines;
    const v1::Tournament now = view();
    for (const auto& game : now.live_matches()) lines.push_back(game.first().name() + " " + game.second().name());
    return lines;
  }

  /// "RANK NAME WINS-DRAWS-LOSSES FORFEITS" for each player.
  std::vector<std::string> table() {
    std::vector<std::string> lines;
    const v1::Tournament now = view();
    for (const auto& line : now.standings()) {
      lines.push_back(fmt::format("{} {} {}-{}-{} {}", line.rank(), line.player().name(), line.wins(), line.draws(),
                                  line.losses(), line.forfeits()));
    }
    return lines;
  }

  /// The player resigns its oldest live match.
  void lose(const std::string& name) {
    const v1::Tournament now = view();
    for (const auto& game : now.live_matches()) {
      if (game.first().name() != name && game.second().name() != name) continue;
      ASSERT_TRUE(ask(seats.at(name), fmt::format("resign {{ match_id: {} }}", game.match_id())).has_ok());
      return;
    }
    FAIL() << name << " is in no match";
  }

  /// The player loses and leaves before the next game can begin.
  void lose_and_leave(const std::string& name) {
    ask(seats.at(name), "leave_tournament { tournament_id: 1 }");
    lose(name);
  }

  /// Plays all that can be played. The name that sorts first wins each game.
  void play_out() {
    for (v1::Tournament now = view(); !now.live_matches().empty(); now = view()) {
      lose(std::max(now.live_matches(0).first().name(), now.live_matches(0).second().name()));
    }
  }

  /// The states in the Tournament events that a player has got since the last look.
  std::vector<v1::TournamentState> told(const std::string& name) {
    std::vector<v1::TournamentState> states;
    for (const auto& event : std::exchange(inbox[seats.at(name)], {})) {
      if (event.has_tournament()) states.push_back(event.tournament().state());
    }
    return states;
  }

  v1::TournamentStanding line_of(const std::string& name) {
    const v1::Tournament now = view();
    const auto found = std::ranges::find(now.standings(), name, [](const auto& line) { return line.player().name(); });
    return found == now.standings().end() ? throw std::runtime_error(name + " has not entered") : *found;
  }

  /// The last NextGame that a player has got.
  v1::NextGame next_game(const std::string& name) {
    v1::NextGame last;
    for (const auto& event : inbox[seats.at(name)]) {
      if (event.has_next_game()) last = event.next_game();
    }
    return last;
  }

  std::string deal_of(std::uint32_t id) { return match(id).deal().SerializeAsString(); }

  std::map<std::string, ConnectionId> seats;
};

}  // namespace letterpile::test
