// The live matches: it takes their moves, keeps their deadlines, saves what happens and tells those concerned.
#pragma once

#include <map>
#include <set>
#include <unordered_set>

#include "server/core/context.hpp"
#include "server/matches/match.hpp"

namespace letterpile::server {

/// All that is settled before a match begins.
struct MatchSetup {
  BySeat<Player*> players;
  BySeat<std::string> keys;
  SharedDeal deal;
  TimeControl time_control;
  bool rated = false;
  WhyUnrated why_unrated = WhyUnrated::none;
  TournamentId tournament = 0;
  std::vector<int> opening;
  Origin origin;
  MoveTimes times;  ///< What is not set is the server's.
};

/// Whether this is a person's unrated game against a house bot, with its hints and its long patience.
bool is_practice(const Player& one, const Player& another, bool rated);

class Referee {
 public:
  struct LiveMatch {
    Match match;
    BySeat<Player*> players;
    std::vector<ConnectionId> watchers;
    std::optional<Time> alarm;  ///< Its entry in `alarms_`: never later than the match's deadline.
    int untold_turns = 0;       ///< Those that wait in the outbox. Only the last starts a clock.
  };
  /// A match that has ended stays here until its result is saved.
  using LiveMatches = std::map<MatchId, LiveMatch>;

  /// Takes the matches out of `saved`.
  Referee(Context& context, Saved& saved);

  /// Saves a new match and tells its players. `before_telling` may send what must reach them ahead of the snapshot.
  MatchId begin(MatchSetup setup, const std::function<void(MatchId)>& before_telling = {});
  /// Calls a live match off. Says whether there was one.
  bool abort(MatchId id, std::string detail);
  /// `listener` is called as each match ends, and what it changes is saved together with the result.
  void on_end(std::function<void(const MatchRecord&)> listener) { listeners_.push_back(std::move(listener)); }
  /// `test` says whether the players of a match that has ended have another game left on its deal.
  void seal_when(std::function<bool(const MatchRecord&)> test) { sealed_ = std::move(test); }
  /// Refuses such a match, for a request that would let them study the deal.
  Handled require_unsealed(const MatchRecord& record) const;

  /// Saves a match that was played to its end elsewhere, and gives it its id.
  void add_played(MatchRecord& record);
  /// `listener` is called with each new position of a live match that has a hosted seat.
  void on_hosted_position(std::function<void(const Match&)> listener) { hosted_listener_ = std::move(listener); }
  /// For the hosted seat that is to move in a live match: see Match::move_hosted.
  void move_hosted(MatchId id, int letter, Millis charge);
  void end_hosted(MatchId id, Outcome outcome) { end(*find_live(id), std::move(outcome)); }

  /// Makes the move and replies if it is legal. Otherwise it does nothing, and `refuse_move` has the answer.
  bool try_move(const Request& request, const v1::Move& move);
  Later<Body> refuse_move(Request request, v1::Move move);
  Later<v1::Ok> resign(Request request, v1::Resign resign);
  Later<v1::Match> watch(const Request& request, const v1::Watch& watch);
  Handled unwatch(const Request& request, const v1::Unwatch& unwatch);
  Later<v1::Match> show(const Request& request, const v1::GetMatch& query);
  /// A copy of the match: at once if it is in memory, else once it has been read from the store.
  Later<Match> find(Request request, MatchId id);

  /// Sends the player's new playing connection its matches.
  void player_came(Player& player);
  void player_left(Player& player);
  void stop_watching(Session& session);
  /// Ends the matches whose deadline is no later than `due`.
  void expire(Time due);

  const LiveMatches& matches() const { return matches_; }
  /// Whether a live rated match has this pile, or these words under other letters.
  bool is_being_rated(const PackedDeal& deal) const;
  bool has_room(const Player& player) const;
  size_t live_count() const { return live_count_; }
  size_t alarm_count() const { return alarms_.size(); }
  std::uint64_t moves_made() const { return moves_made_; }
  std::uint64_t matches_ended() const { return matches_ended_; }

 private:
  LiveMatch& seat(MatchRecord record);
  Later<v1::Match> show_match(Request request, MatchId id);
  LiveMatch* find_live(MatchId id);
  /// Renames the player in their live matches, and tells everyone else who may have the old name on a board.
  void follow_rename(const Player& player, const std::string& old_name);
  static void note_shown(Session& session, const MatchRecord& record);
  /// Tells of a move that is in the batch, and goes on to the next turn or the end.
  void tell_move(LiveMatch& live, Seat seat, const MoveRecord& made, ConnectionId echo_to = 0);
  void tell_hosted(const Match& match) const;
  void end(LiveMatch& live, Outcome outcome);
  void set_away(LiveMatch& live, Seat seat, bool away);
  void set_alarm(LiveMatch& live);
  void start_turn_when_told(LiveMatch& live);
  void send_snapshot(const LiveMatch& live, Seat seat);
  void send_turn(const LiveMatch& live);
  /// The watchers, and the players but for `except`. It is good until the next call.
  std::span<const ConnectionId> audience_of(const LiveMatch& live, std::optional<Seat> except = {});
  /// The place of the move's letter, or -1.
  static int find_letter(const Match& match, const v1::Move& move);

  Context& context_;
  LiveMatches matches_;
  std::set<std::pair<Time, MatchId>> alarms_;
  std::vector<std::function<void(const MatchRecord&)>> listeners_;
  std::function<bool(const MatchRecord&)> sealed_;
  std::function<void(const Match&)> hosted_listener_;
  std::unordered_multiset<std::uint64_t> rated_deals_;  ///< Two marks for the deal of each live rated match.
  MatchId last_match_;
  size_t live_count_ = 0;
  std::uint64_t moves_made_ = 0;
  std::uint64_t matches_ended_ = 0;

  // Kept between moves for their memory.
  v1::ServerMessage moved_;
  v1::ServerMessage turn_;
  std::vector<ConnectionId> audience_;
};

}  // namespace letterpile::server
