#include "server/host/health.hpp"

#include "base/text.hpp"
#include "server/log/log.hpp"
#include "server/store/files/backup.hpp"

namespace letterpile::server {

Later<v1::Health> Health::report(Request request, v1::GetHealth /*query*/) {
  const StoreSpace space =
      co_await context_.jobs.read(request, [](Archive& archive) { return measure_store(archive.database()); });
  const auto count = [](size_t number) { return static_cast<std::uint32_t>(number); };
  v1::Health health;
  health.set_uptime_seconds(static_cast<std::uint32_t>(context_.edge.now() / std::chrono::seconds(1)));
  health.set_connections(count(context_.players.sessions().size()));
  health.set_players_online(count(context_.players.online(false).size()));
  health.set_live_matches(count(referee_.live_count()));
  health.set_open_offers(count(lobby_.offer_count()));
  health.set_matches_ended(referee_.matches_ended());
  health.set_moves(referee_.moves_made());
  health.set_store_bytes(space.bytes);
  health.set_free_disk_bytes(space.free_bytes.value_or(0));
  health.set_page_url(context_.options.page_url);

  // A backup or an erasure needs as much again as the store.
  if (space.free_bytes && *space.free_bytes < space.bytes + low_disk_bytes) {
    health.add_warnings(
        fmt::format("the disk has only {} MB left; play stops when it is full", *space.free_bytes >> 20));
  }
  for (std::string& warning : ladder_.warnings()) health.add_warnings(std::move(warning));
  if (const std::uint64_t dropped = log_lines_dropped(); dropped > 0) {
    health.add_warnings(
        fmt::format("the log lacks {}, as too many came or nobody read them", counted(dropped, "line")));
  }
  co_return health;
}

}  // namespace letterpile::server
