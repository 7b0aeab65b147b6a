// The load generator: players who speak the real protocol, and check every result against the rules.
#pragma once

#include <queue>
#include <unordered_map>

#include "game/random.hpp"
#include "proto/protocol.hpp"
#include "tests/bench/server/sockets.hpp"
#include "tests/bench/server/subject.hpp"

namespace letterpile::bench {

struct CrowdPlan {
  int matches = 200;
  /// How many matches two players have at once over their two sockets.
  int matches_per_pair = 1;
  /// How many pairs of players arrive together. The next wait until their matches have begun.
  int pairs_at_once = 1000;
  Carrier carrier = Carrier::frames;
  /// From when one move of a match is due to the next; zero for at once.
  Clock::duration interval{0};
  /// Matches begin at any ply, and each that ends is followed by another, so that the load is the same at all times.
  bool steady = false;
  /// If set, every player challenges this house bot to a deal of `spec`.
  std::string house_bot;
  v1::DealSpec spec;
  /// Every player seeks a rated match on the server's default deal, and plays whoever it is paired with.
  bool seeks = false;
  std::string name = "player";
  std::string join_code;
};

/// From a move's due time to the opponent's hearing of it; against a house bot, to the player's hearing of the reply.
struct Latencies {
  double p50_ms = 0;
  double p99_ms = 0;
  double worst_ms = 0;

  static Latencies of(std::vector<float> samples_ms);
};

/// Anything unexpected throws.
class Crowd {
 public:
  /// Connects everyone and begins the matches. Nobody moves yet.
  Crowd(std::uint16_t port, CrowdPlan plan);

  /// Plays until every match has ended, or until `end`.
  void play(Clock::time_point end = Clock::time_point::max());
  /// Plays at full speed until every match has had this many moves, which must not be all.
  void play_to(int plies);

  std::uint64_t moves() const { return moves_; }
  /// Of the moves since the last call.
  Latencies take_latencies();

 private:
  struct Game {
    std::shared_ptr<const Deal> deal;
    Position position;
    BySeat<int> sockets{-1, -1};
    Clock::time_point due;       ///< Of the next move of ours.
    Clock::time_point last_due;  ///< Of the last one.
  };
  using Turn = std::pair<Clock::time_point, std::uint32_t>;

  /// Connects these pairs, and begins their matches.
  void gather(int first, int end);
  void wait_for(const int& count, int wanted);
  void send(int socket);
  void challenge(int socket, int opening_plies);
  void hear(int socket, std::string_view bytes);
  void take_snapshot(int socket, const v1::Match& match);
  void take_move(int socket, const v1::Moved& moved);
  void take_end(int socket, const v1::MatchEnded& ended);
  void move(std::uint32_t id);
  bool is_challenger(int socket) const { return !plan_.house_bot.empty() || socket % 2 == 0; }
  Clock::duration some_of_the_interval();

  CrowdPlan plan_;
  Sockets sockets_;
  Random random_{1};
  std::shared_ptr<const Deal> deal_ = std::make_shared<const Deal>(bench_deal());
  v1::ClientMessage out_;
  v1::ClientMessage challenge_;
  v1::ServerMessage in_;
  std::unordered_map<std::uint32_t, Game> games_;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
  bool playing_ = false;
  int welcomes_ = 0;
  int begun_ = 0;
  std::uint64_t moves_ = 0;
  std::vector<float> latencies_ms_;
};

}  // namespace letterpile::bench
