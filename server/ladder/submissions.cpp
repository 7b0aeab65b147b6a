// The life of a version, from its files to the ladder. version_requests.cpp answers the questions about it.
#include "server/ladder/submissions.hpp"

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "proto/convert.hpp"
#include "server/ladder/bundle.hpp"
#include "server/ladder/turns.hpp"
#include "server/log/log.hpp"

namespace letterpile::server {
namespace {

/// The check's deal is no secret, since the check's words may quote it.
constexpr std::uint64_t check_seed = 1;
constexpr Millis unpacking_estimate{20};

}  // namespace

Submissions::Submissions(Context& context, Programs& programs, Workers& workers)
    : context_(context), programs_(programs), workers_(workers) {
  for (const auto& [id, version] : programs.versions()) {
    if (version.record.state == VersionRecord::State::waiting) builds_[id];
  }
}

Later<LadderChanges::Bundle> unpack_submission(Context& context, const Request& request, const v1::Submit& submission) {
  const std::string& language = submission.language();
  if (!language.empty() && !is_language_name(language)) {
    return refuse(v1::ERROR_CODE_INVALID, "{} is not the name of a language", quote(language));
  }
  // It waits for its thread as bytes, in a fraction of the memory of a message with many files.
  const auto unpack = [bytes = submission.SerializeAsString()]() -> Refusable<LadderChanges::Bundle> {
    v1::Submit again;
    if (!again.ParseFromString(bytes)) return refuse(v1::ERROR_CODE_INVALID, "a path is not UTF-8 text");
    const auto bundle = make_bundle(again);
    if (!bundle) return refuse(v1::ERROR_CODE_INVALID, bundle.error());
    std::string packed = bundle->SerializeAsString();
    return LadderChanges::Bundle{sha256(packed), std::move(packed)};
  };
  return context.jobs.compute(request, Queue::quick, unpacking_estimate, unpack);
}

Later<v1::Version> Submissions::submit(const Request& request, const v1::Submit& submission) {
  return enter(request, submission.language(), unpack_submission(context_, request, submission));
}

Later<v1::Version> Submissions::enter(Request request, std::string language, Later<LadderChanges::Bundle> unpacking) {
  LadderChanges::Bundle bundle = co_await std::move(unpacking);
  const Player& owner = *request.session.player;
  Version* version = find_same(owner, bundle.hash, language);
  // The person's last act was to hand in these very files, and they were not rejected.
  const ChoiceRecord* last = programs_.last_choice(owner.account.id);
  if (version != nullptr && last->version == version->record.id && (version->accepted() || version->waiting())) {
    co_return view(*version);
  }
  const Handled allowed =
      programs_.require_calm(owner.account.id).and_then([&] { return programs_.require_place(owner.account.id); });
  if (!allowed) co_return refuse(allowed.error());
  if (version == nullptr) {
    const double part = bundle.bytes.size() > ordinary_bundle_bytes ? large_things_part_of_disk : 1;
    if (!context_.disk.take(ip_of(request.session.peer), bundle.bytes.size(), context_.edge.now(), part)) {
      co_return refuse(
          v1::ERROR_CODE_LIMIT,
          "this server has stored as many {}programs as it allows for now; try again later, or ask the host "
          "to raise --max-stored",
          part < 1 ? "large " : "");
    }
    version = &programs_.add_version(owner, bundle.hash);
    context_.outbox.changes().ladder.bundles.push_back(std::move(bundle));
  }
  const Moment moment = programs_.choose(*programs_.find_author(owner.account.id), version->record.id);
  workers_.try_afresh(*version);
  if (!version->accepted()) {
    if (builds_.try_emplace(version->record.id).second) version->record.language = language;
    version->record.state = VersionRecord::State::waiting;
    version->record.submitted = moment;
    programs_.save(*version);
  }
  log(LogLevel::info, "version_submitted", {{"author", owner.name()}, {"version", version->record.number}});
  workers_.dispatch();
  co_return view(*version);
}

Version* Submissions::find_same(const Player& owner, const std::string& hash, const std::string& language) const {
  const Author* author = programs_.find_author(owner.account.id);
  for (size_t number = author != nullptr ? author->versions.size() : 0; number > 0; --number) {
    Version& known = programs_.version(author->versions[number - 1]);
    const bool same_language =
        language.empty() || language == known.record.language || known.record.state == VersionRecord::State::rejected;
    if (known.record.hash == hash && same_language) return &known;
  }
  return nullptr;
}

Refusable<v1::Versions> Submissions::choose(const Request& request, const v1::ChooseVersion& choice) {
  const auto owner = require_owner(request, choice.author());
  if (!owner) return refuse(owner.error());
  VersionId chosen = 0;
  if (choice.number() != 0) {
    const auto version = require_version(**owner, choice.number());
    if (!version) return refuse(version.error());
    if (!(*version)->accepted()) {
      return refuse(v1::ERROR_CODE_INVALID, "version {} has not been accepted", choice.number());
    }
    if ((*version)->removed()) {
      return refuse(v1::ERROR_CODE_INVALID, "the host has removed the files of version {}", choice.number());
    }
    chosen = (*version)->record.id;
  }
  Author* author = programs_.find_author((*owner)->account.id);
  if (author == nullptr) return versions_of(author);
  const bool by_host = request.session.host && !choice.author().empty();
  // A second withdrawal, or a second choice of the same version, changes nothing.
  const ChoiceRecord& last = *programs_.last_choice(author->id);
  if (last.version == chosen && !by_host) return versions_of(author);
  // Nobody is kept on the ladder against their will.
  if (chosen != 0) {
    const Handled calm = request.session.host ? Handled() : programs_.require_calm(author->id);
    if (const Handled allowed = calm.and_then([&] { return programs_.require_place(author->id); }); !allowed) {
      return refuse(allowed.error());
    }
  }
  programs_.choose(*author, chosen, by_host);
  workers_.dispatch();
  return versions_of(author);
}

void Submissions::claim(std::vector<Claim>& claims) {
  // The newest first, since that is the one that its author waits for.
  for (const VersionId id : builds_ | std::views::keys | std::views::reverse) {
    Version& version = programs_.version(id);
    if (version.building || context_.players.find(version.record.author)->account.banned) continue;
    claims.push_back({programs_.person_of(version), advance_for_a_wait,
                      [this, &version](Worker& worker) { return take_build(version, worker); }});
  }
}

bool Submissions::take_build(Version& version, Worker& worker) {
  const VersionId id = version.record.id;
  const bool needs_language = builds_.at(id).language_missing || workers_.knows_language(version.record.language);
  if (worker.leaves_alone(id, context_.edge.now()) || (needs_language && !worker.can_run(version))) return false;
  version.building = true;

  Task task{.deal = SeededDeal::usual(context_.options.ladder->letters, check_seed),
            .sides = {{id, programs_.person_of(version)}}};
  *task.job.mutable_time_control() = to_proto(context_.options.ladder->clock);
  *task.job.mutable_build() = workers_.build_job(version.record.hash, version.record.language);
  task.finish = [this, id](const v1::FinishJob& report, const SharedDeal& /*deal*/) { return take_report(id, report); };
  task.returned = [&version](const std::string& /*failure*/) { version.building = false; };
  task.wanted = [&version] { return version.waiting(); };
  workers_.assign(worker, std::move(task));
  return true;
}

Handled Submissions::take_report(VersionId id, const v1::FinishJob& report) {
  const v1::BuildReport& built = report.build();
  const bool recognised = is_language_name(built.language());
  if (!report.has_build() || ((built.accepted() || built.language_missing()) && !recognised)) {
    return refuse(v1::ERROR_CODE_INVALID, "the result of a build is a report, which names the language if it accepts");
  }
  Version& version = programs_.version(id);
  if (built.language_missing() && std::exchange(builds_.at(id).language_missing, true)) {
    return refuse(v1::ERROR_CODE_INVALID, "this worker has offered the language {}", built.language());
  }
  version.building = false;
  if (recognised) version.record.language = built.language();
  if (built.language_missing()) {
    programs_.save(version);
    for (const auto& [request, news] : std::exchange(builds_.at(id).waiting, {})) news.give({});
    return {};
  }
  const Handled place = built.accepted() ? programs_.require_place(version.record.author) : Handled();
  const std::string_view words = std::string_view(built.log()).substr(0, kept_build_log_bytes);
  conclude(id, built.accepted() && place, place ? printable_lines(words) : place.error().message);
  return {};
}

void Submissions::drop_build(VersionId id) {
  if (builds_.contains(id)) conclude(id, false, "");
}

void Submissions::conclude(VersionId id, bool accepted, std::string log) {
  Version& version = programs_.version(id);
  VersionRecord& record = version.record;
  const Author& author = *programs_.find_author(record.author);
  record.state = accepted ? VersionRecord::State::accepted : VersionRecord::State::rejected;
  for (const ChoiceRecord& choice : author.choices) {
    if (!accepted || choice.version == 0 || choice.version == id || choice.made.order > record.submitted.order)
      continue;
    if (programs_.version(choice.version).accepted()) record.previous = choice.version;
  }
  // Until it has played, the best guess at where to look for its opponents.
  if (record.previous != 0) version.strength.rating = programs_.version(record.previous).strength.rating;
  context_.disk.spend(Quota::own, static_cast<double>(log.size()), context_.edge.now());
  programs_.save(version, std::move(log));
  server::log(LogLevel::info, accepted ? "version_accepted" : "version_rejected",
              {{"author", programs_.name_of(version)}, {"version", record.number}, {"language", record.language}});
  const auto build = builds_.extract(id);
  for (const auto& [request, built] : build.mapped().waiting) built.give({});
}

}  // namespace letterpile::server
