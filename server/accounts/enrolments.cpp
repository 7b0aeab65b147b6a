#include "server/accounts/enrolments.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "proto/name.hpp"
#include "server/log/log.hpp"

namespace letterpile::server {
namespace {

constexpr size_t card_token_digits = 32;
constexpr Millis class_reading_time{20};

/// The names that nobody has enrolled, and that can still play.
size_t count_unenrolled(Context& context, const ClassList& list) {
  std::set<const Player*> listed;
  for (const ClassMember& member : list.members) listed.insert(context.players.find(member.name));
  if (context.options.roster || context.options.admit != Admit::until_enrolment) return 0;
  return static_cast<size_t>(std::ranges::count_if(context.players.all(), [&](const Player* player) {
    const Account& account = player->account;
    return !account.enrolment && !account.banned && account.owner == 0 && !player->house &&
           !is_hosted_name(account.name) && !listed.contains(player);
  }));
}

}  // namespace

Enrolments::Secrets Enrolments::secrets_of(const std::string& salt) const {
  const std::string& key = context_.options.host_token;
  return {sha256(key + "\ntoken\n" + salt).substr(0, card_token_digits), code_from(digest_of(key + "\ncode\n" + salt))};
}

v1::Card Enrolments::card_of(const Player& player) const {
  const Enrolment& enrolment = *player.account.enrolment;
  v1::Card card;
  card.set_name(player.name());
  card.set_full_name(enrolment.full_name);
  if (const Secrets secrets = secrets_of(enrolment.salt); digest_of(secrets.token) == player.account.token_hash) {
    card.set_token(secrets.token);
    card.set_code(secrets.code);
    card.set_link(fmt::format("{}signin#{}", context_.options.page_url, secrets.code));
  }
  return card;
}

Later<v1::Enrolment> Enrolments::enrol(Request request, v1::Enrol order) {
  const std::string label = order.file_name().empty() ? "the list" : printable(clip(order.file_name(), longest_title));
  const Result<ClassList> list = co_await context_.jobs.compute(request, Queue::quick, class_reading_time, [&] {
    return parse_class_list(order.file(), label, order.encoding());
  });
  if (!list) co_return refuse(v1::ERROR_CODE_INVALID, list.error());
  co_return enrol_class(*list, order.dry_run());
}

Handled Enrolments::check_class(const ClassList& list) const {
  size_t enrolled = context_.players.enrolled().size();
  if (list.members.size() > most_people_in_a_class) {
    return refuse(v1::ERROR_CODE_LIMIT, "a class has up to {} people, not {}; enrol it in parts",
                  most_people_in_a_class, list.members.size());
  }
  for (const ClassMember& member : list.members) {
    if (auto usable = check_guest_name(member.name); !usable) {
      return refuse(v1::ERROR_CODE_BAD_NAME, "{} cannot be enrolled: {}", member.name, usable.error().message);
    }
    const Player* known = context_.players.find(member.name);
    if (known == nullptr || !known->account.enrolment) ++enrolled;
  }
  if (enrolled <= most_enrolled) return {};
  return refuse(v1::ERROR_CODE_LIMIT, "a server enrols up to {} people, and this list would make it {}", most_enrolled,
                enrolled);
}

Refusable<v1::Enrolment> Enrolments::enrol_class(const ClassList& list, bool dry_run) {
  if (auto possible = check_class(list); !possible) return refuse(possible.error());
  v1::Enrolment result = blank_reply();
  for (const std::string& notice : list.notices) {
    if (result.notices_size() < notices_in_a_reply) result.add_notices(notice);
  }
  const bool first = !context_.players.has_enrolment();
  size_t added = 0;
  for (const ClassMember& member : list.members) {
    const Player* known = context_.players.find(member.name);
    const std::string full_name = clip(member.written, longest_title);
    // The same name in a later list may be a namesake's, who must not be handed this person's card.
    if (known != nullptr && known->account.enrolment && !check_name(full_name) &&
        !check_name(known->account.enrolment->full_name) &&
        name_key(known->account.enrolment->full_name) != name_key(full_name)) {
      result.add_notices(
          fmt::format("{} was enrolled as {}, and this list says {}; if they are two people, give the new "
                      "one another name, and not this card",
                      known->name(), quote(known->account.enrolment->full_name), quote(full_name)));
    }
    const v1::Card& card = *result.add_cards() = enrol_member({member.name, full_name}, dry_run);
    added += card.added() ? 1 : 0;
    if (known != nullptr && card.token().empty()) {
      result.add_notices(
          fmt::format("{} keeps the token that it has, and so has no card; reissue it to get one", card.name()));
    }
  }
  if (const size_t others = first ? count_unenrolled(context_, list) : 0; others > 0) {
    result.add_notices(fmt::format("{} from before, and not on this list, can still play", counted(others, "name")));
  }
  if (!dry_run) log(LogLevel::info, "class_enrolled", {{"people", list.members.size()}, {"added", added}});
  return result;
}

v1::Card Enrolments::enrol_member(const ClassMember& member, bool dry_run) {
  Player* player = context_.players.find(member.name);
  if (player != nullptr && player->account.enrolment) return card_of(*player);
  v1::Card card;
  if (dry_run) {
    card.set_name(player != nullptr ? player->name() : member.name);
    card.set_full_name(member.written);
  } else if (player != nullptr) {
    Account account = player->account;
    account.enrolment = std::make_shared<const Enrolment>(Enrolment{.full_name = member.written});
    context_.players.update(*player, std::move(account));
    card = card_of(*player);
  } else {
    const std::string salt = make_token();
    const Secrets secrets = secrets_of(salt);
    const auto enrolment =
        std::make_shared<const Enrolment>(Enrolment{member.written, salt, hash_of_code(secrets.code)});
    player =
        &context_.players.claim({.name = member.name, .token_hash = digest_of(secrets.token), .enrolment = enrolment});
    codes_.add_card(*player);
    card = card_of(*player);
  }
  card.set_added(true);
  return card;
}

Refusable<v1::Enrolment> Enrolments::print_cards(const Request& /*request*/, const v1::PrintCards& order) {
  v1::Enrolment result = blank_reply();
  if (order.names().empty()) {
    for (const Player* player : context_.players.enrolled()) *result.add_cards() = card_of(*player);
  }
  if (static_cast<size_t>(order.names_size()) > most_enrolled) {
    return refuse(v1::ERROR_CODE_LIMIT, "ask for up to {} cards at once", most_enrolled);
  }
  for (const std::string& name : order.names()) {
    const auto player = context_.players.require(name);
    if (!player) return refuse(player.error());
    if (!(*player)->account.enrolment) return refuse(v1::ERROR_CODE_NOT_FOUND, "{} is not enrolled", (*player)->name());
    *result.add_cards() = card_of(**player);
  }
  return result;
}

Refusable<v1::Enrolment> Enrolments::reissue(const Request& /*request*/, const v1::Reissue& order) {
  const auto found = require_guest(context_.players, order.name());
  if (!found) return refuse(found.error());
  if (auto usable = check_key(order.key()); !usable) return refuse(usable.error());
  Player& player = **found;
  const std::string salt =
      order.key().empty() ? make_token() : sha256(fmt::format("{} {}", player.account.id, order.key()));
  const std::string token = secrets_of(salt).token;
  if (digest_of(token) != player.account.token_hash) replace_token(player, token, salt);
  v1::Enrolment result = blank_reply();
  v1::Card& card = *result.add_cards();
  if (player.account.enrolment) card = card_of(player);
  card.set_name(player.name());
  card.set_token(token);
  return result;
}

void Enrolments::replace_token(Player& player, const std::string& token, const std::string& salt) {
  Account account = player.account;
  account.token_hash = digest_of(token);
  account.token_ended = false;
  account.device_tokens.clear();
  account.kept_code_hash = {};
  if (account.enrolment) {
    const Digest code_hash = hash_of_code(secrets_of(salt).code);
    account.enrolment = std::make_shared<const Enrolment>(Enrolment{account.enrolment->full_name, salt, code_hash});
    // Someone's further bot may have had this name before its person was enrolled.
    account.owner = 0;
  }
  context_.players.update(player, std::move(account));
  if (player.account.enrolment) codes_.add_card(player);
  // Whoever had the old token could have signed devices in to these too.
  for (Player* bot : further_bots(context_.players, player)) {
    Account cleared = bot->account;
    cleared.token_hash = digest_of(make_token());
    cleared.device_tokens.clear();
    cleared.kept_code_hash = {};
    context_.players.update(*bot, std::move(cleared));
  }
  log(LogLevel::info, "token_reissued", {{"name", player.name()}});
  sessions_.dismiss_for_new_token(player);
}

v1::Enrolment Enrolments::blank_reply() const {
  v1::Enrolment enrolment;
  enrolment.set_page_url(context_.options.page_url);
  return enrolment;
}

}  // namespace letterpile::server
