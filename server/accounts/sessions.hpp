// Connections as they come and go: the hello, one connection displacing another, and the goodbye.
#pragma once

#include "server/accounts/authentication.hpp"
#include "server/accounts/guess_limiter.hpp"
#include "server/lobby/lobby.hpp"

namespace letterpile::server {

class Sessions {
 public:
  Sessions(Context& context, Authenticator& authenticator, SignInCodes& codes, ConsoleSessions& consoles,
           Dealing& dealing, Referee& referee, Lobby& lobby);

  Later<v1::Welcome> hello(const Request& request, const v1::Hello& hello);
  Handled ping(const Request& /*request*/, const v1::Ping& /*ping*/) { return {}; }
  Handled sign_out(const Request& request, const v1::SignOut& order);
  Handled sign_out_others(const Request& request, const v1::SignOutOthers& order);
  v1::WaysIn ways_in(const Request& request, const v1::GetWaysIn& query);
  /// Tells a connection why it is closed, and closes it.
  void dismiss(Session& session, const Refusal& why, bool reconnect);
  /// The same for a name that the host has given a new token, and for its further bots.
  void dismiss_for_new_token(const Player& player);
  /// The same for everyone, as the server stops. Nobody hears of the others' leaving, so all send their offers again.
  void dismiss_everyone(const Refusal& why);
  void closed(ConnectionId connection);
  /// Judges the hellos whose turn has come.
  void tick() { guesses_.tick(context_.edge.now()); }

  /// `listener` is called whenever a player has a new playing connection.
  void on_arrival(std::function<void(Player&)> listener) { listeners_.push_back(std::move(listener)); }

 private:
  Refusable<v1::Welcome> judge(Session& session, const v1::Hello& hello);
  v1::Welcome welcome(const Session& session, bool was_bot) const;
  void dismiss_all(const Player& player, const Refusal& why);
  void withdraw(Session& session);

  // sign_out.cpp
  static std::string sign_out_key(const Player& player, const Digest& token_hash);
  /// Does nothing if the key fits no token.
  void sign_out_by_key(const std::string& key);
  /// Ends the player's tokens that are `chosen`, but never a card's, and closes their connections but for `spared`.
  void end_tokens(Player& player, const std::function<bool(const Digest&)>& chosen, const Session* spared = nullptr);

  Context& context_;
  Authenticator& authenticator_;
  SignInCodes& codes_;
  ConsoleSessions& consoles_;
  Dealing& dealing_;
  Referee& referee_;
  Lobby& lobby_;
  GuessLimiter guesses_;
  std::vector<std::function<void(Player&)>> listeners_;
};

}  // namespace letterpile::server
