#include "server/accounts/sign_in_codes.hpp"

#include <algorithm>

#include "base/ascii.hpp"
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

SignInCodes::SignInCodes(Context& context) : context_(context) {
  for (const Player* player : context.players.enrolled()) add_card(*player);
}

void SignInCodes::add_card(const Player& player) { cards_[player.account.enrolment->code_hash] = player.account.id; }

v1::SignInCode SignInCodes::make(const Request& request, const v1::MakeSignInCode& /*order*/) {
  const Account& account = request.session.player->account;
  const std::string code = code_from(digest_of(make_token()));
  transfers_.erase(std::exchange(last_transfer_[account.id], hash_of_code(code)));
  transfers_[hash_of_code(code)] = {account.id, account.token_hash, context_.edge.now() + sign_in_code_time};
  v1::SignInCode view;
  view.set_code(code);
  view.set_expires_in_ms(static_cast<std::uint32_t>(Millis(sign_in_code_time).count()));
  return view;
}

Player* SignInCodes::find(const Digest& code_hash, const Digest& token_hash) {
  if (const auto card = cards_.find(code_hash); card != cards_.end()) {
    Player* player = context_.players.find(card->second);
    if (player->account.enrolment && player->account.enrolment->code_hash == code_hash) return player;
  }
  const auto found = transfers_.find(code_hash);
  if (found == transfers_.end()) return nullptr;
  const Transfer& transfer = found->second;
  Player* player = context_.players.find(transfer.player);
  const bool good = context_.edge.now() < transfer.expires && transfer.first_token_hash == player->account.token_hash &&
                    transfer.spent_by.value_or(token_hash) == token_hash;
  return good ? player : nullptr;
}

void SignInCodes::redeem(Player& player, const Digest& code_hash, const Digest& token_hash) {
  if (const auto transfer = transfers_.find(code_hash); transfer != transfers_.end()) {
    transfer->second.spent_by = token_hash;
  }
  Account account = player.account;
  std::vector<Digest>& tokens = account.device_tokens;
  if (std::ranges::count(tokens, token_hash) > 0) return;
  if (tokens.size() >= devices_per_player) tokens.erase(tokens.begin());
  tokens.push_back(token_hash);
  context_.players.update(player, std::move(account));
  log(LogLevel::info, "device_signed_in", {{"name", player.name()}});
}

}  // namespace letterpile::server
