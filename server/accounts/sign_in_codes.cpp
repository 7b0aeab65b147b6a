#include "server/accounts/sign_in_codes.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "server/accounts/admission.hpp"
#include "server/log/log.hpp"

namespace letterpile::server {

std::string code_from(const Digest& randomness) {
  constexpr std::string_view alphabet = "23456789bcdfghjkmnpqrstvwxyz";
  constexpr int groups = 3;
  constexpr int group_length = 3;
  std::uint64_t number = 0;
  for (size_t index = 0; index < sizeof number; ++index) number = number << 8 | randomness[index];
  std::string code;
  for (int place = 0; place < groups * group_length; ++place, number /= alphabet.size()) {
    if (place > 0 && place % group_length == 0) code += '-';
    code += alphabet[number % alphabet.size()];
  }
  return code;
}

Digest hash_of_code(std::string_view typed) {
  std::string code = ascii::lowered(typed);
  std::erase_if(code, [](char byte) { return !ascii::is_letter_or_digit(byte); });
  return digest_of(code);
}

Handled require_signed_in(Players& players, const Session& session) {
  if (has_token(players, *session.player, token_of(session))) return {};
  return refuse(v1::ERROR_CODE_FORBIDDEN, "this connection has signed out");
}

SignInCodes::SignInCodes(Context& context) : context_(context) {
  for (const Player* player : context.players.enrolled()) add_card(*player);
  for (const Player* player : context.players.all()) {
    if (player->account.kept_code_hash != Digest()) lasting_[player->account.kept_code_hash] = player->account.id;
  }
}

void SignInCodes::add_card(const Player& player) { lasting_[player.account.enrolment->code_hash] = player.account.id; }

Refusable<v1::SignInCode> SignInCodes::make(const Request& request, const v1::MakeSignInCode& order) {
  if (auto good = require_signed_in(context_.players, request.session); !good) return refuse(good.error());
  Player& player = *request.session.player;
  const PlayerId id = player.account.id;
  v1::SignInCode view;
  view.set_code(code_from(digest_of(make_token())));
  const Digest code_hash = hash_of_code(view.code());
  if (order.lasting()) {
    Account account = player.account;
    lasting_.erase(std::exchange(account.kept_code_hash, code_hash));
    lasting_[code_hash] = id;
    context_.players.update(player, std::move(account));
  } else {
    end_transfer(player);
    transfers_[last_transfer_[id] = code_hash] = {id, token_of(request.session),
                                                  context_.edge.now() + sign_in_code_time};
    view.set_expires_in_ms(static_cast<std::uint32_t>(Millis(sign_in_code_time).count()));
  }
  return view;
}

void SignInCodes::end_transfer(const Player& player) {
  if (const auto last = last_transfer_.extract(player.account.id)) transfers_.erase(last.mapped());
}

Player* SignInCodes::find(const Digest& code_hash, const Digest& token_hash) {
  if (const auto lead = lasting_.find(code_hash); lead != lasting_.end()) {
    Player* player = context_.players.find(lead->second);
    const Account& account = player->account;
    if (account.kept_code_hash == code_hash || (account.enrolment && account.enrolment->code_hash == code_hash)) {
      return player;
    }
  }
  const auto found = transfers_.find(code_hash);
  if (found == transfers_.end()) return nullptr;
  const Transfer& transfer = found->second;
  Player* player = context_.players.find(transfer.player);
  const bool good = context_.edge.now() < transfer.expires &&
                    has_token(context_.players, *player, transfer.spent_by.value_or(transfer.made_by)) &&
                    transfer.spent_by.value_or(token_hash) == token_hash;
  return good ? player : nullptr;
}

void SignInCodes::redeem(Player& player, const Digest& code_hash, const Digest& token_hash) {
  if (const auto transfer = transfers_.find(code_hash); transfer != transfers_.end()) {
    transfer->second.spent_by = token_hash;
  }
  add_device(player, token_hash);
}

void SignInCodes::add_device(Player& player, const Digest& token_hash) {
  Account account = player.account;
  std::vector<Digest>& tokens = account.device_tokens;
  if (std::ranges::count(tokens, token_hash) > 0) return;
  if (tokens.size() >= devices_per_player) tokens.erase(tokens.begin());
  tokens.push_back(token_hash);
  context_.players.update(player, std::move(account));
  log(LogLevel::info, "device_signed_in", {{"name", player.name()}});
}

}  // namespace letterpile::server
