// Finds a person their match: by going back to one that is live, making an offer, taking one, or joining a
// tournament. The rules for incoming challenges are here too, for people and bots alike.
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

/// Why a player cannot take a challenge, as the challenger is told.
namespace busy {
inline constexpr const char* in_match = "in a match just now";
inline constexpr const char* in_tournament = "in a tournament";
inline constexpr const char* awaiting_other = "waiting for someone else";
inline constexpr const char* making_own_offers = "busy with games of its own";
}  // namespace busy

/// The challenges to us that wait for an answer, oldest first.
class ChallengeQueue {
 public:
  explicit ChallengeQueue(Client& client) : client_(client) {}

  /// Unless it is empty, only this player's challenges are queued.
  const std::string& only_from() const { return only_from_; }
  void set_only_from(std::string name) { only_from_ = std::move(name); }

  /// Queues a challenge, or declines it if there is a `reason`. Returns whether it was queued.
  bool receive(const v1::Offer& offer, std::string reason);
  /// Forgets a challenge that the server has closed. Returns whether it was queued.
  bool remove(std::uint32_t offer_id);
  /// Forgets them all. The server closes them when the connection is lost.
  void clear() { offers_.clear(); }

  /// The offer need not be in the queue: it may be a seek from the lobby.
  void accept(std::uint32_t offer_id, std::function<void(const OfferEnd&)> ended);
  void decline(std::uint32_t offer_id);
  void decline_all(const std::string& reason = busy::in_match);

  bool empty() const { return offers_.empty(); }
  const v1::Offer& oldest() const { return offers_.front(); }
  const std::deque<v1::Offer>& offers() const { return offers_; }

 private:
  Client& client_;
  std::string only_from_;
  std::deque<v1::Offer> offers_;
};

/// Its owner passes on the listener's calls of the same names. An owner that shows several challenges at once keeps a
/// ChallengeQueue of its own, and does not pass those on.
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
      : client_(client), plan_(std::move(plan)), server_(std::move(server)), callbacks_(std::move(callbacks)) {
    challenges_.set_only_from(plan_.opponent);
  }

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
  ChallengeQueue challenges_{client_};
  std::string offer_key_;
  Pending retry_;
  int withdrawals_ = 0;                            ///< Counted, so that the end of a withdrawn offer can be ignored.
  std::deque<MatchId> tournament_matches_;         ///< The live ones. `found` has been called for the first.
  std::optional<v1::Tournament> final_standings_;  ///< Held until those have ended.
};

inline bool is_finished(const v1::Tournament& tournament) {
  return tournament.state() == v1::TOURNAMENT_STATE_FINISHED;
}

/// The flags with which someone else reaches the same server. The join code and the TLS file are placeholders.
std::string server_flags(const Login& login);

/// Such as `12 letters, 24 words, random deal, list french, clock 600+10, rated`.
std::string describe_terms(const v1::Offer& offer);
/// `NAME challenges you (TERMS).`
std::string describe_challenge(const v1::Offer& offer);

}  // namespace letterpile::client
