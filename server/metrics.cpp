#include "server/metrics.hpp"

#include <algorithm>

#include "server/log/log.hpp"

namespace letterpile::server {

Resource health_page(const Checkup& checkup, bool store_failing) {
  constexpr const char* type = "text/plain; charset=utf-8";
  if (store_failing) return {type, "the store cannot save\n", 503};
  const auto harms = [](const Concern& concern) { return concern.reaches_users && !concern.warnings.empty(); };
  return {type, std::ranges::any_of(checkup.concerns, harms) ? "degraded\n" : "ok\n"};
}

Resource metrics_page(const Checkup& checkup, const ServiceCounts& service, const NetworkCounts& network,
                      std::uint64_t commits, bool store_failing) {
  std::string text;
  const auto add = [&text](std::string_view name, std::uint64_t value, std::string_view help) {
    text += fmt::format("# HELP letterpile_{0} {1}\n# TYPE letterpile_{0} {2}\nletterpile_{0} {3}\n", name, help,
                        name.ends_with("_total") ? "counter" : "gauge", value);
  };
  add("connections", network.connections, "Open connections.");
  add("connections_accepted_total", network.accepted, "Connections accepted.");
  add("connections_dropped_total", network.dropped, "Connections closed for breaking a limit of the network.");
  add("received_bytes_total", network.bytes_in, "Bytes read from connections.");
  add("sent_bytes_total", network.bytes_out, "Bytes written to connections.");
  add("players_online", service.players_online, "Names with a playing connection, without the house bots.");
  add("house_bots", service.house_bots, "House bots online.");
  add("live_matches", service.live_matches, "Matches being played.");
  add("open_offers", service.offers, "Open challenges, invitations and seeks.");
  add("moves_total", service.moves, "Moves made.");
  add("matches_ended_total", service.matches_ended, "Matches ended.");
  add("refusals_total", service.refusals, "Requests refused.");
  add("log_lines_dropped_total", log_lines_dropped(), "Lines left out of the log, or not written.");
  add("commits_total", commits, "Transactions saved.");
  add("store_failing", store_failing ? 1 : 0, "1 while the store refuses to save.");

  const v1::Health& health = checkup.figures;
  add("store_bytes", health.store_bytes(), "The size of the store.");
  add("disk_free_bytes", health.free_disk_bytes(), "What the store's disk has left.");
  add("last_backup_timestamp_seconds", health.last_backup_at(), "When the latest backup was made, or 0.");
  if (health.certificate_until() != 0) {
    add("certificate_expiry_timestamp_seconds", health.certificate_until(), "When the certificate in use expires.");
  }
  if (health.has_ladder()) {
    add("workers", health.ladder().workers(), "Connected workers.");
    add("worker_slots", health.ladder().slots(), "The slots of all workers.");
    add("worker_slots_busy", health.ladder().busy_slots(), "Slots that have a job.");
    add("waiting_jobs", health.ladder().waiting_jobs(), "Jobs that an author waits for, and that wait for a slot.");
    add("oldest_waiting_job_seconds", health.ladder().longest_wait_seconds(), "How long the oldest has waited.");
  }
  text += "# HELP letterpile_warnings The warnings that admin health shows.\n# TYPE letterpile_warnings gauge\n";
  for (const Concern& concern : checkup.concerns) {
    text += fmt::format("letterpile_warnings{{subject=\"{}\"}} {}\n", concern.subject, concern.warnings.size());
  }
  return {"text/plain; version=0.0.4; charset=utf-8", std::move(text)};
}

}  // namespace letterpile::server
