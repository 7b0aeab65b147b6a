#include "server/ladder/ladder.hpp"

namespace letterpile::server {
namespace {

constexpr Millis ladder_tick_period{250};

}  // namespace

Ladder::Ladder(Context& context, Jobs& jobs, Referee& referee, Lobby& lobby, SavedLadder saved)
    : programs(context, saved),
      deals(context, jobs, std::move(saved.deals)),
      workers(context, jobs, programs, deals),
      pairs(context, programs, referee),
      submissions(context, jobs, programs, workers),
      challenges(context, programs, workers, referee, lobby),
      finals(context, programs, workers, pairs, saved),
      standings(context, jobs, programs, deals, workers, pairs, finals),
      context_(context) {
  workers.add_source(Urgency::build, [this](const Worker& worker) { return submissions.next_build(worker); });
  workers.add_source(Urgency::seat, [this](const Worker& worker) { return challenges.next_seat(worker); });
  workers.add_source(Urgency::pair, [this](const Worker& worker) { return finals.next_pair(worker); });
  workers.add_source(Urgency::pair, [this](const Worker& worker) { return standings.next_pair(worker); });
  if (context.options.ladder) standings.refit();
}

void Ladder::erase_programs(const Author& author) {
  std::set<std::string> hashes;
  for (const VersionId id : author.versions) hashes.insert(programs.version(id).record.hash);
  workers.take_back(hashes);
  for (const VersionId id : author.versions) {
    submissions.drop_build(id);
    programs.version(id).record.hash.clear();
  }
  finals.forfeit_erased();
  finals.forget_views();
  standings.forget_view();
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
