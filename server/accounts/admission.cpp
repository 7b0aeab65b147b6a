#include "server/accounts/admission.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "proto/name.hpp"
#include "server/accounts/class_list.hpp"

namespace letterpile::server {
namespace {

/// The numbers that are tried after a name that is taken.
constexpr int highest_suffix = 50;

bool on_roster(const ServiceOptions& options, std::string_view name) {
  return options.roster && options.roster->contains(name_key(name));
}

bool admits(Context& context, const Player& player) {
  const ServiceOptions& options = context.options;
  if (player.house || is_hosted_name(player.name())) return true;
  if (!options.roster && options.admit != Admit::enrolled) return true;
  const auto listed = [&](const Account& account) {
    return account.enrolment || on_roster(options, account.name) ||
           std::ranges::any_of(account.old_names, [&](const std::string& old) { return on_roster(options, old); });
  };
  return listed(player.account) || listed(owner_of(context.players, player).account);
}

/// The listed name of the person who wrote this.
std::string listed_name(Context& context, const std::string& written, const std::string& made) {
  if (check_admitted(context, made)) {
    const Player* player = context.players.find(made);
    return player != nullptr ? player->name() : made;
  }
  const std::string key = name_key(written);
  std::vector<std::string> found;
  for (const Player* player : context.players.enrolled()) {
    if (name_key(player->account.enrolment->full_name) == key) found.push_back(player->name());
  }
  return found.size() == 1 ? found.front() : "";
}

std::string free_name(Context& context, const Lookalikes& lookalikes, const std::string& made,
                      const Digest& token_hash) {
  for (int number = 1; number <= highest_suffix; ++number) {
    const std::string name = number == 1 ? made : made + std::to_string(number);
    if (!check_guest_name(name)) break;
    const Player* player = context.players.find(name);
    if (player != nullptr ? has_token(context.players, *player, token_hash) : lookalikes.check(name).has_value()) {
      return name;
    }
  }
  return "";
}

}  // namespace

bool has_private_names(const Context& context) {
  const Admit admit = context.options.admit;
  return context.options.roster || admit == Admit::enrolled ||
         (admit == Admit::until_enrolment && context.players.has_enrolment());
}

Handled check_admitted(Context& context, std::string_view name) {
  const Player* player = context.players.find(name);
  const bool admitted = player != nullptr
                            ? admits(context, *player)
                            : !has_private_names(context) || is_house_name(name) || on_roster(context.options, name);
  if (admitted) return {};
  return refuse(v1::ERROR_CODE_NOT_ADMITTED, "{} is not {}", printable(name),
                context.options.roster ? "on this server's roster" : "enrolled on this server");
}

Refusable<Player*> require_guest(const Players& players, const std::string& name) {
  auto player = players.require(name);
  if (player && (*player)->house)
    return refuse(v1::ERROR_CODE_INVALID, "{} is one of the server's own bots", (*player)->name());
  if (player && is_hosted_name((*player)->name()))
    return refuse(v1::ERROR_CODE_INVALID, "{} is a hosted program; name its author instead", (*player)->name());
  return player;
}

const Player& owner_of(Players& players, const Player& player) {
  return player.account.owner != 0 ? *players.find(player.account.owner) : player;
}

std::vector<Player*> further_bots(const Players& players, const Player& author) {
  std::vector<Player*> bots;
  for (Player* player : players.all()) {
    if (player->account.owner == author.account.id) bots.push_back(player);
  }
  return bots;
}

bool has_token(Players& players, const Player& player, const Digest& token_hash) {
  const auto is_given = [&](const Digest& known) { return same_secret(known, token_hash); };
  const auto holds = [&](const Account& account) {
    return (is_given(account.token_hash) && !account.token_ended) ||
           std::ranges::any_of(account.device_tokens, is_given);
  };
  return holds(player.account) || holds(owner_of(players, player).account);
}

Refusable<std::string> check_guest_name(std::string_view name) {
  auto checked = check_name(name);
  if (!checked) return refuse(v1::ERROR_CODE_BAD_NAME, checked.error());
  if (is_house_name(*checked)) {
    return refuse(v1::ERROR_CODE_BAD_NAME, "names that start with '{}' belong to the server's own bots", house_prefix);
  }
  return std::move(*checked);
}

Refusal with_suggestion(Refusal refusal, Context& context, const Lookalikes& lookalikes, const std::string& written,
                        const Digest& token_hash) {
  if (written.size() > max_name_bytes) return refusal;
  const auto made = name_from(written);
  if (!made) return refusal;
  std::string name = has_private_names(context) ? listed_name(context, written, *made)
                                                : free_name(context, lookalikes, *made, token_hash);
  if (name.empty() || is_house_name(name) || name_key(name) == name_key(written)) return refusal;
  refusal.message += fmt::format("; try {}", name);
  refusal.suggested_name = std::move(name);
  return refusal;
}

Handled count_new_name(Context& context, const std::string& ip) {
  if (!context.new_names.take(ip, 1, context.edge.now())) {
    return refuse(v1::ERROR_CODE_LIMIT,
                  "this server has taken as many new names as it allows for now; use a name that you have, try again "
                  "later, or ask the host to raise --max-new-names");
  }
  return {};
}

}  // namespace letterpile::server
