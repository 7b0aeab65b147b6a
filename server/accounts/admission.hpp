// Which names a server admits, which tokens a name has, and what to offer for a name that does not work.
#pragma once

#include "server/accounts/lookalikes.hpp"
#include "server/core/context.hpp"

namespace letterpile::server {

/// Whether new names come only from the host, by a roster or enrolment.
bool has_private_names(const Context& context);

inline bool may_rename(const Context& context, const Player& player) {
  return !has_private_names(context) && !player.account.enrolment && !player.house;
}

/// Refuses a name, claimed or not, that the roster or enrolment keeps out. It does not look at bans.
Handled check_admitted(Context& context, std::string_view name);

/// The player of this name, unless it is a house bot or a hosted program.
Refusable<Player*> require_guest(const Players& players, const std::string& name);

/// The author of a further bot, or else the player.
const Player& owner_of(Players& players, const Player& player);
std::vector<Player*> further_bots(const Players& players, const Player& author);

/// Whether this is the hash of the token that claimed the name, of a device's, or of one of its author's.
bool has_token(Players& players, const Player& player, const Digest& token_hash);

/// The name with its accents composed, if it follows the rules and is not one of the house bots'.
Refusable<std::string> check_guest_name(std::string_view name);

/// Adds to the refusal of the name `written` one that would work, if there is one, for someone with this token.
Refusal with_suggestion(Refusal refusal, Context& context, const Lookalikes& lookalikes, const std::string& written,
                        const Digest& token_hash);

/// Counts a name that a player makes up against the server's budget.
Handled count_new_name(Context& context, const std::string& ip);

}  // namespace letterpile::server
