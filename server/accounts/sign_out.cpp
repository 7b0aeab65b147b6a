// Signing out: of one device, or of all the others.
#include <algorithm>
#include <charconv>

#include "server/accounts/sessions.hpp"
#include "server/log/log.hpp"

namespace letterpile::server {
namespace {

bool has_card(const Account& account) { return account.enrolment && account.enrolment->code_hash != Digest(); }

/// The tokens that are good and can sign out.
std::vector<Digest> own_tokens(const Account& account) {
  std::vector<Digest> tokens = account.device_tokens;
  if (!account.token_ended && !has_card(account) && account.owner == 0) tokens.push_back(account.token_hash);
  return tokens;
}

}  // namespace

std::string Sessions::sign_out_key(const Player& player, const Digest& token_hash) {
  return fmt::format("{}-{}", player.account.id, sha256("sign out " + to_hex(token_hash)));
}

void Sessions::sign_out_by_key(const std::string& key) {
  PlayerId id = 0;
  std::from_chars(key.data(), key.data() + key.size(), id);
  Player* player = context_.players.find(id);
  // Nobody holds the token of these, whose hash is therefore no secret.
  if (player == nullptr || player->account.token_hash == Digest()) return;
  const Digest given = digest_of(key);
  end_tokens(*player, [&](const Digest& token) { return same_secret(digest_of(sign_out_key(*player, token)), given); });
}

Handled Sessions::sign_out(const Request& request, const v1::SignOut& /*order*/) {
  if (const Digest* own = request.session.other_token.get()) {
    end_tokens(*request.session.player, [own](const Digest& token) { return token == *own; }, &request.session);
  }
  return {};
}

Handled Sessions::sign_out_others(const Request& request, const v1::SignOutOthers& /*order*/) {
  if (auto good = require_signed_in(context_.players, request.session); !good) return good;
  Player& player = *request.session.player;
  codes_.end_transfer(player);
  Account account = player.account;
  account.kept_code_hash = {};
  context_.players.update(player, std::move(account));
  end_tokens(player, [own = token_of(request.session)](const Digest& token) { return token != own; });
  return {};
}

v1::WaysIn Sessions::ways_in(const Request& request, const v1::GetWaysIn& /*query*/) {
  const Account& account = request.session.player->account;
  std::vector<Digest> others = own_tokens(account);
  std::erase(others, token_of(request.session));
  v1::WaysIn ways;
  ways.set_other_devices(static_cast<std::uint32_t>(others.size()));
  ways.set_card(has_card(account));
  ways.set_kept_code(account.kept_code_hash != Digest());
  return ways;
}

void Sessions::end_tokens(Player& player, const std::function<bool(const Digest&)>& chosen, const Session* spared) {
  Account account = player.account;
  for (const Digest& token : own_tokens(account)) {
    if (!chosen(token)) continue;
    std::erase(account.device_tokens, token);
    if (token == account.token_hash && !has_card(account)) account.token_ended = true;
  }
  if (account == player.account) return;
  const bool locked_out = own_tokens(account).empty() && !has_card(account) && account.kept_code_hash == Digest();
  context_.players.update(player, std::move(account));
  log(LogLevel::info, "device_signed_out", {{"name", player.name()}});
  for (const auto& [connection, session] : context_.players.sessions()) {
    // A further bot plays with its author's tokens.
    const Player* named = session->player;
    const bool concerned = named == &player || (named != nullptr && named->account.owner == player.account.id);
    if (concerned && session.get() != spared && !require_signed_in(context_.players, *session)) {
      dismiss(*session, {v1::ERROR_CODE_NAME_TAKEN, "this device has signed out"}, false);
    }
  }
  if (locked_out) lobby_.withdraw_offers(player);
}

}  // namespace letterpile::server
