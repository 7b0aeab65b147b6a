// The short codes that sign a device in: the one on a card, the one that a player keeps, and the one for another
// device.
#pragma once

#include <map>

#include "server/core/context.hpp"

namespace letterpile::server {

/// A code such as `k7m-2x9-qd4`, one of 10^13. It has no vowels, and no characters that look like others.
std::string code_from(const Digest& randomness);
/// The same for every way of typing a code.
Digest hash_of_code(std::string_view typed);

/// Refuses a connection that has outlived its token.
Handled require_signed_in(Players& players, const Session& session);

class SignInCodes {
 public:
  explicit SignInCodes(Context& context);

  Refusable<v1::SignInCode> make(const Request& request, const v1::MakeSignInCode& order);
  /// Follows the code on a player's present card.
  void add_card(const Player& player);

  /// Whose code this is, for the device with this token; null if it is wrong, too old, or spent by another device.
  Player* find(const Digest& code_hash, const Digest& token_hash);
  /// Spends a code that `find` has accepted, and makes the token one of the player's.
  void redeem(Player& player, const Digest& code_hash, const Digest& token_hash);
  /// Makes the token one of the player's.
  void add_device(Player& player, const Digest& token_hash);
  /// Ends the player's code for another device, if there is one.
  void end_transfer(const Player& player);

 private:
  struct Transfer {
    PlayerId player;
    Digest made_by;  ///< The code ends with this token, or once it is spent, with the one that it signed in.
    Time expires;
    std::optional<Digest> spent_by;
  };

  Context& context_;
  /// By the code's hash. An entry is only a lead: its player may since have got another card or code.
  std::map<Digest, PlayerId> lasting_;
  std::map<Digest, Transfer> transfers_;
  std::map<PlayerId, Digest> last_transfer_;
};

}  // namespace letterpile::server
