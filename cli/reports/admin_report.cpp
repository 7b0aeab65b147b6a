#include "cli/reports/admin_report.hpp"

#include <fmt/ranges.h>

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

}  // namespace letterpile::cli
