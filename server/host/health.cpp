#include "server/host/health.hpp"

#include "base/text.hpp"
#include "server/log/log.hpp"

namespace letterpile::server {
namespace {

using Warnings = std::vector<std::string>;

/// In its largest unit, rounded down.
std::string span_text(std::chrono::seconds span) {
  using namespace std::chrono;
  if (span >= days(2)) return counted(floor<days>(span).count(), "day");
  if (span >= hours(2)) return counted(floor<hours>(span).count(), "hour");
  if (span >= minutes(2)) return counted(floor<minutes>(span).count(), "minute");
  return counted(span.count(), "second");
}

Warnings disk_warnings(const StoreSpace& space) {
  // A backup or an erasure needs as much again as the store.
  if (!space.free_bytes || *space.free_bytes >= space.bytes + low_disk_bytes) return {};
  return {fmt::format("the disk has only {} MB left; play stops when it is full", *space.free_bytes >> 20)};
}

Warnings certificate_warnings(const std::optional<CertificateDates>& dates, std::time_t now) {
  if (!dates) return {};
  if (now > dates->until) return {"the certificate has expired, so clients refuse this server; replace its files"};
  if (now < dates->from) return {"the certificate is not valid yet, or this machine's clock is wrong"};
  if (!dates->is_due(now)) return {};
  return {fmt::format("the certificate expires in {}; replace its files",
                      span_text(std::chrono::seconds(dates->until - now)))};
}

Warnings queue_warnings(const v1::LadderHealth& ladder, bool final_waits) {
  Warnings warnings;
  const std::chrono::seconds wait(ladder.longest_wait_seconds());
  if (ladder.waiting_jobs() > 0 && (ladder.slots() == 0 || wait >= job_overdue)) {
    warnings.push_back(fmt::format("authors are waiting for {}, the oldest for {}",
                                   counted(ladder.waiting_jobs(), "job"), span_text(wait)));
  }
  if (final_waits) warnings.emplace_back("a final is waiting for workers");
  return warnings;
}

/// A server that has never had a backup is not scolded on its first days.
Warnings backup_warnings(const Backups& backups, Date now, std::chrono::seconds uptime) {
  Warnings warnings;
  if (!backups.failure().empty()) warnings.push_back("the last backup failed: " + backups.failure());
  const auto without = backups.last_at() == 0 ? uptime : std::chrono::seconds(std::int64_t{now} - backups.last_at());
  if (without >= backup_overdue) warnings.push_back("there has been no backup for " + span_text(without));
  return warnings;
}

Warnings log_warnings() {
  const std::uint64_t dropped = log_lines_dropped();
  if (dropped == 0) return {};
  return {fmt::format("the log lacks {}, as too many came or nobody read them", counted(dropped, "line"))};
}

}  // namespace

v1::Health Health::figures(const Surroundings& around) const {
  const auto count = [](size_t number) { return static_cast<std::uint32_t>(number); };
  v1::Health health;
  health.set_uptime_seconds(static_cast<std::uint32_t>(context_.edge.now() / std::chrono::seconds(1)));
  health.set_connections(count(context_.players.sessions().size()));
  health.set_players_online(count(context_.players.online(false).size()));
  health.set_live_matches(count(referee_.live_count()));
  health.set_open_offers(count(lobby_.offer_count()));
  health.set_matches_ended(referee_.matches_ended());
  health.set_moves(referee_.moves_made());
  health.set_store_bytes(around.store.bytes);
  health.set_free_disk_bytes(around.store.free_bytes.value_or(0));
  health.set_page_url(context_.options.page_url);
  health.set_last_backup_at(backups_.last_at());
  if (around.certificate) {
    health.set_certificate_until(static_cast<std::uint64_t>(std::max<std::time_t>(around.certificate->until, 1)));
  }
  if (context_.options.ladder) *health.mutable_ladder() = ladder_.health();
  return health;
}

Checkup Health::check() {
  const Surroundings around = context_.edge.surroundings();
  const Date now = context_.edge.date();
  const v1::Health health = figures(around);
  const bool final_waits = health.has_ladder() && !ladder_.finals.warnings().empty();
  return {health,
          {{"disk", true, disk_warnings(around.store)},
           {"certificate", true, certificate_warnings(around.certificate, now)},
           // A cluster's workers leave when they are idle, which harms nobody until work waits.
           {"ladder", false, ladder_.warnings()},
           {"queue", true, queue_warnings(health.ladder(), final_waits)},
           {"backup", false, backup_warnings(backups_, now, std::chrono::seconds(health.uptime_seconds()))},
           {"log", false, log_warnings()}}};
}

v1::Health Health::report(const Request& /*request*/, const v1::GetHealth& /*query*/) {
  const Checkup checkup = check();
  v1::Health health = checkup.figures;
  for (const Concern& concern : checkup.concerns) {
    for (const std::string& warning : concern.warnings) health.add_warnings(warning);
  }
  return health;
}

}  // namespace letterpile::server
