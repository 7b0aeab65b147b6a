#include "server/ladder/ladder.hpp"

#include "base/text.hpp"

namespace letterpile::server {
namespace {

constexpr Millis ladder_tick_period{250};

}  // namespace

Ladder::Ladder(Context& context, Referee& referee, Reviews& reviews, Lobby& lobby, Director& director,
               SavedLadder saved)
    : programs(context, saved),
      deals(context, std::move(saved.deals)),
      workers(context, programs, deals),
      pairs(context, programs, referee),
      submissions(context, programs, workers),
      test_runs(context, programs, workers, reviews),
      challenges(context, programs, workers, referee, lobby),
      finals(context, programs, deals, workers, pairs, director, saved),
      standings(context, programs, deals, workers, pairs, finals),
      context_(context) {
  workers.set_source([this](std::vector<Claim>& claims) {
    challenges.claim(claims);
    submissions.claim(claims);
    test_runs.claim(claims);
    finals.claim(claims);
    standings.claim(claims);
  });
  context.players.on_removal([this](const Player& player) { remove(player); });
  if (context.options.ladder) standings.refit();
}

void Ladder::remove(const Player& player) {
  const Author* author = programs.find_author(player.account.id);
  if (author == nullptr) return;
  for (const VersionId id : player.erased() ? author->versions : std::vector<VersionId>()) {
    submissions.drop_build(id);
    programs.remove_files(programs.version(id));
  }
  finals.keep_up();
  standings.forget_view();
  workers.dispatch();
}

void Ladder::tick() {
  if (context_.edge.now() < next_tick_) return;
  next_tick_ = context_.edge.now() + ladder_tick_period;
  challenges.tick();
  if (!context_.options.ladder) return;
  standings.refit();
  finals.keep_up();
  workers.tick();
  test_runs.tick();
}

std::vector<std::string> Ladder::warnings() {
  if (!context_.options.ladder) return {};
  if (workers.slots() == 0) return {"the ladder has no worker, so no program is built or played"};
  std::map<std::string, std::vector<const Version*>> troubled;
  for (const auto& [id, version] : programs.versions()) {
    if (is_anchor(id)) continue;
    const Author& author = *programs.find_author(version.record.author);
    const std::string trouble = workers.trouble_of(version);
    if (trouble.empty() || programs.is_kept_out(author)) continue;
    if (version.waiting() || programs.current(author) == id || programs.frozen(author) == id) {
      troubled[trouble].push_back(&version);
    }
  }
  std::vector<std::string> sentences = finals.warnings();
  for (const auto& [trouble, versions] : troubled) {
    const std::string others =
        versions.size() > 1 ? fmt::format(", like {},", counted(versions.size() - 1, "other version")) : "";
    sentences.push_back(fmt::format("version {} of {}{} {}", versions.front()->record.number,
                                    programs.name_of(*versions.front()), others, trouble));
  }
  if (!standings.has_room_to_play()) {
    sentences.emplace_back("the ladder plays slowly, since the store has grown as fast as --max-stored allows");
  }
  return sentences;
}

v1::LadderHealth Ladder::health() {
  v1::LadderHealth health;
  health.set_workers(static_cast<std::uint32_t>(workers.all().size()));
  health.set_slots(workers.slots());
  health.set_busy_slots(workers.busy_slots());
  const Date now = context_.edge.date();
  const auto note_job = [&](Date since) {
    health.set_waiting_jobs(health.waiting_jobs() + 1);
    health.set_longest_wait_seconds(std::max(health.longest_wait_seconds(), now - std::min(now, since)));
  };
  for (const auto& [id, version] : programs.versions()) {
    if (!version.waiting() || version.building || context_.players.find(version.record.author)->account.banned)
      continue;
    if (health.slots() > 0 && !version.record.language.empty() && !workers.can_run(version)) continue;
    note_job(version.record.submitted.date);
  }
  for (const Date since : test_runs.waiting_since()) note_job(since);
  return health;
}

v1::Workers Ladder::list_workers(const Request& /*request*/, const v1::ListWorkers& /*query*/) {
  v1::Workers list;
  for (const auto& [connection, worker] : workers.all()) {
    v1::WorkerStatus& status = *list.add_workers();
    status.set_name(worker.offer.name());
    status.set_address(context_.players.session(connection)->peer);
    status.set_slots(worker.offer.slots());
    status.set_jobs(worker.busy);
    for (const v1::Language& language : worker.offer.languages()) status.add_languages(language.name());
    status.set_jobs_done(worker.jobs_done);
    status.set_last_failure(worker.last_failure);
  }
  for (std::string& warning : warnings()) list.add_warnings(std::move(warning));
  return list;
}

std::vector<VersionId> Ladder::unneeded_versions(Date before) {
  std::set<VersionId> needed;
  for (const FinalRecord& final : finals.all()) needed.insert(final.versions.begin(), final.versions.end());
  for (const auto& [id, author] : programs.authors()) {
    // A ban can be lifted, so a banned author keeps them all.
    if (programs.is_kept_out(author)) needed.insert(author.versions.begin(), author.versions.end());
    needed.insert({programs.current(author), programs.frozen(author)});
  }
  std::vector<VersionId> unneeded;
  for (const auto& [id, version] : programs.versions()) {
    if (is_anchor(id) || version.removed() || version.waiting() || needed.contains(id)) continue;
    if (version.record.submitted.date < before) unneeded.push_back(id);
  }
  return unneeded;
}

}  // namespace letterpile::server
