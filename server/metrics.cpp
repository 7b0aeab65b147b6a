#include "server/metrics.hpp"

#include "server/log/log.hpp"

namespace letterpile::server {

std::string format_metrics(const ServiceCounts& service, const NetworkCounts& network, std::uint64_t commits,
                           bool store_failing) {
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
  return text;
}

}  // namespace letterpile::server
