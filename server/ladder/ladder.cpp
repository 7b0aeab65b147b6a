#include "server/ladder/ladder.hpp"

namespace letterpile::server {
namespace {

constexpr Millis ladder_tick_period{250};

}  // namespace

Ladder::Ladder(Context& context, Referee& referee, Lobby& lobby, SavedLadder saved)
    : programs(context, saved),
      deals(context, std::move(saved.deals)),
      workers(context, programs, deals),
      pairs(context, programs, referee),
      submissions(context, programs, workers),
      challenges(context, programs, workers, referee, lobby),
      finals(context, programs, workers, pairs, saved),
      standings(context, programs, deals, workers, pairs, finals),
      context_(context) {
  workers.add_source(Urgency::build, [this](const Worker& worker) { return submissions.next_build(worker); });
  workers.add_source(Urgency::seat, [this](const Worker& worker) { return challenges.next_seat(worker); });
  workers.add_source(Urgency::pair, [this](const Worker& worker) { return finals.next_pair(worker); });
  workers.add_source(Urgency::pair, [this](const Worker& worker) { return standings.next_pair(worker); });
  context.players.on_removal([this](const Player& player) { remove(player); });
  context.players.on_rename([this](const Player& /*player*/, const std::string& /*old*/) { finals.forget_views(); });
  if (context.options.ladder) standings.refit();
}

void Ladder::remove(const Player& player) {
  const Author* author = programs.find_author(player.account.id);
  if (author == nullptr) return;
  std::set<std::string> hashes;
  for (const VersionId id : author->versions) hashes.insert(programs.version(id).record.hash);
  workers.take_back(hashes);
  for (const VersionId id : player.erased() ? author->versions : std::vector<VersionId>()) {
    submissions.drop_build(id);
    programs.version(id).record.hash.clear();
  }
  finals.forfeit_removed();
  finals.forget_views();
  standings.forget_view();
  workers.dispatch();
}

void Ladder::tick() {
  if (context_.edge.now() < next_tick_) return;
  next_tick_ = context_.edge.now() + ladder_tick_period;
  challenges.tick();
  if (!context_.options.ladder) return;
  standings.refit();
  workers.tick();
}

}  // namespace letterpile::server
