#include "cli/reports/admin_report.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/flags/tournament_date.hpp"
#include "cli/reports/json_line.hpp"
#include "client/terminal/columns.hpp"
#include "client/terminal/match_text.hpp"

namespace letterpile::cli {

std::string flat_json(std::initializer_list<std::pair<const char*, JsonField>> fields) {
  Json object;
  for (const auto& [name, field] : fields)
    object[name] = std::visit([](const auto& value) { return Json(value); }, field);
  return json_line(std::move(object));
}

std::string format_accounts(const v1::Accounts& list) {
  client::Rows rows{{"name", "rating", "kind", "matches", "state"}};
  for (const v1::Account& account : list.accounts()) {
    const v1::Player& player = account.standing().player();
    const std::string presence = account.address().empty() ? "offline" : "online from " + printable(account.address());
    rows.push_back({printable(player.name()), client::format_rating(player), player.bot() ? "bot" : "person",
                    std::to_string(account.live_matches()), account.banned() ? "banned" : presence});
  }
  return client::format_columns(rows, "lllrl");
}

std::string format_console_sessions(const v1::ConsoleSessions& list) {
  client::Rows rows{{"id", "opened", "from", "ends"}};
  for (const v1::ConsoleSession& session : list.sessions()) {
    rows.push_back({std::to_string(session.id()),
                    session.opened_at() != 0 ? format_date(session.opened_at()) : "not yet",
                    printable(session.address()), format_date(session.expires_at())});
  }
  return client::format_columns(rows, "rlll");
}

std::string format_host_actions(const v1::HostActions& list) {
  client::Rows rows{{"when", "by", "request", "about"}};
  for (const v1::HostAction& action : list.actions()) {
    std::vector<std::string> about(action.players().begin(), action.players().end());
    about.insert(about.end(), action.details().begin(), action.details().end());
    if (action.failed()) about.emplace_back("(failed)");
    rows.push_back({format_date(action.at()),
                    action.console_session() == 0 ? "token" : fmt::format("console {}", action.console_session()),
                    printable(action.request()), printable(fmt::format("{}", fmt::join(about, " ")))});
  }
  return client::format_columns(rows, "llll");
}

std::string format_health(const v1::Health& health) {
  const auto megabytes = [](std::uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); };
  std::string text = fmt::format(
      "page      {}\nup for    {}, with {} ended and {} made\nnow       {} online, {}, {}, {}\nstore     {:.1f} MB, "
      "with {:.0f} MB free on its disk\n",
      printable(health.page_url()), counted(health.uptime_seconds() / 60, "minute"),
      counted(health.matches_ended(), "match", "matches"), counted(health.moves(), "move"),
      counted(health.players_online(), "player"), counted(health.live_matches(), "live match", "live matches"),
      counted(health.open_offers(), "open offer"), counted(health.connections(), "connection"),
      megabytes(health.store_bytes()), megabytes(health.free_disk_bytes()));
  text +=
      fmt::format("backup    {}\n", health.last_backup_at() == 0 ? "none yet" : format_date(health.last_backup_at()));
  if (health.certificate_until() != 0) {
    const auto until = static_cast<std::uint32_t>(std::min<std::uint64_t>(health.certificate_until(), UINT32_MAX));
    text += fmt::format("tls       the certificate lasts until {}\n", format_date(until));
  }
  if (const v1::LadderHealth& ladder = health.ladder(); health.has_ladder()) {
    text += fmt::format("ladder    {}, {} of {} busy, {} waiting\n", counted(ladder.workers(), "worker"),
                        ladder.busy_slots(), counted(ladder.slots(), "slot"), counted(ladder.waiting_jobs(), "job"));
  }
  for (const std::string& warning : health.warnings()) text += "warning   " + printable(warning) + "\n";
  return text;
}

std::string format_erasure(const std::string& name, const v1::Erasure& erasure,
                           const std::vector<std::string>& deleted) {
  std::string what = printable(fmt::format("{}", fmt::join(erasure.names(), ", ")));
  if (erasure.versions() > 0) what += fmt::format(" and {} of their programs", counted(erasure.versions(), "version"));
  std::string text = erasure.names().empty()            ? fmt::format("the store does not hold {}\n", name)
                     : erasure.anonymous_name().empty() ? fmt::format("would erase {}\n", what)
                                                        : fmt::format("erased {}; their games stay under the name {}\n",
                                                                      what, printable(erasure.anonymous_name()));
  bool left = false;
  for (const v1::StoreCopy& copy : erasure.copies()) {
    const bool gone = std::ranges::count(deleted, copy.path()) > 0;
    const std::string state = gone                     ? "is deleted"
                              : copy.holds_name()      ? "holds the name"
                              : copy.problem().empty() ? "holds someone who was erased earlier"
                                                       : "cannot be read: " + printable(copy.problem());
    text += fmt::format("{} {} of {} {}\n", copy.migration() ? "the migration copy" : "the backup",
                        printable(copy.path()), format_date(copy.written_at()), state);
    left = left || (copy.holds_name() && !gone);
  }
  if (left) text += fmt::format("to delete the copies that hold it: letterpile admin erase {} --delete-copies\n", name);
  return text;
}

std::string erasure_json(const v1::Erasure& erasure, const std::vector<std::string>& deleted) {
  Json copies = Json::array();
  for (const v1::StoreCopy& copy : erasure.copies()) {
    copies.push_back({{"path", copy.path()},
                      {"migration", copy.migration()},
                      {"written_at", copy.written_at()},
                      {"holds_name", copy.holds_name()},
                      {"problem", or_null(copy.problem())},
                      {"deleted", std::ranges::count(deleted, copy.path()) > 0}});
  }
  return json_line({{"names", std::vector(erasure.names().begin(), erasure.names().end())},
                    {"anonymous_name", or_null(erasure.anonymous_name())},
                    {"versions", erasure.versions()},
                    {"copies", std::move(copies)}});
}

}  // namespace letterpile::cli
