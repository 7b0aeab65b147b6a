// The short codes that sign a device in: the lasting one on a card, and the one that a player asks for.
#pragma once

#include <map>

#include "server/core/context.hpp"

namespace letterpile::server {

/// A code such as `k7m-2x9-qd4`, one of 10^13. It has no vowels, and no characters that look like others.
std::string code_from(const Digest& randomness);
/// The same for every way of typing a code.
Digest hash_of_code(std::string_view typed);

class SignInCodes {
 public:
  explicit SignInCodes(Context& context);

  v1::SignInCode make(const Request& request, const v1::MakeSignInCode& order);
  /// Follows the code on a player's present card.
  void add_card(const Player& player);

  /// Whose code this is, for the device with this token; null if it is wrong, too old, or spent by another device.
  Player* find(const Digest& code_hash, const Digest& token_hash);
  /// Spends a code that `find` has accepted, and makes the token one of the player's.
  void redeem(Player& player, const Digest& code_hash, const Digest& token_hash);

 private:
  struct Transfer {
    PlayerId player;
    Digest first_token_hash;  ///< The name's when the code was made, so that a new token ends the code.
    Time expires;
    std::optional<Digest> spent_by;
  };

  Context& context_;
  /// By the code's hash. An entry is only a lead: its player may since have got another card.
  std::map<Digest, PlayerId> cards_;
  std::map<Digest, Transfer> transfers_;
  std::map<PlayerId, Digest> last_transfer_;
};

}  // namespace letterpile::server
