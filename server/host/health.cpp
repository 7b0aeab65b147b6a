#include "server/host/health.hpp"

#include "base/text.hpp"
#include "server/log/log.hpp"
#include "server/parts.hpp"

namespace letterpile::server {
namespace {

void add_warnings(Parts& parts, const StoreSpace& space, v1::Health& health) {
  // A backup or an erasure needs as much again as the store.
  if (space.free_bytes && *space.free_bytes < space.bytes + low_disk_bytes) {
    health.add_warnings(
        fmt::format("the disk has only {} MB left; play stops when it is full", *space.free_bytes >> 20));
  }
  if (parts.context.options.ladder && parts.ladder.workers.slots() == 0) {
    health.add_warnings("the ladder has no worker, so no program is built or played");
  }
  if (const std::uint64_t dropped = log_lines_dropped(); dropped > 0) {
    health.add_warnings(
        fmt::format("the log lacks {}, as too many came or nobody read them", counted(dropped, "line")));
  }
}

}  // namespace

Handled report_health(Parts& parts, const Request& request, const v1::ClientMessage& /*message*/) {
  const auto measure = [](Archive& archive) { return measure_store(archive.database()); };
  return parts.jobs.read(request, measure, [&parts](const Request& again, const StoreSpace& space) -> Handled {
    const auto count = [](size_t number) { return static_cast<std::uint32_t>(number); };
    Context& context = parts.context;
    v1::ServerMessage reply;
    v1::Health& health = *reply.mutable_health();
    health.set_uptime_seconds(static_cast<std::uint32_t>(context.edge.now() / std::chrono::seconds(1)));
    health.set_connections(count(context.players.sessions().size()));
    health.set_players_online(count(context.players.online(false).size()));
    health.set_live_matches(count(parts.referee.live_count()));
    health.set_open_offers(count(parts.lobby.offer_count()));
    health.set_matches_ended(parts.referee.matches_ended());
    health.set_moves(parts.referee.moves_made());
    health.set_store_bytes(space.bytes);
    health.set_free_disk_bytes(space.free_bytes.value_or(0));
    health.set_page_url(context.options.page_url);
    add_warnings(parts, space, health);
    context.outbox.reply(again.caller, std::move(reply));
    return {};
  });
}

}  // namespace letterpile::server
