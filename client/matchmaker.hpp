// Finds a person their match: by going back to one that is live, making an offer, or taking one.
#pragma once

#include <deque>

#include "client/client.hpp"

namespace letterpile::client {

/// With neither an offer nor a code, it waits for a challenge.
struct MatchPlan {
  std::optional<v1::ClientMessage> offer;  ///< A Challenge or a Seek.
  std::string code;                        ///< Of an invitation to take.
  /// If set, only this player's challenge is taken, and only a match against them is resumed.
  std::string opponent;
  /// If set, only a match on this pile is resumed.
  std::optional<Pile> pile;
};

/// Its owner passes on the listener's calls of the same names.
class Matchmaker {
 public:
  struct Callbacks {
    std::function<void(const std::string&)> notice;
    /// Asks whether to take a challenge. The answer comes through `answer`, and a new question replaces the last.
    std::function<void(const std::string&)> ask;
    /// Once, unless it fails. The match may not be known to the client yet.
    std::function<void(MatchId)> found;
    std::function<void(const Error&)> failed;
  };

  /// `server` is how an invitation names the server.
  Matchmaker(Client& client, MatchPlan plan, std::string server, Callbacks callbacks)
      : client_(client), plan_(std::move(plan)), server_(std::move(server)), callbacks_(std::move(callbacks)) {}

  void connected(const v1::Welcome& welcome);
  void interrupted() { challenges_.clear(); }
  void challenged(const v1::Offer& offer);
  void challenge_closed(std::uint32_t offer_id);
  void match_changed(const MatchView& match);
  void match_ended(const MatchView& match) { match_changed(match); }

  bool asking() const { return !challenges_.empty(); }
  void answer(bool take);

 private:
  bool waits() const { return !plan_.offer && plan_.code.empty(); }
  void start();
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
};

/// Such as `12 letters, 24 words, clock 600+10, rated`.
std::string describe_terms(const v1::Offer& offer);

}  // namespace letterpile::client
