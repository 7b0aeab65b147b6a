#include "server/accounts/authentication.hpp"

#include "base/secret.hpp"
#include "base/text.hpp"
#include "proto/name.hpp"
#include "server/log/log.hpp"
#include "server/model/limits.hpp"

namespace letterpile::server {
namespace {

/// Nothing matches a secret that is not set. Hashing hides its length.
bool shows(const std::string& given, const std::string& secret) {
  return !secret.empty() && same_secret(digest_of(given), digest_of(secret));
}

Refusable<Admission> admit_worker(const ServiceOptions& options, const v1::Hello& hello) {
  if (!options.ladder) return refuse(v1::ERROR_CODE_FORBIDDEN, "this server runs no ladder, so it needs no worker");
  if (!shows(hello.worker_token(), options.worker_token)) {
    return refuse(v1::ERROR_CODE_FORBIDDEN,
                  "that is not this server's worker token; it is in the server's data directory");
  }
  if (!hello.name().empty() || !hello.host_token().empty() || !hello.console_token().empty()) {
    return refuse(v1::ERROR_CODE_INVALID, "a worker's token goes without a name or another token");
  }
  return Admission{.worker = true};
}

Handled check_own_name(Context& context, const std::string& name) {
  return check_admitted(context, name).map_error([](Refusal refusal) {
    refusal.message += "; ask the host for your name";
    return refusal;
  });
}

Refusal wrong_token(const Player& player) {
  const std::string& name = player.name();
  if (player.account.enrolment) {
    return {
        v1::ERROR_CODE_NAME_TAKEN,
        fmt::format("the name {} is enrolled; use the code or the token from the host, who can reissue them", name)};
  }
  return {
      v1::ERROR_CODE_NAME_TAKEN,
      fmt::format("the name {} was claimed with another token; choose another name, or ask the host to reissue yours",
                  name)};
}

}  // namespace

Handled check_token(const std::string& token) {
  if (token.size() >= min_token_bytes && token.size() <= max_token_bytes) return {};
  return refuse(v1::ERROR_CODE_INVALID, "a name needs a token: a secret of {} to {} bytes that you make and keep",
                min_token_bytes, max_token_bytes);
}

Refusable<Admission> Authenticator::authenticate(const v1::Hello& hello, const std::string& ip) {
  if (hello.protocol_version() != protocol_version) {
    return refuse(v1::ERROR_CODE_UNSUPPORTED_VERSION, "this server speaks protocol_version {}, not {}",
                  protocol_version, hello.protocol_version());
  }
  if (!hello.worker_token().empty()) return admit_worker(context_.options, hello);
  auto admission = admit_host(hello, ip);
  if (!admission) return admission;
  const auto as = [&](Player* player) {
    admission->player = player;
    return *admission;
  };
  if (!hello.sign_in_code().empty()) return identify_by_code(hello, admission->host).map(as);
  if (shows(hello.token(), context_.options.house_token)) return identify_house_bot(hello).map(as);
  if (!admission->host) {
    const Player* known = context_.players.find(hello.name());
    const Digest token_hash = digest_of(hello.token());
    const Player* proved = known == nullptr                                  ? author_of(hello.name(), token_hash)
                           : has_token(context_.players, *known, token_hash) ? known
                                                                             : nullptr;
    if (auto invited = check_join_code(hello, proved); !invited) return refuse(invited.error());
  }
  if (hello.name().empty()) return admission;
  return identify_by_name(hello, ip, admission->host).map(as).map_error([&](Refusal refusal) {
    const bool for_name = refusal.code == v1::ERROR_CODE_BAD_NAME || refusal.code == v1::ERROR_CODE_NOT_ADMITTED;
    if (!for_name || context_.players.find(hello.name()) != nullptr) return refusal;
    return with_suggestion(std::move(refusal), context_, lookalikes_, hello.name(), digest_of(hello.token()));
  });
}

Refusable<Admission> Authenticator::admit_host(const v1::Hello& hello, const std::string& ip) {
  if (!hello.host_token().empty()) {
    if (shows(hello.host_token(), context_.options.host_token)) return Admission{.host = true};
    return refuse(v1::ERROR_CODE_FORBIDDEN,
                  "that is not this server's host token; it is in the server's data directory");
  }
  if (hello.console_token().empty() && hello.console_link().empty()) return Admission();
  return consoles_.admit(hello, ip).map([](std::uint32_t id) { return Admission{.host = true, .console = id}; });
}

Handled Authenticator::check_join_code(const v1::Hello& hello, const Player* player) {
  const std::string& code = context_.options.join_code;
  if (code.empty() || shows(hello.join_code(), code)) return {};
  if (player != nullptr && owner_of(context_.players, *player).account.enrolment) return {};
  return refuse(v1::ERROR_CODE_JOIN_CODE, "this server is private, and {}; ask the host for the join code",
                hello.join_code().empty() ? "needs a join code" : "that join code is wrong");
}

Refusable<Player*> Authenticator::identify_house_bot(const v1::Hello& hello) {
  if (hello.name().empty()) return nullptr;
  const auto name = check_name(hello.name());
  if (!name || !is_house_name(*name)) {
    return refuse(v1::ERROR_CODE_BAD_NAME, "that token is for names that start with '{}'", house_prefix);
  }
  if (Player* known = context_.players.find(*name)) return let_in(hello, *known, false).map([known] { return known; });
  log(LogLevel::debug, "name_claimed", {{"name", *name}});
  return &context_.players.claim(*name, Digest(), hello.bot());
}

Refusable<Player*> Authenticator::identify_by_code(const v1::Hello& hello, bool host) {
  if (!hello.name().empty()) return refuse(v1::ERROR_CODE_INVALID, "a sign-in code goes without a name");
  if (auto usable = check_token(hello.token()); !usable) return refuse(usable.error());
  const Digest code_hash = hash_of_code(hello.sign_in_code());
  const Digest token_hash = digest_of(hello.token());
  Player* player = codes_.find(code_hash, token_hash);
  if (player == nullptr) {
    return refuse(v1::ERROR_CODE_NOT_FOUND, "that code is wrong, or no longer works; check it, or ask for a new one");
  }
  return (host ? Handled() : check_join_code(hello, player))
      .and_then([&] { return let_in(hello, *player, host); })
      .map([&] {
        codes_.redeem(*player, code_hash, token_hash);
        return player;
      });
}

Refusable<Player*> Authenticator::identify_by_name(const v1::Hello& hello, const std::string& ip, bool host) {
  const auto name = check_guest_name(hello.name());
  if (!name) return refuse(name.error());
  if (auto usable = check_token(hello.token()); !usable) return refuse(usable.error());
  Player* player = context_.players.find(*name);
  if (player == nullptr) return claim(hello, *name, ip, host);
  if (auto listed = host ? Handled() : check_own_name(context_, *name); !listed) return refuse(listed.error());
  if (!has_token(context_.players, *player, digest_of(hello.token()))) return refuse(wrong_token(*player));
  const std::string& device_token = hello.device_token();
  return (device_token.empty() ? Handled() : check_token(device_token))
      .and_then([&] { return let_in(hello, *player, host); })
      .map([&] {
        if (!device_token.empty()) codes_.add_device(*player, digest_of(device_token));
        return player;
      });
}

Refusable<Player*> Authenticator::claim(const v1::Hello& hello, const std::string& name, const std::string& ip,
                                        bool host) {
  if (hello.existing_only()) return refuse(context_.players.require(name).error());
  Account account{.name = name, .token_hash = digest_of(hello.token()), .bot = hello.bot()};
  const Handled listed = check_own_name(context_, name);
  // The host has chosen the names on a roster.
  const bool made_up = !context_.options.roster || !(listed || host);
  if (!listed && !host) {
    const Player* author = author_of(name, account.token_hash);
    if (author == nullptr) return refuse(listed.error());
    if (further_bots(context_.players, *author).size() >= further_bots_per_author) {
      return refuse(v1::ERROR_CODE_LIMIT, "{} has {} further bots, which is the most; use one of their names",
                    author->name(), further_bots_per_author);
    }
    // Only its author's tokens are good for it, so that it keeps none that the host has replaced.
    account = {.name = name, .token_hash = digest_of(make_token()), .bot = true, .owner = author->account.id};
  }
  if (auto distinct = made_up ? lookalikes_.check(name) : Handled(); !distinct) return refuse(distinct.error());
  if (auto room = made_up && !host ? count_new_name(context_, ip) : Handled(); !room) return refuse(room.error());
  log(LogLevel::info, "name_claimed", {{"name", name}});
  return &context_.players.claim(std::move(account));
}

const Player* Authenticator::author_of(const std::string& name, const Digest& token_hash) {
  if (!has_private_names(context_) || name.size() > max_name_bytes) return nullptr;
  for (size_t end = name.find_first_of("-_."); end < name.size() - 1; end = name.find_first_of("-_.", end + 1)) {
    const Player* author = context_.players.find(std::string_view(name).substr(0, end));
    if (author == nullptr || author->account.owner != 0 || author->account.banned) continue;
    if (has_token(context_.players, *author, token_hash) && check_admitted(context_, author->name())) return author;
  }
  return nullptr;
}

Handled Authenticator::let_in(const v1::Hello& hello, Player& player, bool host) {
  if (auto listed = host ? Handled() : check_own_name(context_, player.name()); !listed) return listed;
  if (player.account.banned) return refuse(v1::ERROR_CODE_NOT_ADMITTED, "the host has banned {}", player.name());
  // One place stays free, so that the player can always come to play.
  if (hello.read_only() && player.read_only_connections + 1 >= context_.limits().connections_per_player) {
    return refuse(v1::ERROR_CODE_LIMIT,
                  "{} has as many connections as this server allows; close one, or watch without a name",
                  player.name());
  }
  if (hello.unless_playing() && !hello.read_only() && player.playing != nullptr) {
    return refuse(v1::ERROR_CODE_DISPLACED, "{} plays on another connection", player.name());
  }
  if (hello.bot() && !hello.read_only() && !player.account.bot) {
    Account account = player.account;
    account.bot = true;
    context_.players.update(player, std::move(account));
  }
  return {};
}

}  // namespace letterpile::server
