// The claimed names and the open connections.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <set>
#include <stop_token>
#include <string>
#include <unordered_map>
#include <vector>

#include "server/core/leaky_bucket.hpp"
#include "server/core/outbox.hpp"

namespace letterpile::server {

using OfferId = std::uint32_t;

struct Player;

struct Session {
  ConnectionId connection = 0;
  std::string peer;
  Player* player = nullptr;  ///< Its name, if it gave one.
  bool greeted = false;
  bool read_only = false;
  bool host = false;                    ///< It showed the host's token, or a console's.
  bool worker = false;                  ///< It showed the workers' token.
  bool dismissed = false;               ///< It has closed or was told goodbye, and is heard no more.
  std::uint32_t console = 0;            ///< The session of the console that it is in.
  std::unique_ptr<Digest> other_token;  ///< The hash of its token, unless that is the account's `token_hash`.
  bool away = false;                    ///< It has said that nobody is at it.
  /// The players of the last two matches that it was shown or saw end. It is told if they are renamed.
  std::array<PlayerId, 4> lately_shown{};
  int refused_hellos = 0;
  int reads_waiting = 0;
  LeakyBucket requests;
  LeakyBucket excess;  ///< Its requests that were refused for their rate.
  std::vector<MatchId> watching;
  std::stop_source departure{std::nostopstate};  ///< A stop is requested when it closes.
};

/// A match, and the fingerprint of the player's key that led to it; 0 without a key.
struct KeyedMatch {
  MatchId match;
  std::uint64_t key;
};

struct Player {
  Account account;
  std::string key;  ///< `name_key` of the name.
  bool house = false;
  Session* playing = nullptr;
  std::uint32_t read_only_connections = 0;
  LeakyBucket engine_time;
  Time rated_paused_until{0};       ///< After too many walk-outs.
  std::vector<KeyedMatch> matches;  ///< The live ones.
  std::vector<KeyedMatch> recent;   ///< The last few that ended, oldest first.
  std::vector<OfferId> offers_made;
  std::vector<OfferId> offers_received;

  const std::string& name() const { return account.name; }
  bool erased() const;
  /// 48 bits that stand for a key of this player's, and that nobody else can work out.
  std::uint64_t fingerprint(const std::string& offer_key) const;
  /// The live or recent match that a key led to, or 0.
  MatchId match_of(std::uint64_t fingerprint) const;
  /// Moves a match from `matches` to `recent`.
  void leave_match(MatchId id);
  void remember(KeyedMatch ended);
};

/// The hash of the token of a session that has a name.
inline const Digest& token_of(const Session& session) {
  return session.other_token ? *session.other_token : session.player->account.token_hash;
}

inline bool is_playing(const Session& session) { return session.player && session.player->playing == &session; }

/// A request being handled.
struct Request {
  Session& session;
  Caller caller;
  std::shared_ptr<Session> kept;  ///< So that `session` outlasts its connection while the request waits.
  bool lasting = false;           ///< It is an action of the host's, and finishes without its connection.

  /// Whom the connection plays as, or 0.
  PlayerId viewer() const { return is_playing(session) ? session.player->account.id : 0; }
  bool abandoned() const { return session.dismissed && !lasting; }
  /// For its jobs: a stop is requested once nobody wants them.
  std::stop_token until_abandoned() const;
};

/// A Player never moves and is never removed, so pointers to it stay good.
class Players {
 public:
  /// Leaderboard order.
  struct ByRank {
    RatingKind kind;
    bool operator()(const Player* left, const Player* right) const;
  };
  using Ranking = std::set<const Player*, ByRank>;
  struct ByKey {
    using is_transparent = void;
    static std::string_view key_of(std::string_view key) { return key; }
    static std::string_view key_of(const Player* player) { return player->key; }
    bool operator()(const auto& left, const auto& right) const { return key_of(left) < key_of(right); }
  };
  using ByName = std::set<Player*, ByKey>;

  Players(Outbox& outbox, std::vector<Account> accounts, PlayerId last_id);

  /// Where the page after `name` starts.
  static ByName::const_iterator after(const ByName& list, std::string_view name);

  /// By the present name or an old one.
  Player* find(std::string_view name) const;
  Player* find(PlayerId id);
  /// The same, or a refusal that says that nobody has the name.
  Refusable<Player*> require(std::string_view name) const;
  /// Gives the account its id.
  Player& claim(Account account);
  Player& claim(std::string name, const Digest& token_hash, bool bot) {
    return claim({.name = std::move(name), .token_hash = token_hash, .bot = bot});
  }
  /// `listener` is called with each new player, and what it changes is saved together with the account.
  void on_claim(std::function<void(Player&)> listener) { claim_listeners_.push_back(std::move(listener)); }
  /// The only way to change an account: it saves the change, and keeps the rankings and the names in order.
  void update(Player& player, Account account);
  /// `listener` is called with each player whose name has changed, and the name before.
  void on_rename(std::function<void(Player&, const std::string&)> listener) {
    rename_listeners_.push_back(std::move(listener));
  }

  /// Leaves of an account only its id, as a banned player whom no name finds.
  void anonymise(Player& player);
  /// Has every part end what these players, who have just been banned or erased, are doing there.
  void remove(const std::vector<Player*>& removed);
  /// `listener` is called with each of them. The last listener is called first, so a part hears before those it uses.
  void on_removal(std::function<void(Player&)> listener) { removal_listeners_.push_front(std::move(listener)); }

  void open(ConnectionId connection, std::string peer);
  /// Null for a connection that has closed.
  const std::shared_ptr<Session>& session(ConnectionId connection) const;
  void forget(ConnectionId connection);
  /// Makes `session` the playing connection of `player`; null for none.
  void set_playing(Player& player, Session* session);

  const std::unordered_map<ConnectionId, std::shared_ptr<Session>>& sessions() const { return sessions_; }
  const ByName& all() const { return by_name_; }
  const ByName& enrolled() const { return enrolled_; }
  /// Whether anyone was ever enrolled, so that erasing the last of them does not open the server to all.
  bool has_enrolment() const { return has_enrolment_; }
  /// Those with a playing connection.
  const ByName& online(bool house) const { return house ? house_online_ : online_; }
  /// Those who have played a rated match of that kind and are not banned.
  const Ranking& ranking(RatingKind kind, bool bots) const {
    return (bots ? bots_ : people_).at(static_cast<size_t>(kind));
  }

 private:
  Player& add(Account account);
  /// Puts the player into the rankings where the account belongs, or takes it out of them.
  void set_ranked(const Player& player, bool ranked);
  /// The same for the lists by name.
  void set_listed(Player& player, bool listed);

  Outbox& outbox_;
  PlayerId last_id_;
  std::vector<std::function<void(Player&)>> claim_listeners_;
  std::vector<std::function<void(Player&, const std::string&)>> rename_listeners_;
  std::deque<std::function<void(Player&)>> removal_listeners_;
  std::map<PlayerId, Player> players_;
  ByName by_name_;
  std::map<std::string, Player*> by_old_key_;
  ByName enrolled_;
  bool has_enrolment_ = false;
  ByName online_;
  ByName house_online_;
  std::array<Ranking, 2> people_{Ranking(ByRank{RatingKind::fair}), Ranking(ByRank{RatingKind::contest})};
  std::array<Ranking, 2> bots_ = people_;
  std::unordered_map<ConnectionId, std::shared_ptr<Session>> sessions_;
};

}  // namespace letterpile::server
