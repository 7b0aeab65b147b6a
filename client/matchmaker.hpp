// Finds a person their match: by going back to one that is live, making an offer, taking one, or joining a
// tournament.
#pragma once

#include <deque>

#include "client/client.hpp"

namespace letterpile::client {

struct MatchPlan {
  /// With no offer, code or tournament, it waits for a challenge.
  bool waits() const { return !offer && code.empty() && tournament == 0; }

  std::optional<v1::ClientMessage> offer;  ///< A Challenge or a Seek.
  std::string code;                        ///< Of an invitation to take.
  /// If set, only this player's challenge is taken, and only a match against them is resumed.
  std::string opponent;
  /// If set, only a match on this pile is resumed.
  std::optional<Pile> pile;
  std::uint32_t tournament = 0;
};

/// Its owner passes on the listener's calls of the same names.
class Matchmaker {
 public:
  struct Callbacks {
    std::function<void(const std::string&)> notice;
    /// Asks whether to take a challenge. The answer comes through `answer`, and a new question replaces the last.
    std::function<void(const std::string&)> ask;
    /// Once for each offer, and for each of a tournament's matches in turn. The match may not be known to the client
    /// yet.
    std::function<void(MatchId)> found;
    std::function<void(const Error&)> failed;
    /// After each joining of a tournament, and when it has finished and none of its matches is left to play.
    std::function<void(const v1::Tournament&)> standings;
  };

  /// `server` is how an invitation names the server: see `server_flags`.
  Matchmaker(Client& client, MatchPlan plan, std::string server, Callbacks callbacks)
      : client_(client), plan_(std::move(plan)), server_(std::move(server)), callbacks_(std::move(callbacks)) {}

  void connected(const v1::Welcome& welcome);
  void interrupted() { challenges_.clear(); }
  void challenged(const v1::Offer& offer);
  void challenge_closed(std::uint32_t offer_id);
  void match_changed(const MatchView& match);
  void match_ended(const MatchView& match) { match_changed(match); }
  void other_event(const v1::ServerMessage& event);

  /// Looks for another match, with this Challenge or Seek in place of the plan.
  void make_offer(v1::ClientMessage offer);
  /// Stops looking, except in a tournament. If the offer is taken first, its match still comes to the listener.
  void withdraw();

  bool asking() const { return !challenges_.empty(); }
  void answer(bool take);

 private:
  void start();
  void join_tournament();
  void follow_tournament(const MatchView& match);
  void take_standings(const v1::Tournament& tournament);
  void settle(MatchId id);
  void ask_next();

  Client& client_;
  MatchPlan plan_;
  std::string server_;
  Callbacks callbacks_;
  bool greeted_ = false;
  bool settled_ = false;
  bool accepting_ = false;
  std::vector<MatchId> unseen_;  ///< The live matches of the first welcome whose snapshots have not come.
  std::deque<v1::Offer> challenges_;
  std::string offer_key_;
  int withdrawals_ = 0;         ///< Tells the answers to a withdrawn offer from those to the present one.
  std::deque<MatchId> rounds_;  ///< The tournament's live matches; the first has been found.
  std::optional<v1::Tournament> final_standings_;  ///< Held until those have ended.
};

inline bool is_finished(const v1::Tournament& tournament) {
  return tournament.state() == v1::TOURNAMENT_STATE_FINISHED;
}

/// The flags with which someone else reaches the same server. The join code and the file are theirs to fill in.
std::string server_flags(const Login& login);

/// Such as `12 letters, 24 words, random deal, list french, clock 600+10, rated`.
std::string describe_terms(const v1::Offer& offer);

}  // namespace letterpile::client
