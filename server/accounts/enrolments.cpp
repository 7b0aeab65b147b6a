#include "server/accounts/enrolments.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "proto/name.hpp"
#include "server/log/log.hpp"

namespace letterpile::server {
namespace {

constexpr size_t card_token_digits = 32;
constexpr int most_name_columns = 8;
constexpr Millis class_reading_time{20};
constexpr std::string_view claimed_before =
    "the name was in use before it was enrolled, and keeps its token; a reissue gives it a card";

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

/// The same name in a later list may be a namesake's, who must not be handed this person's card.
bool may_be_another(const Enrolment& known, const ClassMember& member) {
  const auto is_address = [](const std::string& id) { return id.find('@') != std::string::npos; };
  const bool ids_differ = !known.id.empty() && !member.id.empty() && is_address(known.id) == is_address(member.id) &&
                          name_key(known.id) != name_key(member.id);
  return ids_differ || (!check_name(member.written) && !check_name(known.full_name) &&
                        name_key(known.full_name) != name_key(member.written));
}

std::string describe_person(const std::string& full_name, const std::string& id) {
  return quote(full_name) + (id.empty() ? "" : " with the ID " + quote(id));
}

void add_warning(v1::Enrolment& result, const std::string& warning) {
  if (result.notices_size() < notices_in_a_reply) result.add_notices(warning);
  result.set_warnings(static_cast<std::uint32_t>(result.notices_size()));
}

/// One warning for each reason, however many cards it holds for.
void warn_of_blank_cards(v1::Enrolment& result) {
  std::map<std::string, std::vector<std::string>> names;
  for (const v1::Card& card : result.cards()) {
    if (!card.why_blank().empty()) names[card.why_blank()].push_back(card.name());
  }
  for (const auto& [why, all] : names) {
    add_warning(result, fmt::format("there is no code for {}{}: {}", all.front(),
                                    all.size() > 1 ? fmt::format(" and {} more", all.size() - 1) : "", why));
  }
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
  card.set_id(enrolment.id);
  if (const Secrets secrets = secrets_of(enrolment.salt); digest_of(secrets.token) == player.account.token_hash) {
    card.set_token(secrets.token);
    card.set_code(secrets.code);
    card.set_link(fmt::format("{}signin#{}", context_.options.page_url, secrets.code));
  } else if (enrolment.salt.empty()) {
    card.set_why_blank(std::string(claimed_before));
  } else {
    card.set_why_blank(
        "the card that was handed out still works, but cannot be printed again, because the server's host-token has "
        "changed, as it does in a restore; reissue it only if it is lost, since that ends the old one");
  }
  return card;
}

Later<v1::Enrolment> Enrolments::enrol(Request request, v1::Enrol order) {
  const std::string label = order.file_name().empty() ? "the list" : printable(clip(order.file_name(), longest_title));
  if (order.name_columns_size() > most_name_columns) {
    co_return refuse(v1::ERROR_CODE_INVALID, "a name is made of up to {} columns", most_name_columns);
  }
  const Result<ClassList> list = co_await context_.jobs.compute(request, Queue::quick, class_reading_time, [&] {
    return parse_class_list(order.file(), label,
                            {order.encoding(), {order.name_columns().begin(), order.name_columns().end()}});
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
  const bool first = !context_.players.has_enrolment();
  size_t added = 0;
  for (const ClassMember& listed : list.members) {
    ClassMember member{listed.name, clip(listed.written, longest_title), clip(listed.id, longest_title)};
    const Player* known = context_.players.find(member.name);
    if (const auto old = known != nullptr ? known->account.enrolment : nullptr; old && may_be_another(*old, member)) {
      add_warning(result,
                  fmt::format("{} was enrolled as {}, and this list says {}; if they are two people, give the new "
                              "one another name, and not this card",
                              known->name(), describe_person(old->full_name, old->id),
                              describe_person(member.written, member.id)));
      member.id.clear();
    }
    added += (*result.add_cards() = enrol_member(member, dry_run)).added() ? 1 : 0;
  }
  for (const std::string& warning : list.warnings) add_warning(result, warning);
  warn_of_blank_cards(result);
  if (const size_t others = first ? count_unenrolled(context_, list) : 0; others > 0) {
    add_warning(result, fmt::format("{} from before, and not on this list, can still play", counted(others, "name")));
  }
  for (const std::string& notice : list.notices) {
    if (result.notices_size() < notices_in_a_reply) result.add_notices(notice);
  }
  if (!dry_run) log(LogLevel::info, "class_enrolled", {{"people", list.members.size()}, {"added", added}});
  return result;
}

v1::Card Enrolments::enrol_member(const ClassMember& member, bool dry_run) {
  Player* player = context_.players.find(member.name);
  const auto known = player != nullptr ? player->account.enrolment : nullptr;
  v1::Card card;
  if (known && (dry_run || !known->id.empty() || member.id.empty())) {
    card = card_of(*player);
  } else if (dry_run) {
    card.set_name(player != nullptr ? player->name() : member.name);
    card.set_full_name(member.written);
    card.set_id(member.id);
    if (player != nullptr) card.set_why_blank(std::string(claimed_before));
  } else if (player != nullptr) {
    // Someone who was enrolled without an ID gets it from a later list.
    Enrolment enrolment = known ? *known : Enrolment{.full_name = member.written};
    enrolment.id = member.id;
    Account account = player->account;
    account.enrolment = std::make_shared<const Enrolment>(std::move(enrolment));
    context_.players.update(*player, std::move(account));
    card = card_of(*player);
  } else {
    const std::string salt = make_token();
    const Secrets secrets = secrets_of(salt);
    const auto enrolment =
        std::make_shared<const Enrolment>(Enrolment{member.written, salt, hash_of_code(secrets.code), member.id});
    player =
        &context_.players.claim({.name = member.name, .token_hash = digest_of(secrets.token), .enrolment = enrolment});
    codes_.add_card(*player);
    card = card_of(*player);
  }
  card.set_added(!known);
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
  warn_of_blank_cards(result);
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
    account.enrolment = std::make_shared<const Enrolment>(
        Enrolment{account.enrolment->full_name, salt, code_hash, account.enrolment->id});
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
